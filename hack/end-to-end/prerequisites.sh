#!/usr/bin/env bash
# The paths on which the operator installs its own prerequisites.

# The README's file, from a cluster with no Knative and back to one.
path_one_file() {
  need_no_knative_operator
  deploy_serverless kourier
  wakes_from_zero knative-serving kourier
  remove_platform
  eventually "the platform's pods to go" has_no_platform_pod
  local left
  left=$(kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations -o name | grep -v dsc-operator || true)
  [[ -z $left ]] || { echo "Left with nothing behind them: $left" >&2 && return 1; }
  has_crd knativeservings.operator.knative.dev
}

# The same stack from its charts, each step waiting for the one before it, and then from the one file.
path_one_file_race() {
  need_no_knative_operator
  need_charts
  [[ -d $CHARTS/knative-operator ]] || not_run "the chart knative-operator in CHARTS"
  local start=$EPOCHREALTIME theirs
  install_chart knative-operator knative-operator
  kubectl create namespace knative-serving --dry-run=client -o json | kubectl apply -f - >/dev/null
  jq -n '{apiVersion: "operator.knative.dev/v1beta1", kind: "KnativeServing",
    metadata: {name: "knative-serving", namespace: "knative-serving"},
    spec: {ingress: {kourier: {enabled: true}}, config: {network: {"ingress-class": "kourier.ingress.networking.knative.dev"}}}}' |
    kubectl create -f - >/dev/null
  kubectl wait knativeserving/knative-serving -n knative-serving --for=condition=Ready --timeout=10m >/dev/null
  install_charts
  theirs=$(once_a_model_is_admitted "$start")

  uninstall_kserve_charts
  uninstall_cert_manager
  kubectl delete knativeserving/knative-serving -n knative-serving --timeout=5m >/dev/null
  helm uninstall knative-operator -n knative-operator --wait >/dev/null
  kubectl delete namespace kserve knative-serving knative-operator --timeout=10m >/dev/null
  kubectl get crd -o name | grep '\.knative\.dev$' | xargs kubectl delete --timeout=5m >/dev/null
  remove_kserve_crds

  start=$EPOCHREALTIME
  kubectl apply -f config/samples/kourier.yaml >/dev/null
  kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m >/dev/null
  report "seconds to Ready" "$(once_a_model_is_admitted "$start")" "$theirs"
  until_ready
  sed -n '/^Timeline/,$p' "${scratch:?}/status"
}

need_no_knative_operator() {
  ! has_knative_operator || not_run "a cluster without the Knative Operator"
}

# Knative's operator orphans the pods of its Jobs.
has_no_platform_pod() {
  kubectl get pods -A --selector '!batch.kubernetes.io/job-name' -o json |
    jq -e 'all(.items[].metadata.namespace; IN("opendatahub", "knative-serving", "knative-operator") | not)' >/dev/null
}

# The Gateway API's CRDs come from the operator, and only its controller from us.
path_own_gateway_api() {
  ! has_crd httproutes.gateway.networking.k8s.io || not_run "a cluster without the Gateway API's CRDs"
  raw_platform '.spec.prerequisites.managementState = "Managed"' '.ingress = {type: "GatewayAPI", gateway: "edge/models"}' |
    kubectl apply --server-side -f - >/dev/null
  until_ready
  path_gateway_api
}
