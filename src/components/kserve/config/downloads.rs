//! The container that downloads a model. KServe lays a ClusterStorageContainer over its configuration's values.

use dsc_operator_api::components::KserveSettings;
use dsc_operator_engine::prelude::*;
use serde_json::Value;

use super::custom;

const KEY: &str = "storageInitializer";
const FIELDS: [(&str, &[&str]); 5] = [
    ("image", &["image"]),
    ("cpuRequest", &["resources", "requests", "cpu"]),
    ("cpuLimit", &["resources", "limits", "cpu"]),
    ("memoryRequest", &["resources", "requests", "memory"]),
    ("memoryLimit", &["resources", "limits", "memory"]),
];

/// Gives the default storage container each value that the spec sets in `config.storageInitializer`.
pub fn follow(objects: &mut [Desired], spec: &KserveSettings) {
    let given = spec.config.get(KEY).and_then(|given| custom::patch(KEY, given).ok()).unwrap_or_default();
    let is_default =
        |object: &DynamicObject| object.gvk().kind == "ClusterStorageContainer" && object.name_any() == "default";
    for Desired { object, .. } in objects.iter_mut().filter(|desired| is_default(&desired.object)) {
        for (field, path) in FIELDS {
            if let Some(value @ Value::String(_)) = given.get(field) {
                object.data.set(&[&["spec", "container"], path].concat(), value.clone());
            }
        }
    }
}
