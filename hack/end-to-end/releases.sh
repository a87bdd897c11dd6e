#!/usr/bin/env bash
# KServe's own releases: moving between them, and their LLM controller.

path_versions() {
  local versions
  mapfile -t versions < <(shipped_versions)
  ((${#versions[@]} > 1)) || not_run "an image with two of KServe's releases"
  start_serving
  start_streams

  disturb "going back to ${versions[0]}" move_to Community "${versions[0]}"
  disturb "an upgrade to ${versions[-1]}" move_to Community "${versions[-1]}"
  disturb "a move to the built-in KServe" move_to BuiltIn
  disturb "and back" move_to Community
  judge_streams predictions creations
}

# The refusal of an unknown version names those that there are.
shipped_versions() {
  raw_platform . '.version = "none"' |
    { cli images -f - 2>&1 || true; } | grep -o 'v[0-9][0-9.]*[0-9]'
}

# usage: move_to DISTRIBUTION [VERSION]
move_to() {
  edit_kserve "$(jq -n --arg d "$1" --arg v "${2:-}" '{distribution: $d, version: (if $v == "" then null else $v end)}')"
  until_ready
  [[ $(kubectl get kserve/default-kserve -o 'jsonpath={.status.distribution} {.status.version}') == "$1 ${2:-}"* ]]
  kubectl rollout status deployment/iris-predictor -n models --timeout=5m >/dev/null
}

# No LLM is asked anything, as that takes a GPU or many minutes.
path_llm() {
  [[ -n $(shipped_versions) ]] || not_run "an image with a release of KServe"
  install_traefik
  kubectl apply --server-side -f config/samples/gateway-api.yaml >/dev/null
  edit_kserve '{"distribution": "Community", "llm": {"managementState": "Managed"}}'
  until_ready
  kubectl create namespace models >/dev/null
  jq -n '{apiVersion: "serving.kserve.io/v1alpha2", kind: "LLMInferenceService", metadata: {name: "tiny", namespace: "models"},
    spec: {model: {uri: "hf://facebook/opt-125m"}, router: {route: {}, gateway: {}}}}' >"${scratch:?}/llm.json"
  # The node learns of the webhook's pod a moment after the operator does.
  eventually "the LLM to be admitted" kubectl create -f "$scratch/llm.json" -o name
  kubectl wait -n models deployment/tiny-kserve --for=create --timeout=2m >/dev/null
  kubectl wait -n models httproute/tiny-kserve-route --for=create --timeout=2m >/dev/null
  kubectl get llminferenceservices.v1alpha1.serving.kserve.io/tiny -n models >/dev/null
  echo "    a workload and a route, and a conversion to v1alpha1"

  edit_kserve '{"llm": null, "whenModelsExist": "Proceed"}'
  kubectl wait -n opendatahub deployment/llmisvc-controller-manager --for=delete --timeout=2m >/dev/null
  kubectl delete llminferenceservice/tiny -n models --timeout=2m >/dev/null
  kubectl delete gateway/models -n edge >/dev/null
}
