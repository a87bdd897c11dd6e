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

# The sample answers through its route, first to anyone and then only for a token.
path_llm() {
  [[ -n $(shipped_versions) ]] || not_run "an image with a release of KServe"
  install_traefik
  kubectl apply --server-side -f config/samples/gateway-api.yaml >/dev/null
  edit_kserve '{"distribution": "Community", "llm": {"managementState": "Managed"}}'
  until_ready
  sed "s,uri: .*,${LLM_URI:+uri: }${LLM_URI:-&}," config/samples/llm.yaml >"${scratch:?}/llm.yaml"
  # The node learns of the webhook's pod a moment after the operator does.
  eventually "the LLM to be admitted" kubectl apply --server-side -f "$scratch/llm.yaml" >/dev/null
  kubectl wait -n models llminferenceservice/chat --for=condition=Ready --timeout=10m >/dev/null
  kubectl get llminferenceservices.v1alpha1.serving.kserve.io/chat -n models >/dev/null
  url=$(kubectl get llminferenceservice/chat -n models -o 'jsonpath={.status.url}')
  forward edge traefik 443
  chats ""
  echo "    an answer at $url"

  make_callers
  kubectl annotate llminferenceservice/chat -n models "$ENABLE_AUTH=true" >/dev/null
  kubectl wait -n models networkpolicy/chat-llminferenceservice-guard --for=create --timeout=10m >/dev/null
  kubectl wait kserve/default-kserve --for=condition=ModelsAuthenticated --timeout=5m >/dev/null
  eventually "the Gateway to follow" chats "$(token_of models)"
  not chats ""
  echo "    and then only for a token"

  edit_kserve '{"llm": null, "whenModelsExist": "Proceed"}'
  kubectl wait -n opendatahub deployment/llmisvc-controller-manager --for=delete --timeout=2m >/dev/null
  kubectl delete llminferenceservice/chat -n models --timeout=2m >/dev/null
  kubectl delete gateway/models -n edge >/dev/null
}

# usage: chats TOKEN    The answer is streamed.
chats() {
  curl --silent --noproxy '*' --max-time 120 --connect-to "::127.0.0.1:${port:?}" --cacert "$scratch/tls.crt" "$url/v1/chat/completions" \
    --header "Authorization: Bearer $1" --header 'Content-Type: application/json' \
    --data '{"messages": [{"role": "user", "content": "What is the capital of France?"}], "temperature": 0, "max_tokens": 16, "stream": true}' |
    grep Paris >/dev/null
}
