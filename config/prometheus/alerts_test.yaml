# For promtool, through hack/test-alerts, which takes rules.yaml out of alerts.yaml.
rule_files: [rules.yaml]
tests:
  - name: a healthy platform sets off nothing, through a handover and short trouble
    interval: 1m
    input_series:
      - {series: 'dsc_leader{instance="a"}', values: 1x10 0x50}
      - {series: 'dsc_leader{instance="b"}', values: 0x9 1x51}
      # What the former leader last saw.
      - {series: 'dsc_component_ready{instance="a",component="kserve"}', values: 0x60}
      - {series: 'dsc_component_stalled{instance="a",component="kserve"}', values: 0x9 1x51}
      - {series: 'dsc_component_ready{instance="b",component="kserve"}', values: _x10 0 1x50}
      - {series: 'dsc_component_stalled{instance="b",component="kserve"}', values: _x10 0x51}
      - {series: 'dsc_api_requests_total{instance="b",class="denied"}', values: 0x20 4x40}
      - {series: 'dsc_api_requests_total{instance="b",class="passing"}', values: 0+1x60}
      - {series: 'dsc_api_requests_total{instance="b",class="not_yet"}', values: 0+60x60}
      - {series: 'dsc_reconcile_total{instance="b",component="kserve",result="error"}', values: 0+1x60}
      - {series: 'dsc_reconcile_total{instance="b",component="kserve",result="ready"}', values: 0+1x60}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[1h])
        eval_time: 1h
        exp_samples: []

  - name: only standbys are left
    interval: 1m
    input_series:
      - {series: 'dsc_leader{instance="a"}', values: 1x4 0x10}
    alert_rule_test:
      - {alertname: DscOperatorNoLeader, eval_time: 9m}
      - alertname: DscOperatorNoLeader
        eval_time: 10m
        exp_alerts: &no-leader
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of dsc-operator is acting, or none is scraped.
              runbook: docs/troubleshooting.md#dscoperatornoleader

  - name: nothing is scraped
    interval: 1m
    alert_rule_test:
      - {alertname: DscOperatorNoLeader, eval_time: 5m, exp_alerts: *no-leader}

  - name: two installations
    interval: 1m
    input_series:
      - {series: 'dsc_leader{instance="a",namespace="one"}', values: 1x10}
      - {series: 'dsc_leader{instance="b",namespace="two"}', values: 1x10}
    alert_rule_test:
      - alertname: DscOperatorSeveralLeaders
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: 2 replicas of dsc-operator are acting at once.
              runbook: docs/troubleshooting.md#dscoperatorseveralleaders

  - name: one component is stalled and one waits, and each gets one alert
    interval: 1m
    input_series:
      - {series: 'dsc_leader{instance="a"}', values: 1x20}
      - {series: 'dsc_component_ready{instance="a",component="ray"}', values: 0x20}
      - {series: 'dsc_component_stalled{instance="a",component="ray"}', values: 1x20}
      - {series: 'dsc_component_ready{instance="a",component="kserve"}', values: 0x20}
      - {series: 'dsc_component_stalled{instance="a",component="kserve"}', values: 0x20}
    alert_rule_test:
      - alertname: DscComponentStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, component: ray}
            exp_annotations:
              summary: ray cannot go on until an input changes.
              runbook: docs/troubleshooting.md#dsccomponentstalled
      - {alertname: DscComponentNotReady, eval_time: 14m}
      - alertname: DscComponentNotReady
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, component: kserve}
            exp_annotations:
              summary: kserve has been waiting for 15 minutes.
              runbook: docs/troubleshooting.md#dsccomponentnotready

  - name: one request of each class fails at its slowest rate of retry
    interval: 1m
    input_series:
      - {series: 'dsc_api_requests_total{class="denied"}', values: 0+4x30}
      - {series: 'dsc_api_requests_total{class="passing"}', values: 0+12x30}
      - {series: 'dsc_reconcile_total{component="kserve",result="error"}', values: 0+12x30}
    alert_rule_test:
      - alertname: DscOperatorAccessDenied
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The API server keeps denying requests of dsc-operator.
              runbook: docs/troubleshooting.md#dscoperatoraccessdenied
      - alertname: DscOperatorRequestsFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Requests of dsc-operator keep failing and being retried.
              runbook: docs/troubleshooting.md#dscoperatorrequestsfailing
      - alertname: DscStatusOutdated
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, component: kserve}
            exp_annotations:
              summary: Passes over kserve fail before they report, so its status may be out of date.
              runbook: docs/troubleshooting.md#dscstatusoutdated
