//! When an object is ready: a Deployment by its rollout, and another operator's resource by its `Ready` condition.

use dsc_operator_api::Reason;
use k8s_openapi::api::apps::v1::{Deployment, DeploymentCondition};

use crate::{
    Condition, Fact, Failure, Severity,
    object::{
        Kind, MetaExt, ObjectKey,
        external::{Cause, Conditions},
    },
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

    /// `whose` begins the sentence.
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
            Self::Progressing(message) | Self::Failed(message) => Condition::waiting(Reason::NotReady, message),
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

/// What keeps the current generation from being fully rolled out with at least one pod, as the end of a sentence.
pub fn unfinished_rollout(deployment: &Deployment) -> Option<String> {
    let wanted = deployment.spec.as_ref().and_then(|spec| spec.replicas).unwrap_or(1);
    let status = deployment.status.clone().unwrap_or_default();
    let updated = status.updated_replicas.unwrap_or(0);
    let available = status.ready_replicas.min(status.available_replicas).unwrap_or(0);
    let progress = if deployment.is_terminating() {
        "is being deleted".to_owned()
    } else if wanted <= 0 {
        "is scaled to zero".to_owned()
    } else if status.observed_generation.unwrap_or(0) < deployment.metadata.generation.unwrap_or(0) {
        return Some("has not begun its rollout".to_owned());
    } else if updated < wanted {
        format!("has {updated} of {wanted} pods updated")
    } else if status.replicas.unwrap_or(0) > updated {
        "still has old pods".to_owned()
    } else if available < wanted {
        format!("has {available} of {wanted} pods available")
    } else {
        return None;
    };
    let conditions = status.conditions.unwrap_or_default();
    let find = |(type_, bad)| conditions.iter().find(|found| found.type_ == type_ && found.status == bad).cloned();
    Some(match [("ReplicaFailure", "True"), ("Progressing", "False")].into_iter().find_map(find) {
        Some(DeploymentCondition { reason, message, .. }) => format!("{progress} ({})", Cause { reason, message }),
        None => progress,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_finished_rollout_with_a_pod_is_ready() {
        for (wanted, observed, all, updated, available, expected) in [
            (2, 5, 2, 2, 2, None),
            (0, 5, 0, 0, 0, Some("is scaled to zero")),
            (1, 4, 1, 1, 1, Some("has not begun its rollout")),
            (2, 5, 2, 1, 2, Some("has 1 of 2 pods updated")),
            (1, 5, 2, 1, 1, Some("still has old pods")),
            (2, 5, 2, 2, 1, Some("has 1 of 2 pods available")),
        ] {
            let status = json!({
                "observedGeneration": observed, "replicas": all, "updatedReplicas": updated,
                "readyReplicas": available, "availableReplicas": available,
            });
            let deployment = json!({"metadata": {"generation": 5}, "spec": {"replicas": wanted}, "status": status});
            assert_eq!(unfinished_rollout(&serde_json::from_value(deployment).unwrap()).as_deref(), expected);
        }
    }
}
