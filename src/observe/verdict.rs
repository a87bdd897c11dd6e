//! Where a prerequisite stands. Each state but Unknown carries a sentence for the status.

use serde_json::Value;

use super::Fact;
use crate::{object::Object, retry::Failure, status::rollout};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Absent(String),
    Progressing(String),
    Ready(String),
    Failed(String),
    Unknown(Failure),
}

impl Verdict {
    pub fn is_ready(&self) -> bool {
        matches!(self, Self::Ready(_))
    }

    /// This verdict, or the next one once this is Ready.
    pub fn and(self, next: impl FnOnce() -> Self) -> Self {
        if self.is_ready() { next() } else { self }
    }

    /// Judges a Deployment by its rollout. `whose` begins the sentence.
    pub fn of_deployment(whose: &str, deployment: &Object) -> Self {
        match rollout::shortfall(deployment) {
            Some(shortfall) => Self::Progressing(format!("{whose} {} {shortfall}", deployment.id())),
            None => Self::Ready(format!("{whose} {} is ready", deployment.id())),
        }
    }

    /// Judges another operator's resource by its `Ready` condition. `failures` are the reasons that mean more than "not yet".
    pub fn of_resource(object: &Object, failures: &[&str]) -> Self {
        let (id, ready) = (object.id(), object.condition("Ready"));
        if object.is_terminating() {
            Self::Progressing(format!("{id} is being deleted"))
        } else if ready.is_null() {
            Self::Progressing(format!("{id} has no status yet"))
        } else if ready["status"] == "True" {
            Self::Ready(format!("{id} is ready"))
        } else if failures.iter().any(|reason| ready["reason"] == *reason) {
            Self::Failed(format!("{id} has failed ({})", says(ready)))
        } else {
            Self::Progressing(format!("{id} is not ready ({})", says(ready)))
        }
    }

    /// The same, for a resource whose readiness counts only for the generation that its status names.
    pub fn of_current_resource(object: &Object, failures: &[&str]) -> Self {
        match Self::of_resource(object, failures) {
            Self::Ready(_) if !object.status_is_current() => {
                Self::Progressing(format!("{} has not taken up its new spec", object.id()))
            }
            verdict => verdict,
        }
    }
}

impl From<Fact<Verdict>> for Verdict {
    fn from(fact: Fact<Self>) -> Self {
        fact.unwrap_or_else(Self::Unknown)
    }
}

/// The reason and the message of a condition, or of any status that has them.
pub fn says(condition: &Value) -> String {
    let mut parts: Vec<_> =
        ["reason", "message"].iter().filter_map(|key| condition[key].as_str()).filter(|it| !it.is_empty()).collect();
    parts.dedup();
    if parts.is_empty() { "no reason given".into() } else { parts.join(": ") }
}
