//! Validates an object against its schema, as the API server does on a create with strict field validation.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use dsc_operator_api::names;
use dsc_operator_engine::json::items;
use kube::core::cel::{Validator, apply_defaults};
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Map, Value};

use super::wording::{did_you_mean, nearest, show};
use crate::{cli::input::pointer, platform::Remark};

/// Drops nulls from `object`, fills in its defaults, and returns what is wrong with it. As on an update, a single
/// value passes whatever its rules are if `live` has it already.
pub fn admit(schema: &Value, object: &mut Value, live: &Value) -> Vec<Remark> {
    let mut walk = Walk::default();
    // The server reads a status, so an unknown field in it is refused. Then it drops it, whatever its values are.
    if let Some(status) = object.as_object_mut().and_then(|fields| fields.remove("status")) {
        walk.field_names(&schema["properties"]["status"], &status, "/status");
    }
    walk.refusals.extend(faults(schema, object, live, ""));
    // The CEL rules run only on an otherwise valid object, as they rely on the types of its fields.
    if walk.refusals.is_empty() { broken_rules(schema, object, live, None) } else { walk.refusals }
}

/// Like [`admit`] for the value at the pointer `at`, without the CEL rules.
pub fn faults(schema: &Value, value: &mut Value, live: &Value, at: &str) -> Vec<Remark> {
    let mut walk = Walk::default();
    walk.field_names(schema, value, at);
    walk.value(schema, value, live, at);
    walk.refusals
}

/// The CEL rules that `object` breaks, except on a string that is the same in `live`. Rules that use `oldSelf` apply
/// only if `old` is given.
pub fn broken_rules(schema: &Value, object: &Value, live: &Value, old: Option<&Value>) -> Vec<Remark> {
    let broken = Validator::new().validate(schema, object, old).err().into_iter().flat_map(|all| all.into_vec());
    let remarks = broken.map(|rule| {
        let keys = rule.field_path.split(['.', '[', ']']).filter(|key| !key.is_empty());
        Remark::new(keys.fold(String::new(), |parent, key| pointer(&parent, key)), rule.message)
    });
    let is_kept = |at: &str| live.pointer(at).is_some_and(|it| it.is_string() && Some(it) == object.pointer(at));
    remarks.filter(|remark| !is_kept(&remark.pointer)).collect()
}

#[derive(Default)]
struct Walk {
    refusals: Vec<Remark>,
}

impl Walk {
    fn refuse(&mut self, at: &str, message: impl Into<String>) {
        self.refusals.push(Remark::new(at, message));
    }

    fn field_names(&mut self, schema: &Value, value: &Value, at: &str) {
        // Outside the status, the wrong type is the better thing to report.
        if schema["x-kubernetes-preserve-unknown-fields"] == true
            || !at.starts_with("/status") && wanted_type(schema, value).is_some()
            || excess(schema, value).is_some()
        {
            return;
        }
        for (index, item) in items(value).iter().enumerate() {
            self.field_names(&schema["items"], item, &format!("{at}/{index}"));
        }
        for (name, field) in fields(value) {
            match field_schema(schema, name) {
                Some(schema) => self.field_names(schema, field, &pointer(at, name)),
                None => self.refuse(&pointer(at, name), unknown_field(schema, name)),
            }
        }
    }

    fn value(&mut self, schema: &Value, value: &mut Value, live: &Value, at: &str) {
        if let Some(wanted) = wanted_type(schema, value) {
            let hint = match &value {
                _ if schema["enum"].is_array() => format!("; use one of {}", choices(schema)),
                Value::Bool(_) | Value::Number(_) if schema["type"] == "string" => "; put it in quotes".into(),
                _ => String::new(),
            };
            return self.refuse(at, format!("must be {wanted}, not {}{hint}", show(value)));
        }
        // A list or map that is over its limit is judged as a whole, so that a huge one does not give an error for each
        // entry.
        if let Some(excess) = excess(schema, value) {
            return if is_same_but_for_defaults(schema, value, live) {
                *value = live.clone()
            } else {
                self.refuse(at, excess)
            };
        }
        match value {
            Value::Object(fields) => self.block(schema, fields, live, at),
            Value::Array(items) => {
                self.refusals.extend(repeated_items(schema, items, at));
                let is_kept = live.as_array() == Some(items);
                for (index, item) in items.iter_mut().enumerate() {
                    let live = if is_kept { &live[index] } else { namesake(schema, item, live) };
                    self.value(&schema["items"], item, live, &format!("{at}/{index}"));
                }
            }
            Value::String(_) if value == live => {}
            _ => self.refusals.extend(scalar_fault(schema, value).map(|fault| Remark::new(at, fault))),
        }
        if let Some(number) = whole_number(value) {
            *value = number.into();
        }
    }

