#!/usr/bin/env bash
# The paths on clusters that differ: with no way to a public registry, with tainted nodes, or with no way to the pods.

# Every image comes from MIRROR, which asks for a password. Then a mirror is mistyped, twice.
path_mirror() {
  [[ -n ${MIRROR:-} && -n ${MIRROR_LOGIN:-} ]] || not_run "MIRROR and MIRROR_LOGIN"
  need_no_knative_operator
  local namespace pods
  sample_with kourier "$(mirrors hub gcr)" . >"${scratch:?}/mirrored.json"
  # shellcheck disable=SC2086  # It is a command with its arguments.
  cli images -f - <"$scratch/mirrored.json" | xargs -L1 ${COPY_IMAGE:-crane copy}
  for namespace in opendatahub knative-operator knative-serving models; do
    kubectl create namespace "$namespace" --dry-run=client -o json | kubectl apply -f - &>/dev/null
    kubectl create secret docker-registry mirror -n "$namespace" --docker-server="$MIRROR" --docker-username="${MIRROR_LOGIN%%:*}" \
      --docker-password="${MIRROR_LOGIN#*:}" --dry-run=client -o json | kubectl apply -f - >/dev/null
  done
  kubectl apply -f "$scratch/mirrored.json" >/dev/null
  until_ready
  serve "$ASKS_FOR_TOKEN"
  make_callers
  use_the_gateway knative-serving kourier
  expect_guard --cacert "$scratch/ca.crt"
  kubectl get pods -A -o json | jq -e --arg mirror "$MIRROR/" '[.items[] | select(.metadata.namespace
    | IN("opendatahub", "knative-operator", "knative-serving", "models")) | .spec | (.containers + .initContainers)[].image]
    | all(startswith($mirror))' >/dev/null

  pods=$(kubectl get pods -n models -o name)
  sample_with kourier "$(mirrors hbu gcr)" . | kubectl apply -f - >/dev/null
  eventually "the mistake to be named" says "/hbu/kserve/kserve-controller"
  [[ $(kubectl get pods -n models -o name) == "$pods" ]]
  echo "    a mistyped mirror left the model alone"

  sample_with kourier "$(mirrors hub grc)" . | kubectl apply -f - >/dev/null
  eventually "Knative to be given the mistake" has_image_from grc
  kubectl apply -f "$scratch/mirrored.json" >/dev/null
  until_ready
  eventually "the mistake to go" not has_image_from grc
  use_the_gateway knative-serving kourier
  expect_guard --cacert "$scratch/ca.crt"
  remove_platform
  eventually "the platform's pods to go" has_no_platform_pod
}

# usage: mirrors DOCKER_HUB_FOLDER KNATIVE_FOLDER    A filter for the DSCInitialization.
mirrors() {
  echo ".spec.images = {pullSecrets: [\"mirror\"], mirrors: [{source: \"docker.io\", mirror: \"$MIRROR/$1\"},
    {source: \"gcr.io\", mirror: \"$MIRROR/$2\"}]}"
}

has_image_from() {
  kubectl get deployments,jobs -n knative-serving -o 'jsonpath={..image}' | grep -qF "$MIRROR/$1/"
}

not() {
  ! "$@"
}

path_tainted() {
  need_no_knative_operator
  local toleration='{key: "pool", value: "platform", effect: "NoSchedule"}'
  kubectl taint nodes --all pool=platform:NoSchedule >/dev/null
  sample_with kourier ".spec.placement.tolerations = [$toleration]" . | kubectl apply -f - >/dev/null
  until_ready
  serve ".spec.predictor.tolerations = [$toleration]"
  use_the_gateway knative-serving kourier
  expect_prediction --cacert "$scratch/ca.crt"
  [[ -z $(kubectl get pods -A -o json | jq '.items[] | select(.spec.nodeName == null)') ]]
  remove_platform
  eventually "the platform's pods to go" has_no_platform_pod
  kubectl taint nodes --all pool- >/dev/null
}

# The install page's values, with which both webhooks listen on the node's own address.
path_host_network() {
  command -v helm >/dev/null || not_run helm
  uninstall_operator
  blocks docs/install.md yaml 'When the API server cannot reach pods' >"$scratch/values.yaml"
  helm install dsc-operator config/chart -n "$OPERATOR_NAMESPACE" --create-namespace -f "$scratch/values.yaml" --set replicas=1 --wait >/dev/null
  until_ready
  kubectl get pods -A -o json | jq -e '[.items[] | select(.metadata.name | test("^(dsc-operator|kserve-controller)")) | .spec.hostNetwork]
    == [true, true]' >/dev/null
  serve "$ASKS_FOR_TOKEN"
  make_callers
  use_its_service
  expect_guard
  remove_platform
  helm uninstall dsc-operator -n "$OPERATOR_NAMESPACE" --wait >/dev/null
  kubectl delete namespace opendatahub --timeout=5m >/dev/null
  reinstall_operator
}
