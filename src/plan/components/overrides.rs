//! A component's `deployments`.

use dsc_operator_api::components::DeploymentOverride;
use serde_json::json;

use crate::{
    kinds::DEPLOYMENT,
    object,
    plan::{Desired, Finding, Level, Plan},
};

const CONDITION: &str = "OverridesApplied";
const CONTAINERS: &str = "/spec/template/spec/containers";

pub fn warning(reason: &str, message: String) -> Finding {
    Finding::new(Level::Warning, CONDITION, reason, message)
}

/// Of two overrides of one field, the later wins.
pub fn apply<'a>(plan: &mut Plan, overrides: impl IntoIterator<Item = &'a DeploymentOverride> + Clone) {
    let objects = plan.stages.iter_mut().flat_map(|stage| &mut stage.objects);
    for deployment in objects.filter(|it| it.object.is(&DEPLOYMENT)) {
        // Left unstated, the number could not be taken back from someone who has also set it.
        if deployment.object.at("/spec/replicas").is_null() {
            deployment.object.set(&["spec", "replicas"], 1);
        }
        let name = deployment.object.name().to_owned();
        for wanted in overrides.clone().into_iter().filter(|it| it.name == name) {
            plan.findings.extend(change(deployment, wanted).err());
        }
    }
}

/// Warns of each override that names no Deployment of the plan, and none that is handled `elsewhere`.
pub fn report_unknown(plan: &mut Plan, overrides: &[DeploymentOverride], elsewhere: Vec<String>) {
    let own = plan.objects().filter(|it| it.object.is(&DEPLOYMENT)).map(|it| it.object.name().to_owned());
    let known: Vec<_> = own.chain(elsewhere).collect();
    for DeploymentOverride { name, .. } in overrides.iter().filter(|it| !known.contains(&it.name)) {
        let message = format!("deployments names {name:?}, which is not among its Deployments {known:?}");
        plan.findings.push(warning("UnknownDeployment", message));
    }
}

fn change(
    Desired { object: deployment, pinned, .. }: &mut Desired,
    wanted: &DeploymentOverride,
) -> Result<(), Finding> {
    if let Some(replicas) = wanted.replicas {
        deployment.set(&["spec", "replicas"], replicas);
        pinned.push("replicas".into());
    }
    for (field, value) in [("nodeSelector", json!(wanted.node_selector)), ("tolerations", json!(wanted.tolerations))] {
        if !value.is_null() {
            deployment.set(&["spec", "template", "spec", field], value);
        }
    }
    let Some(resources) = &wanted.resources else { return Ok(()) };
    let names: Vec<_> = deployment.items(CONTAINERS).iter().map(|it| it["name"].as_str().unwrap_or_default()).collect();
    let name = wanted.container.as_deref().or(names.first().copied()).unwrap_or_default();
    let Some(index) = names.iter().position(|it| *it == name) else {
        let message = format!("deployments names the container {name:?}, but {} has only {names:?}", wanted.name);
        return Err(warning("UnknownContainer", message));
    };
    pinned.push(format!("resources/{name}"));
    object::set(&mut deployment.items_mut(CONTAINERS)[index], &["resources"], json!(resources));
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn planned(overrides: Value) -> (Desired, Vec<Finding>) {
        let containers = json!([{"name": "main", "resources": {"limits": {"cpu": "1"}}}, {"name": "proxy"}]);
        let spec = json!({"template": {"spec": {"containers": containers}}});
        let overrides: Vec<DeploymentOverride> = serde_json::from_value(overrides).unwrap();
        let mut plan = Plan::default();
        plan.at_once([DEPLOYMENT.object("apps", "web").with("spec", spec)]);
        apply(&mut plan, &overrides);
        report_unknown(&mut plan, &overrides, vec!["shared".into()]);
        (plan.stages[0].objects[0].clone(), plan.findings)
    }

    #[test]
    fn replicas_are_always_stated_but_pinned_only_by_an_override() {
        let (web, findings) = planned(json!([{"name": "shared", "replicas": 3}]));
        assert_eq!((web.object.number("/spec/replicas"), web.pinned, findings), (1, vec![], vec![]));
    }

    #[test]
    fn resources_go_to_the_first_container_or_the_named_one() {
        let resources = json!({"requests": {"memory": "1Gi"}});
        for (container, index, pin) in [(Value::Null, 0, "resources/main"), (json!("proxy"), 1, "resources/proxy")] {
            let (web, _) = planned(json!([{"name": "web", "container": container, "resources": resources}]));
            assert_eq!(web.object.items(CONTAINERS)[index]["resources"], resources);
            assert_eq!(web.pinned, [pin]);
        }
    }

    #[test]
    fn an_unknown_name_is_a_warning_and_the_rest_applies() {
        let (web, findings) =
            planned(json!([{"name": "web", "replicas": 2, "container": "mian", "resources": {}}, {"name": "wbe"}]));
        assert_eq!(web.object.number("/spec/replicas"), 2);
        assert_eq!(Vec::from_iter(findings.iter().map(|it| &it.reason)), ["UnknownContainer", "UnknownDeployment"]);
        assert!(!findings.iter().any(Finding::blocks));
    }
}
