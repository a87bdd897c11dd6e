# The operator without its CRDs and its namespace, which hold users' data. To uninstall:  kubectl delete -k config/operator
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: dsc-operator-system
resources:
  - ../rbac
  - ../manager
  - ../webhook
