//! One patch on one object, which stays the same object and stays ours.

use dsc_operator_engine::{
    json::{items, merge_by_name, pointer},
    ownership,
    prelude::*,
};
use serde_json::{Value, json};

/// As in a strategic merge patch: `delete` removes the field or the named item that holds it, and `replace`, as an item
/// of a list, has the other items replace that list.
pub const DIRECTIVE: &str = "$patch";

/// The error completes a sentence about the patch.
pub fn into(desired: &mut Desired, patch: &Value) -> Result<(), String> {
    let before = json!(desired.object);
    if let Some(field) = forbidden_field(desired, &before, patch) {
        return Err(format!("may not change {field}"));
    }
    check_shape("", &before, patch)?;
    let mut after = before;
    merge_by_name(&mut after, patch.clone());
    let replace = json!({DIRECTIVE: "replace"});
    remove_where(&mut after, &|value| value.is_null() || value[DIRECTIVE] == "delete" || *value == replace);
    desired.object =
        serde_json::from_value(after).map_err(|_| "must have only text, in quotes, in its labels and annotations")?;
    Ok(())
}

/// The first field that the patch would change but may not, such as one that names the object or marks it as ours.
fn forbidden_field(desired: &Desired, object: &Value, patch: &Value) -> Option<String> {
    let changes = |pointer: &str| patch.pointer(pointer).is_some_and(|new| new != object.at(pointer));
    let keys = |pointer: &str| patch.at(pointer).as_object().into_iter().flat_map(|fields| fields.keys());
    let is_ours = |key: &&String| {
        [ownership::PART_OF, ownership::MANAGED].contains(&key.as_str())
            || key.starts_with("dsc-operator.opendatahub.io/")
    };
    if let Some(mark) = keys("/metadata/labels").chain(keys("/metadata/annotations")).find(is_ours) {
        return Some(format!("{mark}, by which the operator knows its objects"));
    }
    let mut fixed = vec!["/apiVersion".to_owned(), "/kind".into(), "/status".into()];
    fixed.extend(desired.crd_versions.as_ref().map(|_| "/spec/versions".into()));
    fixed.extend((!patch["metadata"].is_object()).then(|| "/metadata".into()));
    let others = keys("/metadata").filter(|key| !["labels", "annotations"].contains(&key.as_str()));
    fixed.extend(others.map(|key| pointer("/metadata", key)));
    fixed.into_iter().find(|pointer| changes(pointer)).map(|pointer| pointer[1..].replace('/', "."))
}

/// A map stays a map and a list a list, or the patch would wipe out what it was meant to add to.
fn check_shape(path: &str, base: &Value, patch: &Value) -> Result<(), String> {
    let place = path.trim_start_matches('.');
    if let Some(directive) = patch.get(DIRECTIVE) {
        let is_known = directive == "delete" && !path.is_empty() || directive == "replace" && path.ends_with("[]");
        return is_known.then_some(()).ok_or(format!("has a {DIRECTIVE} that means nothing at {place:?}"));
    }
    match (base, patch) {
        (_, Value::Null) => Ok(()),
        (Value::Object(_) | Value::Null, Value::Object(fields)) => {
            fields.iter().try_for_each(|(key, value)| check_shape(&format!("{path}.{key}"), &base[key], value))
        }
        (Value::Array(_) | Value::Null, Value::Array(list)) => list.iter().try_for_each(|item| {
            let same_name = items(base).iter().find(|other| item["name"].is_string() && other["name"] == item["name"]);
            check_shape(&format!("{path}[{}]", item.text("/name")), same_name.unwrap_or(&Value::Null), item)
        }),
        (Value::Object(_), _) => Err(format!("must have a map at {place}")),
        (Value::Array(_), _) => Err(format!("must have a list at {place}")),
        (_, Value::Object(_) | Value::Array(_)) => Err(format!("must have a single value at {place}")),
        _ => Ok(()),
    }
}

/// Removes such fields and items at every depth.
pub fn remove_where(value: &mut Value, is_removed: &impl Fn(&Value) -> bool) {
    let is_kept = |inner: &mut Value| {
        remove_where(inner, is_removed);
        !is_removed(inner)
    };
    match value {
        Value::Object(fields) => fields.retain(|_, field| is_kept(field)),
        Value::Array(list) => list.retain_mut(is_kept),
        _ => {}
    }
}
