# A replica that loses the lease keeps its last gauges, so those are read from the leader only.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: dsc-operator
spec:
  groups:
    - name: dsc-operator
      rules:
        - alert: DscOperatorNoLeader
          expr: absent(dsc_leader == 1)
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No replica of dsc-operator is acting, or none is scraped.
            runbook: docs/troubleshooting.md#dscoperatornoleader
        - alert: DscOperatorSeveralLeaders
          expr: count(dsc_leader == 1) > 1
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "{{ $value }} replicas of dsc-operator are acting at once."
            runbook: docs/troubleshooting.md#dscoperatorseveralleaders
        - alert: DscComponentStalled
          expr: max by (component) (dsc_component_stalled and on (job, instance) dsc_leader == 1) == 1
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.component }} cannot go on until an input changes."
            runbook: docs/troubleshooting.md#dsccomponentstalled
        - alert: DscComponentNotReady
          expr: max by (component) ((dsc_component_ready + dsc_component_stalled) and on (job, instance) dsc_leader == 1) == 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.component }} has been waiting for 15 minutes."
            runbook: docs/troubleshooting.md#dsccomponentnotready
        - alert: DscOperatorAccessDenied
          expr: sum(rate(dsc_api_requests_total{class="denied"}[5m])) > 0
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: The API server keeps denying requests of dsc-operator.
            runbook: docs/troubleshooting.md#dscoperatoraccessdenied
        - alert: DscOperatorRequestsFailing
          # Not a share of all requests: the lease's renewals would hide one object that fails every 5 s.
          expr: sum(rate(dsc_api_requests_total{class="passing"}[5m])) > 0.1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Requests of dsc-operator keep failing and being retried.
            runbook: docs/troubleshooting.md#dscoperatorrequestsfailing
        - alert: DscStatusOutdated
          expr: |
            sum by (component) (rate(dsc_reconcile_total{result="error"}[5m]))
              / sum by (component) (rate(dsc_reconcile_total[5m])) > 0.9
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Passes over {{ $labels.component }} fail before they report, so its status may be out of date.
            runbook: docs/troubleshooting.md#dscstatusoutdated
