//! A Deployment's replicas and resources: a user's values stay, and ours follow the manifests.

use std::collections::BTreeMap;

use kube::api::DynamicObject;
use serde_json::Value;

use crate::{
    json::JsonExt,
    object::MetaExt,
    ownership::{MANAGED, PLANNED_SIZE},
};

const CONTAINERS: &str = "/spec/template/spec/containers";
const REPLICAS: &str = "/spec/replicas";
/// Recorded in place of a value that the spec sets. When the spec stops setting it, the live value is then not taken
/// for a user's edit.
const PINNED: &str = "pinned";

/// The pointer and value of `replicas`, and of each container's resources under `resources/<container>`.
fn sizes(deployment: &DynamicObject) -> BTreeMap<String, (String, Value)> {
    let replicas =
        ("replicas".to_owned(), (REPLICAS.to_owned(), deployment.data.at(REPLICAS).as_i64().unwrap_or(1).into()));
    let resources = deployment.data.items(CONTAINERS).iter().enumerate().map(|(index, container)| {
        let name = container["name"].as_str().unwrap_or_default();
        (format!("resources/{name}"), (format!("{CONTAINERS}/{index}/resources"), container["resources"].clone()))
    });
    resources.chain([replicas]).collect()
}

pub fn record(deployment: &DynamicObject, pinned: &[String]) -> String {
    let planned = sizes(deployment).into_iter().map(|(name, (_, value))| (name, value));
    Value::from_iter(planned.chain(pinned.iter().map(|name| (name.clone(), PINNED.into())))).to_string()
}

fn recorded(live: &DynamicObject) -> Value {
    live.annotation(PLANNED_SIZE).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

/// The pointers to the fields, other than replicas and resources, that the spec had set when `live` was last applied.
pub fn pinned_pointers(live: &DynamicObject) -> Vec<String> {
    let names = recorded(live).as_object().map(|record| record.keys().cloned().collect::<Vec<_>>());
    names.into_iter().flatten().filter(|name| name.starts_with('/')).collect()
}

/// The live values that differ from what we last planned, by their pointer into `planned`. Upstream kept no record, so
/// on its Deployments any value that differs from ours is taken for the user's.
pub fn users_values(planned: &DynamicObject, live: &DynamicObject, pinned: &[String]) -> Vec<(String, Value)> {
    if live.annotation(MANAGED) == Some("true") {
        return Vec::new();
    }
    let recorded = recorded(live);
    let mut live = sizes(live);
    let unpinned = sizes(planned).into_iter().filter(|(name, _)| !pinned.contains(name) && recorded[name] != PINNED);
    unpinned
        .filter_map(|(name, (pointer, planned))| {
            let (_, live) = live.remove(&name)?;
            (amounts(recorded.get(&name).unwrap_or(&planned)) != amounts(&live)).then_some((pointer, live))
        })
        .collect()
}

/// Every number in `value` by its path, in thousandths, so that `0.5` and `500m` are equal.
fn amounts(value: &Value) -> BTreeMap<String, Option<i128>> {
    match value {
        Value::Null => BTreeMap::new(),
        Value::Object(entries) => {
            let under = |(key, value)| amounts(value).into_iter().map(move |(path, n)| (format!("{key}/{path}"), n));
            entries.iter().flat_map(under).collect()
        }
        other => [(String::new(), crate::quantity::thousandths(other))].into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn deployment(replicas: i64, cpu: &str) -> DynamicObject {
        let containers = json!([{"name": "manager", "resources": {"limits": {"cpu": cpu}}}]);
        serde_json::from_value(
            json!({"spec": {"replicas": replicas, "template": {"spec": {"containers": containers}}}}),
        )
        .unwrap()
    }

    fn once_planned_as(earlier: &DynamicObject, live: DynamicObject) -> DynamicObject {
        live.with_annotation(PLANNED_SIZE, &record(earlier, &[]))
    }

    #[test]
    fn new_defaults_reach_a_deployment_that_nobody_edited() {
        let live = once_planned_as(&deployment(1, "0.5"), deployment(1, "500m"));
        assert_eq!(users_values(&deployment(2, "1"), &live, &[]), []);
    }

    #[test]
    fn only_what_the_user_edited_stays() {
        let live = once_planned_as(&deployment(1, "500m"), deployment(3, "500m"));
        assert_eq!(users_values(&deployment(1, "1"), &live, &[]), [(REPLICAS.to_owned(), json!(3))]);
        assert_eq!(users_values(&deployment(1, "1"), &live, &["replicas".into()]), []);
        assert_eq!(users_values(&deployment(1, "1"), &live.with_annotation(MANAGED, "true"), &[]), []);
    }

    #[test]
    fn the_default_returns_when_a_pin_is_removed() {
        let live = deployment(3, "1").with_annotation(PLANNED_SIZE, &record(&deployment(2, "1"), &["replicas".into()]));
        assert_eq!(users_values(&deployment(1, "1"), &live, &[]), []);
    }

    #[test]
    fn values_found_on_upstreams_deployment_stay() {
        let kept = users_values(&deployment(1, "500m"), &deployment(1, "2"), &[]);
        assert_eq!(kept, [(format!("{CONTAINERS}/0/resources"), json!({"limits": {"cpu": "2"}}))]);
    }
}
