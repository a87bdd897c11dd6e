//! Where a prerequisite stands, by its Deployment or by the `Ready` condition of its resource.

use dsc_operator_api::Reason;
use k8s_openapi::api::apps::v1::Deployment;

use crate::{
    Condition, Fact, Failure, Severity,
    object::{Kind, MetaExt, ObjectKey, external::Conditions},
    workload::unfinished_rollout,
};

/// Where a prerequisite stands. Each state but Unknown carries a sentence for the status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Readiness {
    Absent(String),
    Progressing(String),
    Ready(String),
    Failed(String),
    Unknown(Failure),
}

impl Readiness {
    pub fn is_ready(&self) -> bool {
        matches!(self, Self::Ready(_))
    }

    /// This one, or the next once this is Ready.
    pub fn and(self, next: impl FnOnce() -> Self) -> Self {
        if self.is_ready() { next() } else { self }
    }

    /// `whose` names the Deployment's owner, and begins the message.
    pub fn of_deployment(whose: &str, deployment: &Deployment) -> Self {
        let key = ObjectKey::of(deployment);
        match unfinished_rollout(deployment) {
            Some(progress) => Self::Progressing(format!("{whose} {key} {progress}")),
            None => Self::Ready(format!("{whose} {key} is ready")),
        }
    }

    /// By the `Ready` condition in `status`. `failures` are the reasons that mean more than "not yet".
    pub fn of_resource(resource: &impl Kind, status: &Conditions, failures: &[&str]) -> Self {
        let key = ObjectKey::of(resource);
        match status.get("Ready") {
            _ if resource.is_terminating() => Self::Progressing(format!("{key} is being deleted")),
            None => Self::Progressing(format!("{key} has no status yet")),
            Some(ready) if ready.status == "True" => Self::Ready(format!("{key} is ready")),
            Some(ready) if ready.cause.reason.as_deref().is_some_and(|reason| failures.contains(&reason)) => {
                Self::Failed(format!("{key} has failed ({})", ready.cause))
            }
            Some(ready) => Self::Progressing(format!("{key} is not ready ({})", ready.cause)),
        }
    }

    /// The same, for a resource whose readiness counts only for the generation that its status names.
    pub fn of_current_resource(resource: &impl Kind, status: &Conditions, failures: &[&str]) -> Self {
        match Self::of_resource(resource, status, failures) {
            Self::Ready(_) if !status.is_current(resource.meta()) => {
                Self::Progressing(format!("{} has not taken up its new spec", ObjectKey::of(resource)))
            }
            readiness => readiness,
        }
    }

    /// A prerequisite is never Stalled, even when it has failed: it may recover, and Flux gives up on Stalled.
    pub fn condition(&self, type_: &str) -> Condition {
        let condition = match self {
            Self::Ready(message) => Condition::ok(type_, message),
            Self::Absent(message) => Condition::waiting(Reason::MissingOperator, message),
            Self::Progressing(message) => Condition::waiting(Reason::NotReady, message),
            Self::Failed(message) => Condition::waiting(Reason::PrerequisiteFailed, message),
            Self::Unknown(failure) => Condition::from(failure).with_severity(Severity::Waiting),
        };
        condition.with_type(type_)
    }
}

impl From<Fact<Readiness>> for Readiness {
    fn from(fact: Fact<Self>) -> Self {
        fact.unwrap_or_else(Self::Unknown)
    }
}

impl From<&Failure> for Readiness {
    fn from(failure: &Failure) -> Self {
        Self::Unknown(failure.clone())
    }
}
