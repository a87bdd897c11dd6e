apiVersion: v1
kind: ServiceAccount
metadata:
  name: dsc-operator
  namespace: dsc-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dsc-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: dsc-operator
subjects:
  - kind: ServiceAccount
    name: dsc-operator
    namespace: dsc-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: dsc-operator
  namespace: dsc-operator-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: dsc-operator
subjects:
  - kind: ServiceAccount
    name: dsc-operator
    namespace: dsc-operator-system
