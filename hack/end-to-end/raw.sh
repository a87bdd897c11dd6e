#!/usr/bin/env bash
# The paths on which a model is a plain Deployment.

GATEWAY_API=${GATEWAY_API:-https://github.com/kubernetes-sigs/gateway-api/releases/download/v1.5.1/standard-install.yaml}

path_service() {
  kubectl apply -f config/samples/raw.yaml >/dev/null
  kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m >/dev/null
  # At once, as Ready must not come before KServe's webhook can be reached.
  admits_a_model
  serve . pod-security.kubernetes.io/enforce=restricted
  use_its_service
  expect_prediction
  verify
}

path_ingress() {
  install_traefik
  kubectl apply -f config/samples/ingress.yaml >/dev/null
  through_traefik

  edit_kserve '{"ingress": {"type": "None"}}'
  kubectl wait ingress/iris -n models --for=delete --timeout=1m >/dev/null
}

path_gateway_api() {
  install_traefik
  kubectl apply --server-side -f config/samples/gateway-api.yaml >/dev/null
  through_traefik
  kubectl delete gateway/models -n edge >/dev/null
}

# The sample waits for its models. Without that, they are named and can still be deleted.
path_removal() {
  kubectl apply -f config/samples/raw.yaml >/dev/null
  until_ready
  serve
  use_its_service
  edit_kserve '{"managementState": "Removed"}'
  eventually "the removal to wait" says "models exist: models/iris"
  kubectl get deployment/kserve-controller-manager -n opendatahub >/dev/null

  edit_kserve '{"whenModelsExist": "Proceed"}'
  kubectl wait kserve/default-kserve --for=delete --timeout=5m >/dev/null
  eventually "the model to be named" says "new pods: models/iris"
  expect_prediction
}

says() {
  kubectl get dsc/default-dsc -o 'jsonpath={.status.conditions[*].message}' | grep -qF "$1"
}

through_traefik() {
  until_ready
  serve
  forward edge traefik 443
  expect_prediction --cacert "${scratch:?}/tls.crt"
  guards_on_request --cacert "$scratch/tls.crt"
  verify
}

install_traefik() {
  has_crd httproutes.gateway.networking.k8s.io || kubectl apply --server-side -f "$GATEWAY_API" >/dev/null
  kubectl wait crd/gatewayclasses.gateway.networking.k8s.io --for=condition=Established >/dev/null
  kubectl apply --server-side -f hack/end-to-end/traefik.yaml >/dev/null
  if [[ ! -f $scratch/tls.crt ]]; then
    openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=models -addext 'subjectAltName=DNS:*.models.example.com' \
      -keyout "$scratch/tls.key" -out "$scratch/tls.crt" 2>/dev/null
    kubectl create secret tls models-tls -n edge --cert="$scratch/tls.crt" --key="$scratch/tls.key" --dry-run=client -o json |
      kubectl apply -f - >/dev/null
    kubectl rollout restart deployment/traefik -n edge >/dev/null
  fi
  kubectl rollout status deployment/traefik -n edge --timeout=5m >/dev/null
}
