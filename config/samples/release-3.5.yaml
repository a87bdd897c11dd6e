# Components of Open Data Hub 3.5 that run on any Kubernetes: KServe, Ray, Kubeflow Trainer and Spark.
#
#   kubectl apply -f config/samples/release-3.5.yaml
#   kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m
apiVersion: dscinitialization.opendatahub.io/v2
kind: DSCInitialization
metadata:
  name: default-dsci
spec:
  release: "3.5"
  # The operator installs JobSet, which Trainer needs, unless the cluster has it.
  prerequisites:
    managementState: Managed
---
apiVersion: datasciencecluster.opendatahub.io/v2
kind: DataScienceCluster
metadata:
  name: default-dsc
spec:
  components:
    kserve:
      managementState: Managed
      # Models are open to whoever reaches them, unless this is set or they ask for a token: see docs/teams.md.
      # authentication: Required
    ray:
      managementState: Managed
    sparkoperator:
      managementState: Managed
    trainer:
      managementState: Managed