    fn block(&mut self, schema: &Value, block: &mut Map<String, Value>, live: &Value, at: &str) {
        for name in block.keys() {
            let fault = scalar_fault(&schema["propertyNames"], &name.as_str().into());
            self.refusals.extend(fault.map(|fault| Remark::new(pointer(at, name), fault)));
        }
        block.retain(|name, field| !field.is_null() || field_schema(schema, name).is_none());
        for (name, field) in fields(&schema["properties"]) {
            if let Some(default) = field.get("default") {
                block.entry(name).or_insert_with(|| default.clone());
            }
        }
        for name in required(schema).filter(|name| !block.contains_key(*name)) {
            self.refuse(&pointer(at, name), "is required");
        }
        for name in items(&schema["not"]["anyOf"]).iter().flat_map(required).filter(|name| block.contains_key(*name)) {
            self.refuse(&pointer(at, name), "this name is reserved; choose another");
        }
        for (name, field) in block {
            if let Some(schema) = field_schema(schema, name) {
                self.value(schema, field, &live[name], &pointer(at, name));
            }
        }
    }
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The message for a list or a map that has more entries than the schema allows.
fn excess(schema: &Value, value: &Value) -> Option<String> {
    let (count, limit, noun) = match value {
        Value::Array(items) => (items.len(), "maxItems", "items"),
        Value::Object(entries) => (entries.len(), "maxProperties", "entries"),
        _ => return None,
    };
    let most = schema[limit].as_u64().filter(|most| count as u64 > *most)?;
    Some(format!("has {count} {noun}, and may have at most {most}"))
}

fn is_same_but_for_defaults(schema: &Value, value: &Value, live: &Value) -> bool {
    !live.is_null() && (value == live || apply_defaults(schema, value) == *live)
}

fn map_keys(list_schema: &Value) -> Vec<&str> {
    items(&list_schema["x-kubernetes-list-map-keys"]).iter().filter_map(Value::as_str).collect()
}

/// The item of `list` that has the keys of `item`. Null if there is none, or if the list is no map.
fn namesake<'a>(schema: &Value, item: &Value, list: &'a Value) -> &'a Value {
    let keys = map_keys(schema);
    let is_namesake = |other: &&Value| !keys.is_empty() && keys.iter().all(|key| other[key] == item[key]);
    items(list).iter().find(is_namesake).unwrap_or(&Value::Null)
}

/// In a list that is a map, no two items have the same keys.
fn repeated_items(schema: &Value, list: &[Value], at: &str) -> Vec<Remark> {
    let keys = map_keys(schema);
    let mut seen = HashSet::new();
    let is_repeated =
        |&index: &usize| !seen.insert(Vec::from_iter(keys.iter().map(|key| list[index][key].to_string())));
    let repeated = (0..list.len()).filter(|_| !keys.is_empty()).filter(is_repeated);
    let message = format!("an earlier item has the same {}", keys.join(" and "));
    repeated.map(|index| Remark::new(format!("{at}/{index}"), &message)).collect()
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    items(&schema["required"]).iter().filter_map(Value::as_str)
}

fn field_schema<'a>(schema: &'a Value, name: &str) -> Option<&'a Value> {
    schema["properties"].get(name).or(schema.get("additionalProperties"))
}

