//! The DataScienceCluster: one resource for each enabled component, and the sum of their statuses.

use serde_json::{Map, Value, json};

use super::{Finding, Level, Plan, child};
use crate::{catalog::Component, object::Object, observe::Fact, settings::Release};

pub const COMPONENTS_READY: &str = "ComponentsReady";
/// The fields of a component's status that the DSC repeats.
const REPEATED: [&str; 7] = [
    "releases",
    "url",
    "defaultDeploymentMode",
    "serverlessMode",
    "manifestsSource",
    "registriesNamespace",
    "workbenchNamespace",
];

pub struct Facts {
    /// Why the components cannot start, if they cannot.
    pub initialization: Result<(), Finding>,
    pub components: Vec<(&'static Component, Fact<Option<Object>>)>,
}

pub fn plan(dsc: &Object, facts: &Facts, release: &Release) -> Plan {
    let mut plan = Plan::default();
    let (mut children, mut findings, mut unready) = (Vec::new(), Vec::new(), Vec::new());
    let (mut statuses, mut installed) = (Map::new(), Map::new());
    for (component, live) in &facts.components {
        let (key, condition) = (component.key, format!("{}Ready", component.kind));
        let mut block = Object(dsc.0["spec"]["components"][key].as_object().cloned().unwrap_or_default().into());
        let state = block
            .remove(&["managementState"])
            .and_then(|it| it.as_str().map(str::to_owned))
            .unwrap_or("Removed".into());
        let resource = child::new(&component.resource().kind, &format!("default-{key}"), block.0);
        let mut status = json!({"managementState": state});
        let is_enabled = state != "Removed";
        let finding = if is_enabled {
            children.push(resource.with_annotation("component.opendatahub.io/management-state", &state));
            findings.extend(child::warnings(key, live));
            if let Ok(Some(live)) = live {
                REPEATED
                    .iter()
                    .filter_map(|&field| Some((field, live.0["status"].get(field)?)))
                    .for_each(|(field, value)| status[field] = value.clone());
            }
            child::readiness(&condition, key, live)
        } else {
            plan.retired.push(resource);
            child::removal(&condition, key, dsc, live)
        };
        unready.extend(finding.blocks().then_some(key));
        findings.push(finding);
        statuses.insert(key.into(), status);
        installed.insert(component.legacy_name.into(), Value::Bool(is_enabled));
    }
    plan.findings.extend(facts.initialization.clone().err());
    plan.findings.push(summary(children.len(), &unready));
    plan.findings.extend(findings);
    plan.stage("components", facts.initialization.is_ok(), children);
    plan.detail("components", statuses);
    plan.detail("installedComponents", installed);
    plan.detail("release", json!(release));
    plan
}

fn summary(enabled: usize, unready: &[&str]) -> Finding {
    match (enabled, unready) {
        (0, []) => Finding::new(Level::Fine, COMPONENTS_READY, "NoManagedComponents", "no component is Managed"),
        (_, []) => Finding::fine(COMPONENTS_READY, format!("{enabled}/{enabled} components ready")),
        _ => Finding::new(Level::Waiting, COMPONENTS_READY, "NotReady", format!("not ready: {}", unready.join(", "))),
    }
}
