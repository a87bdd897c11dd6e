//! Inputs that are nearly right, as wholly random ones reach little of the code.

use dsc_operator::{
    object::Object,
    observe::Verdict,
    retry::{Class, Failure},
};
use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::{Index, select},
};
use serde_json::{Value, json};

const WORDS: &[&str] =
    &["True", "False", "Managed", "Unmanaged", "Removed", "Ready", "Stalled", "false", "true", "", "/", "{{"];

pub fn json() -> impl Strategy<Value = Value> {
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
pub fn damaged(sound: Value) -> impl Strategy<Value = Object> {
    vec((any::<Index>(), json()), 0..4).prop_map(move |faults| {
        let mut object = sound.clone();
        for (place, value) in faults {
            let pointer = place.get(&pointers(&object, "")).clone();
            *object.pointer_mut(&pointer).expect("it was just listed") = value;
        }
        Object(object)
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

pub fn verdict() -> impl Strategy<Value = Verdict> {
    let unknown = |class| Verdict::Unknown(Failure::new(class, "hidden"));
    let unready = vec![
        Verdict::Absent("absent".into()),
        Verdict::Progressing("starting".into()),
        Verdict::Failed("failed".into()),
        unknown(Class::Passing),
        unknown(Class::Denied),
    ];
    prop_oneof![2 => Just(Verdict::Ready("ready".into())), 1 => select(unready)]
}

/// A resource of `kind` that is Ready.
pub fn ready(api_version: &str, kind: &str) -> Value {
    let condition = |name| json!({"type": name, "status": "True", "reason": "R", "message": "m", "lastTransitionTime": "2026-01-01T00:00:00Z"});
    json!({
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": "a", "uid": "u", "generation": 2, "creationTimestamp": "2026-01-01T00:00:00Z", "ownerReferences": [{"uid": "u"}]},
        "spec": {"replicas": 1},
        "status": {
            "observedGeneration": 2,
            "conditions": [condition("Ready"), condition("DeploymentsAvailable")],
            "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1,
            "modelStatus": {"transitionStatus": "UpToDate"},
        },
    })
}
