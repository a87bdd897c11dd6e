//! When a stale object may be deleted: after what replaces it is made, and before what it needs is gone. Pure.

use std::sync::Arc;

use kube::{ResourceExt, api::DynamicObject};

use super::{Outcome, Outcomes, Stale, Target, Wave};
use crate::{Class, object::DynamicExt, ownership};

/// Stale objects go step by step. A step begins when all objects of the earlier ones have gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Objects with a finalizer that a stale workload may have to run. They go before that workload, and before the
    /// webhooks, which are called when the workload takes the finalizer off.
    Finalized,
    Wave(Wave),
}

impl Step {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Finalized].into_iter().chain(Wave::ALL.into_iter().rev().map(Self::Wave))
    }

    /// Another operator's finalizer is not waited for, as that operator may be uninstalled already.
    pub fn of(stale: &Stale, all: &[Stale]) -> Self {
        let is_controller = |other: &Stale| Wave::of(&other.key) == Wave::Workloads && other.live().is_some();
        let is_finalized = stale.is_of_own_kind && stale.live().is_some_and(has_controllers_finalizer);
        if is_finalized && all.iter().any(is_controller) { Self::Finalized } else { Self::Wave(Wave::of(&stale.key)) }
    }
}

/// Whether the object has a finalizer that needs a running controller. Kubernetes' own finalizers do not count.
pub fn has_controllers_finalizer(live: &DynamicObject) -> bool {
    let is_built_in =
        |name: &String| name.contains("kubernetes.io/") || ["foregroundDeletion", "orphan"].contains(&&**name);
    Wave::of(&live.key()) == Wave::Inert && !live.finalizers().iter().all(is_built_in)
}

/// False while the watch of some stale object has yet to list, as an object's step depends on its finalizers.
pub fn is_order_known(all: &[Stale]) -> bool {
    !all.iter().any(|stale| stale.cached.as_ref().is_err_and(|failure| failure.class == Class::NotFound))
}

/// Make before break: the target that is not in place, and that may be meant to take over from `stale`.
pub fn missing_successor<'a>(stale: &Stale, targets: &'a [Arc<Target>], outcomes: &Outcomes) -> Option<&'a Target> {
    let is_missing = |target: &&Target| {
        let Some(outcome) = outcomes.get(&target.key).filter(|outcome| !outcome.is_settled()) else { return false };
        let is_same_kind = (&target.key.group, &target.key.kind) == (&stale.key.group, &stale.key.kind);
        // A refused write of any kind may be the one that was to end the use of `stale`, such as the update of a
        // Deployment that mounts a stale ConfigMap. Our own resources, such as components, wait only for their own
        // kind.
        let is_refused = matches!(outcome, Outcome::Failed(_) | Outcome::Foreign(_) | Outcome::InFlight);
        is_same_kind || (is_refused || target.cached != Ok(None)) && !ownership::is_platform_group(&stale.key.group)
    };
    targets.iter().map(Arc::as_ref).filter(|target| target.is_essential()).find(is_missing)
}
