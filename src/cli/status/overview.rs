//! What `status` shows: the platform's resources as a tree, made from their statuses alone.

use dsc_operator_api::{
    Advice,
    dsc::DataScienceCluster,
    dsci::DSCInitialization,
    services,
    status::{READY, STALLED, Status},
};
use dsc_operator_engine::{Role, object::status_of, prelude::*};
use jiff::Timestamp;
use serde::Serialize;

use super::causes;
use crate::prerequisites::managed;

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum State {
    Ready,
    Waiting,
    Stalled,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Node {
    pub kind: String,
    pub name: String,
    pub state: State,
    /// When it last became Ready, or ceased to be.
    pub since: Option<Timestamp>,
    pub message: String,
    /// What it waits for itself, rather than through a child.
    pub awaited: Vec<Note>,
    /// The prerequisites that it has seen to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provided: Vec<Note>,
    pub warnings: Vec<Note>,
    pub skipped: Vec<String>,
    pub children: Vec<Node>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Note {
    pub condition: String,
    pub reason: Reason,
    pub message: String,
    pub since: Option<Timestamp>,
}

impl Overview {
    /// `resources` are all those of the operator's kinds.
    pub fn of(resources: &[DynamicObject]) -> Self {
        let dscis = trees(resources, DynamicObject::is::<DSCInitialization>);
        let dscs = trees(resources, DynamicObject::is::<DataScienceCluster>);
        let active: Vec<_> = dscs.first().into_iter().chain(dscis.first()).collect();
        let ready = dscs.first().is_some_and(|dsc| dsc.state == State::Ready);
        let stalled = !ready && active.iter().any(|root| root.state == State::Stalled);
        let next =
            if dscs.is_empty() { Some("Apply a DataScienceCluster: this cluster has none.") } else { next(&active) };
        Self { ready, stalled, next, resources: dscis.into_iter().chain(dscs).collect(), absence: None }
    }
}

/// The tree of each resource of one parent kind, the active one first.
fn trees(resources: &[DynamicObject], is_root: fn(&DynamicObject) -> bool) -> Vec<Node> {
    let roots = Role::assign(resources.iter().filter(|resource| is_root(resource)).cloned().collect());
    let tree = |(_, root): &(Role, DynamicObject)| {
        let children = resources.iter().filter(|resource| !is_parent(resource) && belongs_to(resource, root));
        Node::new(root, children.map(|child| Node::new(child, Vec::new())).collect())
    };
    roots.iter().map(tree).collect()
}

/// What someone can do comes before what only takes time. While anything is Stalled, only that counts, and no wait helps.
fn next(roots: &[&Node]) -> Option<&'static str> {
    let nodes = || roots.iter().flat_map(|root| root.with_children());
    let is_stalled = nodes().any(|node| node.state == State::Stalled);
    let notes = || nodes().filter(|node| !is_stalled || node.state == State::Stalled).flat_map(|node| &node.awaited);
    let advice = || notes().filter_map(|note| note.reason.advice());
    let advice = advice().find(|it| matches!(it, Advice::Act(_))).or(advice().next().filter(|_| !is_stalled));
    (is_stalled || notes().next().is_some()).then(|| advice.map_or("Do what the message above says.", Advice::text))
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
    fn new(resource: &DynamicObject, children: Vec<Self>) -> Self {
        let (ObjectKey { kind, name, .. }, status): (_, Status) = (resource.key(), status_of(resource));
        let is_current = status.is_current(&resource.metadata);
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
            let message = "the operator has not taken up this spec yet".into();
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

    pub fn with_children(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.children)
    }
}
