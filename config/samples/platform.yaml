# KServe in Serverless mode: models run on Knative, behind a service mesh, and can scale to zero.
#
#   kubectl apply -f config/samples/platform.yaml
#   kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m
#
# This needs the Service Mesh and Serverless operators. Install them before or after: until they are there, the
# DataScienceCluster's Ready condition says what is awaited. For other meshes see sail.yaml and istio.yaml, and for
# none, kourier.yaml and raw.yaml.
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata:
  name: default-dsci
spec:
  # Where the components run. It cannot be changed later.
  applicationsNamespace: opendatahub
  serviceMesh:
    # Managed creates the control plane. Unmanaged uses one of yours, with the name and namespace below.
    managementState: Managed
    controlPlane:
      name: data-science-smcp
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
        # Managed creates the KnativeServing and its gateways. Unmanaged uses a Knative that you set up.
        managementState: Managed
        ingressGateway:
          # Models get hosts in OpenShift's own domain, unless `domain` names another.
          certificate:
            # SelfSigned works on any cluster. For a certificate that clients trust, use Provided with a secretName,
            # or OpenshiftDefaultIngress on OpenShift.
            type: SelfSigned
