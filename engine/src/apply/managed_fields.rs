//! Whether an apply would change nothing, judged without asking the server.
//!
//! Comparing values cannot tell: the server fills in defaults and rewrites quantities, and webhooks add fields. But the
//! server records who owns each field, and whoever changes or removes one takes it from us. So an object is right if it
//! was last applied with the same digest, and we still own every field that is desired.

use kube::api::{DynamicObject, ObjectMeta};
use serde_json::{Map, Value, json};

use crate::{
    json::items,
    object::MetaExt,
    ownership::{DIGEST, applied_fields},
};

pub fn is_applied(desired: &DynamicObject, live: &DynamicObject, manager: &str) -> bool {
    let Some(fields) = applied_fields(live, manager) else { return false };
    // `managedFields` never lists the name or the namespace.
    let tracked =
        |meta: &ObjectMeta| json!(ObjectMeta { name: None, namespace: None, managed_fields: None, ..meta.clone() });
    desired.annotation(DIGEST) == live.annotation(DIGEST)
        && owns(&fields["f:metadata"], &tracked(&desired.metadata), &tracked(&live.metadata))
        && owns(fields, &desired.data, &live.data)
}

/// Whether the field set `fields` has all of `wanted`.
fn owns(fields: &Value, wanted: &Value, live: &Value) -> bool {
    let is_leaf = fields.as_object().is_some_and(Map::is_empty);
    match wanted {
        Value::Null => true,
        // An atomic map, or one whose entries were all taken from us: only the values tell which.
        Value::Object(_) if is_leaf => agrees(wanted, live),
        Value::Object(entries) if !entries.is_empty() => {
            entries.iter().all(|(key, value)| owns(&fields[format!("f:{key}")], value, &live[key]))
        }
        Value::Array(list) if list.is_empty() => !fields.is_null() || items(live).is_empty(),
        Value::Array(list) if !is_leaf => list.iter().all(|item| owns_item(fields, item, items(live))),
        _ => !fields.is_null(),
    }
}

/// Items of a merged list are recorded under their keys (`k:`) or their value (`v:`).
fn owns_item(fields: &Value, item: &Value, live: &[Value]) -> bool {
    fields.as_object().into_iter().flatten().any(|(entry, fields)| {
        let (tag, json) = entry.split_once(':').unwrap_or_default();
        match (tag, serde_json::from_str(json)) {
            ("v", Ok(value)) => *item == value,
            ("k", Ok(Value::Object(keys))) => {
                // A key that the item leaves out, such as a port's protocol, has its default.
                let matches =
                    |other: &Value| keys.iter().all(|(key, value)| other[key].is_null() || other[key] == *value);
                matches(item) && owns(fields, item, live.iter().find(|other| matches(other)).unwrap_or(&Value::Null))
            }
            _ => false,
        }
    })
}

/// Whether `live` has the values of `wanted`, given that the server drops empty ones and adds defaults.
pub(super) fn agrees(wanted: &Value, live: &Value) -> bool {
    match (wanted, live) {
        (Value::Null, _) => true,
        (Value::Object(entries), _) => entries.iter().all(|(key, value)| agrees(value, &live[key])),
        (Value::Array(list), _) => {
            list.len() == items(live).len() && list.iter().zip(items(live)).all(|(a, b)| agrees(a, b))
        }
        (_, Value::Null) => *wanted == "" || *wanted == false || *wanted == 0,
        _ => wanted == live,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_that_someone_took_is_drift() {
        let wanted = json!({"data": {"a": "1", "b": "2"}});
        assert!(owns(&json!({"f:data": {"f:a": {}, "f:b": {}}}), &wanted, &wanted));
        assert!(!owns(&json!({"f:data": {"f:a": {}}}), &wanted, &wanted));
    }

    #[test]
    fn an_addition_inside_an_atomic_value_is_drift() {
        let wanted = json!({"podSelector": {}});
        let live = json!({"podSelector": {"matchLabels": {"a": "b"}}});
        assert!(!owns(&json!({"f:other": {}}), &wanted, &live));
    }

    #[test]
    fn a_map_whose_only_entry_was_taken_is_drift() {
        let fields = json!({"f:autoscaler": {}});
        let wanted = json!({"autoscaler": {"zero": "true"}});
        assert!(owns(&fields, &wanted, &wanted));
        assert!(!owns(&fields, &wanted, &json!({"autoscaler": {"zero": "false"}})));
    }

    #[test]
    fn list_items_are_matched_by_their_keys() {
        let wanted = json!({"ports": [{"port": 443, "name": "https"}]});
        let fields = |owned| json!({"f:ports": {r#"k:{"port":443,"protocol":"TCP"}"#: owned}});
        assert!(owns(&fields(json!({".": {}, "f:port": {}, "f:name": {}})), &wanted, &wanted));
        assert!(!owns(&fields(json!({".": {}, "f:port": {}})), &wanted, &wanted));
    }
}
