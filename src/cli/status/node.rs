//! One resource in the tree that `status` shows.

use dsc_operator_api::Reason;
use jiff::Timestamp;
use serde::Serialize;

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
    /// The prerequisites, such as Knative's operator, that this resource has installed or found.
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

impl Node {
    pub fn with_children(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.children)
    }
}
