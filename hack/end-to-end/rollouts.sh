#!/usr/bin/env bash
# Rollouts and rotations, under a stream of predictions and of model creations.

path_rollouts() {
  start_serving
  start_streams
  disturb "the operator is rolled" roll_operator
  disturb "KServe is rolled by a change of the spec" roll_kserve
  disturb "both certificates are rotated" rotate
  disturb "both are rotated while the operator is down" rotate_unseen
  judge_streams predictions creations
}

start_serving() {
  kubectl apply -f config/samples/raw.yaml >/dev/null
  until_ready
  serve
}

start_streams() {
  # A forwarded port leads to one pod, and the model's may be replaced. The API server's proxy follows its Service.
  eventually "a prediction" predicts_by_proxy
  # A stopped model passes every webhook and gets no pod.
  model '.metadata = {generateName: "churn-", namespace: "models", labels: {churn: "true"},
    annotations: {"serving.kserve.io/stop": "true"}}' >"${scratch:?}/churn.json"
  stream predictions 0.1 predicts_by_proxy &
  stream creations 0.4 kubectl create -f "$scratch/churn.json" &
}

predicts_by_proxy() {
  kubectl create --raw /api/v1/namespaces/models/services/iris-predictor:80/proxy/v1/models/iris:predict -f - <<<"$IRISES" |
    grep -q "$SPECIES"
}

# Every stream must have had a success.
# usage: judge_streams STREAM_THAT_MUST_NEVER_FAIL...
judge_streams() {
  jobs -p | xargs kill
  local name failed=0
  for name in predictions creations; do
    echo "    $name: $(grep -c '^ok' "$scratch/$name") succeeded, $(grep -c '^failed' "$scratch/$name") failed"
    grep -q '^ok' "$scratch/$name" || failed=1
    if grep '^failed' "$scratch/$name" && [[ " $* " == *" $name "* ]]; then failed=1; fi
  done
  return "$failed"
}

# usage: stream NAME PAUSE COMMAND...
stream() {
  local log=$scratch/$1 pause=$2 said
  shift 2
  while sleep "$pause"; do
    if said=$("$@" 2>&1); then echo ok; else echo "failed at $(date +%T): $said"; fi
  done >"$log"
}

# usage: disturb WHAT COMMAND...
disturb() {
  echo "    $(date +%T) $1"
  "${@:2}"
  until_ready
  kubectl delete inferenceservices -n models -l churn --wait=false >/dev/null
}

roll_operator() {
  kubectl rollout restart deployment/dsc-operator -n "$OPERATOR_NAMESPACE" >/dev/null
  kubectl rollout status deployment/dsc-operator -n "$OPERATOR_NAMESPACE" --timeout=5m >/dev/null
  eventually "the old pods to go" has_operator_pods 2
}

has_operator_pods() {
  [[ $(kubectl get pods -n "$OPERATOR_NAMESPACE" -o name | wc -l) == "$1" ]]
}

# Ready must mean that the new controller is at work.
roll_kserve() {
  edit_kserve '{"config": {"logger": {"defaultUrl": "http://elsewhere"}}}'
  until_ready
  local holder
  holder=$(kubectl get lease/kserve-controller-manager-leader-lock -n opendatahub -o 'jsonpath={.spec.holderIdentity}')
  kubectl get "pod/${holder%_*}" -n opendatahub -o json | jq -e '.metadata.deletionTimestamp == null' >/dev/null
}

rotate() {
  delete_certificates
  until_kserve_serves_a_new_certificate
}

rotate_unseen() {
  kubectl scale deployment/dsc-operator -n "$OPERATOR_NAMESPACE" --replicas=0 >/dev/null
  eventually "the operator to stop" has_operator_pods 0
  delete_certificates
  kubectl scale deployment/dsc-operator -n "$OPERATOR_NAMESPACE" --replicas=2 >/dev/null
  kubectl rollout status deployment/dsc-operator -n "$OPERATOR_NAMESPACE" --timeout=5m >/dev/null
  until_kserve_serves_a_new_certificate
}

delete_certificates() {
  replaced=$(issued_certificate)
  kubectl delete secret/kserve-webhook-server-cert -n opendatahub >/dev/null
  kubectl delete secret/dsc-operator-webhook-cert -n "$OPERATOR_NAMESPACE" >/dev/null
}

issued_certificate() {
  kubectl get secret/kserve-webhook-server-cert -n opendatahub -o 'jsonpath={.data.tls\.crt}' --ignore-not-found | base64 -d
}

# The kubelet takes up to a minute to refresh the pod's copy.
until_kserve_serves_a_new_certificate() {
  eventually "KServe to present a new certificate" presents_new_certificate
}

# In a subshell with a port of its own, as a handshake that is broken off can end a port's forwarding.
presents_new_certificate() (
  trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT
  forward opendatahub kserve-webhook-server-service 443
  issued=$(issued_certificate)
  presented=$(openssl s_client -connect "127.0.0.1:${port:?}" </dev/null 2>/dev/null | openssl x509 2>/dev/null)
  [[ -n $issued && $issued != "$replaced" && $presented == "$issued" ]]
)
