# KServe in RawDeployment mode: each model is a plain Deployment. It needs no service mesh and no Knative.
#
#   kubectl apply -f config/samples/raw.yaml
#   kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata:
  name: default-dsci
spec:
  # Where the components run. It cannot be changed later.
  applicationsNamespace: opendatahub
---
apiVersion: datasciencecluster.opendatahub.io/v1
kind: DataScienceCluster
metadata:
  name: default-dsc
spec:
  components:
    kserve:
      managementState: Managed
      # Models are open to whoever reaches them, unless this is set or they ask for a token: see docs/teams.md.
      # authentication: Required
      defaultDeploymentMode: RawDeployment
      # Headed gives each model's Service a cluster IP. Headless makes its name resolve to the pods.
      rawDeploymentServiceConfig: Headed
      serving:
        # Needed in v1, where leaving it out asks for Knative.
        managementState: Removed
