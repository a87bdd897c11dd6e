//! The specs and status details of the components that have few settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Component, DeploymentOverride};
use crate::{
    ManagementState,
    dsci::DEFAULT_NAMESPACE,
    schema::{immutable, managed_or_removed, namespace_name},
    status::Releases,
};

/// The spec of a component with no settings of its own, and a part of every other's.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct CommonSpec {
    /// Settings for trying out a change to the component. Not for production.
    pub dev_flags: Option<DevFlags>,
    /// The size and placement of the component's Deployments. These win over an edit of the Deployment itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
    pub deployments: Vec<DeploymentOverride>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DevFlags {
    /// Archives whose manifests replace the shipped ones. The operator's `--allow-manifests-from` must allow each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub manifests: Vec<ManifestsArchive>,
}

/// An archive of kustomize manifests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ManifestsArchive {
    /// The URL of a gzipped tar archive, such as that of a Git branch.
    pub uri: String,
    /// The folder that holds the manifests, below the archive's top folder.
    pub context_dir: String,
    /// The folder to render, below `contextDir`. When empty, the component's usual one.
    pub source_path: String,
}

impl Default for ManifestsArchive {
    fn default() -> Self {
        Self { uri: String::new(), context_dir: "manifests".into(), source_path: String::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PipelinesSpec {
    /// The Argo Workflows controllers that run the pipelines.
    pub argo_workflows_controllers: ArgoWorkflowsControllers,
    #[serde(flatten)]
    pub common: CommonSpec,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ArgoWorkflowsControllers {
    /// `Managed` installs them. `Removed` uses the Argo Workflows that you installed.
    #[schemars(transform = managed_or_removed)]
    pub management_state: ManagementState,
}

impl Default for ArgoWorkflowsControllers {
    fn default() -> Self {
        Self { management_state: ManagementState::Managed }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KueueSpec {
    /// `Managed` installs Kueue. `Unmanaged` sets up queues for a Kueue operator that you installed. `Removed`, or no
    /// value, does neither.
    pub management_state: Option<ManagementState>,
    /// The name of the ClusterQueue that is created when it is missing.
    pub default_cluster_queue_name: String,
    /// The name of the LocalQueue that is created in each namespace that Kueue manages.
    pub default_local_queue_name: String,
    /// Whether the default queues are created. When omitted, they are in release 2.35 and not in 3.5.
    pub auto_create_queues: Option<bool>,
    #[serde(flatten)]
    pub common: CommonSpec,
}

impl Default for KueueSpec {
    fn default() -> Self {
        Self {
            management_state: None,
            default_cluster_queue_name: "default".into(),
            default_local_queue_name: "default".into(),
            auto_create_queues: None,
            common: CommonSpec::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelRegistrySpec {
    /// The namespace that registries run in. It cannot be changed while the component is `Managed`.
    #[schemars(transform = namespace_name)]
    pub registries_namespace: String,
    #[serde(flatten)]
    pub common: CommonSpec,
}

impl Default for ModelRegistrySpec {
    fn default() -> Self {
        Self { registries_namespace: "odh-model-registries".into(), common: CommonSpec::default() }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelRegistryDetails {
    /// The namespace that registries run in.
    pub registries_namespace: Option<String>,
    #[serde(flatten)]
    pub common: Releases,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct TrustyAiSpec {
    /// What evaluation jobs may do.
    pub eval: Evaluation,
    /// Whether TrustyAI runs only its guardrails for MCP. It needs release 3.5.
    pub mcp_guardrails_mode: Option<bool>,
    #[serde(flatten)]
    pub common: CommonSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("required" = ["lmeval"]))]
pub struct Evaluation {
    /// What jobs that evaluate language models may do.
    pub lmeval: LmEval,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LmEval {
    /// Whether a job may run code that comes with a model or a data set.
    pub permit_code_execution: Permission,
    /// Whether a job may reach the internet.
    pub permit_online: Permission,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    #[default]
    Deny,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkbenchesSpec {
    /// The namespace that workbenches run in by default. It cannot be changed later.
    #[schemars(transform = namespace_name, transform = immutable)]
    pub workbench_namespace: String,
    /// The second generation of workbenches. It has no effect.
    pub workbenches_v2: Option<Component>,
    #[serde(flatten)]
    pub common: CommonSpec,
}

impl Default for WorkbenchesSpec {
    fn default() -> Self {
        Self { workbench_namespace: DEFAULT_NAMESPACE.into(), workbenches_v2: None, common: CommonSpec::default() }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkbenchesDetails {
    /// The namespace that workbenches run in by default.
    pub workbench_namespace: Option<String>,
    #[serde(flatten)]
    pub common: Releases,
}