fn unknown_field(schema: &Value, name: &str) -> String {
    let known = || fields(&schema["properties"]);
    let names: Vec<_> = known().map(|(name, _)| name.as_str()).collect();
    let homes: Vec<_> = known().filter(|(_, block)| block["properties"].get(name).is_some()).collect();
    // Several blocks of an InferenceService have the same fields, and these two are the usual ones.
    let home = homes.iter().find(|(home, _)| homes.len() == 1 || ["predictor", "model"].contains(&home.as_str()));
    match (home, nearest(name, names.iter().copied())) {
        (Some((home, _)), _) => format!("unknown field; did you mean to put it under {home:?}?"),
        (_, None) if !names.is_empty() => format!("unknown field; the fields here are {}", names.join(", ")),
        (_, nearest) => format!("unknown field{}", did_you_mean(nearest)),
    }
}

/// kubectl sends `2.0` as `2`.
fn whole_number(value: &Value) -> Option<i64> {
    let whole = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < i64::MAX as f64);
    value.as_i64().or(whole.map(|number| number as i64))
}

/// The type that `value` should have, unless it has it.
fn wanted_type(schema: &Value, value: &Value) -> Option<&'static str> {
    let is_integer = whole_number(value).is_some();
    let (wanted, fits) = match schema["type"].as_str() {
        _ if schema["x-kubernetes-int-or-string"] == true => {
            ("a whole number or text", is_integer || value.is_string())
        }
        Some("object") => ("a block of fields", value.is_object()),
        Some("array") => ("a list", value.is_array()),
        Some("string") => ("text", value.is_string()),
        Some("boolean") => ("true or false", value.is_boolean()),
        Some("integer") => ("a whole number", is_integer),
        Some("number") => ("a number", value.is_number()),
        _ => return None,
    };
    (!fits).then_some(wanted)
}

fn scalar_fault(schema: &Value, value: &Value) -> Option<String> {
    if let Some(allowed) = schema["enum"].as_array().filter(|allowed| !allowed.contains(value)) {
        let nearest = value.as_str().and_then(|word| nearest(word, allowed.iter().filter_map(Value::as_str)));
        return Some(format!("{} is not one of {}{}", show(value), choices(schema), did_you_mean(nearest)));
    }
    let fault = match value {
        Value::String(text) => text_fault(schema, text),
        _ => number_fault(schema, value.as_f64()?),
    };
    let own = fault.map(|fault| format!("{} {fault}", show(value)));
    own.or_else(|| items(&schema["allOf"]).iter().find_map(|schema| scalar_fault(schema, value)))
}

fn choices(schema: &Value) -> String {
    items(&schema["enum"]).iter().map(show).collect::<Vec<_>>().join(", ")
}

fn text_fault(schema: &Value, text: &str) -> Option<String> {
    let length = text.chars().count() as u64;
    if let Some(most) = schema["maxLength"].as_u64().filter(|most| length > *most) {
        return Some(format!("is longer than {most} characters"));
    }
    if let Some(least) = schema["minLength"].as_u64().filter(|least| length < *least) {
        return Some(format!("is too short: the least length is {least}"));
    }
    if schema["format"] == "date-time" && text.parse::<jiff::Timestamp>().is_err() {
        return Some("is not a time such as 2025-01-31T12:00:00Z".into());
    }
    let pattern = schema["pattern"].as_str().filter(|pattern| !matches(pattern, text))?;
    let expected = schema["x-expected"].as_str().or_else(|| names::in_words(pattern));
    let fault = expected.map_or(format!("does not match {pattern}"), |expected| format!("is not {expected}"));
    let lower = text.to_lowercase();
    Some(fault + &did_you_mean(Some(lower.as_str()).filter(|lower| matches(pattern, lower))))
}

fn number_fault(schema: &Value, number: f64) -> Option<String> {
    let least = schema["minimum"].as_f64().filter(|least| number < *least);
    let most = schema["maximum"].as_f64().filter(|most| number > *most);
    least.map(|least| format!("is less than {least}")).or(most.map(|most| format!("is more than {most}")))
}

fn matches(pattern: &str, text: &str) -> bool {
    static COMPILED: LazyLock<Mutex<HashMap<String, Regex>>> = LazyLock::new(Mutex::default);
    let compile = || Regex::new(pattern).expect("the patterns are fixed at build time, and a test compiles them all");
    COMPILED.lock().entry(pattern.into()).or_insert_with(compile).is_match(text)
}
