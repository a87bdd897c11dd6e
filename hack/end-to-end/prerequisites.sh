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
  eventually "the Gateway API's CRDs" has_crd gatewayclasses.gateway.networking.k8s.io
  eventually "the status to ask for the Gateway" says "edge/models does not exist"
  path_gateway_api
}
