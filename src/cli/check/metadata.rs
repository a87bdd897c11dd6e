//! The rules for `metadata`, which the API server has built in and a CRD does not state.

use dsc_operator_engine::json::JsonExt;
use serde_json::{Value, json};

use crate::platform::Remark;

const MAX_ANNOTATION_BYTES: usize = 256 << 10;
const SUBDOMAIN: &str = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*";
const WORD: &str = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
const WORD_IN_WORDS: &str = "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";

/// `x-expected` says in words what a pattern asks for.
pub fn schema() -> Value {
    let text = json!({"type": "string"});
    let integer = json!({"type": "integer"});
    let flag = json!({"type": "boolean"});
    let time = json!({"type": "string", "format": "date-time"});
    let filled = json!({"type": "string", "minLength": 1});
    let key = |prefix: &str| {
        json!({
            "type": "string",
            "pattern": format!("^({prefix}/)?{WORD}$"),
            "allOf": [{"pattern": "^([^/]{0,253}/|[^/]*$)", "x-expected": "a key whose prefix has at most 253 characters"}],
            "x-expected": format!("a valid key: an optional DNS name and '/', then {WORD_IN_WORDS}"),
        })
    };
    let name = |ending: &str| {
        json!({
            "type": "string",
            "maxLength": 253,
            "pattern": format!("^{ending}$"),
            "x-expected": "a valid name: lower-case letters, digits, '-' and '.', with a letter or digit at each end",
        })
    };
    json!({
        "type": "object",
        "default": {},
        "required": ["name"],
        "properties": {
            "name": name(SUBDOMAIN),
            "generateName": name(&format!("({SUBDOMAIN}-*)?")),
            "namespace": text,
            "labels": {
                "type": "object",
                "propertyNames": key(SUBDOMAIN),
                "additionalProperties": {
                    "type": "string",
                    "pattern": format!("^({WORD})?$"),
                    "x-expected": format!("a valid label value: {WORD_IN_WORDS}"),
                },
            },
            "annotations": {
                "type": "object",
                "propertyNames": key(&SUBDOMAIN.replace("a-z", "a-zA-Z")),
                "additionalProperties": text,
            },
            "finalizers": {"type": "array", "items": key(SUBDOMAIN)},
            "ownerReferences": {"type": "array", "items": {
                "type": "object",
                "required": ["apiVersion", "kind", "name", "uid"],
                "properties": {
                    "apiVersion": filled, "kind": filled, "name": filled, "uid": filled,
                    "controller": flag, "blockOwnerDeletion": flag,
                },
            }},
            "managedFields": {"type": "array", "items": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            "uid": text, "resourceVersion": text, "selfLink": text,
            "generation": integer, "deletionGracePeriodSeconds": integer,
            "creationTimestamp": time, "deletionTimestamp": time,
        },
    })
}

/// Checks the rules for `metadata` that a schema cannot express.
pub fn refusals(object: &Value) -> impl Iterator<Item = Remark> {
    let annotations = object.at("/metadata/annotations").as_object().into_iter().flatten();
    let bytes: usize = annotations.map(|(key, value)| key.len() + value.as_str().map_or(0, str::len)).sum();
    let controllers = object.items("/metadata/ownerReferences").iter().filter(|owner| owner["controller"] == true);
    [
        (bytes > MAX_ANNOTATION_BYTES).then(|| Remark::new("/metadata/annotations", "may hold at most 256 KiB")),
        (controllers.count() > 1).then(|| Remark::new("/metadata/ownerReferences", "may name only one controller")),
    ]
    .into_iter()
    .flatten()
}
