# The operator, for any Kubernetes:  kubectl apply --server-side -k config/default
# The OLM bundle and the Helm chart are generated from this, so run `UPDATE=1 hack/test -- bundle chart` after a change.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: dsc-operator-system
resources:
  - namespace.yaml
  - ../crd
  - ../operator
labels:
  - pairs:
      app.kubernetes.io/name: dsc-operator
