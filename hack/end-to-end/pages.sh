#!/usr/bin/env bash
# The paths that run the commands of the README and of the install page, as they are written.

path_readme() {
  need_registry
  need_no_knative_operator
  uninstall_operator
  run_page README.md | tee "${scratch:?}/page" | tail -n 1 | awk '{ print "    " $0 }'
  grep -qF '{"predictions":[1]}' "$scratch/page"
  remove_platform
  eventually "the platform's pods to go" has_no_platform_pod
  helm uninstall dsc-operator -n "$OPERATOR_NAMESPACE" --wait >/dev/null
  reinstall_operator
}

# A newcomer's first look, then `init` with its advice on a cluster with no operator, and then each way to install and remove.
path_install_page() {
  need_registry
  local page=docs/install.md
  uninstall_operator
  run_page $page 'A first look' 'dsc-operator status --wait && dsc-operator verify && kubectl delete dsc,dsci,auths --all' 2>/dev/null | tail -n 3
  run_page $page 'With Helm' >/dev/null
  helm uninstall dsc-operator -n "$OPERATOR_NAMESPACE" --wait >/dev/null
  uninstall_operator

  "${OPERATOR:-dsc-operator}" init >"$scratch/platform.yaml"
  grep -q 'Install the operator first' "$scratch/platform.yaml"
  { "${OPERATOR:-dsc-operator}" plan -f "$scratch/platform.yaml" 2>&1 || true; } | grep -q 'install the operator'
  run_page $page 'With Helm' >/dev/null
  run_page $page 'Apply a platform' | tail -n 1
  run_page $page 'Back up and restore' 'dsc-operator check -f platform.yaml' >/dev/null
  run_page $page 'Removing the platform' >/dev/null
  helm uninstall dsc-operator -n "$OPERATOR_NAMESPACE" --wait >/dev/null
  uninstall_operator

  run_page $page 'With kubectl' 'kubectl apply -f config/samples/raw.yaml && dsc-operator status --wait && dsc-operator verify' | tail -n 1
  run_page $page 'Removing its namespaces too' 'kubectl wait namespace/opendatahub --for=delete --timeout=5m' &>/dev/null
  reinstall_operator
}

need_registry() {
  command -v helm >/dev/null || not_run helm
  [[ -n ${REGISTRY:-} ]] || not_run "a REGISTRY that hack/release has filled"
}

# usage: blocks PAGE LANGUAGE [HEADING]    The text of its code blocks.
blocks() {
  awk -v fence="\`\`\`$2" -v heading="${3:-}" '
    /^```/ { is_code = !is_code; is_wanted = $0 == fence && (heading == "" || section == heading); next }
    !is_code && /^#+ / { section = $0; sub(/^#+ /, "", section) }
    is_code && is_wanted' "$1"
}

# usage: run_page PAGE [HEADING [THEN]]    Runs its shell blocks in a copy of `config`, and then the commands THEN.
# REGISTRY and the model's download are filled in, and requests go through `port` if that is set. The binary has been built
# already, so `cargo` does nothing.
run_page() {
  local script folder
  script=$(blocks "$1" sh "${2:-}")
  [[ -n $script ]] || { echo "$1 has no commands under ${2:-any heading}." >&2 && return 1; }
  folder=$(mktemp -d -p "$scratch")
  cp -R config "$folder"
  echo "${script//REGISTRY/${REGISTRY:-}}"$'\n'"${3:-}" >"$folder/page"
  sed -i "s,gs://kfserving-examples/.*,${MODEL_URI:-&}," "$folder/page" "$folder/config/samples/model.yaml"
  mkdir "$folder/bin"
  ln -s "$(realpath "$(command -v "${OPERATOR:-dsc-operator}")")" "$folder/bin/dsc-operator"
  (cd "$folder" && PATH=$folder/bin:$PATH bash -euo pipefail -c "
    trap 'jobs -p | xargs -r kill || true' EXIT
    cargo() { :; }
    curl() { command curl --noproxy '*' ${port:+--connect-to ::127.0.0.1:$port} \"\$@\"; }
    source page")
}
