# Needs the Prometheus operator's CRDs. See docs/troubleshooting.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: dsc-operator-system
resources:
  - alerts.yaml
  - monitor.yaml
labels:
  - pairs:
      app.kubernetes.io/name: dsc-operator
configMapGenerator:
  - name: dsc-operator-dashboard
    files:
      - dsc-operator.json=dashboard.json
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
