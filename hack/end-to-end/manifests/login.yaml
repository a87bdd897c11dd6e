apiVersion: v1
kind: Secret
metadata: {name: login, namespace: opendatahub}
stringData: {clientSecret: for-tests}
---
apiVersion: services.platform.opendatahub.io/v1alpha1
kind: GatewayConfig
metadata: {name: default-gateway}
spec:
  gatewayClassName: istio
  namespace: login
  domain: example.com
  oidc:
    issuerURL: http://echo.opendatahub:8080
    clientID: platform
    clientSecretRef: {name: login}
    secretNamespace: opendatahub
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: echo, namespace: opendatahub}
spec:
  parentRefs: [{name: data-science-gateway, namespace: login}]
  rules:
    - matches: [{path: {value: /echo}}]
      backendRefs: [{name: echo, port: 8080}]
