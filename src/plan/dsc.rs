//! The DataScienceCluster: one resource for each enabled component, and the sum of their statuses.

use serde_json::{Map, Value, json};

use super::{Finding, Level, Plan, child, unsupported};
use crate::{
    catalog::{Component, KSERVE, KUEUE, MODEL_CONTROLLER, MODEL_MESH, MODEL_REGISTRY, PIPELINES},
    object::Object,
    observe::Fact,
    settings::Release,
};

pub const COMPONENTS_READY: &str = "ComponentsReady";
/// The fields of a component's status that the DSC repeats.
const REPEATED: [&str; 8] = [
    "releases",
    "url",
    "defaultDeploymentMode",
    "serverlessMode",
    "manifestsSource",
    "shippedManifestsSource",
    "registriesNamespace",
    "workbenchNamespace",
];
/// The name of `datasciencepipelines` in `v2`.
const AI_PIPELINES: &str = "aipipelines";
const STATE: &str = "managementState";
const STATE_ANNOTATION: &str = "component.opendatahub.io/management-state";

pub struct Facts {
    /// Why the components cannot start, if they cannot.
    pub initialization: Result<(), Finding>,
    pub model_controller_is_skipped: Option<&'static str>,
    pub components: Vec<(&'static Component, Fact<Option<Object>>)>,
}

pub fn plan(dsc: &Object, facts: &Facts, release: &Release) -> Plan {
    let mut plan = Plan::default();
    let (mut children, mut findings, mut unready) =
        (Vec::new(), unsupported::findings(dsc), unsupported::components(dsc));
    let (mut statuses, mut installed) = (Map::new(), Map::new());
    for (component, live) in &facts.components {
        let (key, condition) = (component.key, format!("{}Ready", component.kind));
        let (state, spec) = wanted(dsc, key);
        let resource = child::new(&component.resource().kind, &component.name(), spec);
        let skipped = facts.model_controller_is_skipped.filter(|_| key == MODEL_CONTROLLER.key && state != "Removed");
        let is_enabled = state != "Removed" && skipped.is_none();
        let finding = if let Some(conflict) = pipelines_conflict(dsc).filter(|_| key == PIPELINES.key) {
            // They stay as they are, and the other components go on.
            plan.partial |= live.is_err();
            let as_it_is = |live: &Object| {
                resource.with("spec", live.at("/spec").clone()).with_annotation(STATE_ANNOTATION, "Managed")
            };
            children.extend(live.as_ref().ok().and_then(Option::as_ref).map(as_it_is));
            conflict.under(&condition)
        } else if is_enabled {
            children.push(resource.with_annotation(STATE_ANNOTATION, &state));
            findings.extend(child::warnings(key, live));
            child::readiness(&condition, key, live)
        } else {
            plan.retired.push(resource);
            match (child::removal(&condition, key, dsc, live), skipped) {
                (gone, Some(why)) if !gone.blocks() => {
                    Finding::off(&condition, "Skipped", format!("{key} is skipped: {why}"))
                }
                (finding, _) => finding,
            }
        };
        unready.extend(finding.blocks().then_some(key));
        if key != MODEL_CONTROLLER.key {
            statuses
                .insert(key.into(), status(&state, live.as_ref().ok().and_then(Option::as_ref).filter(|_| is_enabled)));
            installed.insert(component.legacy_name.into(), is_enabled.into());
        }
        if key == PIPELINES.key {
            statuses.insert(AI_PIPELINES.into(), statuses[key].clone());
            findings.push(finding.clone().under("AIPipelinesReady"));
        }
        findings.push(finding);
    }
    statuses.extend(unsupported::COMPONENTS.iter().map(|&(key, _)| (key.into(), status(&wanted(dsc, key).0, None))));
    plan.findings.extend(facts.initialization.clone().err());
    plan.findings.push(summary(children.len(), &unready).of_child());
    plan.findings.extend(findings);
    plan.stage("DSCInitialization exists", facts.initialization.is_ok(), children);
    plan.detail("components", statuses);
    plan.detail("installedComponents", installed);
    plan.detail("release", json!(release));
    plan
}

/// The two names of the pipelines must not be given different states.
pub fn pipelines_conflict(dsc: &Object) -> Option<Finding> {
    let [old, new] = [PIPELINES.key, AI_PIPELINES].map(|key| dsc.0["spec"]["components"][key][STATE].as_str());
    let (old, new) = old.zip(new).filter(|(old, new)| old != new)?;
    let message =
        format!("datasciencepipelines is {old} but aipipelines is {new}: they are one component, so give only one");
    Some(Finding::stalled("InvalidSpec", message))
}

/// A component's state, and the spec of its resource.
fn wanted(dsc: &Object, key: &str) -> (String, Value) {
    if key == MODEL_CONTROLLER.key {
        return model_controller(dsc);
    }
    let names = [key].into_iter().chain((key == PIPELINES.key).then_some(AI_PIPELINES));
    let mut given = names.filter_map(|name| dsc.at("/spec/components").get(name));
    // A merge would drop the nulls of `kserve.config`.
    let mut block = Object(given.next().cloned().unwrap_or(json!({})));
    given.for_each(|more| json_patch::merge(&mut block.0, more));
    let state = block.0[STATE].as_str().unwrap_or("Removed").to_owned();
    // Kueue acts differently in two states.
    if key != KUEUE.key {
        block.remove(&[STATE]);
    }
    (state, block.0)
}

/// It has no block of its own, and follows the components that serve models.
fn model_controller(dsc: &Object) -> (String, Value) {
    let followed = |component: &Component, fields: &[&str]| {
        let (state, spec) = wanted(dsc, component.key);
        let copied = fields.iter().filter_map(|&field| Some((field, spec.get(field)?.clone())));
        Value::from_iter(copied.chain([(STATE, state.into())]))
    };
    let (kserve, mesh) =
        (followed(&KSERVE, &["nim", "devFlags", "deployments"]), followed(&MODEL_MESH, &["devFlags", "deployments"]));
    let state = if kserve[STATE] == "Managed" || mesh[STATE] == "Managed" { "Managed" } else { "Removed" };
    (state.into(), json!({"kserve": kserve, "modelMeshServing": mesh, "modelRegistry": followed(&MODEL_REGISTRY, &[])}))
}

fn status(state: &str, child: Option<&Object>) -> Value {
    let repeated = REPEATED.iter().filter_map(|&field| Some((field, child?.at("/status").get(field)?.clone())));
    Value::from_iter(repeated.chain([(STATE, state.into())]))
}

fn summary(enabled: usize, unready: &[&str]) -> Finding {
    match (enabled, unready) {
        (0, []) => Finding::new(Level::Fine, COMPONENTS_READY, "NoManagedComponents", "no component is Managed"),
        (_, []) => Finding::fine(COMPONENTS_READY, format!("{enabled}/{enabled} components ready")),
        _ => Finding::new(Level::Waiting, COMPONENTS_READY, "NotReady", format!("not ready: {}", unready.join(", "))),
    }
}
