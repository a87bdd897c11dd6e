//! Which objects go before which. Within a wave all go in parallel; removal runs the waves backwards.

use std::sync::Arc;

use k8s_openapi::{
    api::{
        admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration},
        core::v1::Namespace,
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde_json::Value;

use super::{Outcome, Outcomes, Target, outline::is_outline, replace};
use crate::{
    json::{JsonExt, items},
    object::ObjectKey,
    workload,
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
    pub(super) const ALL: [Self; 4] = [Self::Namespaces, Self::Inert, Self::Workloads, Self::Webhooks];

    pub fn of(key: &ObjectKey) -> Self {
        match key {
            _ if key.is::<Namespace>() => Self::Namespaces,
            _ if workload::is_workload(key) => Self::Workloads,
            _ if key.is::<MutatingWebhookConfiguration>() || key.is::<ValidatingWebhookConfiguration>() => {
                Self::Webhooks
            }
            _ => Self::Inert,
        }
    }

    /// Whether its objects start pods, or refuse requests while none runs.
    pub fn runs(self) -> bool {
        matches!(self, Self::Workloads | Self::Webhooks)
    }
}

/// Whether `target` must wait for an object of an earlier wave.
pub fn is_too_early(target: &Target, all: &[Arc<Target>], outcomes: &Outcomes) -> bool {
    let is_unsettled = |key: &ObjectKey| outcomes.get(key).is_some_and(|outcome| !outcome.is_settled());
    let is_new = target.cached == Ok(None);
    // An object that Ready does not depend on, such as one in a tenant's namespace, holds nothing up when it is
    // refused.
    let is_awaited = |earlier: &Target| match outcomes.get(&earlier.key) {
        Some(Outcome::Held) => true,
        _ => earlier.is_essential() && is_unsettled(&earlier.key),
    };
    // A new workload need not wait for a CRD that is established as an outline: its controller needs only the kind, and
    // the schemas arrive in about the time that its pod takes to start.
    let suffices = |crd: &Target| {
        is_new && Wave::of(&target.key) == Wave::Workloads && crd.is_established && crd.live().is_some_and(is_outline)
    };
    let mut others = all.iter().filter(|other| !suffices(other));
    target.desired.depends_on.iter().any(is_unsettled)
        || !target.is_established && target.live().is_some_and(is_outline)
        || is_new && others.clone().any(|earlier| is_awaited(earlier) && follows(target, earlier))
        || !target.desired.gate.is_open && target.live().is_some_and(|live| replace::is_foreseen(&target.desired, live))
        // A new revision of a controller may need the new revision of its CRDs.
        || Wave::of(&target.key).runs() && others.any(|other| matches!(outcomes.get(&other.key), Some(Outcome::InFlight)))
}

/// Whether `target` is not to be created until `earlier` is done.
fn follows(target: &Target, earlier: &Target) -> bool {
    match Wave::of(&target.key) {
        // A controller exits when its kinds are missing, and then sits out the kubelet's back-off.
        Wave::Workloads => earlier.key.is::<CustomResourceDefinition>(),
        Wave::Webhooks => Wave::of(&earlier.key) == Wave::Workloads || guards(target, earlier),
        Wave::Namespaces | Wave::Inert => false,
    }
}

/// Whether one of the configuration's fail-closed webhooks is called for `other`.
fn guards(configuration: &Target, other: &Target) -> bool {
    let names = |list: &Value, name: &str| items(list).iter().any(|item| item == name || item == "*");
    let plural = other.api.as_ref().ok().and_then(Option::as_ref).map(|api| api.plural.as_str());
    let webhooks = configuration.desired.object.data.items("/webhooks");
    webhooks
        .iter()
        .filter(|webhook| webhook["failurePolicy"] != "Ignore")
        .flat_map(|webhook| webhook.items("/rules"))
        .any(|rule| {
            names(&rule["apiGroups"], &other.key.group) && plural.is_none_or(|plural| names(&rule["resources"], plural))
        })
}
