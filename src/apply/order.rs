//! Which objects go before which. Within a wave all go in parallel; removal runs the waves backwards.

use std::sync::Arc;

use serde_json::Value;

use super::{Outcome, Outcomes, Target};
use crate::{
    kinds::{CRD, DEPLOYMENT, MUTATING_WEBHOOKS, NAMESPACE, VALIDATING_WEBHOOKS},
    object::{Id, items},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wave {
    Namespaces,
    /// CRDs, RBAC, configuration: nothing that runs.
    Inert,
    Workloads,
    /// A fail-closed webhook refuses what it guards until its pod runs, so it is the last to come and the first to go.
    Webhooks,
}

impl Wave {
    pub const ALL: [Self; 4] = [Self::Namespaces, Self::Inert, Self::Workloads, Self::Webhooks];

    pub fn of(id: &Id) -> Self {
        match id {
            _ if id.is(&NAMESPACE) => Self::Namespaces,
            _ if id.is(&DEPLOYMENT) => Self::Workloads,
            _ if id.is(&MUTATING_WEBHOOKS) || id.is(&VALIDATING_WEBHOOKS) => Self::Webhooks,
            _ => Self::Inert,
        }
    }
}

/// Whether `target` must wait for an object of an earlier wave.
pub fn is_too_early(target: &Target, all: &[Arc<Target>], outcomes: &Outcomes) -> bool {
    let is_open = |id: &Id| outcomes.get(id).is_some_and(|outcome| !outcome.is_settled());
    let is_new = matches!(target.cached, Ok(None));
    let runs = matches!(Wave::of(&target.id), Wave::Workloads | Wave::Webhooks);
    target.desired.after.iter().any(is_open)
        || is_new && all.iter().any(|earlier| is_open(&earlier.id) && follows(target, earlier))
        // A pod that starts before its roles or its configuration crashes.
        || runs && all.iter().any(|it| matches!(outcomes.get(&it.id), Some(Outcome::UnderWay)) && !it.has_own_crd)
}

/// Whether `target` is not to be created until `earlier` is done.
fn follows(target: &Target, earlier: &Target) -> bool {
    match Wave::of(&target.id) {
        // A controller exits when its kinds are missing, and then sits out the kubelet's back-off.
        Wave::Workloads => earlier.id.is(&CRD),
        Wave::Webhooks => earlier.id.is(&DEPLOYMENT) || guards(target, earlier),
        Wave::Namespaces | Wave::Inert => false,
    }
}

fn guards(webhooks: &Target, other: &Target) -> bool {
    let names = |list: &Value, name: &str| items(list).iter().any(|item| item == name || item == "*");
    let plural = other.at.as_ref().ok().and_then(Option::as_ref).map(|at| at.plural.as_str());
    let fail_closed =
        webhooks.desired.object.items("/webhooks").iter().filter(|hook| hook["failurePolicy"] != "Ignore");
    fail_closed.flat_map(|hook| items(&hook["rules"])).any(|rule| {
        names(&rule["apiGroups"], &other.id.group) && plural.is_none_or(|plural| names(&rule["resources"], plural))
    })
}
