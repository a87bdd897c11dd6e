# What `dsc-operator manifests fetch` downloads: `path` of each repository becomes `folder`.
archive: https://github.com/{repository}/archive/{commit}.tar.gz
# The tag of each image that no manifest pins.
tags:
  # KServe's runtime says `latest`. This is the vLLM that KServe 0.20 builds its own servers with.
  docker.io/vllm/vllm-openai: v0.24.0
  # The Knative that is pulled from a mirror, and the Envoy of its Kourier.
  gcr.io/knative-releases/knative.dev: v1.22.0
  docker.io/envoyproxy/envoy: v1.37-latest
  # The chart in knative-operator leaves its version blank.
  gcr.io/knative-releases/knative.dev/operator: v1.22.1
sources:
  - folder: codeflare
    repository: opendatahub-io/codeflare-operator
    commit: b9e7ccdac3746c70c33fd2c34ac21487e6e441b1 # v1.16.0
    path: config
  - folder: dashboard
    repository: opendatahub-io/odh-dashboard
    commit: 9d969ab32192f047761a4040b42a270598d55c2a # v2.38.1-odh
    path: manifests
  - folder: datasciencepipelines
    repository: opendatahub-io/data-science-pipelines-operator
    commit: 5dd2aeb70075d9819a1f1e65d39340fb0efe3265 # v2.15.1
    path: config
  - folder: feastoperator
    repository: opendatahub-io/feast
    commit: e93afedfc68bf95d8d51663d08a682e098b11ba9 # v0.54.0
    path: infra/feast-operator/config
  - folder: gateway-api
    repository: kubernetes-sigs/gateway-api
    commit: e7677b70ae75d14a4448fba94870e7deea6cf0ad # v1.5.1
    path: config/crd
  - folder: knative-operator
    repository: knative/operator
    commit: 308a9d07f84693c700b7a33b90a77b5a0c00608e # knative-v1.22.1
    path: config/charts/knative-operator
  - folder: kserve
    repository: opendatahub-io/kserve
    commit: 907f0f3addebb4a1a8505e4a9358368435fad902 # odh-v2.35
    path: config
  - folder: kserve-community/v0.19.0
    repository: kserve/kserve
    commit: b0eda63d2c105479140af8ec9149d992b7e44be5 # v0.19.0
    path: config
  - folder: kserve-community/v0.20.0
    repository: kserve/kserve
    commit: 1fb781055dd1567164358233e1125142ca6ef1fe # v0.20.0
    path: config
  - folder: kueue
    repository: red-hat-data-services/kueue
    commit: ef371c86a8b57fd571bce11bb5d8710a40c747c9 # rhoai-2.25
    path: config
  - folder: llamastackoperator
    repository: opendatahub-io/llama-stack-k8s-operator
    commit: 7d4f83a8b1e96d794b3e7248b4ae4925ee695f56 # stable-2.x
    path: config
  - folder: modelcontroller
    repository: opendatahub-io/odh-model-controller
    commit: 826e12a4c4b4c27be6fbd21cca6f8aa55a5335ba # odh-v2.35
    path: config
  - folder: modelmeshserving
    repository: opendatahub-io/modelmesh-serving
    commit: 102fdf9dbfd33e320dad48af587d210029f083db # odh-v2.34
    path: config
  - folder: modelregistry
    repository: opendatahub-io/model-registry-operator
    commit: 25d23c4452dfbd44d93c55aa714e9a868c867004 # v0.3.1
    path: config
  - folder: ray
    repository: red-hat-data-services/kuberay
    commit: 90c418d910bdef50f0c4699aa26af0dfd36d8034 # rhoai-2.25
    path: ray-operator/config
  - folder: sail-operator
    repository: istio-ecosystem/sail-operator
    commit: 4241170416706137c6263939099a4f4aaefc76d1 # 1.30.3
    path: chart
  - folder: trainingoperator
    repository: red-hat-data-services/training-operator
    commit: 38621ad6019f354262879cc7d93b9f4e88cbb1ef # rhoai-2.25
    path: manifests
  - folder: trustyai
    repository: opendatahub-io/trustyai-service-operator
    commit: 0de4dab942a246f78fb7e3b9514c65f6a7a1dcc0 # odh-2.35
    path: config
  - folder: workbenches/kf-notebook-controller
    repository: opendatahub-io/kubeflow
    commit: 2a4c870a94004f1dbc9de0fba7b84fd355c56291 # v1.10.0-6
    path: components/notebook-controller/config
  - folder: workbenches/notebooks
    repository: opendatahub-io/notebooks
    commit: 26dbe8bfe047814a12b7b17aec70c2b955bec1f2 # v1.36.0
    path: manifests
  - folder: workbenches/odh-notebook-controller
    repository: opendatahub-io/kubeflow
    commit: 2a4c870a94004f1dbc9de0fba7b84fd355c56291 # v1.10.0-6
    path: components/odh-notebook-controller/config
