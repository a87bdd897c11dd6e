apiVersion: apps/v1
kind: Deployment
metadata:
  name: dsc-operator
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: dsc-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: dsc-operator
        monitoring.opendatahub.io/scrape: "true"
      annotations:
        kubectl.kubernetes.io/default-container: manager
    spec:
      serviceAccountName: dsc-operator
      # No runAsUser: OpenShift picks one, and elsewhere the image's applies.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: kubernetes.io/os, operator: In, values: [linux]}
                  - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: dsc-operator
      initContainers:
        # The volume hides the renders that the image has in the same place, so it starts as a copy of them.
        - name: fill-cache
          image: dsc-operator:0.2.0
          command: [cp, -R, /var/cache/dsc-operator/., /volume]
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            limits: {cpu: "1", memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: cache
              mountPath: /volume
      containers:
        - name: manager
          image: dsc-operator:0.2.0
          command: [dsc-operator, run]
          args: [--leader-elect]
          env:
            - name: OPERATOR_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
            - {name: webhook, containerPort: 9443}
          # Ten minutes, for manifests that are not in the image's cache and have to be rendered.
          startupProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 20
            timeoutSeconds: 5
          # The Service sends admission reviews here for a moment after the pod's deletion has begun.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          # The limits are for kustomize, of which one runs for each core when manifests are downloaded.
          resources:
            requests: {cpu: 20m, memory: 96Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: cache
              mountPath: /var/cache/dsc-operator
      volumes:
        - name: cache
          emptyDir:
            sizeLimit: 2Gi
