//! Which conditions of a status name a cause, and which only repeat others, judged by their types and reasons.

use dsc_operator_api::{
    Advice, Reason,
    status::{DEPLOYMENTS, PROVISIONING, READY, RECONCILING, STALLED, Status},
};
use dsc_operator_engine::{Condition, Severity};

use super::node::{Node, State};
use crate::{
    platform::{dsc::COMPONENTS_READY, dsci::UPSTREAM_CONDITIONS},
    registry,
};

/// What a resource of `kind` waits for itself, and not through those of its children that are shown.
pub fn awaited(kind: &str, status: &Status, children: &[Node]) -> Vec<Condition> {
    let mut repeats = [&[READY, RECONCILING, STALLED, COMPONENTS_READY][..], &UPSTREAM_CONDITIONS].concat();
    let mut summaries = &[][..];
    for (defined_kind, definition) in registry::definitions_of_both() {
        if defined_kind == kind {
            summaries = definition.summaries;
        } else {
            repeats.extend(definition.exports.iter().copied().chain(definition.alias.map(|(_, type_)| type_)));
        }
    }
    let mut own: Vec<_> = status.conditions.iter().map(Condition::from).collect();
    own.retain(|condition| condition.severity != Severity::Warning && !repeats.contains(&&*condition.type_));
    own.retain(|condition| !children.iter().any(|child| is_shown_by(child, condition)));

    // A halted plan has only the condition that halted it, and a copy of that as `ProvisioningSucceeded`. The copy
    // stays, as scripts find it by that name in the JSON.
    if matches!(&own[..], [copy, cause] if copy.type_ == PROVISIONING && copy.reason == cause.reason) {
        own.pop();
    }
    own.retain(Condition::blocks_ready);

    let is_part = |type_: &str| ![PROVISIONING, DEPLOYMENTS].contains(&type_) && !summaries.contains(&type_);
    let parts: Vec<_> = own.iter().filter(|part| is_part(&part.type_)).map(|part| part.reason.clone()).collect();
    own.retain(|condition| !summaries.contains(&&*condition.type_) || adds_to(&parts, &condition.reason));

    // "Applying" is dropped beside another cause, such as a missing mesh, as that cause is what holds the objects back.
    // A rollout holds nothing back, so it is no such cause.
    if own.iter().any(|condition| !matches!(condition.reason, Reason::Applying | Reason::DeploymentsNotReady)) {
        own.retain(|condition| condition.reason != Reason::Applying || condition.type_ != PROVISIONING);
    }
    own
}

/// Whether a parent's condition, such as `KserveReady`, only repeats what the child's own lines show. It can also say
/// something new: why the child is not given its spec.
fn is_shown_by(child: &Node, condition: &Condition) -> bool {
    let mut shown = child.awaited.iter().map(|note| &note.message).chain([&child.message]);
    let only_waits = matches!(condition.reason, Reason::Applying | Reason::Removing | Reason::DeploymentsNotReady);
    // A module is named after the kind that its condition is.
    let is_about = |kind: &str| kind == child.kind || child.kind == "Module" && kind.eq_ignore_ascii_case(&child.name);
    condition.type_.strip_suffix(READY).is_some_and(is_about)
        && child.state != State::Ready
        && (only_waits || shown.any(|message| !message.is_empty() && condition.message.contains(message)))
}

/// Whether a condition that sums up others, such as `MonitoringAvailable`, names a cause that its unready `parts` do
/// not.
fn adds_to(parts: &[Reason], summary: &Reason) -> bool {
    parts.is_empty() || matches!(summary.advice(), Some(Advice::Act(_))) && !parts.contains(summary)
}
