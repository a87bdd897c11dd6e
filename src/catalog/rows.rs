//! One row for each component.

use super::{Component, Params, Tree};
use crate::kinds::{INFERENCE_SERVICE, ROUTE};

/// KServe is first, so that it is rendered first.
pub const COMPONENTS: &[&Component] = &[
    &KSERVE,
    &CODEFLARE,
    &DASHBOARD,
    &PIPELINES,
    &FEAST,
    &KUEUE,
    &LLAMA_STACK,
    &MODEL_CONTROLLER,
    &MODEL_MESH,
    &MODEL_REGISTRY,
    &RAY,
    &TRAINING,
    &TRUSTY_AI,
    &WORKBENCHES,
];

/// A tree that fills the component's folder, and that any entry of `devFlags.manifests` replaces.
const fn tree(overlay: &'static str, params: &'static [Params]) -> Tree {
    Tree { folder: "", overlay, params, takes: |_| true, suffix: "" }
}

pub const KSERVE: Component = Component {
    key: "kserve",
    kind: "Kserve",
    legacy_name: "kserve",
    requires: &[],
    trees: &[Tree {
        takes: |entry| entry.uri.contains("kserve"),
        ..tree(
            "overlays/odh",
            &[Params {
                file: "overlays/odh/params.env",
                images: &[
                    ("kserve-controller", "ODH_KSERVE_CONTROLLER"),
                    ("kserve-agent", "ODH_KSERVE_AGENT"),
                    ("kserve-router", "ODH_KSERVE_ROUTER"),
                    ("kserve-storage-initializer", "ODH_KSERVE_STORAGE_INITIALIZER"),
                    ("oauth-proxy", "OSE_OAUTH_PROXY"),
                    ("kserve-llm-d", "RHAIIS_VLLM_CUDA"),
                    ("kserve-llm-d-inference-scheduler", "ODH_LLM_D_INFERENCE_SCHEDULER"),
                    ("kserve-llm-d-routing-sidecar", "ODH_LLM_D_ROUTING_SIDECAR"),
                ],
                planned: &[],
            }],
        )
    }],
};

pub const CODEFLARE: Component = Component {
    key: "codeflare",
    kind: "CodeFlare",
    legacy_name: "codeflare",
    requires: &[],
    trees: &[tree(
        "default",
        &[Params {
            file: "manager/params.env",
            images: &[("codeflare-operator-controller-image", "ODH_CODEFLARE_OPERATOR")],
            planned: &["namespace"],
        }],
    )],
};

const DASHBOARD_IMAGES: &[(&str, &str)] = &[
    ("odh-dashboard-image", "ODH_DASHBOARD"),
    ("model-registry-ui-image", "ODH_MOD_ARCH_MODEL_REGISTRY"),
    ("oauth-proxy-image", "OSE_OAUTH_PROXY"),
];

pub const DASHBOARD: Component = Component {
    key: "dashboard",
    kind: "Dashboard",
    legacy_name: "dashboard",
    requires: &[ROUTE],
    trees: &[tree(
        "odh",
        &[
            Params { file: "odh/params.env", images: DASHBOARD_IMAGES, planned: &["dashboard-url", "section-title"] },
            Params { file: "modular-architecture/params.env", images: DASHBOARD_IMAGES, planned: &[] },
        ],
    )],
};

