//! Makes the cluster match a plan.
//!
//! A [`Diff`] pairs the plan with the cached objects, [`decide`] says what each pair needs, an [`Agenda`] says which
//! of that is held because of another object, and the applier sends the rest.

mod agenda;
mod applier;
mod conflicts;
mod decide;
mod diff;
mod inherited;
mod managed_fields;
mod order;
mod outcome;
mod outline;
mod owner;
mod removal;
mod replace;
mod size;
mod state;
mod target;
mod writer;

pub use self::{
    agenda::{Agenda, Fetched, Forecast},
    conflicts::{Competitor, Conflict, Conflicts},
    decide::{Action, decide, decide_prune, is_taken_over},
    diff::Diff,
    managed_fields::is_applied,
    order::Wave,
    outcome::{Outcome, Outcomes},
    outline::is_outline,
    owner::Owner,
    target::{Stale, Target},
};
pub(crate) use self::{applier::Applier, state::ApplyState, writer::Writer};
