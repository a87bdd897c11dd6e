#!/usr/bin/env bash
# The paths on which Flux or Argo CD applies everything, from a Git repository in the cluster. Both tell the same story, and
# each function that starts with a tool's name does one step in that tool's way.

REPOSITORY=http://git.default.svc:8080/repository.git

path_flux() {
  has_crd kustomizations.kustomize.toolkit.fluxcd.io || not_run "Flux in flux-system"
  jq -n --arg url "$REPOSITORY" '{apiVersion: "source.toolkit.fluxcd.io/v1", kind: "GitRepository",
    metadata: {name: "e2e", namespace: "flux-system"}, spec: {url: $url, ref: {branch: "main"}, interval: "2s"}}' | kubectl apply -f - >/dev/null
  from_git flux
  kubectl delete gitrepository/e2e -n flux-system >/dev/null
}

path_argo_cd() {
  has_crd applications.argoproj.io || not_run "Argo CD in argocd"
  kubectl -n argocd patch configmap argocd-cm --type=merge --patch-file=config/argocd/argocd-cm.yaml >/dev/null
  from_git argo
}

from_git() {
  local tool=$1 tree=${scratch:?}/$1
  need_charts
  uninstall_operator
  start_git "$tree"

  echo "    an install in one commit"
  write_platform "${PREVIOUS:-.}" .
  commit
  "${tool}_sync" platform
  eventually "the platform to be healthy" "${tool}_says" platform Healthy
  kubectl wait dsc/default-dsc --for=condition=Ready --timeout=0 >/dev/null
  serve
  use_its_service
  expect_prediction

  echo "    an upgrade"
  write_platform . '.whenModelsExist = "Wait"'
  commit
  eventually "the upgrade" "${tool}_says" platform Healthy
  until_ready
  kubectl rollout status deployment/iris-predictor -n models --timeout=5m >/dev/null
  use_its_service
  expect_prediction

  echo "    a mistake, and its correction"
  write_platform . '.version = "v0.1.0"'
  commit
  eventually "the mistake to show" "${tool}_says" platform Degraded
  write_platform . .
  commit
  eventually "the correction" "${tool}_says" platform Healthy

  echo "    a deletion"
  kubectl delete namespace models --timeout=5m >/dev/null
  echo 'resources: [config/default]' >"$tree/platform/kustomization.yaml"
  commit
  eventually "the deletion" "${tool}_says" platform Healthy
  kubectl wait dsc/default-dsc dsci/default-dsci --for=delete --timeout=5m >/dev/null
  eventually "the platform's pods to go" has_no_platform_pod
  "${tool}_pause" platform
  "${tool}_delete" platform

  echo "    an adoption"
  remove_kserve_crds
  eventually "cert-manager's chart" install_chart cert-manager cert-manager crds.enabled=true,startupapicheck.enabled=false
  write_kserve kserve-crd
  write_kserve kserve-resources --set "$STANDARD_KSERVE,${CHART_VALUES:-}"
  commit
  "${tool}_sync" kserve
  eventually "KServe to be healthy" "${tool}_says" kserve Healthy
  write_kserve kserve-runtime-configs --set kserve.servingruntime.enabled=true
  commit
  eventually "KServe's runtimes" "${tool}_says" kserve Healthy
  serve
  cli init | kubectl apply -f - >/dev/null
  kubectl wait dsc/default-dsc --for=condition=Stalled --timeout=2m >/dev/null
  "${tool}_pause" kserve
  kubectl wait dsc/default-dsc --for=condition=Ready --timeout=10m >/dev/null
  "${tool}_delete" kserve
  uninstall_cert_manager
  kubectl rollout status deployment/iris-predictor -n models --timeout=5m >/dev/null
  use_its_service
  expect_prediction

  remove_adopted_platform
  kubectl delete pod/git service/git >/dev/null
}

# usage: write_platform CHECKOUT KSERVE_FILTER    The operator of that checkout, and a platform.
write_platform() {
  rm -rf "$tree/platform"
  mkdir "$tree/platform"
  cp -R "$1/config" "$tree/platform"
  raw_platform . "$2" >"$tree/platform/platform.json"
  echo 'resources: [config/default, platform.json]' >"$tree/platform/kustomization.yaml"
}

