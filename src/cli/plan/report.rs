//! What `plan` finds. Its JSON output is these types.

use dsc_operator_engine::{Severity, object::ObjectKey};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Report {
    /// What applying the files does to the DSC and the DSCI themselves.
    pub files: Vec<Change>,
    pub resources: Vec<Resource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restarts: Option<Restarts>,
}

/// The models that get new pods.
#[derive(Serialize)]
pub struct Restarts {
    pub count: usize,
    /// The first few.
    pub names: String,
}

#[derive(Serialize)]
pub struct Resource {
    pub kind: String,
    pub name: String,
    /// What it would wait for, warn of, or be Stalled by.
    pub notes: Vec<Note>,
    pub stages: Vec<Stage>,
}

#[derive(PartialEq, Serialize)]
pub struct Note {
    #[serde(rename = "level", serialize_with = "serialize_level")]
    pub severity: Severity,
    pub message: String,
}

#[derive(Serialize)]
pub struct Stage {
    pub name: &'static str,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
pub struct Change {
    pub action: Verb,
    pub kind: String,
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    pub name: String,
    /// A unified diff of the fields that change. A Secret's values are hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Create,
    Change,
    Delete,
    /// The cluster lacks the object's kind, and can do without it.
    Skip,
}

impl Resource {
    pub fn add(&mut self, stage: &'static str, change: Option<Change>) {
        let Some(change) = change else { return };
        match self.stages.iter_mut().find(|known| known.name == stage) {
            Some(known) => known.changes.push(change),
            None => self.stages.push(Stage { name: stage, changes: vec![change] }),
        }
    }
}

impl Change {
    pub fn new(action: Verb, key: &ObjectKey) -> Self {
        let ObjectKey { kind, namespace, name, .. } = key.clone();
        Self { action, kind, namespace: namespace.unwrap_or_default(), name, diff: None }
    }

    /// `None` for an empty diff, as when only the operator's own bookkeeping differs.
    pub fn with_diff(key: &ObjectKey, diff: String) -> Option<Self> {
        (!diff.is_empty()).then(|| Self { diff: Some(diff), ..Self::new(Verb::Change, key) })
    }
}

pub fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Stalled => "stalled",
        Severity::Waiting => "waiting",
        _ => "warning",
    }
}

fn serialize_level<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(level(*severity))
}
