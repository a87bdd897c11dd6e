#!/usr/bin/env bash
# The path on which the Operator Lifecycle Manager installs the operator from a catalog, and upgrades it.

path_olm() {
  has_crd subscriptions.operators.coreos.com || not_run OLM
  [[ -n ${REGISTRY:-} ]] || not_run "a REGISTRY that hack/release has filled"
  uninstall_operator
  subscribe_to "${PREVIOUS:-.}"
  kubectl apply -f config/samples/raw.yaml >/dev/null
  until_ready
  serve
  use_its_service
  expect_prediction

  subscribe_to .
  until_ready
  kubectl rollout status deployment/iris-predictor -n models --timeout=5m >/dev/null
  make_callers
  kubectl annotate inferenceservice/iris -n models "$ENABLE_AUTH=true" >/dev/null
  until_guarded iris
  use_its_service
  expect_guard

  remove_platform
  remove_auth
  kubectl delete subscriptions.operators.coreos.com,clusterserviceversions,catalogsources -n "$OPERATOR_NAMESPACE" --all >/dev/null
  reinstall_operator
}

# usage: subscribe_to CHECKOUT
subscribe_to() {
  local name
  name=dsc-operator.v$(sed -n 's/.*image: dsc-operator-catalog://p' "$1/config/olm/subscription.yaml")
  sed "s|image: |image: $REGISTRY/|" "$1/config/olm/subscription.yaml" | kubectl apply -f - >/dev/null
  kubectl wait "clusterserviceversion/$name" -n "$OPERATOR_NAMESPACE" --for=create --timeout=10m >/dev/null
  kubectl wait "clusterserviceversion/$name" -n "$OPERATOR_NAMESPACE" --for='jsonpath={.status.phase}=Succeeded' --timeout=10m >/dev/null
  echo "    OLM runs $name"
}
