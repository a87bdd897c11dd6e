//! What the outcomes of an apply mean for the status.

use std::collections::BTreeMap;

use super::rollout;
use crate::{
    apply::{Fight, Outcome, Outcomes},
    kinds::DEPLOYMENT,
    object::Id,
    plan::{Finding, Level, PROVISIONING, Plan},
};

pub const DEPLOYMENTS: &str = "DeploymentsAvailable";
/// When a hundred objects fail alike, a few of them tell the cause.
const MOST_PROBLEMS: usize = 8;

pub fn findings(plan: &Plan, outcomes: &Outcomes) -> Vec<Finding> {
    let (mut essential, mut warnings) = (BTreeMap::from_iter(outcomes), Vec::new());
    for (condition, id) in plan.objects().filter_map(|it| Some((it.warns_under?, it.object.id()))) {
        // A request that is under way ends soon, and what it makes should be there at Ready.
        if let Some(outcome) = outcomes.get(&id).filter(|it| !matches!(it, Outcome::UnderWay)) {
            essential.remove(&id);
            warnings.extend(problem(&id, outcome).map(|it| Finding { level: Level::Warning, ..it.under(condition) }));
        }
    }
    let mut problems: Vec<_> = essential.iter().filter_map(|(id, outcome)| problem(id, outcome)).collect();
    problems.sort_by(|a, b| b.level.cmp(&a.level).then_with(|| a.message.cmp(&b.message)));
    problems.dedup();
    problems.truncate(MOST_PROBLEMS);
    if problems.is_empty() {
        problems.push(match essential.values().any(|outcome| matches!(outcome, Outcome::Held | Outcome::UnderWay)) {
            true => applying(),
            false => Finding::fine(PROVISIONING, "every object is applied"),
        });
    }
    problems.into_iter().chain(warnings).chain(deployments(plan, outcomes)).collect()
}

pub fn applying() -> Finding {
    Finding::waiting("Applying", "some objects are still to be applied")
}

pub fn contested(fight: &Fight) -> Finding {
    Finding::new(Level::Warning, "Uncontested", "AnotherWriter", fight.to_string())
}

fn problem(id: &Id, outcome: &Outcome) -> Option<Finding> {
    match outcome {
        // The object was newer than our cache, which is nothing to warn of.
        Outcome::Failed(failure) if failure.code == Some(409) => Some(Finding::from(failure).because("Applying")),
        Outcome::Failed(failure) => Some(failure.into()),
        Outcome::Waiting(what) => Some(Finding::waiting("Applying", what)),
        Outcome::Foreign(maker) => Some(Finding::stalled(
            "OwnedByAnother",
            format!(
                "{id} was made by {maker} and is left alone: delete it, or annotate it opendatahub.io/managed=false"
            ),
        )),
        Outcome::Done(_) | Outcome::Held | Outcome::UnderWay | Outcome::Skipped | Outcome::Gone => None,
    }
}

fn deployments(plan: &Plan, outcomes: &Outcomes) -> Option<Finding> {
    let ids: Vec<_> = plan.objects().filter(|it| it.object.is(&DEPLOYMENT)).map(|it| it.object.id()).collect();
    let shortfall = |id: &Id| match outcomes.get(id) {
        Some(Outcome::Done(live)) => rollout::shortfall(live).map(|what| format!("{} {what}", id.name)),
        _ => Some(format!("{} is not applied yet", id.name)),
    };
    let unready: Vec<_> = ids.iter().filter_map(shortfall).collect();
    let count = format!("{}/{} deployments ready", ids.len() - unready.len(), ids.len());
    match (ids.is_empty(), unready.is_empty()) {
        (true, _) => None,
        (_, true) => Some(Finding::fine(DEPLOYMENTS, count)),
        _ => {
            Some(Finding::waiting("DeploymentsNotReady", format!("{count}: {}", unready.join(", "))).under(DEPLOYMENTS))
        }
    }
}
