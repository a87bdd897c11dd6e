//! Changes to a component's manifests that the operator keeps in place.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::EnvVar;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use serde_with::skip_serializing_none;

use super::{ContainerResources, DNS_NAME};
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
    /// The container that `resources` and `env` are for. When omitted, the first.
    pub container: Option<String>,
    /// All of the container's compute resources.
    pub resources: Option<ContainerResources>,
    /// The labels that a node must have.
    pub node_selector: Option<BTreeMap<String, String>>,
    /// The taints that a node may have.
    pub tolerations: Option<Vec<Toleration>>,
    /// Variables of the container, as in a pod. Each replaces the one of its name, and the others stay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "variables")]
    pub env: Vec<EnvVar>,
    /// The nodes and pods to run on or beside, as in a pod.
    #[serde(default)]
    #[schemars(schema_with = "affinity")]
    pub affinity: Option<Map<String, Value>>,
    /// The PriorityClass of the pods.
    #[schemars(length(max = 253), pattern(DNS_NAME))]
    pub priority_class_name: Option<String>,
}

fn variables(_: &mut SchemaGenerator) -> Schema {
    let field = |type_: &str, description: &str| json!({"type": type_, "description": description});
    let key_of = |kind: &str| {
        json!({"type": "object", "description": format!("A key of a {kind}."), "required": ["name", "key"], "properties": {
            "name": field("string", "Its name, in the pod's namespace."),
            "key": field("string", "The key."),
            "optional": field("boolean", "Whether the pod may start without it."),
        }})
    };
    json_schema!({
        "type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
        "items": {"type": "object", "description": "One variable.", "required": ["name"], "properties": {
            "name": {"type": "string", "minLength": 1, "description": "The variable's name."},
            "value": field("string", "Its value."),
            "valueFrom": {"type": "object", "description": "Where its value comes from.", "properties": {
                "configMapKeyRef": key_of("ConfigMap"),
                "secretKeyRef": key_of("Secret"),
                "fieldRef": {"type": "object", "description": "A field of the pod.", "required": ["fieldPath"], "properties": {
                    "apiVersion": field("string", "The version that the path is for."),
                    "fieldPath": field("string", "The path, such as `metadata.name`."),
                }},
                "resourceFieldRef": {"type": "object", "description": "A request or limit.", "required": ["resource"], "properties": {
                    "containerName": field("string", "The container that has it."),
                    "resource": field("string", "Which, such as `limits.memory`."),
                    "divisor": field("string", "The unit, such as `1Mi`."),
                }},
            }},
        }},
    })
}

/// Its whole schema would be most of the CRD. The API server checks the rest when the Deployment is written.
fn affinity(_: &mut SchemaGenerator) -> Schema {
    let rules = |about| json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "description": about});
    json_schema!({"type": "object", "properties": {
        "nodeAffinity": rules("The nodes to run on."),
        "podAffinity": rules("The pods to run beside."),
        "podAntiAffinity": rules("The pods to keep away from."),
    }})
}

/// A structural schema cannot say "an object or text", so the operator checks the values.
pub(crate) fn documents(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object", "additionalProperties": { "x-kubernetes-preserve-unknown-fields": true } })
}
