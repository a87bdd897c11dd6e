apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: dsc-operator
spec:
  # Unlike minAvailable, this still lets a node drain when the operator is scaled to one replica.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: dsc-operator
