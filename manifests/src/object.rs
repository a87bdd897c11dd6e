//! Reading a manifest as a Kubernetes object.

use dsc_operator_engine::json::JsonExt;
use kube::api::DynamicObject;
use serde_json::{Value, json};

/// Fails, and names the object, unless all of its metadata fits an `ObjectMeta`.
pub fn parse(mut manifest: Value) -> Result<DynamicObject, String> {
    // The API server reads a null label or annotation as an empty one.
    for pointer in ["/metadata/labels", "/metadata/annotations"] {
        if let Some(Value::Object(entries)) = manifest.pointer_mut(pointer) {
            entries.values_mut().filter(|value| value.is_null()).for_each(|value| *value = "".into());
        }
    }
    let name = format!("{} {}", manifest.text("/kind"), manifest.text("/metadata/name"));
    let given = manifest["metadata"].as_object().cloned().unwrap_or_default();
    let object: DynamicObject =
        serde_json::from_value(manifest).map_err(|error| format!("{name} has invalid metadata: {error}"))?;

    // `ObjectMeta` ignores a misspelt field, which the API server would refuse.
    let known = json!(object.metadata);
    match given.iter().find(|(field, value)| !value.is_null() && known.get(field).is_none()) {
        Some((field, _)) => Err(format!("{name} has invalid metadata: unknown field {field:?}")),
        None => Ok(object),
    }
}
