//! What `status` shows: the platform's resources as a tree, made from their statuses alone.

use dsc_operator_api::{
    Advice,
    dsc::DataScienceCluster,
    dsci::DSCInitialization,
    services,
    status::{NoDetails, READY, STALLED, Status},
};
use dsc_operator_engine::{Role, object::status_of, prelude::*};
use jiff::Timestamp;
use serde::Serialize;

use super::{
    causes,
    node::{Node, Note, State},
};
use crate::{platform, prerequisites::managed};

#[derive(Debug, PartialEq, Serialize)]
pub struct Overview {
    /// Whether the active DSC is Ready for its present spec.
    pub ready: bool,
    /// Whether waiting is of no use until someone changes something.
    pub stalled: bool,
    /// The next thing to do.
    pub next: Option<&'static str>,
    pub resources: Vec<Node>,
    /// Why no operator seems to be at work.
    #[serde(skip)]
    pub absence: Option<String>,
    /// Whether the operator has yet to carry out the spec of the active DSCI.
    #[serde(skip)]
    pub is_initializing: bool,
}

impl Overview {
    /// `resources` are all those of the operator's kinds.
    pub fn of(resources: &[DynamicObject]) -> Self {
        let dsci = Role::active(resources.iter().filter(|it| it.is::<DSCInitialization>()).cloned().collect());
        let dscis = trees(resources, DynamicObject::is::<DSCInitialization>, None);
        let dscs = trees(resources, DynamicObject::is::<DataScienceCluster>, dsci.as_ref());
        let active: Vec<_> = dscs.first().into_iter().chain(dscis.first()).collect();
        let ready = dscs.first().is_some_and(|dsc| dsc.state == State::Ready);
        let stalled = !ready && active.iter().any(|root| root.state == State::Stalled);
        let is_being_deleted = resources.iter().any(|resource| is_parent(resource) && resource.is_terminating());
        let next = match dscs.is_empty() && !is_being_deleted {
            true => Some("Apply a DataScienceCluster: this cluster has none."),
            false => next(&active, is_being_deleted),
        };
        let is_at_work = |note: &Note| matches!(note.reason, Reason::Unobserved | Reason::Applying | Reason::Removing);
        let of_dsci = || dscis.first().into_iter().flat_map(Node::with_children).flat_map(|node| &node.awaited);
        // An earlier release wrote no digest of the DSCI into statuses, and may never report on the DSCI's generation
        // either. So the DSCI is awaited only if some status has a digest.
        let has_digest = |it: &DynamicObject| status_of::<NoDetails>(it).initialization_digest.is_some();
        let is_initializing = resources.iter().any(has_digest) && of_dsci().any(is_at_work);
        Self {
            ready,
            stalled,
            next,
            resources: dscis.into_iter().chain(dscs).collect(),
            absence: None,
            is_initializing,
        }
    }
}

/// Whether the DSC's status was computed from another spec than the active `dsci` has now. False for a status that an
/// earlier release wrote, which has no digest of that spec.
pub fn is_behind_initialization(dsc: &DynamicObject, dsci: Option<&DynamicObject>) -> bool {
    let status: Status = status_of(dsc);
    let digests = status.initialization_digest.zip(dsci.map(platform::initialization_digest));
    // The removal of a DSC does not depend on the DSCI's spec.
    !dsc.is_terminating() && digests.is_some_and(|(recorded, present)| recorded != present)
}

/// The tree of each resource of one parent kind, the active one first.
fn trees(resources: &[DynamicObject], is_root: fn(&DynamicObject) -> bool, dsci: Option<&DynamicObject>) -> Vec<Node> {
    let roots = Role::assign(resources.iter().filter(|resource| is_root(resource)).cloned().collect());
    let tree = |(role, root): &(Role, DynamicObject)| {
        let children = resources.iter().filter(|resource| !is_parent(resource) && belongs_to(resource, root));
        let is_behind = *role == Role::Active && is_behind_initialization(root, dsci);
        Node::new(root, children.map(|child| Node::new(child, Vec::new(), false)).collect(), is_behind)
    };
    roots.iter().map(tree).collect()
}

