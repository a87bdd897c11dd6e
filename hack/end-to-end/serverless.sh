#!/usr/bin/env bash
# The paths on which a model runs on Knative.

KNATIVE_OPERATOR=${KNATIVE_OPERATOR:-https://github.com/knative/operator/releases/download/knative-v1.22.1/operator.yaml}

# The timeout also bounds the wait for a pod.
SCALES_TO_ZERO='.spec.predictor += {minReplicas: 0, timeout: 30} | .metadata.annotations["autoscaling.knative.dev/window"] = "6s"'

path_kourier() {
  install_knative_operator
  deploy_serverless kourier
  wakes_from_zero knative-serving kourier
}

path_istio() {
  local gateway label
  gateway=$(kubectl get services -A -l 'istio in (ingress, ingressgateway)' -o json |
    jq -r '.items[0].metadata // empty | "\(.namespace) \(.name)"')
  [[ -n $gateway ]] || not_run "istiod and an ingress gateway, from Helm or istioctl"
  install_knative_operator
  deploy_serverless istio "{\"serving\": {\"ingressGateway\": {\"service\": \"${gateway/ //}\"}}}"
  # Knative's namespace has the label that suits this istiod, which may be a revision's.
  label=$(kubectl get namespace knative-serving -o json |
    jq -r '.metadata.labels | to_entries[] | select(.key | IN("istio-injection", "istio.io/rev")) | "\(.key)=\(.value)"')
  wakes_from_zero "${gateway% *}" "${gateway#* }" "$label"
  predicts --cacert "${scratch:?}/ca.crt" --header "Authorization: Bearer $(token_of models)"
  has_sidecar
  kubectl delete namespace models --timeout=5m >/dev/null

  echo "    a model outside the mesh"
  serve "$ASKS_FOR_TOKEN"
  make_callers
  not has_sidecar
  expect_guard --cacert "${scratch:?}/ca.crt"
}

has_sidecar() {
  kubectl get pods -n models -o 'jsonpath={.items[*].spec..name}' | grep -qw istio-proxy
}

path_sail() {
  has_crd istios.sailoperator.io || not_run "the Sail operator"
  install_knative_operator
  deploy_serverless sail '{"serving": {"ingressGateway": {"domain": "*.models.example.com"}}}'
  wakes_from_zero istio-system knative-ingressgateway istio-injection=enabled
}

path_service_mesh_2() {
  has_crd servicemeshcontrolplanes.maistra.io || not_run "OpenShift, with the Service Mesh 2 and Serverless operators"
  deploy_serverless platform
  # It brings its own model, as Open Data Hub's KServe has no runtime for the sample.
  verify
}

has_crd() {
  [[ -n $(kubectl get "crd/$1" --ignore-not-found -o name) ]]
}

install_knative_operator() {
  has_knative_operator || kubectl apply --server-side --force-conflicts -f "$KNATIVE_OPERATOR" >/dev/null
}

has_knative_operator() {
  [[ -n $(kubectl get deployments -A --field-selector metadata.name=knative-operator -o name) ]]
}

# usage: deploy_serverless SAMPLE [KSERVE_JSON]
deploy_serverless() {
  local start=$SECONDS
  kubectl apply -f "config/samples/$1.yaml" >/dev/null
  if [[ -n ${2:-} ]]; then edit_kserve "$2"; fi
  until_ready
  echo "    Ready after $((SECONDS - start)) s"
}

# usage: wakes_from_zero GATEWAY_NAMESPACE GATEWAY_SERVICE [NAMESPACE_LABEL]
wakes_from_zero() {
  serve "$SCALES_TO_ZERO" "${3:-}"
  forward "$1" "$2" 80
  : "${url:?}" "${scratch:?}"
  [[ $(curl --silent --noproxy '*' --connect-to "::127.0.0.1:${port:?}" --output /dev/null --write-out '%{redirect_url}' \
    "${url/https:/http:}/") == https://* ]]
  echo "    plain HTTP is redirected"
  use_the_gateway "$1" "$2"
  expect_prediction --cacert "$scratch/ca.crt"
  eventually "the model to scale to zero" has_no_pod
  cli health -n models | grep -q ' Healthy '
  # The first request must be held for the pod, and not fail.
  local seconds
  seconds=$(timed predicts --cacert "$scratch/ca.crt")
  printf '    and one more, from zero, in %.1f s\n' "$seconds"
  guards_on_request --cacert "$scratch/ca.crt"
  eventually "the guarded model to scale to zero" has_no_pod
  expect_guard --cacert "$scratch/ca.crt"
  verify
}

# usage: use_the_gateway NAMESPACE SERVICE    Forwards its HTTPS port, and saves its certificate as $scratch/ca.crt.
use_the_gateway() {
  kubectl get secret/knative-serving-cert -n "$1" -o 'jsonpath={.data.tls\.crt}' | base64 -d >"${scratch:?}/ca.crt"
  forward "$1" "$2" 443
}

has_no_pod() {
  [[ -z $(kubectl get pods -n models -l serving.kserve.io/inferenceservice -o name) ]]
}