# usage: write_kserve CHART [HELM_OPTION...]
write_kserve() {
  mkdir -p "$tree/kserve"
  kubectl create namespace kserve --dry-run=client -o yaml >"$tree/kserve/namespace.yaml"
  helm template "$1" "$CHARTS/$1" -n kserve "${@:2}" >"$tree/kserve/$1.yaml"
}

start_git() {
  git init --quiet --initial-branch=main "$1"
  kubectl run git --image=docker.io/library/python:3.13 --port=8080 --expose --overrides='{"spec": {"terminationGracePeriodSeconds": 1}}' \
    --command -- python3 -c "$(<hack/end-to-end/programs/git_server.py)" >/dev/null
  kubectl wait pod/git --for=condition=Ready --timeout=5m >/dev/null
  kubectl exec git -- git init --quiet --template= --bare --initial-branch=main /tmp/repository.git
}

# Sets `revision`.
commit() {
  git -C "$tree" add --all
  git -C "$tree" -c user.name=e2e -c user.email=e2e@example.org commit --quiet --message "Change the cluster"
  git -C "$tree" -c protocol.ext.allow=always push --quiet 'ext::kubectl exec -i git -- git %s /tmp/repository.git' main
  revision=$(git -C "$tree" rev-parse HEAD)
}

flux_sync() {
  jq -n --arg name "$1" '{apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata: {name: $name, namespace: "flux-system"},
    spec: {sourceRef: {kind: "GitRepository", name: "e2e"}, path: $name, interval: "10m", retryInterval: "5s", prune: true, wait: true, timeout: "4m"}}' |
    kubectl apply -f - >/dev/null
}

# usage: flux_says NAME HEALTH    Of the last commit.
flux_says() {
  kubectl get "kustomizations.kustomize.toolkit.fluxcd.io/$1" -n flux-system -o json | jq -e --arg revision "$revision" --arg health "$2" '
    .status | (.lastAttemptedRevision // "" | endswith($revision)) and any(.conditions[]; .type == "Ready" and
      if $health == "Healthy" then .status == "True" and (.message | contains($revision)) else .message | contains("stalled") end)' >/dev/null
}

flux_pause() {
  kubectl patch "kustomizations.kustomize.toolkit.fluxcd.io/$1" -n flux-system --type=merge -p '{"spec": {"suspend": true}}' >/dev/null
}

flux_delete() {
  kubectl delete "kustomizations.kustomize.toolkit.fluxcd.io/$1" -n flux-system --timeout=2m >/dev/null
}

# KServe's own CRDs are too large for a client-side apply.
argo_sync() {
  jq -n --arg name "$1" --arg url "$REPOSITORY" '{apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata: {name: $name, namespace: "argocd"},
    spec: {project: "default", source: {repoURL: $url, path: $name, targetRevision: "main"},
      destination: {server: "https://kubernetes.default.svc", namespace: (if $name == "kserve" then $name else "default" end)},
      syncPolicy: {automated: {prune: true, selfHeal: true}, syncOptions: (if $name == "kserve" then ["ServerSideApply=true"] else [] end)}}}' |
    kubectl apply -f - >/dev/null
}

# usage: argo_says NAME HEALTH    Of the last commit, with nothing OutOfSync.
argo_says() {
  local status
  status=$(kubectl get "applications.argoproj.io/$1" -n argocd -o 'jsonpath={.status.sync.revision} {.status.sync.status} {.status.health.status}')
  [[ $status != "$revision Synced $2" ]] || return 0
  # In place of its own refresh, which comes every few minutes.
  kubectl annotate --overwrite "applications.argoproj.io/$1" -n argocd argocd.argoproj.io/refresh=normal >/dev/null
  sleep 5
  return 1
}

argo_pause() {
  kubectl patch "applications.argoproj.io/$1" -n argocd --type=merge -p '{"spec": {"syncPolicy": {"automated": null}}}' >/dev/null
}

argo_delete() {
  kubectl delete "applications.argoproj.io/$1" -n argocd --timeout=2m >/dev/null
}
