//! Inputs that are nearly right, as wholly random ones reach little of the code.

use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::{Index, select},
};
use serde_json::Value;

const WORDS: &[&str] =
    &["True", "False", "Managed", "Unmanaged", "Removed", "Ready", "Stalled", "false", "true", "", "/", "{{"];

fn json() -> impl Strategy<Value = Value> {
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

/// `sound`, with up to three of its values replaced by any JSON.
pub fn damaged(sound: Value) -> impl Strategy<Value = Value> {
    vec((any::<Index>(), json()), 0..4).prop_map(move |faults| {
        let mut object = sound.clone();
        for (place, value) in faults {
            let pointer = place.get(&pointers(&object, "")).clone();
            *object.pointer_mut(&pointer).expect("it was just listed") = value;
        }
        object
    })
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let below: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, it)| (key.replace('~', "~0").replace('/', "~1"), it)).collect(),
        Value::Array(list) => list.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect(),
        _ => Vec::new(),
    };
    below.iter().flat_map(|(key, it)| pointers(it, &format!("{at}/{key}"))).chain([at.to_owned()]).collect()
}
