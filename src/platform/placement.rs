//! The DSCInitialization's `placement`. It is applied to each component's finished plan.

use dsc_operator_api::placement::Placement;
use dsc_operator_engine::{prelude::*, workload};
use k8s_openapi::api::apps::v1::DaemonSet;
use serde_json::{Value, json};

const POD: &str = "/spec/template/spec";

/// A field that a component's `deployments` sets stays as it is.
pub fn apply(objects: &mut [Desired], placement: &Placement) {
    for Desired { object, pinned, .. } in objects.iter_mut().filter(|it| workload::is_workload(&it.object.key())) {
        let mut fields = Vec::from(FIELDS);
        fields.retain(|field| !pinned.contains(&format!("{POD}/{field}")));
        // A DaemonSet serves the nodes that it names, and not the platform's.
        fields.retain(|field| *field != "nodeSelector" || !object.is::<DaemonSet>());
        add(&mut object.data, POD, placement, &fields);
    }
}

pub const FIELDS: [&str; 3] = ["nodeSelector", "tolerations", "priorityClassName"];

/// Adds these fields of `placement` to what `object` has at the pointer `pod`, where they have the names of a pod's.
pub fn add(object: &mut Value, pod: &str, placement: &Placement, fields: &[&str]) {
    let given = json!(placement);
    for field in fields {
        let at = format!("{pod}/{field}");
        let mut merged = object.at(&at).clone();
        match &given[field] {
            Value::Null => continue,
            Value::Array(added) => {
                let present = object.items(&at);
                merged = present.iter().chain(added.iter().filter(|it| !present.contains(it))).cloned().collect();
            }
            other => json_patch::merge(&mut merged, other),
        }
        object.set(&at, merged);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_adds_to_what_the_manifests_say_and_yields_to_an_override_and_to_a_daemon_sets_nodes() {
        let given = json!({"nodeSelector": {"pool": "platform"}, "tolerations": [{"key": "pool"}], "priorityClassName": "high"});
        let placed = |kind: &str, pinned: &[&str]| {
            let pod = json!({"nodeSelector": {"os": "linux"}, "tolerations": [{"key": "own"}]});
            let object =
                json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {}, "spec": {"template": {"spec": pod}}});
            let pinned = pinned.iter().map(|field| format!("{POD}/{field}")).collect();
            let mut objects = [Desired { pinned, ..Desired::new(serde_json::from_value(object).unwrap()) }];
            apply(&mut objects, &serde_json::from_value(given.clone()).unwrap());
            objects[0].object.data.at(POD).clone()
        };
        let whole = json!({
            "nodeSelector": {"os": "linux", "pool": "platform"},
            "tolerations": [{"key": "own"}, {"key": "pool"}],
            "priorityClassName": "high",
        });
        assert_eq!(placed("Deployment", &[]), whole);
        assert_eq!(placed("Deployment", &["tolerations"])["tolerations"], json!([{"key": "own"}]));
        assert_eq!(placed("DaemonSet", &[])["nodeSelector"], json!({"os": "linux"}));
    }
}
