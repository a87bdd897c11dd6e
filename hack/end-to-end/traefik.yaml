# The least of a Traefik that serves Ingresses and the Gateway API over HTTPS. It is fit only for a throwaway cluster.
apiVersion: v1
kind: Namespace
metadata: {name: edge}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: traefik, namespace: edge}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: e2e-traefik}
rules:
  - apiGroups: ["", discovery.k8s.io, networking.k8s.io, gateway.networking.k8s.io]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
    resources: ["*/status"]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: e2e-traefik}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: e2e-traefik}
subjects: [{kind: ServiceAccount, name: traefik, namespace: edge}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: traefik, namespace: edge}
data:
  tls.yaml: |
    tls: {stores: {default: {defaultCertificate: {certFile: /tls/tls.crt, keyFile: /tls/tls.key}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: edge}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: traefik}
  template:
    metadata:
      labels: {app: traefik}
    spec:
      serviceAccountName: traefik
      terminationGracePeriodSeconds: 1
      containers:
        - name: traefik
          image: docker.io/library/traefik:v3.7.1
          args:
            - --global.checknewversion=false
            - --entrypoints.websecure.address=:8443
            - --entrypoints.websecure.http.tls=true
            # It reports a route at once, and by default serves it up to 2 s later.
            - --providers.providersthrottleduration=0
            - --providers.file.filename=/config/tls.yaml
            - --providers.kubernetesingress.ingressendpoint.publishedservice=edge/traefik
            # In place of a load balancer's address, without which an LLM gets no URL.
            - --providers.kubernetesgateway.statusaddress.hostname=edge.models.example.com
          readinessProbe: {tcpSocket: {port: 8443}, periodSeconds: 1}
          volumeMounts: [{name: config, mountPath: /config}, {name: tls, mountPath: /tls}]
      volumes:
        - {name: config, configMap: {name: traefik}}
        - {name: tls, secret: {secretName: models-tls}}
---
apiVersion: v1
kind: Service
metadata:
  name: traefik
  namespace: edge
  labels: {app.kubernetes.io/name: traefik, gateway.networking.k8s.io/gateway-name: models}
spec:
  selector: {app: traefik}
  ports: [{name: https, port: 443, targetPort: 8443}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: traefik
  labels: {app.kubernetes.io/name: traefik}
  annotations: {ingressclass.kubernetes.io/is-default-class: "true"}
spec: {controller: traefik.io/ingress-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
