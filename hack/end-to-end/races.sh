#!/usr/bin/env bash
# The benchmarks on real pods: the time to a first prediction, against the same stack from its Helm charts.

ROUNDS=${ROUNDS:-5}

# From a cluster with nothing installed to a Serverless model's first prediction. The two sides take turns.
path_one_file_race() {
  need_no_knative_operator
  need_charts
  [[ -d $CHARTS/knative-operator ]] || not_run "the chart knative-operator in CHARTS"
  local round start times=()
  for ((round = 1; round <= ROUNDS; round++)); do
    empty_the_cluster
    start=$EPOCHREALTIME
    times+=("{\"charts\": $(timed knative_from_charts), \"charts_model\": $(timed serverless_prediction)}")
    ((round < ROUNDS)) || timeline "the charts" "$start"
    delete_at_once models
    uninstall_kserve_charts
    uninstall_cert_manager
    kubectl delete knativeserving/knative-serving -n knative-serving --timeout=5m >/dev/null
    helm uninstall knative-operator -n knative-operator --wait >/dev/null

    empty_the_cluster
    start=$EPOCHREALTIME
    times+=("{\"ours\": $(timed knative_from_one_file), \"ours_model\": $(timed serverless_prediction)}")
    ((round < ROUNDS)) || timeline "the one file" "$start"
    times+=("{\"later\": $(timed serverless_prediction later)}")
    delete_at_once models
    remove_platform
  done
  mapfile -t times < <(jq -c 'if .ours then .ours_all = .ours + .ours_model elif .charts then .charts_all = .charts + .charts_model else . end' <<<"${times[*]}")
  report "seconds to Ready" "$(median ours "${times[@]}")" "$(median charts "${times[@]}")"
  report "seconds to the first prediction" "$(median ours_all "${times[@]}")" "$(median charts_all "${times[@]}")"
  report "seconds for the first model, against the second" "$(median ours_model "${times[@]}")" "$(median later "${times[@]}")"
}

# From a RawDeployment model's creation to its first prediction.
path_model_race() {
  need_charts
  local theirs
  install_charts
  theirs=$(median_of_raw_predictions)
  uninstall_kserve_charts
  uninstall_cert_manager
  kubectl delete namespace kserve --timeout=5m >/dev/null
  remove_kserve_crds
  raw_platform . '.distribution = "Community"' | kubectl apply -f - >/dev/null
  until_ready
  report "seconds to a model's first prediction" "$(median_of_raw_predictions)" "$theirs"
}

median_of_raw_predictions() {
  local round times=()
  for ((round = 1; round <= ROUNDS; round++)); do
    times+=("{\"model\": $(timed raw_prediction)}") || return
    kubectl delete inferenceservice/iris -n models >/dev/null
    eventually "its pod to go" has_no_pod
  done
  kubectl delete namespace models --timeout=5m >/dev/null
  median model "${times[@]}"
}

raw_prediction() (
  trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT
  serve && use_its_service && predicts
)

# usage: serverless_prediction [NAME]    The charts admit a model a moment after Helm has finished.
serverless_prediction() (
  trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT
  kubectl create namespace models &>/dev/null
  model "$(named "${1:-iris}")" >"${scratch:?}/model.json"
  eventually "a model to be admitted" kubectl create -f "$scratch/model.json" -o name &>/dev/null &&
    kubectl wait -f "$scratch/model.json" --for=condition=Ready --timeout=10m >/dev/null &&
    url=$(kubectl get -f "$scratch/model.json" -o 'jsonpath={.status.url}') &&
    forward knative-serving kourier "$([[ $url == https:* ]] && echo 443 || echo 80)" && predicts --insecure
)

# Each step waits for the one before it, as the manuals of Knative and KServe say.
knative_from_charts() {
  install_chart knative-operator knative-operator
  kubectl create namespace knative-serving >/dev/null
  jq -n '{apiVersion: "operator.knative.dev/v1beta1", kind: "KnativeServing", metadata: {name: "knative-serving", namespace: "knative-serving"},
    spec: {ingress: {kourier: {enabled: true}}, config: {network: {"ingress-class": "kourier.ingress.networking.knative.dev"},
      domain: {"models.example.com": ""}, deployment: {"registries-skipping-tag-resolving": "docker.io,index.docker.io"}}}}' |
    kubectl create -f - >/dev/null
  kubectl wait knativeserving/knative-serving -n knative-serving --for=condition=Ready --timeout=10m >/dev/null
  STANDARD_KSERVE=kserve.controller.deploymentMode=Knative,kserve.controller.gateway.disableIstioVirtualHost=true install_charts
}

knative_from_one_file() {
  kubectl apply --server-side -k config/default >/dev/null
  kubectl wait crd/datascienceclusters.datasciencecluster.opendatahub.io --for=condition=Established >/dev/null
  kubectl apply -f config/samples/kourier.yaml >/dev/null
  kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m >/dev/null
}

empty_the_cluster() {
  uninstall_operator
  delete_at_once kserve opendatahub knative-serving knative-operator
  kubectl get crd -o name | { grep '\.knative\.dev$' || true; } | xargs -r kubectl delete --timeout=5m >/dev/null
  remove_kserve_crds
}

# usage: delete_at_once NAMESPACE...    Knative's pods would take five minutes to stop.
delete_at_once() {
  local namespace
  for namespace in "$@"; do
    kubectl delete inferenceservices --all -n "$namespace" &>/dev/null || true
    kubectl delete deployments,jobs --all -n "$namespace" >/dev/null
    kubectl delete pods --all -n "$namespace" --force &>/dev/null
  done
  kubectl delete namespace "$@" --ignore-not-found --timeout=10m >/dev/null
}

# usage: timeline TITLE START    When each pod since then was made, and when it was ready.
timeline() {
  echo "    $1: seconds until each pod was made, and until it was ready"
  kubectl get pods -A -o json | jq -r --argjson start "${2%.*}" '[.items[] | {
      name: "\(.metadata.namespace)/\(.metadata.name | sub("(-[a-z0-9]+){2}$"; ""))", made: (.metadata.creationTimestamp | fromdate - $start),
      ready: (.status.conditions[] | select(.type == "Ready" and .status == "True").lastTransitionTime | fromdate - $start)}
    | select(.made >= 0)] | sort_by(.ready)[] | "      \(.made)\t\(.ready)\t\(.name)"'
}
