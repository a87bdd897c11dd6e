//! KServe, ModelMesh and the controller that serves both. Each has to know the others' names and trees.

use dsc_operator_engine::Prerequisite;
use dsc_operator_manifests::{Params, Tree};
use kube::api::ApiResource;

use super::kinds::InferenceService;
use crate::{
    platform::{Definition, OdhRelease, ReleaseFolders},
    workloads::{connections, hardware_profile},
};

pub const MESH: &str = "MeshAvailable";
pub const KNATIVE: &str = "KnativeAvailable";
/// The condition of Open Data Hub's operator, which sums up `MESH` and `KNATIVE`.
pub const SERVING: &str = "ServingAvailable";

/// The name of KServe's MutatingWebhookConfiguration.
pub const WEBHOOKS: &str = "inferenceservice.serving.kserve.io";

pub const LLM_TREES: &[Tree] = &[Tree::new("overlays/addons/llmisvc", &[]), Tree::new("llmisvcconfig", &[])];
pub const MODEL_CACHE_TREES: &[Tree] = &[Tree::new("overlays/addons/localmodel", &[])];

/// The community's releases. Each folder is a copy of `config` from one release of KServe.
pub const COMMUNITY: ReleaseFolders = ReleaseFolders {
    parent: "kserve-community",
    trees: &[Tree::new("overlays/standalone/kserve", &[]), Tree::new("runtimes", &[])],
    add_ons: &[LLM_TREES, MODEL_CACHE_TREES],
};

pub const KSERVE: Definition = Definition {
    releases: Some(COMMUNITY),
    prerequisites: &[
        Prerequisite { condition: MESH, title: "mesh", metric: Some("mesh") },
        Prerequisite { condition: KNATIVE, title: "Knative", metric: Some("knative") },
    ],
    summaries: &[SERVING],
    trees: &[Tree {
        takes: |entry| entry.uri.contains("kserve"),
        ..Tree::new(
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
    ..Definition::new("kserve")
};

const KSERVE_3_5: Definition = Definition {
    folder: "odh-3.5/kserve",
    other_folders: &[AUTOSCALER],
    trees: &[
        Tree { takes: KSERVE.trees[0].takes, suffix: "-crds", ..Tree::new("overlays/odh-crds", &[]) },
        Tree {
            takes: KSERVE.trees[0].takes,
            ..Tree::new(
                "overlays/odh",
                &[Params {
                    file: "overlays/odh/params.env",
                    images: &[
                        ("kserve-controller", "ODH_KSERVE_CONTROLLER"),
                        ("llmisvc-controller", "ODH_KSERVE_LLMISVC_CONTROLLER"),
                        ("kserve-agent", "ODH_KSERVE_AGENT"),
                        ("kserve-router", "ODH_KSERVE_ROUTER"),
                        ("kserve-storage-initializer", "ODH_KSERVE_STORAGE_INITIALIZER"),
                        ("kube-rbac-proxy", "ODH_KUBE_RBAC_PROXY"),
                        ("kserve-llm-d", "RHAII_VLLM_CUDA"),
                        ("kserve-llm-d-nvidia-cuda", "RHAII_VLLM_CUDA"),
                        ("kserve-llm-d-amd-rocm", "RHAII_VLLM_ROCM"),
                        ("kserve-llm-d-intel-gaudi", "RHAII_VLLM_GAUDI"),
                        ("kserve-llm-d-ibm-spyre", "RHAII_VLLM_SPYRE"),
                        ("kserve-llm-d-inference-scheduler", "ODH_LLM_D_ROUTER_ENDPOINT_PICKER"),
                        ("kserve-llm-d-routing-sidecar", "ODH_LLM_D_ROUTER_DISAGG_SIDECAR"),
                        ("kserve-llm-d-latency-predictor-prediction", "ODH_LATENCY_PREDICTOR_PREDICTION"),
                        ("kserve-llm-d-latency-predictor-training", "ODH_LATENCY_PREDICTOR_TRAINING"),
                        ("ovms-versioning-ubi-micro", "ODH_UBI_MICRO"),
                    ],
                    planned: &[],
                }],
            )
        },
    ],
    ..KSERVE
};

/// The folder and the tree of the workload variant autoscaler.
pub const AUTOSCALER: (&str, &Tree) = ("odh-3.5/wva", &Tree::new("overlays/namespace-scoped/openshift", &[]));

pub fn kserve(release: OdhRelease) -> Definition {
    if release == OdhRelease::V3_5 { KSERVE_3_5 } else { KSERVE }
}

pub const MODEL_MESH: Definition = Definition {
    only_in: Some(OdhRelease::V2_35),
    legacy_name: "model-mesh",
    requires: &[ApiResource::erase::<InferenceService>],
    trees: &[Tree {
        takes: |entry| ["modelmesh", "model-mesh"].iter().any(|name| entry.uri.contains(name)),
        ..Tree::new(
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
    ..Definition::new("modelmeshserving")
};

pub const MODEL_CONTROLLER: Definition = Definition {
    has_block: false,
    legacy_name: "odh-model-controller",
    requires: &[ApiResource::erase::<InferenceService>],
    trees: &[Tree {
        takes: |entry| ["modelcontroller", "odh-model-controller"].iter().any(|name| entry.uri.contains(name)),
        ..Tree::new(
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
    ..Definition::new("modelcontroller")
};

const MODEL_CONTROLLER_3_5: Definition = Definition {
    folder: "odh-3.5/modelcontroller",
    serves_hooks: &[connections::model::PATH, hardware_profile::PATH],
    trees: &[Tree {
        takes: MODEL_CONTROLLER.trees[0].takes,
        ..Tree::new(
            "base",
            &[Params {
                file: "base/params.env",
                images: &[
                    ("odh-model-controller", "ODH_MODEL_CONTROLLER"),
                    ("odh-model-serving-api", "ODH_MODEL_SERVING_API"),
                    ("ovms-image", "ODH_OPENVINO_MODEL_SERVER"),
                    ("mlserver-image", "ODH_MLSERVER"),
                    ("vllm-cpu-image", "ODH_VLLM_CPU"),
                    ("vllm-cpu-x86-image", "RHAII_VLLM_CPU"),
                    ("vllm-cuda-image", "RHAII_VLLM_CUDA"),
                    ("vllm-gaudi-image", "RHAII_VLLM_GAUDI"),
                    ("vllm-rocm-image", "RHAII_VLLM_ROCM"),
                    ("vllm-spyre-image", "RHAII_VLLM_SPYRE"),
                    ("guardrails-detector-huggingface-runtime-image", "ODH_GUARDRAILS_DETECTOR_HUGGINGFACE_RUNTIME"),
                ],
                planned: &["kserve-state", "modelregistry-state", "nim-state"],
            }],
        )
    }],
    ..MODEL_CONTROLLER
};

pub fn model_controller(release: OdhRelease) -> Definition {
    if release == OdhRelease::V3_5 { MODEL_CONTROLLER_3_5 } else { MODEL_CONTROLLER }
}
