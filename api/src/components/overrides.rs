//! Changes to a component's manifests that the operator keeps in place.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::ContainerResources;
use crate::infrastructure::Toleration;

/// Each field that is given replaces the value in the manifests.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeploymentOverride {
    /// The name of one of the component's Deployments.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// The number of pods. With 0, the component is not Ready.
    #[schemars(range(min = 0))]
    pub replicas: Option<i32>,
    /// The container that `resources` is for. When omitted, the first.
    pub container: Option<String>,
    /// All of the container's compute resources.
    pub resources: Option<ContainerResources>,
    /// The labels that a node must have.
    pub node_selector: Option<BTreeMap<String, String>>,
    /// The taints that a node may have.
    pub tolerations: Option<Vec<Toleration>>,
}

/// A structural schema cannot say "an object or text", so the operator checks the values.
pub(crate) fn documents(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object", "additionalProperties": { "x-kubernetes-preserve-unknown-fields": true } })
}
