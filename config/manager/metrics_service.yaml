apiVersion: v1
kind: Service
metadata:
  name: dsc-operator-metrics
  labels:
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: dsc-operator
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
