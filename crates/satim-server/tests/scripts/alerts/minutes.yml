# For `promtool test rules`.
# There is one sample a minute. `_x20` is twenty minutes in which the series does not exist.
rule_files: [../../../../../deploy/alerts.yml]
evaluation_interval: 1m

tests:
  - name: the first registration fails, and its counters appear at 1
    interval: 1m
    input_series:
      - series: satim_gateway_errors_total{endpoint="register.do",kind="gateway"}
        values: _x20 1x40
      - series: satim_gateway_request_duration_seconds_count{endpoint="register.do"}
        values: _x20 1x40
    alert_rule_test:
      - { alertname: SatimRegistrationsFailing, eval_time: 19m }
      - alertname: SatimRegistrationsFailing
        eval_time: 26m
        exp_alerts: &all_fail
          - exp_labels: { severity: critical }
            exp_annotations: { summary: 100% of customers cannot reach the card page. }
      - { alertname: SatimRegistrationsFailing, eval_time: 40m }

  - name: the first registration fails, and its counters rise from 0
    interval: 1m
    input_series:
      - series: satim_gateway_errors_total{endpoint="register.do",kind="gateway"}
        values: 0x19 1x40
      - series: satim_gateway_request_duration_seconds_count{endpoint="register.do"}
        values: 0x19 1x40
    alert_rule_test:
      - { alertname: SatimRegistrationsFailing, eval_time: 19m }
      - { alertname: SatimRegistrationsFailing, eval_time: 26m, exp_alerts: *all_fail }
      - { alertname: SatimRegistrationsFailing, eval_time: 40m }

  - name: one registration among many fails, and so do other calls
    interval: 1m
    input_series:
      - series: satim_gateway_errors_total{endpoint="register.do",kind="timeout"}
        values: _x20 1x40
      - series: satim_gateway_errors_total{endpoint="getOrderStatus.do",kind="timeout"}
        values: _x20 50+50x40
      - series: satim_gateway_request_duration_seconds_count{endpoint="register.do"}
        values: 0+1x60
    alert_rule_test:
      - { alertname: SatimRegistrationsFailing, eval_time: 26m }

  - name: a route fails every four minutes, and another only once
    interval: 1m
    input_series:
      - series: satim_http_request_duration_seconds_count{route="/v1/payments",status="503"}
        values: _x20 1x2 2x3 3x3 4x30
      - series: satim_http_request_duration_seconds_count{route="/v1/events",status="503"}
        values: _x20 1x40
      - series: satim_http_request_duration_seconds_count{route="/v1/jobs",status="200"}
        values: _x20 1+1x40
    alert_rule_test:
      - alertname: SatimServerErrors
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, route: /v1/payments }
            exp_annotations: { summary: /v1/payments keeps answering with errors. }
      - { alertname: SatimServerErrors, eval_time: 40m }

  - name: the first calls to the gateway are slow
    interval: 1m
    input_series:
      - series: satim_gateway_request_duration_seconds_bucket{le="5.0"}
        values: _x20 0x40
      - series: satim_gateway_request_duration_seconds_bucket{le="10.0"}
        values: _x20 1x4 2x35
      - series: satim_gateway_request_duration_seconds_bucket{le="+Inf"}
        values: _x20 1x4 2x35
    alert_rule_test:
      - alertname: SatimGatewaySlow
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: One call to the gateway in ten takes over 5 seconds. }
      - { alertname: SatimGatewaySlow, eval_time: 40m }

  - name: the database takes no writes, and a dead letter is discarded
    interval: 1m
    input_series:
      - { series: 'satim_database_up{instance="a"}', values: 1x4 0x4 1x4 }
      - { series: satim_dead_jobs, values: 1x9 0x4 }
    alert_rule_test:
      - alertname: SatimDatabaseDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: a cannot read or write its database. }
      - alertname: SatimDeadLetters
        eval_time: 0m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: 1 jobs have used up their tries. }
      - { alertname: SatimDatabaseDown, eval_time: 10m }
      - { alertname: SatimDeadLetters, eval_time: 10m }

  - name: backups fail for a quarter of an hour
    interval: 1m
    input_series:
      - series: satim_backup_failing
        values: 0x9 1x14 0x10
    alert_rule_test:
      - { alertname: SatimBackupFailing, eval_time: 12m }
      - alertname: SatimBackupFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: The scheduled backup keeps failing. }
      - { alertname: SatimBackupFailing, eval_time: 26m }

  - name: one stored merchant is in every kind of trouble, and the home merchant in none
    interval: 1m
    input_series:
      - { series: satim_dead_jobs, values: 0x40 }
      - { series: satim_open_reviews, values: 0x40 }
      - { series: 'satim_dead_jobs{merchant="books",instance="a"}', values: 3x40 }
      - { series: 'satim_dead_jobs{merchant="books",instance="b"}', values: 3x40 }
      - { series: 'satim_open_reviews{merchant="books"}', values: 2x40 }
      - { series: 'satim_unknown_operations{merchant="books"}', values: 2x40 }
      - { series: 'satim_unreadable_attempts{merchant="books"}', values: 2x40 }
      - { series: 'satim_recovering{merchant="books"}', values: 1x40 }
      - { series: 'satim_oldest_due_job_age_seconds{kind="payment",merchant="books"}', values: 180x40 }
      - { series: 'satim_oldest_due_job_age_seconds{kind="webhook",merchant="books"}', values: 900x40 }
    alert_rule_test:
      - alertname: SatimDeadLetters
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, merchant: books }
            exp_annotations: { summary: "3 jobs have used up their tries." }
      - alertname: SatimOpenReviews
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, merchant: books }
            exp_annotations: { summary: "2 reviews wait for a person." }
      - alertname: SatimUnknownOperations
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, merchant: books }
            exp_annotations: { summary: "2 refunds, captures or reversals may or may not have moved money." }
      - alertname: SatimOrdersUnreadable
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, merchant: books }
            exp_annotations: { summary: "The gateway does not answer about 2 orders." }
      - alertname: SatimRecovering
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical, merchant: books }
            exp_annotations: { summary: "No customer can start paying until the orders that a restore lost have been found." }
      - alertname: SatimPaymentsStalled
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical, merchant: books }
            exp_annotations: { summary: "A payment has waited 3m 0s to be read." }
      - alertname: SatimJobsStalled
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, merchant: books, kind: webhook }
            exp_annotations: { summary: "A webhook job has waited 15m 0s for a worker." }
