//! The CRDs keep their names, versions, columns and fields, and each field its type, values, default and rules.

use std::{path::Path, process::Command};

use super::{binaries, compare::*};
use crate::support::*;

/// Adding one of these to an existing field changes what stored objects mean, or how they merge.
const FIXED_KEYWORDS: [&str; 5] =
    ["type", "default", "x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type"];

#[test]
#[ignore = "needs RELEASED"]
fn every_field_is_still_there_and_means_the_same() -> Result<()> {
    let [old, new] = binaries()?.map(|binary| promises_of(&binary));
    let old = old?;
    assert!(old.get("datascienceclusters.datasciencecluster.opendatahub.io").is_some());
    ensure_none(&losses("", &old, &new?))
}

/// The spec of each CRD that a binary prints, by its name.
fn promises_of(binary: &Path) -> Result<Value> {
    let crds = parse_yaml(&output_of(Command::new(binary).arg("crds"))?)?;
    let promises = |mut crd: Object| {
        for version in crd["spec"]["versions"].as_array_mut().into_iter().flatten() {
            version["schema"] = promises_in(&version["schema"]["openAPIV3Schema"]);
        }
        (crd.name().to_owned(), crd["spec"].take())
    };
    Ok(crds.into_iter().map(promises).collect())
}

/// A schema without its prose, and with what it does not demand spelt out, so that a new demand shows as a change.
/// New rules and bounds pass, as the API server applies them only to values that change.
fn promises_in(schema: &Value) -> Value {
    let mut promises = schema.clone();
    let Some(keywords) = promises.as_object_mut() else { return promises };
    keywords.remove("description");
    for keyword in FIXED_KEYWORDS {
        keywords.entry(keyword).or_insert(Value::Null);
    }

    keywords.entry("enum").or_insert("any value".into());
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("items" | "additionalProperties", inner) => *inner = promises_in(inner),
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(|it| *it = promises_in(it)),
            ("x-kubernetes-validations", Value::Array(rules)) => {
                rules.iter_mut().for_each(|it| *it = it["rule"].take())
            }
            _ => {}
        }
    }
    // As one text, since this list may neither shrink nor grow.
    let mut required: Vec<_> = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    required.sort_unstable();
    promises["required"] = required.join(", ").into();
    promises
}

#[test]
fn a_schema_may_gain_fields_values_and_rules_but_no_demand_or_default() {
    let rule = |rule: &str| json!({"rule": rule, "message": "any"});
    let old = json!({"properties": {
        "description": {"type": "string"},
        "mode": {"type": "string", "enum": ["a", "b"], "x-kubernetes-validations": [rule("one")]},
    }});
    for (pointer, keyword, value, is_kept) in [
        ("", "description", json!("reworded"), true),
        ("/properties", "more", json!({"type": "object", "required": ["inner"]}), true),
        ("/properties/mode", "enum", json!(["a", "b", "c"]), true),
        ("/properties/mode", "x-kubernetes-validations", json!([rule("two"), rule("one")]), true),
        ("/properties/mode", "x-kubernetes-validations", json!([rule("two")]), false),
        ("/properties/mode", "enum", json!(["a"]), false),
        ("/properties/mode", "default", json!("a"), false),
        ("/properties/description", "enum", json!(["a"]), false),
        ("/properties/description", "type", json!("integer"), false),
        ("", "required", json!(["mode"]), false),
    ] {
        let mut new = old.clone();
        new.pointer_mut(pointer).unwrap()[keyword] = value;
        assert_eq!(losses("", &promises_in(&old), &promises_in(&new)).is_empty(), is_kept, "{new}");
    }
}
