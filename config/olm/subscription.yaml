# Installs the operator through OLM. Put your catalog's image below.
apiVersion: v1
kind: Namespace
metadata:
  name: dsc-operator-system
---
# With no target namespaces, it selects all.
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: dsc-operator
  namespace: dsc-operator-system
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata:
  name: dsc-operator
  namespace: dsc-operator-system
spec:
  sourceType: grpc
  image: dsc-operator-catalog:0.2.0
  grpcPodConfig:
    securityContextConfig: restricted
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: dsc-operator
  namespace: dsc-operator-system
spec:
  name: dsc-operator
  channel: candidate
  source: dsc-operator
  sourceNamespace: dsc-operator-system
