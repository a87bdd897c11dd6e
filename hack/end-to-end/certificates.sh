#!/usr/bin/env bash
# The path on which the gateway's certificate is replaced, and comes from cert-manager.

path_certificates() {
  command -v helm >/dev/null || not_run helm
  [[ -d ${CHARTS:-}/cert-manager ]] || not_run "the chart cert-manager in CHARTS"
  deploy_serverless kourier
  serve
  expect_renewal "a new self-signed certificate"

  edit_kserve '{"serving": {"ingressGateway": {"certificate": {"type": "CertManager", "issuerRef": {"kind": "ClusterIssuer", "name": "own"}}}}}'
  eventually "the status to ask for cert-manager" says "has no cert-manager"
  eventually "cert-manager's chart" install_chart cert-manager cert-manager crds.enabled=true,startupapicheck.enabled=false
  jq -n '{apiVersion: "cert-manager.io/v1", kind: "ClusterIssuer", metadata: {name: "own"}, spec: {selfSigned: {}}}' >"${scratch:?}/issuer.json"
  eventually "the issuer to be admitted" kubectl apply -f "$scratch/issuer.json" -o name
  until_ready
  expect_renewal "a new one from cert-manager"
  verify
  remove_platform
  uninstall_cert_manager
  kubectl delete secret/knative-serving-cert -n knative-serving --ignore-not-found >/dev/null
}

expect_renewal() {
  local start=$SECONDS
  kubectl delete secret/knative-serving-cert -n knative-serving >/dev/null
  kubectl wait secret/knative-serving-cert -n knative-serving --for=create --timeout=2m >/dev/null
  use_the_gateway knative-serving kourier
  eventually "$1 to be served" predicts_on_a_new_port
  echo "    $1 was served after $((SECONDS - start)) s"
}

# A handshake that is broken off can end a port's forwarding.
predicts_on_a_new_port() (
  trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT
  forward knative-serving kourier 443
  predicts --cacert "$scratch/ca.crt"
)