pub const PIPELINES: Component = Component {
    key: "datasciencepipelines",
    kind: "DataSciencePipelines",
    legacy_name: "data-science-pipelines-operator",
    requires: &[],
    trees: &[tree(
        "overlays/odh",
        &[Params {
            file: "base/params.env",
            images: &[
                ("IMAGES_DSPO", "ODH_DATA_SCIENCE_PIPELINES_OPERATOR_CONTROLLER"),
                ("IMAGES_APISERVER", "ODH_ML_PIPELINES_API_SERVER_V2"),
                ("IMAGES_PERSISTENCEAGENT", "ODH_ML_PIPELINES_PERSISTENCEAGENT_V2"),
                ("IMAGES_SCHEDULEDWORKFLOW", "ODH_ML_PIPELINES_SCHEDULEDWORKFLOW_V2"),
                ("IMAGES_DRIVER", "ODH_ML_PIPELINES_DRIVER"),
                ("IMAGES_LAUNCHER", "ODH_ML_PIPELINES_LAUNCHER"),
                ("IMAGES_PIPELINESRUNTIMEGENERIC", "ODH_ML_PIPELINES_RUNTIME_GENERIC"),
                ("IMAGES_ARGO_EXEC", "ODH_DATA_SCIENCE_PIPELINES_ARGO_ARGOEXEC"),
                ("IMAGES_ARGO_WORKFLOWCONTROLLER", "ODH_DATA_SCIENCE_PIPELINES_ARGO_WORKFLOWCONTROLLER"),
                ("IMAGES_MLMDGRPC", "ODH_MLMD_GRPC_SERVER"),
                ("IMAGES_MLMDENVOY", "DSP_PROXYV2"),
                ("IMAGES_MARIADB", "DSP_MARIADB"),
                ("IMAGES_OAUTHPROXY", "OSE_OAUTH_PROXY"),
                ("IMAGES_TOOLBOX", "DSP_TOOLBOX"),
                ("IMAGES_RHELAI", "DSP_INSTRUCTLAB_NVIDIA"),
            ],
            planned: &["PLATFORMVERSION", "FIPSENABLED", "ARGOWORKFLOWSCONTROLLERS"],
        }],
    )],
};

pub const FEAST: Component = Component {
    key: "feastoperator",
    kind: "FeastOperator",
    legacy_name: "feastoperator",
    requires: &[],
    trees: &[tree(
        "overlays/odh",
        &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("RELATED_IMAGE_FEAST_OPERATOR", "ODH_FEAST_OPERATOR"),
                ("RELATED_IMAGE_FEATURE_SERVER", "ODH_FEATURE_SERVER"),
            ],
            planned: &[],
        }],
    )],
};

pub const KUEUE: Component = Component {
    key: "kueue",
    kind: "Kueue",
    legacy_name: "kueue",
    requires: &[],
    trees: &[tree(
        "rhoai",
        &[Params {
            file: "rhoai/params.env",
            images: &[("odh-kueue-controller-image", "ODH_KUEUE_CONTROLLER")],
            planned: &[],
        }],
    )],
};

pub const LLAMA_STACK: Component = Component {
    key: "llamastackoperator",
    kind: "LlamaStackOperator",
    legacy_name: "llamastackoperator",
    requires: &[],
    trees: &[tree(
        "overlays/odh",
        &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("RELATED_IMAGE_ODH_LLAMASTACK_OPERATOR", "ODH_LLAMA_STACK_K8S_OPERATOR"),
                ("RELATED_IMAGE_RH_DISTRIBUTION", "ODH_LLAMA_STACK_CORE"),
            ],
            planned: &[],
        }],
    )],
};

pub const MODEL_CONTROLLER: Component = Component {
    key: "modelcontroller",
    kind: "ModelController",
    legacy_name: "odh-model-controller",
    requires: &[INFERENCE_SERVICE],
    trees: &[Tree {
        takes: |entry| ["modelcontroller", "odh-model-controller"].iter().any(|name| entry.uri.contains(name)),
        ..tree(
            "base",
            &[Params {
                file: "base/params.env",
                images: &[
                    ("odh-model-controller", "ODH_MODEL_CONTROLLER"),
                    ("caikit-tgis-image", "ODH_CAIKIT_TGIS_SERVING"),
                    ("caikit-standalone-image", "ODH_CAIKIT_NLP"),
                    ("ovms-image", "ODH_OPENVINO_MODEL_SERVER"),
                    ("vllm-cuda-image", "ODH_VLLM_CUDA"),
                    ("vllm-cpu-image", "ODH_VLLM_CPU"),
                    ("vllm-gaudi-image", "ODH_VLLM_GAUDI"),
                    ("vllm-rocm-image", "ODH_VLLM_ROCM"),
                    ("vllm-spyre-image", "RHAIIS_VLLM_SPYRE"),
                    ("guardrails-detector-huggingface-runtime-image", "ODH_GUARDRAILS_DETECTOR_HUGGINGFACE_RUNTIME"),
                ],
                planned: &["kserve-state", "modelmeshserving-state", "modelregistry-state", "nim-state"],
            }],
        )
    }],
};

