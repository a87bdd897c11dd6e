//! A component's `deployments`.

use dsc_operator_api::components::DeploymentOverride;
use dsc_operator_engine::{json::pointer, prelude::*};
use k8s_openapi::api::apps::v1::Deployment;
use serde_json::{Value, json};

const CONDITION: &str = "OverridesApplied";
const CONTAINERS: &str = "/spec/template/spec/containers";

pub fn warning(reason: Reason, message: String) -> Condition {
    Condition::warning(CONDITION, reason, message)
}

/// Of two overrides of one field, the later wins.
pub fn apply<D>(plan: &mut Plan<D>, overrides: &[DeploymentOverride]) {
    for deployment in plan.objects.iter_mut().filter(|desired| desired.object.is::<Deployment>()) {
        // If our apply left `replicas` out, it could not reset a number that someone else has also set.
        if deployment.object.data.at("/spec/replicas").is_null() {
            deployment.object.data.set("/spec/replicas", 1);
        }
        let name = deployment.object.name_any();
        for wanted in overrides.iter().filter(|wanted| wanted.name == name) {
            plan.conditions.extend(change(deployment, wanted).err());
        }
    }
}

/// Warns of each override that names no Deployment of the plan, and none that is handled `elsewhere`.
pub fn report_unknown<D>(plan: &mut Plan<D>, overrides: &[DeploymentOverride], elsewhere: &[String]) {
    let own = plan.objects.iter().map(|desired| &desired.object).filter(|object| object.is::<Deployment>());
    let known: Vec<_> = own.map(ResourceExt::name_any).chain(elsewhere.to_vec()).collect();
    for DeploymentOverride { name, .. } in overrides.iter().filter(|wanted| !known.contains(&wanted.name)) {
        let message = format!("deployments names {name:?}, which is not among its Deployments {known:?}");
        plan.conditions.push(warning(Reason::UnknownDeployment, message));
    }
}

fn change(Desired { object, pinned, .. }: &mut Desired, wanted: &DeploymentOverride) -> Result<(), Condition> {
    let deployment = &mut object.data;
    if let Some(replicas) = wanted.replicas {
        deployment.set("/spec/replicas", replicas);
        pinned.push("replicas".into());
    }
    for (field, value) in [
        ("affinity", json!(wanted.affinity)),
        ("nodeSelector", json!(wanted.node_selector)),
        ("priorityClassName", json!(wanted.priority_class_name)),
        ("tolerations", json!(wanted.tolerations)),
    ] {
        if !value.is_null() {
            deployment.set(&pointer("/spec/template/spec", field), value);
            pinned.push(format!("/spec/template/spec/{field}"));
        }
    }
    if wanted.resources.is_none() && wanted.env.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = deployment.items(CONTAINERS).iter().map(|container| container.text("/name")).collect();
    let name = wanted.container.as_deref().or(names.first().copied()).unwrap_or_default();
    let Some(index) = names.iter().position(|found| *found == name) else {
        let message = format!("deployments names the container {name:?}, but {} has only {names:?}", wanted.name);
        return Err(warning(Reason::UnknownContainer, message));
    };
    let name = name.to_owned();
    let container = &mut deployment.items_mut(CONTAINERS)[index];
    if let Some(resources) = &wanted.resources {
        pinned.push(format!("resources/{name}"));
        container.set("/resources", json!(resources));
    }
    wanted.env.iter().for_each(|variable| set_variable(container, json!(variable)));
    Ok(())
}

/// Sets an environment variable. If the container has it already, it keeps its place, as later variables may refer to
/// it.
pub fn set_variable(container: &mut Value, variable: Value) {
    let mut all = container.items("/env").to_vec();
    match all.iter_mut().find(|present| present["name"] == variable["name"]) {
        Some(present) => *present = variable,
        None => all.push(variable),
    }
    container.set("/env", all);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planned(overrides: Value) -> (Desired, Vec<Condition>) {
        let containers = json!([{"name": "main", "resources": {"limits": {"cpu": "1"}}, "env": [{"name": "A"}, {"name": "B"}]}, {"name": "proxy"}]);
        let spec = json!({"template": {"spec": {"containers": containers}}});
        let overrides: Vec<DeploymentOverride> = serde_json::from_value(overrides).unwrap();
        let mut plan = <Plan>::default();
        plan.add([Deployment {
            metadata: namespaced("apps", "web"),
            spec: serde_json::from_value(spec).unwrap(),
            status: None,
        }]);
        apply(&mut plan, &overrides);
        report_unknown(&mut plan, &overrides, &["shared".into()]);
        (plan.objects[0].clone(), plan.conditions)
    }

    #[test]
    fn replicas_are_always_stated_but_pinned_only_by_an_override() {
        let (web, conditions) = planned(json!([{"name": "shared", "replicas": 3}]));
        assert_eq!((web.object.data.at("/spec/replicas"), web.pinned, conditions), (&json!(1), vec![], vec![]));
    }

    #[test]
    fn resources_go_to_the_first_container_or_the_named_one() {
        let resources = json!({"requests": {"memory": "1Gi"}});
        for (container, index, pin) in [(Value::Null, 0, "resources/main"), (json!("proxy"), 1, "resources/proxy")] {
            let (web, _) = planned(json!([{"name": "web", "container": container, "resources": resources}]));
            assert_eq!(web.object.data.items(CONTAINERS)[index]["resources"], resources);
            assert_eq!(web.pinned, [pin]);
        }
    }

    #[test]
    fn variables_are_merged_by_name_and_the_placement_is_replaced() {
        let env = json!([{"name": "C", "value": "$(A)"}, {"name": "A", "value": "1"}]);
        let affinity = json!({"podAffinity": {}});
        let (web, _) = planned(json!([{"name": "web", "env": env, "affinity": affinity, "priorityClassName": "high"}]));
        let pod = web.object.data.at("/spec/template/spec");
        assert_eq!(pod.at("/containers/0/env"), &json!([env[1], {"name": "B"}, env[0]]));
        assert_eq!((&pod["affinity"], pod.text("/priorityClassName")), (&affinity, "high"));
    }

    #[test]
    fn an_unknown_name_is_a_warning_and_the_rest_applies() {
        let (web, conditions) =
            planned(json!([{"name": "web", "replicas": 2, "container": "mian", "resources": {}}, {"name": "wbe"}]));
        assert_eq!(web.object.data.at("/spec/replicas"), 2);
        assert_eq!(
            Vec::from_iter(conditions.iter().map(|found| &found.reason)),
            [&Reason::UnknownContainer, &Reason::UnknownDeployment]
        );
        assert!(!conditions.iter().any(Condition::blocks_ready));
    }
}
