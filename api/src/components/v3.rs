//! Components and settings from Open Data Hub 3.
//!
//! None has a default: a file for Open Data Hub 2 must not read back as if it had asked for them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Component, ComponentStatus};
use crate::{Quantity, schema::rule, status::Releases};

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Modules {
    /// The gateway for generative AI.
    pub aigateway: Option<Component<AiGatewaySettings>>,
    /// The operator for MCP servers.
    pub mcplifecycleoperator: Option<Component>,
    /// MLflow, which tracks experiments.
    pub mlflowoperator: Option<Component<MlflowSettings>>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModuleStatuses {
    /// The gateway for generative AI.
    pub aigateway: Option<ComponentStatus<Releases>>,
    /// The operator for MCP servers.
    pub mcplifecycleoperator: Option<ComponentStatus<Releases>>,
    /// MLflow.
    pub mlflowoperator: Option<ComponentStatus<Releases>>,
    /// The second generation of workbenches.
    pub workbenches_v2: Option<ComponentStatus>,
    /// Models as a service.
    pub models_as_a_service: Option<ComponentStatus>,
    /// The gateway for batch inference.
    pub batch_gateway: Option<ComponentStatus>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AiGatewaySettings {
    /// Models as a service, with keys and rate limits.
    pub models_as_a_service: Option<Component>,
    /// The gateway for batch inference.
    pub batch_gateway: Option<Component>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MlflowSettings {
    /// The gateway that exposes MLflow.
    pub gateway: Option<MlflowGateway>,
    /// The name of that gateway.
    pub gateway_name: Option<String>,
    /// The section of the console's menu that links to MLflow.
    pub section_title: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MlflowGateway {
    /// The gateway's DNS name.
    #[schemars(length(max = 253), pattern(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"))]
    pub domain: String,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KserveV3Spec {
    /// The proxy that authenticates requests to a model. It needs release 3.5.
    pub oauth_proxy: Option<OauthProxy>,
    /// The workload variant autoscaler. It needs release 3.5.
    pub wva: Option<Component>,
    /// The older place of `aigateway.modelsAsAService`. It needs release 3.5.
    pub models_as_service: Option<Component>,
    /// Whether LLMInferenceServices use TLS. It needs release 3.5.
    #[serde(rename = "enableLLMInferenceServiceTLS")]
    pub enable_llm_tls: Option<bool>,
    /// Whether the console has dashboards for LLMInferenceServices. It has no effect.
    #[serde(rename = "enableLLMInferenceServiceConsoleDashboards")]
    pub enable_llm_console_dashboards: Option<bool>,
    /// A cache of models on the nodes' disks. It needs the distribution `Community`.
    #[schemars(transform = rule(
        CACHE_IS_PLACED,
        "a Managed modelCache needs cacheSize, and nodeNames or nodeSelector",
    ))]
    #[schemars(transform = rule(
        "!has(self.nodeNames) || !has(self.nodeSelector)",
        "set nodeNames or nodeSelector, not both",
    ))]
    pub model_cache: Option<Component<ModelCache>>,
}

const CACHE_IS_PLACED: &str = "!has(self.managementState) || self.managementState != 'Managed' \
    || (has(self.cacheSize) && (has(self.nodeSelector) || (has(self.nodeNames) && size(self.nodeNames) > 0)))";

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct OauthProxy {
    /// The compute resources of the proxy's container.
    pub resources: Option<ContainerResources>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ContainerResources {
    /// What is reserved for the container, by resource name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub requests: BTreeMap<String, Quantity>,
    /// The most that the container may use, by resource name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub limits: BTreeMap<String, Quantity>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelCache {
    /// The disk space of the cache on each node.
    pub cache_size: Option<Quantity>,
    /// The nodes that hold a cache, by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub node_names: Vec<String>,
    /// The nodes that hold a cache, by label.
    pub node_selector: Option<LabelSelector>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LabelSelector {
    /// Labels that must all be present, with these values.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub match_labels: BTreeMap<String, String>,
    /// Tests that must all pass.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<LabelTest>,
}

/// A test of one label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LabelTest {
    /// The label's key.
    pub key: String,
    /// `In`, `NotIn`, `Exists` or `DoesNotExist`.
    pub operator: String,
    /// The values for `In` and `NotIn`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}
