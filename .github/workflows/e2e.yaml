name: End to end
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: helm/kind-action@v1
        with:
          cluster_name: e2e
      - name: Build the image, and take the command line from it
        run: |
          image=$(kubectl kustomize config/default | sed -n 's/^ *image: \(dsc-operator:.*\)/\1/p' | sort -u)
          docker build --tag "$image" .
          kind load docker-image --name e2e "$image"
          docker cp "$(docker create "$image"):/usr/local/bin/dsc-operator" "$RUNNER_TEMP"
      - name: Run every path that needs no more than a cluster
        run: OPERATOR="$RUNNER_TEMP/dsc-operator" hack/e2e "$HOME/.kube/config"
      - name: Show what was left
        if: failure()
        run: kubectl get dsci,dsc,inferenceservices,pods,events --all-namespaces --output wide
