# Plain Deployments behind a Gateway of the Gateway API, over HTTPS.
#
#   kubectl apply -f config/samples/gateway-api.yaml
#   dsc-operator status --wait && dsc-operator verify
#
# This needs the Gateway API's CRDs, a controller for them, and a certificate for *.models.example.com:
#   kubectl create secret tls models-tls -n edge --cert=tls.crt --key=tls.key
apiVersion: v1
kind: Namespace
metadata:
  name: edge
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: models
  namespace: edge
spec:
  # Put your own class here.
  gatewayClassName: traefik
  listeners:
    - name: https
      protocol: HTTPS
      # Traefik wants the port of its entry point, which its chart sets to 8443. Most other controllers want 443.
      port: 8443
      hostname: "*.models.example.com"
      tls:
        certificateRefs: [{name: models-tls}]
      # Each model's HTTPRoute is in the model's own namespace.
      allowedRoutes:
        namespaces: {from: All}
---
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata:
  name: default-dsci
spec:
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
      rawDeploymentServiceConfig: Headed
      serving:
        managementState: Removed
      ingress:
        type: GatewayAPI
        gateway: edge/models
        domain: models.example.com
        urlScheme: https
