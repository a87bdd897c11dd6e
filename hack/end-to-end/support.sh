#!/usr/bin/env bash
# What the paths of hack/e2e share.

OPERATOR_NAMESPACE=dsc-operator-system
# The exit status of a path that lacks what it needs.
NOT_RUN=77
IRISES='{"instances": [[6.8, 2.8, 4.8, 1.4], [5.1, 3.5, 1.4, 0.2]]}'
SPECIES='"predictions": *\[1, *0\]'

not_run() {
  echo "not run: it needs $1"
  exit "$NOT_RUN"
}

# usage: eventually WHAT COMMAND...
eventually() {
  local what=$1 deadline=$((SECONDS + 300))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || { echo "Waited in vain for $what." >&2 && return 1; }
    sleep 1
  done
}

# The operator's own commands, in its pod, so that they are those of the image.
cli() {
  kubectl exec -i -n "$OPERATOR_NAMESPACE" deployment/dsc-operator -c manager -- dsc-operator "$@"
}

# `verify` needs rights that the operator's account lacks, so it runs here.
verify() {
  "${OPERATOR:-dsc-operator}" verify "$@"
}

until_ready() {
  cli status --wait --timeout=10m </dev/null >"${scratch:?}/status" || { cat "$scratch/status" >&2 && return 1; }
}

# usage: edit_kserve JSON
edit_kserve() {
  kubectl patch dsc/default-dsc --type=merge -p "{\"spec\": {\"components\": {\"kserve\": $1}}}" >/dev/null
}

# usage: sample_with SAMPLE DSCI_FILTER KSERVE_FILTER    As jq changes it. Offline, as its kinds may be unknown yet.
sample_with() {
  kubectl patch --local -f "config/samples/$1.yaml" --type=merge -p '{}' -o json |
    jq -s "{apiVersion: \"v1\", kind: \"List\", items: [(.[0] | $2), (.[1] | .spec.components.kserve |= ($3))]}"
}

raw_platform() {
  sample_with raw "$@"
}

# usage: model [JQ_FILTER]    The sample, with the download that MODEL_URI names, and small enough for a laptop.
model() {
  kubectl create --dry-run=client -o json -f config/samples/model.yaml | jq --arg uri "${MODEL_URI:-}" "
    select(.kind == \"InferenceService\")
    | .spec.predictor.timeout = 10
    | .spec.predictor.model.resources.requests = {cpu: \"10m\", memory: \"200Mi\"}
    | if \$uri != \"\" then .spec.predictor.model.storageUri = \$uri else . end
    | ${1:-.}"
}

# usage: serve [JQ_FILTER [NAMESPACE_LABEL]]    Sets `url` to that of the model's status.
serve() {
  kubectl get namespace models &>/dev/null || kubectl create namespace models >/dev/null
  if [[ -n ${2:-} ]]; then kubectl label namespace models "$2" >/dev/null; fi
  model "${1:-.}" | kubectl create -f - >/dev/null
  kubectl wait inferenceservice/iris -n models --for=condition=Ready --timeout=10m >/dev/null
  url=$(kubectl get inferenceservice/iris -n models -o 'jsonpath={.status.url}')
}

# usage: forward NAMESPACE SERVICE PORT    Sets `port` to one on loopback that leads there, in place of DNS.
forward() {
  local log
  log=$(mktemp -p "$scratch")
  kubectl port-forward -n "$1" "service/$2" ":$3" --address=127.0.0.1 >"$log" 2>&1 &
  eventually "a port to $1/$2" grep -q Forwarding "$log"
  port=$(sed -n '1s/.*127.0.0.1:\([0-9]*\).*/\1/p' "$log")
}

# A model that is not exposed answers at the address in its status.
use_its_service() {
  url=$(kubectl get inferenceservice/iris -n models -o 'jsonpath={.status.address.url}')
  forward models iris-predictor 80
}

# usage: ask_model [CURL_OPTION...]    Sends two irises to the model at `url`, through `port`.
ask_model() {
  curl --silent --noproxy '*' --max-time 90 --connect-to "::127.0.0.1:$port" "$@" "$url/v1/models/iris:predict" \
    --header 'Content-Type: application/json' --data "$IRISES"
}

predicts() {
  ask_model "$@" | grep -q "$SPECIES"
}

# A model that is Ready must answer the first request, so there is no second one.
expect_prediction() {
  predicts "$@" || { echo "The first request to $url failed." >&2 && return 1; }
  echo "    a prediction at $url"
}

# usage: timed COMMAND...    Prints the seconds that it takes.
timed() {
  local start=$EPOCHREALTIME
  "$@" >&2 && jq -n "$EPOCHREALTIME - $start"
}

# usage: median KEY JSON...
median() {
  jq -s --arg key "$1" 'map(.[$key] // empty) | sort | .[length / 2 | floor]' <<<"${*:2}"
}

remove_platform() {
  kubectl delete namespace models --ignore-not-found --timeout=5m >/dev/null
  kubectl delete dsc,dsci --all --timeout=5m >/dev/null
}

install_operator() {
  kubectl apply --server-side --force-conflicts -k config/default >/dev/null
  kubectl rollout status deployment/dsc-operator -n "$OPERATOR_NAMESPACE" --timeout=5m >/dev/null
}

# With its CRDs and its namespace, for a path that installs it in another way.
uninstall_operator() {
  remove_auth
  kubectl delete -k config/default --ignore-not-found --timeout=5m >/dev/null
}

reinstall_operator() {
  uninstall_operator
  install_operator
}

remove_auth() {
  if has_crd auths.services.platform.opendatahub.io; then
    kubectl delete auths.services.platform.opendatahub.io --all --timeout=5m >/dev/null
  fi
}
