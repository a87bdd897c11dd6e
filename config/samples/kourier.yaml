# KServe in Serverless mode with no mesh: models run on Knative, behind Kourier, and can scale to zero.
#
#   kubectl apply -f config/samples/kourier.yaml
#   dsc-operator status --wait && dsc-operator verify
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata:
  name: default-dsci
spec:
  applicationsNamespace: opendatahub
  # Installs Knative's operator, unless the cluster has one.
  prerequisites:
    managementState: Managed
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
      defaultDeploymentMode: Serverless
      serving:
        managementState: Managed
        network: Kourier
        ingressGateway:
          # Put your own domain here, and point it at the Service knative-serving/kourier.
          domain: "*.models.example.com"
          certificate:
            type: SelfSigned
