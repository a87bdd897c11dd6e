//! Unified diffs of objects, as YAML, of only the fields that a write would touch.

use dsc_operator_engine::{json::pointer, ownership, prelude::*, quantity};
use dsc_operator_manifests::yaml;
use k8s_openapi::{
    api::core::v1::Secret, apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde_json::{Map, Value, json};
use similar::TextDiff;

use crate::components::kserve::lifecycle::adoption::without_defaults;

/// Fields that a takeover's diff leaves out: those that the API server keeps, and kubectl's copy of the whole object.
const NOT_TAKEN: [&str; 6] = [
    "/status",
    "/spec/clusterIP",
    "/spec/clusterIPs",
    "/spec/ipFamilies",
    "/spec/template/spec/serviceAccount",
    "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration",
];
const CRD_REPLACED: &str = "the definition is replaced by that of the manifests\n";

pub fn of_specs(before: &DynamicObject, after: &DynamicObject) -> String {
    unified(&json!({"spec": before.data["spec"]}), &json!({"spec": after.data["spec"]}))
}

pub fn of_patch(live: &DynamicObject, patch: &Value) -> String {
    let mut patched = json!(live);
    json_patch::merge(&mut patched, patch);
    redacted(live, within(&json!(live), patch, &Value::Null), within(&patched, patch, &Value::Null))
}

/// An apply sets the fields of `desired`, and removes those that only `manager`'s last apply had set.
pub fn of_apply(live: &DynamicObject, desired: &DynamicObject, manager: &str) -> String {
    if live.is::<CustomResourceDefinition>() {
        return CRD_REPLACED.into();
    }
    let desired = json!(desired);
    let owned = ownership::applied_fields(live, manager).unwrap_or(&Value::Null);
    redacted(live, within(&json!(live), &desired, owned), desired)
}

/// A takeover makes every field ours, so each one that `desired` lacks goes, unless the API server fills it in.
pub fn of_takeover(live: &DynamicObject, desired: &DynamicObject) -> String {
    let is_crd = live.is::<CustomResourceDefinition>();
    let [before, after] = [live, desired].map(|object| {
        let mut fields = if is_crd { json!({}) } else { without_defaults(&object.data) };
        let owners = object.owner_references();
        let metadata =
            json!({"labels": object.labels(), "annotations": object.annotations(), "ownerReferences": owners});
        fields.set("/metadata", metadata);
        // This is what remains of a strategy that held only the API server's defaults.
        if *fields.at("/spec/strategy") == json!({"rollingUpdate": {}}) {
            fields.unset("/spec/strategy");
        }
        NOT_TAKEN.iter().for_each(|pointer| drop(fields.unset(pointer)));
        fields
    });
    redacted(live, before, after) + if is_crd { CRD_REPLACED } else { "" }
}

/// The diff without a Secret's values, and without the operator's own bookkeeping.
fn redacted(live: &DynamicObject, mut before: Value, mut after: Value) -> String {
    if live.is::<Secret>() {
        hide_values(&mut before, &mut after);
    }
    for object in [&mut before, &mut after] {
        object.unset("/metadata/resourceVersion");
        object.unset(&pointer("/metadata/annotations", ownership::DIGEST));
        object.unset(&pointer("/metadata/annotations", ownership::PLANNED_SIZE));
    }
    unified(&before, &after)
}

fn unified(before: &Value, after: &Value) -> String {
    let [before, after] = [before, after].map(|value| yaml::to_string(value).unwrap_or_default());
    TextDiff::from_lines(&before, &after).unified_diff().context_radius(3).to_string()
}

fn hide_values(before: &mut Value, after: &mut Value) {
    let old = before["data"].clone();
    for (object, changed) in [(before, "(hidden)"), (after, "(hidden, changed)")] {
        for (key, value) in object.get_mut("data").and_then(Value::as_object_mut).into_iter().flatten() {
            *value = if old[key] == *value { "(hidden)" } else { changed }.into();
        }
    }
}

/// The part of `live` that `shape` names or the field set `owned` holds. It leaves out defaults and others' fields.
fn within(live: &Value, shape: &Value, owned: &Value) -> Value {
    match (live, shape) {
        (Value::Object(entries), Value::Object(wanted)) => {
            let mut kept = Map::new();
            for key in entries.keys().chain(wanted.keys()) {
                let live = &live[key];
                let owned = &owned[format!("f:{key}")];
                let value = match wanted.get(key) {
                    Some(shape) if live.is_null() && is_empty(shape) => shape.clone(),
                    _ if live.is_null() => continue,
                    Some(shape) => within(live, shape, owned),
                    None if owned.is_null() => continue,
                    None => live.clone(),
                };
                kept.insert(key.clone(), value);
            }
            kept.into()
        }
        (Value::Array(list), Value::Array(wanted)) if list.len() == wanted.len() => {
            list.iter().zip(wanted).map(|(live, shape)| within(live, shape, fields_of(live, owned))).collect()
        }
        _ if quantity::thousandths(live).is_some_and(|amount| Some(amount) == quantity::thousandths(shape)) => {
            shape.clone()
        }
        _ => live.clone(),
    }
}

/// The owned fields of one item of a list that is merged by name.
fn fields_of<'a>(item: &Value, owned: &'a Value) -> &'a Value {
    &owned[format!(r#"k:{{"name":{}}}"#, item["name"])]
}

/// The API server drops such values, so their absence from a live object is no difference.
fn is_empty(value: &Value) -> bool {
    value.is_null()
        || *value == ""
        || *value == false
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(Map::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn object(kind: &str, data: Value) -> DynamicObject {
        let metadata = json!({"namespace": "a", "name": "b"});
        serde_json::from_value(json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, "data": data})).unwrap()
    }

    fn changed_lines(diff: &str) -> Vec<&str> {
        diff.lines().filter(|line| line.starts_with(['+', '-'])).collect()
    }

    #[test]
    fn an_apply_shows_what_it_changes_and_drops_but_not_others_fields() {
        let mut live = object("ConfigMap", json!({"ours": "old", "dropped": "gone", "theirs": "kept"}));
        let fields = json!({"f:data": {"f:ours": {}, "f:dropped": {}}});
        let entries = json!([{"manager": "us", "operation": "Apply", "fieldsV1": fields}]);
        live.metadata.managed_fields = serde_json::from_value(entries).unwrap();
        let diff = of_apply(&live, &object("ConfigMap", json!({"ours": "new"})), "us");
        assert_eq!(changed_lines(&diff), ["-  dropped: gone", "-  ours: old", "+  ours: new"]);
    }

    #[test]
    fn a_secret_shows_which_keys_change_and_no_value() {
        let secret = |key| object("Secret", json!({"same": "c2FtZQ==", "key": key}));
        let diff = of_apply(&secret("b2xk"), &secret("bmV3"), "us");
        assert!(["c2FtZQ", "b2xk", "bmV3"].iter().all(|value| !diff.contains(value)), "{diff}");
        assert_eq!(changed_lines(&diff).len(), 2, "{diff}");
    }
}
