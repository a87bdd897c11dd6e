image:
  # No image is published, so name the one that you built.
  repository: dsc-operator
  # Empty is the chart's appVersion.
  tag: ""
  # Such as sha256:0123... It wins over the tag.
  digest: ""
  # Always, IfNotPresent or Never. Empty leaves it to Kubernetes.
  pullPolicy: ""

# For the operator's own image, such as [{name: registry}].
imagePullSecrets: []

# One acts, and the others stand by.
replicas: 2

# Set an amount to null to drop it.
resources:
  requests: {cpu: 20m, memory: 96Mi}
  limits: {cpu: "2", memory: 1Gi}

nodeSelector: {}
tolerations: []
# A nodeAffinity replaces the built-in one, which asks for Linux on amd64 or arm64.
affinity: {}
priorityClassName: ""

# For a cluster whose API server cannot reach pods. Each replica then needs a node of its own, with these ports free.
hostNetwork: false
ports: {metrics: 8080, probes: 8081, webhook: 9443}

# Further variables, as in a pod: [{name: RELATED_IMAGE_..., value: ...}].
env: []
# Further flags of `dsc-operator run`.
extraArgs: []

# Give either a `spec` to have it applied after each install, upgrade and rollback. The chart never deletes them.
dsci:
  name: default-dsci
  version: v1
  # spec:
  #   applicationsNamespace: opendatahub
dsc:
  name: default-dsc
  version: v1
  # spec:
  #   components:
  #     kserve:
  #       managementState: Managed
  #       serving: {managementState: Removed}
