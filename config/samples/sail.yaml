# KServe in Serverless mode on Sail, or OpenShift Service Mesh 3.
#
#   kubectl apply -f config/samples/sail.yaml
#   kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m
#
# This needs that operator, and the Serverless operator or the Knative Operator: see docs/meshes.md.
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata:
  name: default-dsci
spec:
  applicationsNamespace: opendatahub
  serviceMesh:
    # Managed creates an Istio resource, the CNI on OpenShift, and an ingress gateway.
    managementState: Managed
    controlPlane:
      # Under this name, a namespace joins the mesh with the label istio-injection=enabled.
      name: default
      namespace: istio-system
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
        ingressGateway:
          # Outside OpenShift, name your own domain:
          # domain: "*.models.example.com"
          certificate:
            type: SelfSigned
