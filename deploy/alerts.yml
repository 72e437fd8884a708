# Example Prometheus alert rules. docs/reference/operations.md says what to do about each.
# They expect the scrape job to be named "satim". Figures that come from the database are the same
# on every instance, hence `max`. Those of a stored merchant have the label `merchant`, and exist
# only while they are above zero.
#
# `increase` needs two samples, so it misses what a counter had counted when it first appeared.
# `(x unless x offset 15m) or increase(x[15m])` takes the whole value of a series that is new.
groups:
  - name: satim
    rules:
      - alert: SatimDown
        expr: absent(up{job="satim"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No instance answers. SATIM cancels payments that nobody acknowledges.

      - alert: SatimDatabaseDown
        expr: satim_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot read or write its database."

      - alert: SatimRecovering
        expr: max by (merchant) (satim_recovering) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No customer can start paying until the orders that a restore lost have been found.

      - alert: SatimClockWrong
        expr: abs(satim_clock_difference_seconds) > 5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The clocks of {{ $labels.instance }} and of its database are {{ $value | humanizeDuration }} apart."

      - alert: SatimPaymentsStalled
        expr: max by (merchant) (satim_oldest_due_job_age_seconds{kind="payment"}) > 120
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A payment has waited {{ $value | humanizeDuration }} to be read.

      - alert: SatimJobsStalled
        expr: max by (merchant, kind) (satim_oldest_due_job_age_seconds{kind!="payment"}) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.kind }} job has waited {{ $value | humanizeDuration }} for a worker.

      - alert: SatimGatewayDown
        expr: satim_gateway_circuit_open == 1 and on (instance) satim_unreadable_attempts{merchant=""} > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is holding back its calls to a failing gateway."

      - alert: SatimOrdersUnreadable
        expr: max by (merchant) (satim_unreadable_attempts) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The gateway does not answer about {{ $value }} orders.

      - alert: SatimRegistrationsFailing
        expr: |
          sum(
            (satim_gateway_errors_total{endpoint=~"register.*"} unless satim_gateway_errors_total offset 15m)
            or increase(satim_gateway_errors_total{endpoint=~"register.*"}[15m])
          ) / sum(
            (satim_gateway_request_duration_seconds_count{endpoint=~"register.*"}
              unless satim_gateway_request_duration_seconds_count offset 15m)
            or increase(satim_gateway_request_duration_seconds_count{endpoint=~"register.*"}[15m])
          ) > 0.25
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of customers cannot reach the card page."

      - alert: SatimGatewaySlow
        expr: |
          histogram_quantile(0.9, sum by (le) (
            (satim_gateway_request_duration_seconds_bucket unless satim_gateway_request_duration_seconds_bucket offset 10m)
            or increase(satim_gateway_request_duration_seconds_bucket[10m])
          )) > 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One call to the gateway in ten takes over 5 seconds.

      - alert: SatimServerErrors
        expr: |
          sum by (route) (
            (satim_http_request_duration_seconds_count{status=~"5.."}
              unless satim_http_request_duration_seconds_count offset 5m)
            or increase(satim_http_request_duration_seconds_count{status=~"5.."}[5m])
          ) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.route }} keeps answering with errors."

      # After a system error, an operation settles by itself: keep `for` at twice gateway.settling_period.
      - alert: SatimUnknownOperations
        expr: max by (merchant) (satim_unknown_operations) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} refunds, captures or reversals may or may not have moved money."

      - alert: SatimOpenReviews
        expr: max by (merchant) (satim_open_reviews) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} reviews wait for a person."

      # A charge that the shop chooses to keep stays set aside, so a rise is reported for a week only.
      # What was there at the first scrape counts as a rise. So does a stored merchant's series that
      # some scrapes of the week lacked, since it was then at zero.
      - alert: SatimChargesSetAside
        expr: |
          max by (merchant) (satim_charges_set_aside) > min by (merchant) (min_over_time(satim_charges_set_aside[7d]))
            or (max by (merchant) (satim_charges_set_aside) > 0
              unless max by (merchant) (last_over_time(satim_charges_set_aside[7d] offset 7d)))
            or (max by (merchant) (satim_charges_set_aside{merchant!=""})
              and max by (merchant) (count_over_time(satim_charges_set_aside[7d]))
                < scalar(max(count_over_time(satim_dead_jobs{merchant=""}[7d]))))
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} charges are counted by no payment, and have not been given back."

      - alert: SatimBackupFailing
        expr: max(satim_backup_failing) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The scheduled backup keeps failing.

      - alert: SatimDeadLetters
        expr: max by (merchant) (satim_dead_jobs) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} jobs have used up their tries."
