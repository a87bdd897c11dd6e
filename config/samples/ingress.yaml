# Plain Deployments behind your ingress controller, over HTTPS.
#
#   kubectl apply -f config/samples/ingress.yaml
#   dsc-operator status --wait && dsc-operator verify
#
# KServe's Ingresses name no certificate, so the controller's default one must cover *.models.example.com:
#   Traefik         a TLSStore called default, with spec.defaultCertificate.secretName
#   ingress-nginx   the flag --default-ssl-certificate=NAMESPACE/SECRET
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
        # With no className, the cluster's default IngressClass is used.
        type: Ingress
        # Put your own domain here, and point every host below it at the controller.
        domain: models.example.com
        urlScheme: https
