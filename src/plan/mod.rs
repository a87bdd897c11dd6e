//! The second step of a pass: `(spec, facts, manifests) → Plan`. Everything here is pure: no client, no clock.

mod finding;

pub mod auth;
pub mod child;
pub mod components;
pub mod dev_flags;
pub mod dsc;
pub mod dsci;
pub mod kserve;
pub mod mesh;
pub mod monitoring;
pub mod rbac;
pub mod unsupported;

pub use finding::{Finding, Level, PROVISIONING};
use serde_json::{Map, Value};

use crate::{
    manifests::Bulk,
    object::{Id, Kind, Object},
};

/// What one resource of ours wants the cluster to hold, and what it has to say.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub stages: Vec<Stage>,
    /// Changes to objects that are someone else's.
    pub amendments: Vec<Amendment>,
    pub findings: Vec<Finding>,
    /// Fields of the status. Null removes one, and one that is not named stays.
    pub details: Map<String, Value>,
    /// Something that the plan depends on is unknown, so what it leaves out is not pruned.
    pub partial: bool,
    /// The same for only some objects, when the rest of the plan does not depend on what is unknown.
    pub undecided: Vec<fn(&Id) -> bool>,
    /// Objects that are handed to the user, rather than deleted, when they drop out of the plan.
    pub released: Vec<Release>,
    /// Objects to prune even if the inventory does not list them, as upstream may have made them.
    pub retired: Vec<Object>,
}

/// Objects behind one gate. A closed gate holds back only their first creation: repairs go on.
#[derive(Clone, Debug)]
pub struct Stage {
    pub name: &'static str,
    pub open: bool,
    pub objects: Vec<Desired>,
}

#[derive(Clone, Debug)]
pub struct Amendment {
    pub live: Object,
    /// A JSON merge patch.
    pub patch: Value,
}

#[derive(Clone, Debug)]
pub enum Release {
    /// All objects whose dependency label has this value.
    Dependency(&'static str),
    Object(Id),
}

impl Plan {
    /// Changes nothing, and says why.
    pub fn halted(finding: Finding) -> Self {
        let mut findings = vec![finding.clone(), finding.under(PROVISIONING)];
        findings.dedup();
        Self { findings, partial: true, ..Self::default() }
    }

    pub fn stage(&mut self, name: &'static str, open: bool, objects: impl IntoIterator<Item: Into<Desired>>) {
        self.stages.push(Stage { name, open, objects: objects.into_iter().map(Into::into).collect() });
    }

    pub fn at_once(&mut self, objects: impl IntoIterator<Item: Into<Desired>>) {
        self.stage("at once", true, objects);
    }

    /// Records why a part of the plan is missing.
    pub fn lacks(&mut self, finding: Finding) {
        self.findings.push(finding);
        self.partial = true;
    }

    pub fn detail(&mut self, field: &str, value: impl Into<Value>) {
        self.details.insert(field.into(), value.into());
    }

    pub fn objects(&self) -> impl Iterator<Item = &Desired> {
        self.stages.iter().flat_map(|stage| &stage.objects)
    }
}

/// What a resource says when `first`, an older one of its kind, acts.
pub fn ignored(kind: &Kind, first: &str) -> Finding {
    Finding::stalled("Duplicate", format!("ignored, as a cluster has one {} and {first} is older", kind.name))
}

/// How far an object is ours.
#[derive(Clone, Copy, Debug)]
pub enum Policy {
    /// Kept in its desired form, and deleted when it drops out. One that someone else made is a conflict.
    Owned,
    /// The same, but one that someone else made serves as well.
    OwnedUnlessTheirs,
    /// Created when missing and then the user's to edit. Deleted on removal only if we created it.
    Seeded,
    /// Created when missing, and then the user's altogether.
    CreateOnly,
    /// Kept in its desired form and never deleted. One that someone else made, or that it yields to, serves as well.
    Shared { yields_to: fn(&Object) -> bool },
    /// A namespace: created when missing, given the labels that it lacks, and never deleted.
    Namespace,
}

impl Policy {
    pub const SHARED: Self = Self::Shared { yields_to: |_| false };

    pub fn is_owned(self) -> bool {
        matches!(self, Self::Owned | Self::OwnedUnlessTheirs | Self::Seeded)
    }
}

#[derive(Clone, Debug)]
pub struct Desired {
    /// One that was derived from the live object names that version, and is applied to no other.
    pub object: Object,
    /// A large CRD's `spec.versions`, which stay on disk until they are sent.
    pub versions: Option<Bulk>,
    pub policy: Policy,
    /// Skipped, rather than awaited, while the cluster does not serve its kind.
    pub optional: bool,
    /// Objects of the same plan that must be right before this one is written.
    pub after: Vec<Id>,
    /// Pointers to fields that others may change once the object exists.
    pub initial: &'static [&'static str],
    /// A Deployment's replicas and containers' resources that the spec sets, so that no edit to them is kept.
    pub pinned: Vec<String>,
    /// For an object that Ready does not depend on: the condition that warns of trouble with it.
    pub warns_under: Option<&'static str>,
}

impl From<Object> for Desired {
    fn from(object: Object) -> Self {
        let (versions, after, pinned) = Default::default();
        Self {
            object,
            versions,
            policy: Policy::Owned,
            optional: false,
            after,
            initial: &[],
            pinned,
            warns_under: None,
        }
    }
}

impl Desired {
    pub fn new(policy: Policy, object: Object) -> Self {
        Self { policy, ..object.into() }
    }

    pub fn optional(object: Object) -> Self {
        Self { optional: true, ..object.into() }
    }

    pub fn namespace(name: &str, labels: &[(&str, &str)]) -> Self {
        let bare = crate::kinds::NAMESPACE.object("", name);
        Self::new(Policy::Namespace, labels.iter().fold(bare, |object, (key, value)| object.with_label(key, value)))
    }
}
