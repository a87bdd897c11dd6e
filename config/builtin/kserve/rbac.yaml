---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kserve-controller-manager
---
# The controller reads through a cache, so it must list and watch most of what it gets.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kserve-manager-role
rules:
  # What users ask for.
  - apiGroups: [serving.kserve.io]
    resources: [inferencegraphs, servingruntimes, clusterservingruntimes, clusterstoragecontainers]
    verbs: [get, list, watch]
  - apiGroups: [serving.kserve.io]
    resources: [inferenceservices]
    verbs: [get, list, watch, patch]
  - apiGroups: [serving.kserve.io]
    resources: [trainedmodels]
    verbs: [get, list, watch, update, delete]
  - apiGroups: [serving.kserve.io]
    resources: [inferenceservices/status, inferencegraphs/status, trainedmodels/status]
    verbs: [update]
  # OpenShift asks for this before an owner reference may block its owner's deletion.
  - apiGroups: [serving.kserve.io]
    resources: [inferenceservices/finalizers, inferencegraphs/finalizers]
    verbs: [update]

  # What a model is made of.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: &manage [get, list, watch, create, update, delete]
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: *manage}
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: *manage}
  - {apiGroups: [gateway.networking.k8s.io], resources: [httproutes], verbs: *manage}
  - {apiGroups: [serving.knative.dev], resources: [services], verbs: *manage}
  - {apiGroups: [networking.istio.io], resources: [virtualservices], verbs: *manage}
  - {apiGroups: [keda.sh], resources: [scaledobjects], verbs: *manage}
  - {apiGroups: [opentelemetry.io], resources: [opentelemetrycollectors], verbs: *manage}
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, update]

  # A model's storage credentials, and why it failed to load.
  - apiGroups: [""]
    resources: [secrets, serviceaccounts]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kserve-manager-rolebinding
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kserve-manager-role}
subjects:
  - {kind: ServiceAccount, name: kserve-controller-manager}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kserve-leader-election-role
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kserve-controller-manager-leader-lock]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kserve-leader-election-rolebinding
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kserve-leader-election-role}
subjects:
  - {kind: ServiceAccount, name: kserve-controller-manager}
