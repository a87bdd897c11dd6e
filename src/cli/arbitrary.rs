//! Inputs for property tests that are nearly right, as wholly random ones reach little of the code.

use dsc_operator_engine::object::Kind;
use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::{Value, json};

use super::input::pointer;

const WORDS: &[&str] = &["True", "False", "Ready", "Stalled", "Warning", "", "/"];

/// The seed is fixed, so a failure comes back on each run.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1564), failure_persistence: None, ..ProptestConfig::default() }
}

/// A resource that was Ready before up to three of its values were replaced by any JSON.
pub fn nearly_ready<K: Kind>() -> impl Strategy<Value = Value> {
    let time = "2026-01-01T00:00:00Z";
    let holds =
        |type_| json!({"type": type_, "status": "True", "reason": "R", "message": "m", "lastTransitionTime": time});
    let ready = json!({
        "apiVersion": K::api_version(&()),
        "kind": K::kind(&()),
        "metadata": {"name": "a", "uid": "u", "generation": 2, "creationTimestamp": time, "ownerReferences": [
            {"apiVersion": "a/v1", "kind": "A", "name": "a", "uid": "u"},
        ]},
        "status": {
            "observedGeneration": 2,
            "conditions": [holds("Ready"), holds("DeploymentsAvailable")],
            "modelStatus": {"transitionStatus": "UpToDate"},
        },
    });
    vec((any::<Index>(), any_json()), 0..4).prop_map(move |faults| {
        let mut object = ready.clone();
        for (place, value) in faults {
            let pointer = place.get(&pointers(&object, "")).clone();
            *object.pointer_mut(&pointer).unwrap() = value;
        }
        object
    })
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        select(&[i64::MIN, -1, 0, 1, 2, i64::MAX][..]).prop_map(Value::from),
        select(WORDS).prop_map(Value::from),
        "\\PC{0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            btree_map("[a-c]", inner, 0..3).prop_map(Value::from_iter)
        ]
    })
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let below: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, field)| (key.clone(), field)).collect(),
        Value::Array(list) => list.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    below.iter().flat_map(|(key, value)| pointers(value, &pointer(at, key))).chain([at.to_owned()]).collect()
}