/// The advice to print after "Next:". Advice to act comes before advice to wait. While anything is Stalled, only the
/// stalled resources are considered. While the platform is being deleted, what holds up the deletion comes first, and a
/// missing DSCI is no cause for advice.
fn next(roots: &[&Node], is_being_deleted: bool) -> Option<&'static str> {
    use Reason::*;
    let nodes = || roots.iter().flat_map(|root| root.with_children());
    let reasons_of = |node: &Node| Vec::from_iter(node.awaited.iter().map(|note| note.reason.clone()));
    let mut reasons = Vec::from_iter(nodes().flat_map(reasons_of));
    let is_held = is_being_deleted && reasons.iter().any(|reason| matches!(reason, ModelsExist | InUse));
    let is_stalled = !is_held && nodes().any(|node| node.state == State::Stalled);
    if is_held {
        reasons.retain(|reason| matches!(reason, ModelsExist | InUse));
    } else if is_stalled {
        reasons = nodes().filter(|node| node.state == State::Stalled).flat_map(reasons_of).collect();
    } else if reasons.is_empty() {
        return None;
    }
    if is_being_deleted {
        reasons.retain(|reason| *reason != MissingDSCInitialization);
    }
    let advice = || reasons.iter().filter_map(Reason::advice);
    let advice = advice().find(|it| matches!(it, Advice::Act(_))).or(advice().next().filter(|_| !is_stalled));
    Some(advice.map_or("Do what the message above says.", Advice::text))
}

fn is_parent(resource: &DynamicObject) -> bool {
    resource.is::<DataScienceCluster>() || resource.is::<DSCInitialization>()
}

/// The Auth resource is the user's to edit, so it has no owner, but it is the DSCI's child all the same.
fn belongs_to(child: &DynamicObject, parent: &DynamicObject) -> bool {
    match child.owner_references() {
        [] => child.gvk().group == services::GROUP && parent.is::<DSCInitialization>(),
        _ => child.is_owned_by(&parent.metadata),
    }
}

pub fn last_transition(status: &Status, type_: &str) -> Option<Timestamp> {
    Some(status.condition(type_)?.last_transition_time.as_ref()?.0)
}

impl Node {
    /// With `is_behind`, its status rests on an earlier spec of the DSCI.
    fn new(resource: &DynamicObject, children: Vec<Self>, is_behind: bool) -> Self {
        let ObjectKey { kind, name, .. } = resource.key();
        let status: Status = status_of(resource);
        let is_current = status.is_current(&resource.metadata) && !is_behind;
        let state = match is_current && !resource.is_terminating() {
            true if status.is_true(READY) => State::Ready,
            true if status.is_true(STALLED) => State::Stalled,
            _ => State::Waiting,
        };
        let note = |Condition { type_, reason, message, .. }| Note {
            since: last_transition(&status, &type_),
            condition: type_,
            reason,
            message,
        };
        let awaited = if is_current {
            causes::awaited(&kind, &status, &children).into_iter().map(note).collect()
        } else {
            let spec = if is_behind { "the DSCInitialization's present spec" } else { "this spec" };
            let message = format!("the operator has not taken up {spec} yet");
            vec![Note { condition: READY.into(), reason: Reason::Unobserved, message, since: None }]
        };
        // A parent repeats its children's warnings under the same types.
        let of_children: Vec<_> =
            children.iter().flat_map(|child| &child.warnings).map(|note| &note.condition).collect();
        let warnings = status.conditions.iter().filter(|stored| Severity::of(stored) == Severity::Warning);
        let warnings = warnings.filter(|stored| !of_children.contains(&&stored.type_));
        let is_line =
            |line: &Condition| line.severity < Severity::Warning && managed::CONDITIONS.contains(&&*line.type_);
        Self {
            provided: status.conditions.iter().map(Condition::from).filter(is_line).map(note).collect(),
            since: last_transition(&status, READY).or(resource.creation_timestamp().map(|time| time.0)),
            message: status.condition(READY).map(|ready| ready.message.clone()).unwrap_or_default(),
            warnings: warnings.map(Condition::from).map(note).collect(),
            skipped: status.skipped.clone(),
            kind,
            name,
            state,
            awaited,
            children,
        }
    }
}
