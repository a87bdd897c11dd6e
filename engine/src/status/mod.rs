//! The last step of a reconcile: `(conditions, outcomes, old status) → status`.

mod conditions;
mod debounce;
mod outcomes;
pub mod pods;
mod recorder;

use dsc_operator_api::status::{InventoryEntry, Status};
use jiff::Timestamp;

pub use self::{conditions::stored, recorder::publish_event};
pub(crate) use self::{
    debounce::Debounce,
    outcomes::{applying, contested},
    recorder::Recorder,
};
use crate::{
    Condition, Controller,
    apply::{Outcome, Outcomes, Owner},
    plan::{Details, Plan},
};

/// Pure: the caller gives the time.
pub fn compute(
    controller: &dyn Controller,
    owner: &Owner,
    plan: &Plan,
    outcomes: &Outcomes,
    inventory: Vec<InventoryEntry>,
    now: Timestamp,
) -> Status<Details> {
    let all = [plan.conditions.clone(), outcomes::conditions(plan, outcomes)].concat();
    let skipped = outcomes.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Skipped));
    let mut status = Status {
        phase: if all.iter().any(Condition::blocks_ready) { "Not Ready" } else { "Ready" }.into(),
        observed_generation: owner.object.metadata.generation.unwrap_or_default(),
        initialization_digest: plan.initialization_digest.clone().or(owner.status.initialization_digest.clone()),
        conditions: conditions::merge(&all, plan.ready_message.as_deref()),
        inventory,
        skipped: skipped.map(|(key, _)| key.to_string()).collect(),
        details: plan.details.clone().unwrap_or_else(|| owner.status.details.clone()),
    };
    controller.complete_status(&mut status);
    conditions::date(&mut status, &owner.status, now);
    status
}
