//! What became of each object in one round of applying.

use kube::api::DynamicObject;

use crate::{Class, Failure, object::ObjectKey};

/// What became of one object.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It is as it should be.
    Done(Box<DynamicObject>),
    /// Its gate is closed, or it follows an object that is not done, or not gone.
    Held,
    /// It is a large CRD, whose write goes on in the background.
    InFlight,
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
    pub(super) fn done(live: &DynamicObject) -> Self {
        Self::Done(live.clone().into())
    }

    pub(crate) fn is_settled(&self) -> bool {
        matches!(self, Self::Done(_) | Self::Skipped | Self::Gone)
    }

    /// Whether a request is in flight, or may well succeed when it is sent again.
    pub(crate) fn is_unfinished(&self) -> bool {
        matches!(self, Self::InFlight) || matches!(self, Self::Failed(failure) if failure.class != Class::Terminal)
    }
}

pub type Outcomes = std::collections::BTreeMap<ObjectKey, Outcome>;
