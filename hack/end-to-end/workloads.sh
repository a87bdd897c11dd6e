#!/usr/bin/env bash
# The path on which a model has only a connection and a hardware profile, as Open Data Hub's dashboard writes it.

path_workloads() {
  kubectl apply -f config/samples/raw.yaml >/dev/null
  until_ready
  kubectl create namespace models >/dev/null
  kubectl create secret generic iris -n models --from-literal=URI="$(model | jq -r .spec.predictor.model.storageUri)" >/dev/null
  kubectl annotate secret/iris -n models opendatahub.io/connection-type-ref=uri-v1 >/dev/null
  jq -n '{apiVersion: "infrastructure.opendatahub.io/v1alpha1", kind: "HardwareProfile", metadata: {name: "tiny"},
    spec: {identifiers: [{displayName: "CPU", identifier: "cpu", minCount: "1m", defaultCount: "17m", maxCount: "900m"}]}}' |
    kubectl create -n models -f - >/dev/null
  model '.metadata.annotations += {"opendatahub.io/connections": "iris", "opendatahub.io/hardware-profile-name": "tiny"}
    | del(.spec.predictor.model | .storageUri, .resources.requests.cpu, .resources.limits.cpu)' | kubectl create -f - >/dev/null
  kubectl wait inferenceservice/iris -n models --for=condition=Ready --timeout=10m >/dev/null
  use_its_service
  expect_prediction

  local cpu
  cpu=$(kubectl get deployment/iris-predictor -n models -o 'jsonpath={.spec.template.spec.containers[0].resources.*.cpu}')
  [[ $cpu == *17m* && $cpu == *900m* ]] || { echo "The pod has $cpu of CPU, and not the profile's." >&2 && return 1; }
}
