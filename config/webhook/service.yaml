# The operator issues this Service's certificate and registers the webhook itself. Under OLM, OLM does all three.
apiVersion: v1
kind: Service
metadata:
  name: dsc-operator-webhook
spec:
  selector:
    app.kubernetes.io/name: dsc-operator
  ports:
    - {name: webhook, port: 443, targetPort: 9443}
