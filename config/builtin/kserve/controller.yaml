---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kserve-controller-manager
  labels: &controller {control-plane: kserve-controller-manager}
spec:
  replicas: 1
  selector:
    matchLabels: *controller
  template:
    metadata:
      labels:
        <<: *controller
        app.kubernetes.io/name: kserve-controller-manager
        # The API server calls the webhooks from outside any mesh.
        sidecar.istio.io/inject: "false"
    spec:
      serviceAccountName: kserve-controller-manager
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: $(kserve-controller)
          command: [/manager]
          # Its metrics have no login, so only its own pod may read them.
          args: [--leader-elect, "--metrics-addr=127.0.0.1:8080"]
          env:
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - {name: webhook-server, containerPort: 9443, protocol: TCP}
            - {name: health, containerPort: 8081, protocol: TCP}
          # Both paths pass once the webhooks are served. There is no initial delay, as Ready would wait for it.
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 5
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests: {cpu: 100m, memory: 200Mi}
            limits: {cpu: 500m, memory: 500Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs, readOnly: true}
      volumes:
        # The operator issues and renews this Secret.
        - name: cert
          secret: {secretName: kserve-webhook-server-cert}
---
apiVersion: v1
kind: Service
metadata:
  name: kserve-webhook-server-service
spec:
  selector: {control-plane: kserve-controller-manager}
  ports:
    - {name: https, port: 443, targetPort: webhook-server, protocol: TCP}
---
# No selector can name the API server, so the webhooks' port is open to every source.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kserve-controller-manager
spec:
  podSelector:
    matchLabels: {control-plane: kserve-controller-manager}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9443, protocol: TCP}]
