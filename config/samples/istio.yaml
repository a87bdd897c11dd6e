# KServe in Serverless mode on Istio from Helm or istioctl, with the Knative Operator. It needs no OLM.
#
#   kubectl apply -f config/samples/istio.yaml
#   kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m
#
# Install istiod, an ingress gateway and the Knative Operator before or after: see docs/meshes.md.
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata:
  name: default-dsci
spec:
  applicationsNamespace: opendatahub
  serviceMesh:
    # Istio is yours. The operator waits for istiod and the gateway, and changes neither.
    managementState: Unmanaged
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
          # Put your own domain here, and point it at the gateway's address.
          domain: "*.models.example.com"
          # Needed unless the gateway is in istio-system, with a Service labelled istio=ingressgateway or istio=ingress.
          # service: istio-ingress/istio-ingress
          certificate:
            type: SelfSigned
