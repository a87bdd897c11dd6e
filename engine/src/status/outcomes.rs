//! What the outcomes of an apply mean for the status.

use std::{cmp::Reverse, collections::BTreeMap};

use dsc_operator_api::{
    Reason,
    status::{DEPLOYMENTS, PROVISIONING},
};
use k8s_openapi::api::apps::v1::Deployment;

use crate::{
    Condition, Severity,
    apply::{Conflict, Outcome, Outcomes},
    object::{DynamicExt, ObjectKey},
    ownership::MANAGED,
    plan::Plan,
    workload,
};

/// When a hundred objects fail alike, a few of them tell the cause.
const MAX_PROBLEMS: usize = 8;

pub fn conditions(plan: &Plan, outcomes: &Outcomes) -> Vec<Condition> {
    let mut essential = BTreeMap::from_iter(outcomes);
    let mut warnings = Vec::new();
    let objects = plan.objects.iter().filter_map(|desired| Some((desired.warns_as?, desired.object.key())));
    let patches = plan.patches.iter().filter_map(|patch| Some((patch.warns_as?, patch.live.key())));
    for (type_, key) in objects.chain(patches) {
        let problem = essential.remove(&key).and_then(|outcome| problem(&key, outcome));
        warnings.extend(problem.map(|problem| problem.with_type(type_).with_severity(Severity::Warning)));
    }
    warnings.truncate(MAX_PROBLEMS);
    let mut problems: Vec<_> = essential.iter().filter_map(|(key, outcome)| problem(key, outcome)).collect();
    problems.sort_by_cached_key(|problem| (Reverse(problem.severity), problem.message.clone()));
    problems.dedup();
    problems.truncate(MAX_PROBLEMS);
    if problems.is_empty() {
        problems.push(match essential.values().any(|outcome| matches!(outcome, Outcome::Held | Outcome::InFlight)) {
            true => applying(),
            false => Condition::ok(PROVISIONING, "every object is applied"),
        });
    }
    problems.into_iter().chain(warnings).chain(workloads(plan, outcomes)).collect()
}

pub fn applying() -> Condition {
    Condition::waiting(Reason::Applying, "some objects are still to be applied")
}

pub fn contested(conflict: &Conflict) -> Condition {
    Condition::warning("Uncontested", Reason::AnotherWriter, conflict.to_string())
}

fn problem(key: &ObjectKey, outcome: &Outcome) -> Option<Condition> {
    match outcome {
        // The object was newer than our cache, which is nothing to warn of.
        Outcome::Failed(failure) if failure.is_conflict() => {
            Some(Condition::from(failure).with_reason(Reason::Applying))
        }
        Outcome::Failed(failure) => Some(failure.into()),
        Outcome::Waiting(message) => Some(Condition::waiting(Reason::Applying, message)),
        Outcome::Foreign(creator) => Some(Condition::stalled(
            Reason::OwnedByAnother,
            format!("{key} was made by {creator} and is left alone: delete it, or annotate it {MANAGED}=false"),
        )),
        Outcome::Done(_) | Outcome::Held | Outcome::InFlight | Outcome::Skipped | Outcome::Gone => None,
    }
}

fn workloads(plan: &Plan, outcomes: &Outcomes) -> Option<Condition> {
    let keys = plan.objects.iter().map(|desired| desired.object.key());
    let keys: Vec<_> = keys.filter(workload::is_workload).collect();
    let progress = |key: &ObjectKey| match outcomes.get(key) {
        Some(Outcome::Done(live)) => workload::unready(live),
        _ => Some("is not applied yet".into()),
    };
    let unready: Vec<_> = keys.iter().filter_map(|key| Some(format!("{} {}", key.name, progress(key)?))).collect();
    let noun = if keys.iter().all(ObjectKey::is::<Deployment>) { "deployments" } else { "workloads" };
    let count = format!("{}/{} {noun} ready", keys.len() - unready.len(), keys.len());
    (!keys.is_empty()).then(|| match unready.is_empty() {
        true => Condition::ok(DEPLOYMENTS, count),
        false => Condition::waiting(Reason::DeploymentsNotReady, format!("{count}: {}", unready.join(", ")))
            .with_type(DEPLOYMENTS),
    })
}
