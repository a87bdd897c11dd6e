#!/usr/bin/env bash
# The paths on which a model has a connection or a hardware profile, as Open Data Hub's dashboard writes it.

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

# A model from a real S3 server, and again after the connection's password has changed.
path_s3() {
  local password
  kubectl apply -f config/samples/raw.yaml >/dev/null
  until_ready
  kubectl create namespace models >/dev/null
  for password in first-password second-password; do
    start_s3 "$password"
    kubectl create secret generic bucket -n models --from-literal=AWS_ACCESS_KEY_ID=team --from-literal=AWS_SECRET_ACCESS_KEY="$password" \
      --from-literal=AWS_S3_ENDPOINT=http://s3.models:9000 --from-literal=AWS_S3_BUCKET=models --dry-run=client -o json |
      jq '.metadata.annotations["opendatahub.io/connection-type-ref"] = "s3"' | kubectl apply -f - >/dev/null
    model '.metadata.annotations["opendatahub.io/connections"] = "bucket"
      | .spec.predictor.model |= (del(.storageUri) | .storage.path = "iris")' | kubectl apply -f - >/dev/null
    eventually "KServe's copy of the connection" has_storage_password "$password"
    kubectl delete pods -n models -l serving.kserve.io/inferenceservice >/dev/null
    rolled_out iris-predictor
    kubectl wait inferenceservice/iris -n models --for=condition=Ready --timeout=5m >/dev/null
    use_its_service
    expect_prediction
  done
}

# usage: start_s3 PASSWORD    Its model is a pickle of an object whose `predict` always gives the two irises' species.
start_s3() {
  kubectl delete pod/s3 service/s3 -n models --ignore-not-found >/dev/null
  kubectl run s3 -n models --image="${S3_IMAGE:-quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z}" --port=9000 --expose \
    --env=MINIO_ROOT_USER=team --env=MINIO_ROOT_PASSWORD="$1" --env=MINIO_UPDATE=off -- server /tmp/data >/dev/null
  kubectl wait pod/s3 -n models --for=condition=Ready --timeout=5m >/dev/null
  eventually "a bucket" put_in_s3 "$1" models ''
  put_in_s3 "$1" models/iris/model.pkl $'ctypes\nSimpleNamespace\n(tR(dVpredict\ncbuiltins\neval\n(Vlambda _: __import__("numpy").array([1, 0])\ntRsb.'
}

# usage: put_in_s3 PASSWORD PATH CONTENT
put_in_s3() (
  trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT
  forward models s3 9000
  curl --silent --fail --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 --user "team:$1" --request PUT --data-binary "$3" \
    --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' --header 'Content-Type: application/octet-stream' "http://127.0.0.1:${port:?}/$2"
)

has_storage_password() {
  kubectl get secret/storage-config -n models --ignore-not-found -o 'jsonpath={.data.bucket}' | base64 -d | grep -qF "$1"
}
