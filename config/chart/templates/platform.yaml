{{- /*
A Job applies the DSCI and the DSC, which cannot be objects of the release: Helm looks up every kind before it creates
the CRDs. Nor can they be hooks, which Helm deletes and makes anew on an upgrade.
*/ -}}
{{- with $platform := include "dsc-operator.platform" . }}
{{- $name := "dsc-operator-platform" }}
{{- $namespace := quote $.Release.Namespace }}
{{- $pod := (include "dsc-operator.deployment" $ | fromJson).spec.template.spec }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  namespace: {{ $namespace }}
  labels: {app.kubernetes.io/name: {{ $name }}}
data:
  {{- dict "platform.yaml" $platform | toYaml | nindent 2 }}
---
# The operator's own account may not create a DataScienceCluster.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ $namespace }}
  labels: {app.kubernetes.io/name: {{ $name }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {app.kubernetes.io/name: {{ $name }}}
rules:
  - apiGroups: [dscinitialization.opendatahub.io]
    resources: [dscinitializations]
    resourceNames: [{{ quote $.Values.dsci.name }}]
    verbs: [create, patch]
  - apiGroups: [datasciencecluster.opendatahub.io]
    resources: [datascienceclusters]
    resourceNames: [{{ quote $.Values.dsc.name }}]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {app.kubernetes.io/name: {{ $name }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $namespace }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ $namespace }}
  labels: {app.kubernetes.io/name: {{ $name }}}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  # Helm leaves a failed hook behind, even on an uninstall.
  ttlSecondsAfterFinished: 600
  # The command has tried again by itself, so only a pod that was lost is replaced.
  podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {operator: In, values: [1, 2]}}
  template:
    metadata:
      labels:
        # Not the operator's, by which its Services choose their pods.
        app.kubernetes.io/name: {{ $name }}
        # A sidecar would keep the Job from ending.
        sidecar.istio.io/inject: "false"
      annotations:
        # So that kubectl, which knows no hooks, cannot take an earlier Job for this one.
        checksum/platform: {{ sha256sum $platform | quote }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      {{- pick $pod "securityContext" "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" | toYaml | nindent 6 }}
      # Rules that keep the operator's replicas apart could leave no node for this pod.
      affinity:
        {{- pick $pod.affinity "nodeAffinity" | toYaml | nindent 8 }}
      containers:
        - name: apply
          command: [dsc-operator, apply, --filename=/etc/platform/platform.yaml]
          {{- pick (first $pod.containers) "image" "imagePullPolicy" "resources" "securityContext" "terminationMessagePolicy" | toYaml | nindent 10 }}
          volumeMounts:
            - {name: platform, mountPath: /etc/platform}
      volumes:
        - name: platform
          configMap: {name: {{ $name }}}
{{- end }}
