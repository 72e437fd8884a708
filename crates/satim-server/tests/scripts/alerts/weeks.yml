# For `promtool test rules`. A week would take long at one evaluation a minute.
rule_files: [../../../../../deploy/alerts.yml]
evaluation_interval: 1h

tests:
  - name: a charge is set aside before the first scrape, and is kept
    interval: 1h
    input_series:
      - { series: satim_charges_set_aside, values: 1x200 }
    alert_rule_test:
      - alertname: SatimChargesSetAside
        eval_time: 2h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "1 charges are counted by no payment, and have not been given back." }
      - { alertname: SatimChargesSetAside, eval_time: 7d2h }

  - name: a stored merchant gives one charge back, and has another a week later, which it keeps
    interval: 1h
    input_series:
      - { series: satim_dead_jobs, values: 0x400 }
      - { series: 'satim_charges_set_aside{merchant="books"}', values: 1x9 stale _x189 1x200 }
    alert_rule_test:
      - { alertname: SatimChargesSetAside, eval_time: 100h }
      - alertname: SatimChargesSetAside
        eval_time: 203h
        exp_alerts:
          - exp_labels: { severity: warning, merchant: books }
            exp_annotations: { summary: "1 charges are counted by no payment, and have not been given back." }
      - { alertname: SatimChargesSetAside, eval_time: 372h }
