//! KServe, ModelMesh and the controller that serves both. Each has to know the others' names and trees.

use dsc_operator_engine::Prerequisite;
use dsc_operator_manifests::{Params, Tree};
use kube::api::ApiResource;

use super::kinds::InferenceService;
use crate::platform::{Definition, ReleaseFolders};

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

pub const MODEL_MESH: Definition = Definition {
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
