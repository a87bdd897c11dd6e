//! The HardwareProfile, which the dashboard offers to users. It has no controller.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    Quantity,
    definition::Definition,
    schema::{self, rule},
    status::NoDetails,
};

pub const HARDWARE_PROFILE: Definition = Definition {
    namespaced: true,
    versions: &["v1alpha1", "v1"],
    columns: &[],
    status: schema::of::<NoDetails>,
    amend: |_, root| root["required"] = serde_json::json!(["spec"]),
    ..Definition::new::<HardwareProfile>(
        "infrastructure.opendatahub.io",
        "HardwareProfile",
        "hardwareprofiles",
        "A choice of compute resources and placement that users can pick for a workload.",
    )
};

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "infrastructure.opendatahub.io", version = "v1alpha1", kind = "HardwareProfile", namespaced)]
#[kube(plural = "hardwareprofiles", status = "NoDetails", derive = "PartialEq", schema = "disabled")]
#[serde(default, rename_all = "camelCase")]
pub struct HardwareProfileSpec {
    /// The resources that a workload can ask for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub identifiers: Vec<HardwareIdentifier>,
    /// Where the workload runs.
    pub scheduling: Option<Scheduling>,
}

/// One resource and the amounts that are allowed.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HardwareIdentifier {
    /// The name that users see.
    pub display_name: String,
    /// The name that Kubernetes knows, such as `cpu` or `nvidia.com/gpu`.
    pub identifier: String,
    /// The least that a workload may ask for.
    #[schemars(with = "IntOrString")]
    pub min_count: Quantity,
    /// The most that a workload may ask for.
    #[schemars(with = "Option<IntOrString>")]
    pub max_count: Option<Quantity>,
    /// What a workload gets unless it asks.
    #[schemars(with = "IntOrString")]
    pub default_count: Quantity,
    /// The class of the resource.
    pub resource_type: Option<ResourceType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ResourceType {
    #[serde(rename = "CPU")]
    Cpu,
    Memory,
    Accelerator,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule(
    "self.type != 'Queue' || (has(self.kueue) && !has(self.node))",
    "type Queue needs kueue, and no node",
))]
#[schemars(transform = rule(
    "self.type != 'Node' || (has(self.node) && !has(self.kueue))",
    "type Node needs node, and no kueue",
))]
pub struct Scheduling {
    /// Whether a queue of Kueue places the workload (`Queue`), or it goes straight to matching nodes (`Node`).
    pub type_: SchedulingType,
    /// The queue, for the type `Queue`.
    pub kueue: Option<QueueScheduling>,
    /// The nodes, for the type `Node`.
    pub node: Option<NodeScheduling>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum SchedulingType {
    Queue,
    #[default]
    Node,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueueScheduling {
    /// The LocalQueue in the workload's namespace.
    #[schemars(length(min = 1))]
    pub local_queue_name: String,
    /// The workload's WorkloadPriorityClass.
    pub priority_class: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeScheduling {
    /// The labels that a node must have.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub node_selector: BTreeMap<String, String>,
    /// The taints that a node may have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tolerations: Vec<Toleration>,
}

/// A toleration, as in a Pod.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Toleration {
    /// The taint's key. When omitted, any key.
    pub key: Option<String>,
    /// `Equal` compares the taint's value, and `Exists` takes any. When omitted, `Equal`.
    pub operator: Option<String>,
    /// The taint's value.
    pub value: Option<String>,
    /// The taint's effect. When omitted, any effect.
    pub effect: Option<String>,
    /// How long a pod stays on a node after it gets a `NoExecute` taint. When omitted, for good.
    pub toleration_seconds: Option<i64>,
}
