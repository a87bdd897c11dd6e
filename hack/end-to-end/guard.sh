#!/usr/bin/env bash
# The paths on which a model needs a token.

ENABLE_AUTH=security.opendatahub.io/enable-auth
ASKS_FOR_TOKEN=".metadata.annotations[\"$ENABLE_AUTH\"] = \"true\""

# The guard comes to a model that runs, outlasts the operator, and goes again.
path_guard() {
  kubectl apply -f config/samples/raw.yaml >/dev/null
  until_ready
  # Without the pause, any rolling update loses the requests that reach the old pod as it stops.
  serve '.spec.predictor.model.lifecycle.preStop.sleep.seconds = 3'
  start_caller
  in_caller follow http://iris-predictor.models >"${scratch:?}/predictions" &
  kubectl label namespace models "$ENABLE_AUTH=true" >/dev/null
  until_guarded iris
  use_its_service
  expect_guard

  echo "    a new pod, while the operator is down"
  kubectl scale deployment/dsc-operator -n "$OPERATOR_NAMESPACE" --replicas=0 >/dev/null
  eventually "the operator to stop" has_operator_pods 0
  kubectl exec -n models caller -- python -c 'open("/tmp/stop", "w")'
  kubectl delete pods -n models -l serving.kserve.io/inferenceservice >/dev/null
  kubectl rollout status deployment/iris-predictor -n models --timeout=5m >/dev/null
  use_its_service
  expect_guard
  install_operator
  echo "    predictions while it was turned on: $(grep -c ^ok "$scratch/predictions") succeeded"
  if grep ^failed "$scratch/predictions"; then return 1; fi

  local token revoked
  token=$(token_of models)
  answers 200 "$token"
  kubectl delete rolebinding/caller -n models >/dev/null
  revoked=$SECONDS
  eventually "the right to end" answers 403 "$token"
  echo "    a revoked right ended after $((SECONDS - revoked)) s"

  kubectl label namespace models "$ENABLE_AUTH-" >/dev/null
  eventually "the guard to go" has_no_guard
  use_its_service
  expect_prediction

  edit_kserve '{"authentication": "Required"}'
  until_ready
  verify
}

# A transformer, a graph, a logger, gRPC and a stream, each behind its own guard.
path_guard_parts() {
  kubectl apply -f config/samples/raw.yaml >/dev/null
  edit_kserve '{"authentication": "Required", "rawDeploymentServiceConfig": "Headless"}'
  until_ready
  serve ".spec.transformer = $(program transformer) | .spec.predictor.logger = {mode: \"request\", url: \"http://127.0.0.1:1\"}"
  start_caller
  forward models iris-transformer 80
  expect_guard

  jq -n '{apiVersion: "serving.kserve.io/v1alpha1", kind: "InferenceGraph", metadata: {name: "chain", namespace: "models"},
    spec: {resources: {requests: {cpu: "10m"}}, nodes: {root: {routerType: "Sequence", steps: [{serviceName: "iris"}]}}}}' |
    kubectl create -f - >/dev/null
  rolled_out chain
  forward models chain 80
  url=http://chain
  expect_guard

  model '.metadata.name = "grpc" | .spec.predictor.model += {runtime: "kserve-sklearnserver", args: ["--model_name=iris"],
    ports: [{name: "h2c", containerPort: 8081, protocol: "TCP"}]}' | kubectl create -f - >/dev/null
  rolled_out grpc-predictor
  diff <(in_caller grpc grpc-predictor.models:80) <(printf 'UNAUTHENTICATED\n[1, 0]\n')
  echo "    a prediction by gRPC"

  model ".metadata.name = \"stream\" | .spec.predictor = $(program streaming)" | kubectl create -f - >/dev/null
  rolled_out stream-predictor
  forward models stream-predictor 80
  head -c 300000000 /dev/zero >"$scratch/large"
  { curl --silent --noproxy '*' --no-buffer --max-time 20 --header "Authorization: Bearer $(token_of models)" \
    --request POST --upload-file "$scratch/large" "http://127.0.0.1:${port:?}/generate" || true; } | grep -q '^data: 300000000 bytes'
  echo "    the start of a streamed answer, to a request that is larger than the guard's memory"
}

