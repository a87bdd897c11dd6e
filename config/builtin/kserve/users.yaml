---
# Whoever may edit or view a namespace may do the same with its models.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kserve-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [serving.kserve.io]
    resources:
      [inferenceservices, inferencegraphs, servingruntimes, trainedmodels, llminferenceservices, llminferenceserviceconfigs]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kserve-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [serving.kserve.io]
    resources:
      [inferenceservices, inferencegraphs, servingruntimes, trainedmodels, llminferenceservices, llminferenceserviceconfigs]
    verbs: [get, list, watch]
---
# Runtimes belong to no namespace, so the roles above, which are bound in one, cannot cover them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kserve-runtimes-view
rules:
  - apiGroups: [serving.kserve.io]
    resources: [clusterservingruntimes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kserve-runtimes-view
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kserve-runtimes-view}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
