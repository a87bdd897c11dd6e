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
  # So do those of JobSet and LeaderWorkerSet.
  registry.k8s.io/jobset/jobset: v0.10.1
  registry.k8s.io/lws/lws: v0.8.0
# The images of the modules of release 3.5, whose manifests name moving tags. The variable of the same name wins. These are
# the builds that Open Data Hub's bundle had on the day of that release, in opendatahub-io/ODH-Build-Config at 35c6c0f.
images:
  RELATED_IMAGE_ODH_AI_GATEWAY_OPERATOR_IMAGE: quay.io/opendatahub/odh-ai-gateway-operator@sha256:24e1a29e6268962cbc10ec2eb110af2a80d55aaf74e303acfcec0635e61c5803
  RELATED_IMAGE_ODH_AI_GATEWAY_PAYLOAD_PROCESSING_IMAGE: quay.io/opendatahub/odh-ai-gateway-payload-processing@sha256:30968bd0aa1239bea62f2e0ddfed65b66598144d2a9d1a6b571f3ba4a41d8dd2
  RELATED_IMAGE_ODH_AUTOML_IMAGE: quay.io/opendatahub/odh-automl@sha256:30968bd0aa1239bea62f2e0ddfed65b66598144d2a9d1a6b571f3ba4a41d8dd2
  RELATED_IMAGE_ODH_AUTORAG_IMAGE: quay.io/opendatahub/odh-autorag@sha256:70af465e3825f897c4bd64d9a6d883555339855f025521ae3e238e48e86a5252
  RELATED_IMAGE_ODH_CORE_BFF_IMAGE: quay.io/opendatahub/odh-core-bff@sha256:3feb9d8012f7d153f0c5248eeb22179ee1dd66ae7ba14618783eb46b55e0293f
  RELATED_IMAGE_ODH_DASHBOARD_IMAGE: quay.io/opendatahub/odh-dashboard@sha256:81db81d3786769ddb91cd2ee5abd07ae4791a3e78cddfe1ebf764a7691bbe1c0
  RELATED_IMAGE_ODH_DASHBOARD_OPERATOR_IMAGE: quay.io/opendatahub/odh-dashboard-operator@sha256:1d4a22aa41c865d6027a7e9f4a9ef72d9a1e6eb30e8467ca2a7801b7dd8834e9
  RELATED_IMAGE_ODH_FEAST_MODULE_OPERATOR_IMAGE: quay.io/opendatahub/odh-feast-module-operator@sha256:fcf21d8fe8687f747bf953cc815d5150f72dcdb926b92b2a9eac7370ce6e5a10
  RELATED_IMAGE_ODH_FEAST_OPERATOR_IMAGE: quay.io/opendatahub/feast-operator@sha256:6d8183a208ad01a74c49c48f7489e3350a7630754e1d94d1e580478fc3acf008
  RELATED_IMAGE_ODH_FEATURE_SERVER_IMAGE: quay.io/opendatahub/feature-server@sha256:d9e648f21647bc1b27fa15f1d60e2fdca9a41bf49625c83bbd69ac31bdba0771
  RELATED_IMAGE_ODH_KF_NOTEBOOK_CONTROLLER_IMAGE: quay.io/opendatahub/kubeflow-notebook-controller@sha256:ac246c26bfc2383a9ae6e09f80a1c6531873390e2215746ea04859f91ff48993
  RELATED_IMAGE_ODH_KUBE_RBAC_PROXY_IMAGE: quay.io/opendatahub/odh-kube-rbac-proxy@sha256:677385e790ac042d4f887efdf37cdf0b139da49336be7b5b775ae6ce2f1a4ba4
  RELATED_IMAGE_ODH_LLM_D_ASYNC_IMAGE: quay.io/opendatahub/odh-llm-d-async@sha256:eef20f828b3ab14e44922eb913e75d19e4671041f980711c74a70087a985f76d
  RELATED_IMAGE_ODH_LLM_D_BATCH_GATEWAY_APISERVER_IMAGE: quay.io/opendatahub/odh-llm-d-batch-gateway-apiserver@sha256:08f1977adb809998d0923bc58c097616872849da0ac17d24cc566b584f7fa700
  RELATED_IMAGE_ODH_LLM_D_BATCH_GATEWAY_GC_IMAGE: quay.io/opendatahub/odh-llm-d-batch-gateway-gc@sha256:0f8d559a3c5507ee15d16c94b2eb3300352e755b7eb8a83665eb8fa26f38a708
  RELATED_IMAGE_ODH_LLM_D_BATCH_GATEWAY_OPERATOR_IMAGE: quay.io/opendatahub/odh-batch-gateway-operator@sha256:ce18f991fad472ffbec9e00c875bf978cced03acdd646c30086b3ba5f9bce560
  RELATED_IMAGE_ODH_LLM_D_BATCH_GATEWAY_PROCESSOR_IMAGE: quay.io/opendatahub/odh-llm-d-batch-gateway-processor@sha256:50089aa13f682b828b7e57b1191dafacab5c8a3b5584e404b77c25c62719ade6
  RELATED_IMAGE_ODH_MAAS_API_IMAGE: quay.io/opendatahub/maas-api@sha256:e83852905c7c4f65699daaad9d1f90e56f8f6b7477e6a11d76f31ae91b711197
  RELATED_IMAGE_ODH_MAAS_CONTROLLER_IMAGE: quay.io/opendatahub/maas-controller@sha256:e83852905c7c4f65699daaad9d1f90e56f8f6b7477e6a11d76f31ae91b711197
  RELATED_IMAGE_ODH_MCP_LIFECYCLE_MODULE_OPERATOR_IMAGE: quay.io/opendatahub/odh-mcp-lifecycle-module-operator@sha256:38a5bf7ec3969dff7528c5bae97418acc7bfeb4494770109b48f1825051c7d8a
  RELATED_IMAGE_ODH_MCP_LIFECYCLE_OPERATOR_IMAGE: quay.io/opendatahub/odh-mcp-lifecycle-operator@sha256:393e8986ed3233bed6fd2fbee23f83d859f314d6064899db916210fc567a75c2
  RELATED_IMAGE_ODH_MODEL_REGISTRY_JOB_ASYNC_UPLOAD_IMAGE: quay.io/opendatahub/model-registry-job-async-upload@sha256:a2aee4fd7dc1bbe57f1b9c67642735cbeaa67c77088c497a5279c4a18d8735c1
  RELATED_IMAGE_ODH_MOD_ARCH_AGENT_OPS_IMAGE: quay.io/opendatahub/odh-mod-arch-agent-ops@sha256:9c1c24b7b5409a144f4059308d35b132be43d1832d71753e83391ff8dd6611fb
  RELATED_IMAGE_ODH_MOD_ARCH_AUTOML_IMAGE: quay.io/opendatahub/odh-mod-arch-automl@sha256:a08164e9715667d562b533226d848ecf45da9a3e7937eac306b2de287b46149b
  RELATED_IMAGE_ODH_MOD_ARCH_AUTORAG_IMAGE: quay.io/opendatahub/odh-mod-arch-autorag@sha256:166370eed951850d0b2f2c6e8576f0a8e624d8e102c2280d73cd6b8f8316b32c
  RELATED_IMAGE_ODH_MOD_ARCH_EVAL_HUB_IMAGE: quay.io/opendatahub/odh-mod-arch-eval-hub@sha256:dea262ceeef675b43dd52bbc414f325b5f3f86e6781df734acd7e169ee4f1320
  RELATED_IMAGE_ODH_MOD_ARCH_GEN_AI_IMAGE: quay.io/opendatahub/odh-mod-arch-gen-ai@sha256:2a89c73131d05c37bddc9fc36eef78b4fbaf3eb1bde0f50d41c7b76c79142ba9
  RELATED_IMAGE_ODH_MOD_ARCH_MAAS_IMAGE: quay.io/opendatahub/mod-arch-maas@sha256:b884966ed030a9c8abaace0491ee1ae3f075a9060ebaa1953c5d0bce028a8e1a
  RELATED_IMAGE_ODH_MOD_ARCH_MLFLOW_IMAGE: quay.io/opendatahub/odh-mod-arch-mlflow@sha256:dfcbe3c2078d68a903ed8dfa9cd430e8d75f49c980ce01760856ced56b87bb4f
  RELATED_IMAGE_ODH_MOD_ARCH_MODEL_REGISTRY_IMAGE: quay.io/opendatahub/odh-mod-arch-modular-architecture@sha256:943fdbe618b61651883090f09d1735e02f28a317e474f75fe05dd1ff7d00d294
  RELATED_IMAGE_ODH_NOTEBOOK_CONTROLLER_IMAGE: quay.io/opendatahub/odh-notebook-controller@sha256:e16b7f48046fb6420d7965603aaa1943b0861caa36146f6ba50e029bae9db094
  RELATED_IMAGE_ODH_PIPELINE_RUNTIME_DATASCIENCE_CPU_PY312_IMAGE: quay.io/opendatahub/odh-pipeline-runtime-datascience-cpu-py312-ubi9@sha256:ca01428f165299005fe54b927d2f7c3fd6510c7b593becaf13e94955218cf031
  RELATED_IMAGE_ODH_PIPELINE_RUNTIME_MINIMAL_CPU_PY312_IMAGE: quay.io/opendatahub/odh-pipeline-runtime-minimal-cpu-py312-ubi9@sha256:30e0a570a0d1a2d361628b8a169b48084ecb8547c8adb5119300fb7b77ee65e7
  RELATED_IMAGE_ODH_PIPELINE_RUNTIME_PYTORCH_CUDA_PY312_IMAGE: quay.io/opendatahub/odh-pipeline-runtime-pytorch-cuda-py312-ubi9@sha256:33344343050de51d21641cdc995df1536b72af89c9eae3cb6bf9352d80035d52
  RELATED_IMAGE_ODH_PIPELINE_RUNTIME_PYTORCH_LLMCOMPRESSOR_CUDA_PY312_IMAGE: quay.io/opendatahub/odh-pipeline-runtime-pytorch-llmcompressor-cuda-py312-ubi9@sha256:3d19956662f43effa91afb406c2aaed75a806caf5dec13afef16ed8032b9b326
  RELATED_IMAGE_ODH_PIPELINE_RUNTIME_PYTORCH_ROCM_PY312_IMAGE: quay.io/opendatahub/odh-pipeline-runtime-pytorch-rocm-py312-ubi9@sha256:36c1272aea709a698b679b6bba00858a3fb2289cfd567688fd4b655c9e49b7e6
  RELATED_IMAGE_ODH_PIPELINE_RUNTIME_TENSORFLOW_CUDA_PY312_IMAGE: quay.io/opendatahub/odh-pipeline-runtime-tensorflow-cuda-py312-ubi9@sha256:89f743a1cb2569a088597b72b7f503bedc1d98a09f7ec205d80dd2dc6f7b38f7
  RELATED_IMAGE_ODH_PIPELINE_RUNTIME_TENSORFLOW_ROCM_PY312_IMAGE: quay.io/opendatahub/odh-pipeline-runtime-tensorflow-rocm-py312-ubi9@sha256:e14dd3ba30276e068f3cd399964e8058ce27d0c0265bd6a3b9e58a28d36e0eef
  RELATED_IMAGE_ODH_WORKBENCHES_OPERATOR_IMAGE: quay.io/opendatahub/odh-workbenches-operator@sha256:3fc38fc14788dbac3f2910ab8366ec2cb19933c494828b11dea171899e3accc8
  RELATED_IMAGE_ODH_WORKBENCH_CODESERVER_DATASCIENCE_CPU_PY312_IMAGE: quay.io/opendatahub/odh-workbench-codeserver-datascience-cpu-py312-ubi9@sha256:4c87212b254792dcbf7ad97bff500b2133c8f20b481f1ab6142f0765e7061905
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_DATASCIENCE_CPU_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-datascience-cpu-py312-ubi9@sha256:77dbd8c7c9c986d72fcc3841b8c9c540675aa6a9c8a808b44ff99c50a0ba114e
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_MINIMAL_CPU_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-minimal-cpu-py312-ubi9@sha256:77e6da5f51008226b7a0cd9feb32ded54418a925e6b9eba87b5247ef0100a6d4
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_MINIMAL_CUDA_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-minimal-cuda-py312-ubi9@sha256:0920647f5f15f7d10105e0fac485db2252e74f54ea536c85c3181fa48e8bac5b
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_MINIMAL_ROCM_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-minimal-rocm-py312-ubi9@sha256:af82fae4ff360f1d3b1b380ed8904fbb168c5f5d5a00b8144cfa918e50fecbde
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_PYTORCH_CUDA_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-pytorch-cuda-py312-ubi9@sha256:83ae3db4c9db89d0e5addf06bf248caa4421c9f1f816758f215f6410c02945c8
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_PYTORCH_LLMCOMPRESSOR_CUDA_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-pytorch-llmcompressor-cuda-py312-ubi9@sha256:8613c1bbd05e0f7c95110da9537bfe560407ea5bc0291dad090ec9604a05c599
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_PYTORCH_ROCM_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-pytorch-rocm-py312-ubi9@sha256:2fd67a65aed6a76f66a4c53b5743fb2ff8d4f4e63a01b65b9a2f126a9937b2a2
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_TENSORFLOW_CUDA_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-tensorflow-cuda-py312-ubi9@sha256:8800d41b1664f4a5b60d77bba36aaa635e70935f8b385450601beba7d1275d2b
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_TENSORFLOW_ROCM_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-tensorflow-rocm-py312-ubi9@sha256:9d4692188f16dfc79cec34a50328293612f94fc93bbb256cfb81f363b4848465
  RELATED_IMAGE_ODH_WORKBENCH_JUPYTER_TRUSTYAI_CPU_PY312_IMAGE: quay.io/opendatahub/odh-workbench-jupyter-trustyai-cpu-py312-ubi9@sha256:30f8f9fcdac3a5a2479d8c47e36b517a1dee541284a6a6551c47abbd34f75574
  # The login proxy of the gateway, as that release has it built in.
  RELATED_IMAGE_ODH_KUBE_AUTH_PROXY_IMAGE: quay.io/opendatahub/odh-kube-auth-proxy@sha256:f9d9dc6e0e05fe7b47141e605e1dd147302dd023936c2d20e205afbc96a51d9d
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
  - folder: jobset-system
    repository: kubernetes-sigs/jobset
    commit: da72d32bb0060354aa04b1a5868f3b363b088446 # v0.10.1
    path: charts/jobset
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
  - folder: lws-system
    repository: kubernetes-sigs/lws
    commit: fc19b9ae9b0113d228ba15f4b62b06bea434b510 # v0.8.0
    path: charts/lws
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
  - folder: odh-3.5/aigateway
    repository: opendatahub-io/ai-gateway-operator
    commit: 2c1bed5a3bc6c4079f25582701f3b8aa3165d5f9 # stable
    path: config
  - folder: odh-3.5/charts/dashboard-operator
    repository: opendatahub-io/odh-dashboard
    commit: d5846b9e75b594f11ab58842e5f4429e1921431c # main
    path: dashboard-operator/charts/dashboard
  - folder: odh-3.5/charts/feastoperator
    repository: opendatahub-io/feast-module-operator
    commit: 5d865144fc7ee0850ec8603cedaf3406d513bac9 # main
    path: config/chart
  - folder: odh-3.5/charts/workbenches
    repository: opendatahub-io/workbenches-operator
    commit: c857821857adab3155801a1301dad4151cdbc4e9 # main
    path: charts/operator
  - folder: odh-3.5/datasciencepipelines
    repository: opendatahub-io/data-science-pipelines-operator
    commit: ab88c06494b0e1c58c6e5cfffad24a8d585b9dcd # v2.18.0
    path: config
  - folder: odh-3.5/kserve
    repository: opendatahub-io/kserve
    commit: 12c805695fa066937e315cb021865cfbc66ca8b2 # odh-v3.5
    path: config
  - folder: odh-3.5/mcplifecycleoperator
    repository: opendatahub-io/mcp-lifecycle-module-operator
    commit: 2ead0c491ec23d979e16a1f0af3d07035ac5ce88 # main
    path: config
  - folder: odh-3.5/mlflowoperator
    repository: opendatahub-io/mlflow-operator
    commit: 7abf6b5ea11c9d919998df3418fa031858085f41 # 1.1.0
    path: config
  - folder: odh-3.5/modelcontroller
    repository: opendatahub-io/odh-model-controller
    commit: cce54af9aced44ed51ef9035f405a5cd1092373c # odh-v3.5
    path: config
  - folder: odh-3.5/modelregistry
    repository: opendatahub-io/model-registry-operator
    commit: d321b6a59be110f4172aed868e0bc9bed47fd707 # v0.3.14
    path: config
  - folder: odh-3.5/ogx
    repository: opendatahub-io/ogx-k8s-operator
    commit: 28841b04a33d0196a17dc37aca08e2d9ff119533 # odh
    path: config
  - folder: odh-3.5/ray
    repository: opendatahub-io/kuberay
    commit: 560baadd3a5c4268e6c021f6cfe36591a7b2551e # v1.6.2
    path: ray-operator/config
  - folder: odh-3.5/sparkoperator
    repository: opendatahub-io/spark-operator
    commit: 807b949ffc7e3e681462abdf8aa89d319f8cc957 # odh-3.5.0
    path: config
  - folder: odh-3.5/trainer
    repository: opendatahub-io/trainer
    commit: d063877c480bbd9a35512691ded96c97d8937b44 # odh-3.5.0
    path: manifests
  - folder: odh-3.5/trainingoperator
    repository: red-hat-data-services/training-operator
    commit: ce3a66c2bbd69e9c66445e09ba397be6ae684819 # rhoai-3.5
    path: manifests
  - folder: odh-3.5/trustyai
    repository: opendatahub-io/trustyai-service-operator
    commit: cdb6ddb576af0da8f721ce3ecdc8877295109f22 # odh-3.5
    path: config
  - folder: odh-3.5/wva
    repository: opendatahub-io/workload-variant-autoscaler
    commit: e303a3af23f4bed3fee0f6b94b8f56db0c43e44d # odh-v3.5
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