pub const MODEL_MESH: Component = Component {
    key: "modelmeshserving",
    kind: "ModelMeshServing",
    legacy_name: "model-mesh",
    requires: &[INFERENCE_SERVICE],
    trees: &[Tree {
        takes: |entry| ["modelmesh", "model-mesh"].iter().any(|name| entry.uri.contains(name)),
        ..tree(
            "overlays/odh",
            &[Params {
                file: "overlays/odh/params.env",
                images: &[
                    ("odh-modelmesh", "ODH_MODELMESH"),
                    ("odh-modelmesh-controller", "ODH_MODELMESH_CONTROLLER"),
                    ("odh-modelmesh-runtime-adapter", "ODH_MODELMESH_RUNTIME_ADAPTER"),
                    ("odh-mm-rest-proxy", "ODH_MM_REST_PROXY"),
                    ("ose-etcd", "OSE_ETCD"),
                    ("ose-cli", "OSE_CLI"),
                ],
                planned: &[],
            }],
        )
    }],
};

pub const MODEL_REGISTRY: Component = Component {
    key: "modelregistry",
    kind: "ModelRegistry",
    legacy_name: "model-registry-operator",
    requires: &[],
    trees: &[
        tree(
            "overlays/odh",
            &[Params {
                file: "overlays/odh/params.env",
                images: &[
                    ("IMAGES_MODELREGISTRY_OPERATOR", "ODH_MODEL_REGISTRY_OPERATOR"),
                    ("IMAGES_GRPC_SERVICE", "ODH_MLMD_GRPC_SERVER"),
                    ("IMAGES_REST_SERVICE", "ODH_MODEL_REGISTRY"),
                    ("IMAGES_OAUTH_PROXY", "OSE_OAUTH_PROXY"),
                    ("IMAGES_CATALOG_DATA", "ODH_MODEL_METADATA_COLLECTION"),
                    ("IMAGES_JOBS_ASYNC_UPLOAD", "ODH_MODEL_REGISTRY_JOB_ASYNC_UPLOAD"),
                ],
                planned: &["DEFAULT_CERT", "REGISTRIES_NAMESPACE"],
            }],
        ),
        Tree { suffix: "/extras", ..tree("overlays/odh/extras", &[]) },
    ],
};

pub const RAY: Component = Component {
    key: "ray",
    kind: "Ray",
    legacy_name: "ray",
    requires: &[],
    trees: &[tree(
        "openshift",
        &[Params {
            file: "openshift/params.env",
            images: &[("odh-kuberay-operator-controller-image", "ODH_KUBERAY_OPERATOR_CONTROLLER")],
            planned: &["namespace"],
        }],
    )],
};

pub const TRAINING: Component = Component {
    key: "trainingoperator",
    kind: "TrainingOperator",
    legacy_name: "trainingoperator",
    requires: &[],
    trees: &[tree(
        "rhoai",
        &[Params {
            file: "rhoai/params.env",
            images: &[("odh-training-operator-controller-image", "ODH_TRAINING_OPERATOR")],
            planned: &[],
        }],
    )],
};

pub const TRUSTY_AI: Component = Component {
    key: "trustyai",
    kind: "TrustyAI",
    legacy_name: "trustyai",
    requires: &[INFERENCE_SERVICE],
    trees: &[tree(
        "overlays/odh",
        &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("trustyaiServiceImage", "ODH_TRUSTYAI_SERVICE"),
                ("trustyaiOperatorImage", "ODH_TRUSTYAI_SERVICE_OPERATOR"),
                ("lmes-driver-image", "ODH_TA_LMES_DRIVER"),
                ("lmes-pod-image", "ODH_TA_LMES_JOB"),
                ("guardrails-orchestrator-image", "ODH_FMS_GUARDRAILS_ORCHESTRATOR"),
                ("guardrails-sidecar-gateway-image", "ODH_TRUSTYAI_VLLM_ORCHESTRATOR_GATEWAY"),
                ("guardrails-built-in-detector-image", "ODH_BUILT_IN_DETECTOR"),
                ("oauthProxyImage", "OSE_OAUTH_PROXY"),
            ],
            planned: &[],
        }],
    )],
};

