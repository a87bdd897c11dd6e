//! The third step of a pass: makes the cluster match a plan. It knows no component.
//!
//! [`Survey`] pairs the plan with the cached objects, `decide` says what each pair needs, and [`Applier`] sends it.

mod applier;
mod compare;
mod decide;
mod fights;
mod ledger;
mod order;
mod owner;
mod size;
mod survey;
mod writer;

pub use applier::Applier;
pub use compare::is_applied;
pub use decide::{Step, decide, dismiss};
pub use fights::{Fight, Fights, Rival};
pub use ledger::Ledger;
pub use owner::{Owner, Resource};
pub use survey::{Leftover, Survey, Target};
pub use writer::Writer;

use crate::{
    object::{Id, Object},
    retry::Failure,
};

/// What became of one object.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It is as it should be.
    Done(Object),
    /// Its gate is closed, or it follows an object that is not done.
    Held,
    /// Its request is slow, and goes on in the background.
    UnderWay,
    /// It is optional, and the cluster lacks its kind.
    Skipped,
    Waiting(String),
    /// Someone else, named here, made an object of that name.
    Foreign(String),
    Failed(Failure),
    /// It dropped out of the plan, and is deleted or no longer ours.
    Gone,
}

impl Outcome {
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Done(_) | Self::Skipped | Self::Gone)
    }

    /// Whether a request is under way, or will be sent again.
    pub fn is_unfinished(&self) -> bool {
        matches!(self, Self::UnderWay) || matches!(self, Self::Failed(failure) if failure.is_worth_retrying())
    }
}

pub type Outcomes = std::collections::BTreeMap<Id, Outcome>;