# What the guard adds, beside the same model without one.
path_guard_cost() {
  local name round seconds=()
  deploy_serverless kourier '{"serving": {"knative": {"config": {"autoscaler": {"scale-to-zero-grace-period": "6s"}}}}}'
  kubectl create namespace models >/dev/null
  start_caller
  for name in plain guarded; do
    model "$(named $name) | .metadata.annotations[\"serving.kserve.io/deploymentMode\"] = \"RawDeployment\"" | kubectl create -f - >/dev/null
    rolled_out "$name-predictor"
  done
  in_caller cost http://plain-predictor.models:8080 http://guarded-predictor.models
  kubectl exec -n models deployment/guarded-predictor -c dsc-guard -- cp /proc/1/status /dev/stdout |
    awk '/^VmHWM/ { printf "    MiB of the guard at its peak: %.1f\n", $2 / 1024 }'
  kubectl delete inferenceservices -n models --all --cascade=foreground >/dev/null

  for name in plain guarded; do model "$(named $name) | $SCALES_TO_ZERO" | kubectl create -f - >/dev/null; done
  kubectl wait inferenceservices -n models --all --for=condition=Ready --timeout=10m >/dev/null
  use_the_gateway knative-serving kourier
  for round in 1 2 3 4 5; do
    eventually "both models to scale to zero" has_no_pod
    # Each goes first in turn, as the second starts beside a running one.
    for name in $( ((round % 2)) && echo plain guarded || echo guarded plain); do
      url=$(kubectl get "inferenceservice/$name" -n models -o 'jsonpath={.status.url}')
      seconds+=("{\"$name\": $(timed predicts --cacert "$scratch/ca.crt" --header "Authorization: Bearer $(token_of models)")}")
    done
  done
  report "seconds from zero" "$(median guarded "${seconds[@]}")" "$(median plain "${seconds[@]}")"
}

named() {
  echo ".metadata.name = \"$1\" | .spec.predictor.model.args = [\"--model_name=iris\"]"
  if [[ $1 == guarded ]]; then echo "| $ASKS_FOR_TOKEN"; fi
}

# The page on teams, as it is written.
path_teams() {
  deploy_serverless kourier
  use_the_gateway knative-serving kourier
  run_page docs/teams.md >"$scratch/page"
  diff <(grep -E '^(\{"predictions|[0-9]{3}$|100%|[0-9]+% )' "$scratch/page") - <<'END'
{"predictions":[1]}
401
90% iris-predictor-00001
10% iris-predictor-00002
100% iris-predictor-00001
404
END
  kubectl delete namespace fraud --timeout=10m >/dev/null
}

# usage: guards_on_request [CURL_OPTION...]    Turns the guard on for the model that runs at `url`.
guards_on_request() {
  make_callers
  kubectl annotate inferenceservice/iris -n models "$ENABLE_AUTH=true" >/dev/null
  until_guarded iris
  expect_guard "$@"
}

# usage: expect_guard [CURL_OPTION...]    The team gets a prediction, a stranger 401, and another team 403.
expect_guard() {
  expect_prediction --header "Authorization: Bearer $(token_of models)" "$@"
  if ! { answers 401 "" "$@" && answers 401 false "$@" && answers 403 "$(token_of default)" "$@"; }; then
    echo "A stranger is not refused at $url." >&2 && return 1
  fi
  echo "    and none for a stranger"
}

# usage: answers STATUS TOKEN [CURL_OPTION...]
answers() {
  [[ $(ask_model --output /dev/null --write-out '%{http_code}' --header "Authorization: Bearer $2" "${@:3}") == "$1" ]]
}

token_of() {
  kubectl create token caller -n "$1"
}

make_callers() {
  local namespace
  for namespace in models default; do
    kubectl create serviceaccount caller -n "$namespace" --dry-run=client -o json | kubectl apply -f - >/dev/null
  done
  kubectl create rolebinding caller -n models --clusterrole=view --serviceaccount=models:caller >/dev/null
}

start_caller() {
  make_callers
  kubectl run caller -n models --image="$(python_image)" --overrides='{"spec": {"serviceAccountName": "caller"}}' \
    --command -- python -c 'import signal, sys; signal.signal(signal.SIGTERM, lambda *_: sys.exit()); signal.pause()' >/dev/null
  kubectl wait pod/caller -n models --for=condition=Ready --timeout=5m >/dev/null
}

in_caller() {
  kubectl exec -n models caller -- python -c "$(<hack/end-to-end/programs/caller.py)" "$@"
}

python_image() {
  kubectl get clusterservingruntime/kserve-sklearnserver -o 'jsonpath={.spec.containers[0].image}'
}

# usage: program NAME    A predictor or a transformer that runs it.
program() {
  jq -nc --arg image "$(python_image)" --rawfile code "hack/end-to-end/programs/$1.py" '{terminationGracePeriodSeconds: 3,
    containers: [{name: "kserve-container", image: $image, command: ["python", "-c", $code], resources: {requests: {cpu: "10m"}}}]}'
}

rolled_out() {
  kubectl wait -n models "deployment/$1" --for=create --timeout=2m >/dev/null
  kubectl rollout status -n models "deployment/$1" --timeout=5m >/dev/null
}

until_guarded() {
  kubectl wait -n models "networkpolicy/$1-inferenceservice-guard" --for=create --timeout=5m >/dev/null
  kubectl wait kserve/default-kserve --for=condition=ModelsAuthenticated --timeout=5m >/dev/null
}

has_no_guard() {
  [[ -z $(kubectl get deployments,pods,services,networkpolicies -n models -l dsc-operator.opendatahub.io/guarded -o name) ]]
}
