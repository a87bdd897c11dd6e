apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: dsc-operator
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: dsc-operator
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      interval: 30s
