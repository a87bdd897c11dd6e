//! Turns a type into the structural schema that a CRD needs, and holds the constraints that fields share.

use schemars::{
    JsonSchema, Schema,
    generate::SchemaSettings,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Value, json};

use crate::ManagementState::{Managed, Removed};

pub fn of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = T::json_schema(&mut settings.into_generator());
    for step in [forbid_null, bound_int32, drop_block_default, unwrap_description] {
        RecursiveTransform(step).transform(&mut schema);
    }
    schema
}

/// The API server then treats `null` as an omitted field.
fn forbid_null(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(only) = types.iter().find(|name| *name != "null").cloned()
    {
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}

/// The API server does not enforce the format, and would store a number that the operator cannot read.
fn bound_int32(schema: &mut Schema) {
    if schema.get("format").is_some_and(|format| format == "int32") {
        for (bound, value) in [("minimum", i32::MIN), ("maximum", i32::MAX)] {
            schema.ensure_object().entry(bound).or_insert(value.into());
        }
    }
}

/// An omitted block stays omitted. Filling it in would fix its immutable fields before the user has chosen them.
fn drop_block_default(schema: &mut Schema) {
    if schema.get("default").is_some_and(Value::is_object) {
        schema.remove("default");
    }
}

fn unwrap_description(schema: &mut Schema) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

/// Adds a CEL rule. A rule must test with `has` before it reads a field that may be absent.
pub fn rule(rule: &str, message: &str) -> impl Transform + use<> {
    let rule = json!({ "rule": rule, "message": message });
    move |schema: &mut Schema| {
        if let Value::Array(rules) = schema.ensure_object().entry("x-kubernetes-validations").or_insert(json!([])) {
            rules.push(rule.clone());
        }
    }
}

pub fn immutable(schema: &mut Schema) {
    rule("self == oldSelf", "this field is immutable: it keeps the value that it was created with").transform(schema);
}

pub fn managed_or_removed(schema: &mut Schema) {
    schema.insert("enum".into(), json!([Managed, Removed]));
}

/// The empty string passes, as it does in Open Data Hub.
pub const NAMESPACE: &str = "^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$";

pub fn namespace_name(schema: &mut Schema) {
    schema.insert("maxLength".into(), json!(63));
    schema.insert("pattern".into(), json!(NAMESPACE));
}