pub const WORKBENCHES: Component = Component {
    key: "workbenches",
    kind: "Workbenches",
    legacy_name: "workbenches",
    requires: &[ROUTE],
    trees: &[
        Tree {
            folder: "odh-notebook-controller",
            takes: |entry| entry.context_dir.contains("components/odh-notebook-controller"),
            ..tree(
                "base",
                &[Params {
                    file: "base/params.env",
                    images: &[
                        ("odh-notebook-controller-image", "ODH_NOTEBOOK_CONTROLLER"),
                        ("oauth-proxy-image", "OSE_OAUTH_PROXY"),
                    ],
                    planned: &[],
                }],
            )
        },
        Tree {
            folder: "kf-notebook-controller",
            takes: |entry| entry.context_dir.contains("components/notebook-controller"),
            ..tree(
                "overlays/openshift",
                &[Params {
                    file: "overlays/openshift/params.env",
                    images: &[("odh-kf-notebook-controller-image", "ODH_KF_NOTEBOOK_CONTROLLER")],
                    planned: &[],
                }],
            )
        },
        Tree {
            folder: "notebooks",
            takes: |entry| entry.uri.contains("notebooks"),
            ..tree(
                "overlays/additional",
                &[Params {
                    file: "base/params-latest.env",
                    images: &[
                        (
                            "odh-workbench-codeserver-datascience-cpu-py312-ubi9-n",
                            "ODH_WORKBENCH_CODESERVER_DATASCIENCE_CPU_PY312",
                        ),
                        (
                            "odh-workbench-jupyter-datascience-cpu-py312-ubi9-n",
                            "ODH_WORKBENCH_JUPYTER_DATASCIENCE_CPU_PY312",
                        ),
                        ("odh-workbench-jupyter-minimal-cpu-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_MINIMAL_CPU_PY312"),
                        ("odh-workbench-jupyter-minimal-cuda-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_MINIMAL_CUDA_PY312"),
                        ("odh-workbench-jupyter-minimal-rocm-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_MINIMAL_ROCM_PY312"),
                        ("odh-workbench-jupyter-pytorch-cuda-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_PYTORCH_CUDA_PY312"),
                        ("odh-workbench-jupyter-pytorch-rocm-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_PYTORCH_ROCM_PY312"),
                        (
                            "odh-workbench-jupyter-tensorflow-cuda-py312-ubi9-n",
                            "ODH_WORKBENCH_JUPYTER_TENSORFLOW_CUDA_PY312",
                        ),
                        (
                            "odh-workbench-jupyter-tensorflow-rocm-py312-ubi9-n",
                            "ODH_WORKBENCH_JUPYTER_TENSORFLOW_ROCM_PY312",
                        ),
                        ("odh-workbench-jupyter-trustyai-cpu-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_TRUSTYAI_CPU_PY312"),
                        (
                            "odh-workbench-jupyter-pytorch-llmcompressor-cuda-py312-ubi9-n",
                            "ODH_WORKBENCH_JUPYTER_PYTORCH_LLMCOMPRESSOR_CUDA_PY312",
                        ),
                        (
                            "odh-pipeline-runtime-datascience-cpu-py312-ubi9-n",
                            "ODH_PIPELINE_RUNTIME_DATASCIENCE_CPU_PY312",
                        ),
                        ("odh-pipeline-runtime-minimal-cpu-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_MINIMAL_CPU_PY312"),
                        (
                            "odh-pipeline-runtime-tensorflow-cuda-py312-ubi9-n",
                            "ODH_PIPELINE_RUNTIME_TENSORFLOW_CUDA_PY312",
                        ),
                        (
                            "odh-pipeline-runtime-tensorflow-rocm-py312-ubi9-n",
                            "ODH_PIPELINE_RUNTIME_TENSORFLOW_ROCM_PY312",
                        ),
                        ("odh-pipeline-runtime-pytorch-cuda-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_PYTORCH_CUDA_PY312"),
                        ("odh-pipeline-runtime-pytorch-rocm-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_PYTORCH_ROCM_PY312"),
                        (
                            "odh-pipeline-runtime-pytorch-llmcompressor-cuda-py312-ubi9-n",
                            "ODH_PIPELINE_RUNTIME_PYTORCH_LLMCOMPRESSOR_CUDA_PY312",
                        ),
                    ],
                    planned: &[],
                }],
            )
        },
    ],
};
