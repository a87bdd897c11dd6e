//! Unified diffs of objects, as YAML, of only the fields that a write would touch.

use serde_json::{Map, Value};
use similar::TextDiff;

use crate::{
    kinds::{CRD, SECRET},
    marks,
    object::Object,
    quantity, yaml,
};

pub fn between(before: &Value, after: &Value) -> String {
    let [before, after] = [before, after].map(|value| yaml::to_string(value).unwrap_or_default());
    TextDiff::from_lines(&before, &after).unified_diff().context_radius(3).to_string()
}

pub fn of_patch(live: &Object, patch: &Value) -> String {
    let mut patched = live.clone();
    json_patch::merge(&mut patched.0, patch);
    let [before, after] = [live, &patched].map(|object| Object(within(&object.0, patch, &Value::Null)));
    shown(live, before, after)
}

/// An apply sets the fields of `form`, and removes those that only its last apply had set.
pub fn of_apply(live: &Object, form: &Object, manager: &str) -> String {
    let ours =
        live.items("/metadata/managedFields").iter().find(|it| it["manager"] == manager && it["operation"] == "Apply");
    let owned = ours.map_or(&Value::Null, |entry| &entry["fieldsV1"]);
    if live.is(&CRD) {
        return "the definition is replaced by that of the manifests\n".into();
    }
    shown(live, Object(within(&live.0, &form.0, owned)), form.clone())
}

fn shown(live: &Object, mut before: Object, mut after: Object) -> String {
    if live.is(&SECRET) {
        hide_values(&mut before, &mut after);
    }
    for object in [&mut before, &mut after] {
        object.remove(&["metadata", "resourceVersion"]);
        for bookkeeping in [marks::DIGEST, marks::PLANNED_SIZE] {
            object.remove(&["metadata", "annotations", bookkeeping]);
        }
    }
    between(&before.0, &after.0)
}

fn hide_values(before: &mut Object, after: &mut Object) {
    let old = before.at("/data").clone();
    for (object, changed) in [(before, "(hidden)"), (after, "(hidden, changed)")] {
        for (key, value) in object.0.get_mut("data").and_then(Value::as_object_mut).into_iter().flatten() {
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
                let (live, owned) = (&live[key], &owned[format!("f:{key}")]);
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

/// The server does not store these.
fn is_empty(value: &Value) -> bool {
    value.is_null()
        || *value == ""
        || *value == false
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(Map::is_empty)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kinds::CONFIG_MAP;

    fn changed_lines(diff: &str) -> Vec<&str> {
        diff.lines().filter(|line| line.starts_with(['+', '-'])).collect()
    }

    #[test]
    fn an_apply_shows_what_it_changes_and_drops_but_not_others_fields() {
        let mut live =
            CONFIG_MAP.object("a", "b").with("data", json!({"ours": "old", "dropped": "gone", "theirs": "kept"}));
        let fields = json!({"f:data": {"f:ours": {}, "f:dropped": {}}});
        live.set(&["metadata", "managedFields"], json!([{"manager": "us", "operation": "Apply", "fieldsV1": fields}]));
        let diff = of_apply(&live, &CONFIG_MAP.object("a", "b").with("data", json!({"ours": "new"})), "us");
        assert_eq!(changed_lines(&diff), ["-  dropped: gone", "-  ours: old", "+  ours: new"]);
    }

    #[test]
    fn a_secret_shows_which_keys_change_and_no_value() {
        let secret = |key| SECRET.object("a", "b").with("data", json!({"same": "c2FtZQ==", "key": key}));
        let diff = of_apply(&secret("b2xk"), &secret("bmV3"), "us");
        assert!(["c2FtZQ", "b2xk", "bmV3"].iter().all(|value| !diff.contains(value)), "{diff}");
        assert_eq!(changed_lines(&diff).len(), 2, "{diff}");
    }
}
