#!/usr/bin/env bash
# The components of release 3.5, each with a job of its own kind.

path_ray_job() {
  deploy_components ray
  submit ray-job
  kubectl wait -n models rayjob/squares --for='jsonpath={.status.jobStatus}=SUCCEEDED' --timeout=10m >/dev/null
  kubectl wait -n models job/squares --for=condition=Complete --timeout=5m >/dev/null
  kubectl logs -n models job/squares | grep -o 'the sum is 285'
}

path_train_job() {
  deploy_components kserve trainer
  submit train-job
  kubectl wait -n models trainjob/iris --for=condition=Complete --timeout=10m >/dev/null
  kubectl logs -n models -l jobset.sigs.k8s.io/jobset-name=iris | grep 'the accuracy is 0.9'
}

path_spark_job() {
  deploy_components sparkoperator
  submit spark-job
  kubectl wait -n models sparkapplication/pi --for='jsonpath={.status.applicationState.state}=COMPLETED' --timeout=10m >/dev/null
  kubectl logs -n models pi-driver | grep 'Pi is roughly 3.1'
}

# A stranger is sent to the provider, and a token of the cluster gets through to the backend.
path_login() {
  has_crd destinationrules.networking.istio.io || not_run "istiod, from Helm or istioctl"
  kubectl apply --server-side --force-conflicts -f "$GATEWAY_API" >/dev/null
  kubectl wait gatewayclass/istio --for=create --timeout=5m >/dev/null
  # The cluster may have no load balancer, and the Gateway then never gets an address.
  sample_with release-3.5 '.spec.patches = [{target: {kind: "Gateway", name: "data-science-gateway"},
    patch: {metadata: {annotations: {"networking.istio.io/service-type": "ClusterIP"}}}}]' . |
    jq '.items[1].spec.components = {}' | kubectl apply -f - >/dev/null
  until_ready
  kubectl run echo -n opendatahub --image=docker.io/library/python:3.13 --port=8080 --expose --overrides='{"spec": {"terminationGracePeriodSeconds": 1}}' \
    --command -- python3 -c "$(<hack/end-to-end/programs/provider.py)" >/dev/null
  kubectl wait -n opendatahub pod/echo --for=condition=Ready --timeout=5m >/dev/null
  kubectl apply --server-side --force-conflicts -f hack/end-to-end/manifests/login.yaml >/dev/null
  eventually "the gateway to take up its spec" kubectl wait gatewayconfig/default-gateway --for='jsonpath={.status.domain}=rh-ai.example.com' >/dev/null
  kubectl wait gatewayconfig/default-gateway --for=condition=Ready --timeout=5m >/dev/null
  kubectl get secret/data-science-gatewayconfig-tls -n login -o 'jsonpath={.data.tls\.crt}' | base64 -d >"${scratch:?}/ca.crt"
  forward login data-science-gateway-istio 443

  local token
  token=$(kubectl create token default -n default)
  eventually "a token to reach the backend" backend_gets "$token"
  [[ $(ask_gateway --output /dev/null --write-out '%{redirect_url}') == http://echo.opendatahub:8080/authorize* ]]
  not backend_gets false
  echo "    an answer for a token, and the login for a stranger"
  kubectl delete -f hack/end-to-end/manifests/login.yaml >/dev/null
  kubectl delete -n opendatahub pod/echo service/echo >/dev/null
}

ask_gateway() {
  curl --silent --noproxy '*' --max-time 30 --cacert "$scratch/ca.crt" --connect-to "::127.0.0.1:${port:?}" "$@" https://rh-ai.example.com/echo
}

# The backend must get the token, and every cookie but the login's.
backend_gets() {
  [[ $(ask_gateway --header "Authorization: Bearer $1" --cookie '_oauth2_proxy_csrf=x; theme=dark') == "$1 theme=dark" ]]
}

# usage: deploy_components KEY...    Only these of the sample.
deploy_components() {
  local start=$SECONDS
  sample_with release-3.5 . . | jq '.items[1].spec.components |= with_entries(select(.key | IN($ARGS.positional[])))' --args "$@" |
    kubectl apply -f - >/dev/null
  until_ready
  echo "    Ready after $((SECONDS - start)) s"
  kubectl create namespace models >/dev/null
}

# The node learns of a webhook's pod a moment after the operator does.
submit() {
  eventually "the job to be admitted" kubectl apply -n models -f "hack/end-to-end/manifests/$1.yaml" >/dev/null
}
