#!/usr/bin/env bash
# The Helm chart, from an empty cluster to a removal on purpose. It stands in for config/default meanwhile.

CHART_NAMESPACE=ml-operator

path_chart() {
  command -v helm >/dev/null || not_run helm
  local image before
  image=$(kubectl get deployment/dsc-operator -n "$OPERATOR_NAMESPACE" -o 'jsonpath={..containers[0].image}')
  uninstall_operator
  kubectl create namespace "$CHART_NAMESPACE" >/dev/null
  kubectl label namespace "$CHART_NAMESPACE" pod-security.kubernetes.io/enforce=restricted >/dev/null
  write_values "$image"

  # A chart whose CRD lacks a field that the upgrade then uses.
  cp -R config/chart "${scratch:?}/earlier"
  sed s/whenModelsExist/anEarlierField/ config/chart/generated/crds.yaml >"$scratch/earlier/generated/crds.yaml"
  release install "$scratch/earlier"
  serve
  use_its_service
  expect_prediction
  before=$(what_must_stay)

  echo "    an upgrade of the CRDs, the operator and the DataScienceCluster"
  release upgrade config/chart --set replicas=1,dsc.spec.components.kserve.whenModelsExist=Wait
  [[ $(kubectl get dsc/default-dsc -o 'jsonpath={.spec.components.kserve.whenModelsExist}') == Wait ]]
  expect_the_same "$before"

  echo "    an uninstall"
  uninstall
  expect_the_same "$before"

  echo "    a second install"
  release install config/chart --set dsc.spec.components.kserve.whenModelsExist=Proceed
  [[ $(kubectl get dsc/default-dsc -o 'jsonpath={.spec.components.kserve.whenModelsExist}') == Proceed ]]
  expect_the_same "$before"

  remove_platform
  remove_auth
  uninstall
  kubectl delete crd -l app.kubernetes.io/name=dsc-operator --timeout=5m >/dev/null
  kubectl delete namespace "$CHART_NAMESPACE" --timeout=5m >/dev/null
  install_operator
}

# usage: write_values IMAGE
write_values() {
  jq -n --arg image "$1" '{
    image: ($image | capture("^(?<repository>[^@]+?)(:(?<tag>[^:/@]+))?(@(?<digest>.+))?$") | map_values(. // "")),
    dsci: {spec: {applicationsNamespace: "opendatahub"}},
    dsc: {version: "v2", spec: {components: {kserve: {managementState: "Managed", rawDeploymentServiceConfig: "Headed"}}}}
  }' >"$scratch/values.json"
}

# usage: release VERB CHART [HELM_OPTION...]
release() {
  helm "$1" dsc-operator "${@:2}" -n "$CHART_NAMESPACE" --values "$scratch/values.json" --wait --timeout=10m >/dev/null
  OPERATOR_NAMESPACE=$CHART_NAMESPACE until_ready
}

uninstall() {
  helm uninstall dsc-operator -n "$CHART_NAMESPACE" --wait --timeout=2m >/dev/null
  OPERATOR_NAMESPACE=$CHART_NAMESPACE eventually "the operator to stop" has_operator_pods 0
}

what_must_stay() {
  local line='jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {.metadata.deletionTimestamp}{"\n"}{end}'
  kubectl get crd,dsci,dsc -o "$line"
  kubectl get pods -n opendatahub -o "$line"
  kubectl get inferenceservices,pods -n models -o "$line"
}

expect_the_same() {
  diff <(echo "$1") <(what_must_stay)
  expect_prediction
}
