#!/usr/bin/env bash
# KServe's own Helm charts: taking over from them, and a race against them.

KSERVE_RELEASES=(kserve-runtime-configs kserve-resources kserve-crd)
STANDARD_KSERVE=kserve.controller.deploymentMode=Standard,kserve.controller.gateway.disableIngressCreation=true

path_adoption() {
  need_charts
  install_charts
  serve
  cli init >"${scratch:?}/adopt.yaml"
  cli plan -f - <"$scratch/adopt.yaml" | grep -F 'runtimes change: models/iris'

  start_streams
  disturb "the adoption" kubectl apply -f "$scratch/adopt.yaml" -o name
  kubectl rollout status deployment/iris-predictor -n models --timeout=5m >/dev/null
  disturb "an uninstall of the old releases" uninstall_kserve_charts
  disturb "and of cert-manager" uninstall_cert_manager
  # The charts' pod stops while its Service may still lead to it.
  judge_streams predictions
  remove_adopted_platform
}

remove_adopted_platform() {
  remove_platform
  kubectl delete namespace kserve --timeout=5m >/dev/null
  kubectl delete clusterroles,clusterrolebindings -l app.kubernetes.io/managed-by=Helm,app.kubernetes.io/name=kserve >/dev/null
}

# From a cluster with neither to a KServe that admits a model, and then the memory of all that was installed.
path_race() {
  need_charts
  local start theirs ours their_memory our_memory
  uninstall_operator

  start=$EPOCHREALTIME
  install_charts
  theirs=$(once_a_model_is_admitted "$start")
  their_memory=$(memory_with_a_model kserve cert-manager)
  uninstall_kserve_charts
  uninstall_cert_manager
  kubectl delete namespace kserve --timeout=5m >/dev/null
  remove_kserve_crds

  raw_platform . '.distribution = "Community"' >"$scratch/race.json"
  start=$EPOCHREALTIME
  kubectl apply --server-side -k config/default >/dev/null
  kubectl wait crd/datascienceclusters.datasciencecluster.opendatahub.io --for=condition=Established >/dev/null
  kubectl apply -f "$scratch/race.json" >/dev/null
  kubectl wait dsc/default-dsc --for=condition=Ready --timeout=5m >/dev/null
  ours=$(once_a_model_is_admitted "$start")
  our_memory=$(memory_with_a_model opendatahub "$OPERATOR_NAMESPACE")
  report "seconds to admit a model" "$ours" "$theirs"
  report "MiB resident" "$our_memory" "$their_memory"
}

need_charts() {
  command -v helm >/dev/null || not_run helm
  [[ -d ${CHARTS:-} ]] || not_run CHARTS
  # Helm refuses those that an earlier path has left.
  remove_kserve_crds
}

remove_kserve_crds() {
  kubectl get crd -o name | { grep '\.serving\.kserve\.io$' || true; } | xargs -r kubectl delete --timeout=5m >/dev/null
}

# As KServe's manual does, in Standard mode. A chart is refused until the webhook of the one before it answers.
install_charts() {
  eventually "cert-manager's chart" install_chart cert-manager cert-manager crds.enabled=true,startupapicheck.enabled=false
  eventually "KServe's CRDs" install_chart kserve-crd kserve
  eventually "KServe's controller" install_chart kserve-resources kserve "$STANDARD_KSERVE,${CHART_VALUES:-}"
  eventually "KServe's runtimes" install_chart kserve-runtime-configs kserve kserve.servingruntime.enabled=true
}

# usage: install_chart NAME NAMESPACE [VALUES]
install_chart() {
  helm upgrade --install "$1" "$CHARTS/$1" -n "$2" --create-namespace --wait --set "${3:-}" &>"$scratch/helm.log"
}

uninstall_kserve_charts() {
  helm uninstall --ignore-not-found -n kserve "${KSERVE_RELEASES[@]}" --wait >/dev/null
}

uninstall_cert_manager() {
  helm uninstall -n cert-manager cert-manager --wait >/dev/null
  kubectl delete crd -l app.kubernetes.io/name=cert-manager --timeout=5m >/dev/null
  # The next install would wait over a minute for these to expire, which no first install does.
  kubectl delete leases -n kube-system cert-manager-controller cert-manager-cainjector-leader-election --ignore-not-found >/dev/null
}

# usage: once_a_model_is_admitted START    Prints the seconds since then.
once_a_model_is_admitted() {
  eventually "KServe to admit a model" admits_a_model
  jq -n "$EPOCHREALTIME - $1"
}

admits_a_model() {
  jq -n '{apiVersion: "serving.kserve.io/v1beta1", kind: "InferenceService", metadata: {name: "iris", namespace: "default"},
    spec: {predictor: {model: {modelFormat: {name: "sklearn"}, storageUri: "pvc://iris"}}}}' |
    kubectl create --dry-run=server -f - &>/dev/null
}

# usage: memory_with_a_model NAMESPACE...    MEMORY_COMMAND prints the resident KiB of each container that it is given.
memory_with_a_model() (
  trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT
  { serve && use_its_service && expect_prediction; } >&2
  for namespace in "$@"; do
    kubectl get pods -n "$namespace" -o json | jq -r '.items[].status.containerStatuses[].containerID | sub(".*/"; "")'
  done | xargs "${MEMORY_COMMAND:-true}" | jq -s '(add // 0) / 1024'
  kubectl delete namespace models --timeout=5m >/dev/null
)

# usage: report WHAT OURS THEIRS
report() {
  jq -nr --arg what "$1" "def short: . * 100 | round / 100;
    if $3 > 0 then \"    \\(\$what): \\($2 | short) against \\($3 | short), \\($2 / $3 | short)x\"
    else \"    \\(\$what): not measured\" end"
}
