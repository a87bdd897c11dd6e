//! One object of a plan, and how it is to be looked after.

use k8s_openapi::api::core::v1::Namespace;
use kube::{Resource, api::DynamicObject};
use serde::Serialize;

use super::CrdVersions;
use crate::object::{MetaExt, ObjectKey, cluster_scoped, to_dynamic};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Desired {
    /// If it was derived from the live object, it names that resource version, and is applied to no other version.
    pub object: DynamicObject,
    pub policy: Policy,
    pub gate: Gate,
    /// A large CRD's `spec.versions`, which `object` then lacks.
    #[serde(skip_serializing_if = "is_default")]
    pub crd_versions: Option<CrdVersions>,
    /// Skipped, rather than awaited, while the cluster does not serve its kind.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Objects of the same plan, or those that it patches, that must be right before this one is written.
    #[serde(skip_serializing_if = "is_default")]
    pub depends_on: Vec<ObjectKey>,
    /// Pointers to fields that are set on creation, and then keep whatever value the live object has.
    #[serde(skip_serializing_if = "is_default")]
    pub initial_fields: &'static [&'static str],
    /// Pointers to fields whose change a webhook refuses without naming them. The object is replaced to change one.
    #[serde(skip_serializing_if = "is_default")]
    pub immutable_fields: &'static [&'static str],
    /// What the spec sets of a Deployment, so that no edit to it is kept: `replicas`, `resources/<container>`, or the
    /// pointer to another field.
    #[serde(skip_serializing_if = "is_default")]
    pub pinned: Vec<String>,
    /// For an object that Ready does not depend on: the type of the condition that warns of trouble with it.
    #[serde(skip_serializing_if = "is_default")]
    pub warns_as: Option<&'static str>,
    /// An annotation that identifies this object when upstream made it, for an object on which upstream puts none of
    /// the usual marks.
    #[serde(skip_serializing_if = "is_default")]
    pub adopt_if_annotated: Option<&'static str>,
    /// A live object that an installer such as Helm or kubectl made is taken over. One that a controller owns never is.
    #[serde(skip_serializing_if = "is_default")]
    pub takes_over: bool,
    /// Many namespaces have an object of this name, so those that lack our label share one watch.
    #[serde(skip_serializing_if = "is_default")]
    pub in_many_namespaces: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Desired {
    pub fn new(object: DynamicObject) -> Self {
        Self {
            object,
            policy: Policy::Owned,
            gate: Gate::NONE,
            crd_versions: None,
            optional: false,
            depends_on: Vec::new(),
            initial_fields: &[],
            immutable_fields: &[],
            pinned: Vec::new(),
            warns_as: None,
            adopt_if_annotated: None,
            takes_over: false,
            in_many_namespaces: false,
        }
    }

    pub fn with_policy(policy: Policy, object: impl Into<Self>) -> Self {
        Self { policy, ..object.into() }
    }

    pub fn optional(object: impl Into<Self>) -> Self {
        Self { optional: true, ..object.into() }
    }

    pub fn namespace(name: &str, labels: &[(&str, &str)]) -> Self {
        let bare = Namespace { metadata: cluster_scoped(name), ..Namespace::default() };
        let labelled = labels.iter().fold(bare, |namespace, (key, value)| namespace.with_label(key, value));
        Self::with_policy(Policy::Namespace, labelled)
    }
}

impl<K: Resource + Serialize> From<K> for Desired {
    fn from(object: K) -> Self {
        Self::new(to_dynamic(&object))
    }
}

/// While it is closed, it puts off an object's first creation. Repairs go on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gate {
    /// What it waits for.
    pub name: &'static str,
    pub is_open: bool,
}

impl Gate {
    pub const NONE: Self = Self::new("at once", true);

    pub const fn new(name: &'static str, is_open: bool) -> Self {
        Self { name, is_open }
    }
}

/// How far an object is ours.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Policy {
    /// Kept as desired, and pruned when it drops out of the plan. One that someone else made is a conflict.
    Owned,
    /// The same, but one that someone else made serves as well.
    OwnedUnlessTheirs,
    /// Created when missing, and then the user's to edit. Pruned only if we created it.
    CreateOnce,
    /// Created when missing, and then the user's altogether.
    CreateAndOrphan,
    /// Kept as desired and never pruned, such as a CRD. A live object is used as it is if someone else made it, or if
    /// [`YieldTo`] selects it.
    Shared(YieldTo),
    /// A namespace: created when missing, given the labels that it lacks, and never pruned.
    Namespace,
}

impl Policy {
    /// Whether the object gets an owner reference and a place in the inventory.
    pub fn is_owned(&self) -> bool {
        matches!(self, Self::Owned | Self::OwnedUnlessTheirs | Self::CreateOnce)
    }
}

/// Selects the live versions of a shared object that are left as they are although the platform made them, such as a
/// CRD that another component also ships. A mark is the key of a label or an annotation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum YieldTo {
    None,
    Marked(String),
    AllButMarked(Vec<String>),
}

impl YieldTo {
    pub(crate) fn includes(&self, live: &DynamicObject) -> bool {
        let has = |mark: &String| live.label(mark).or(live.annotation(mark)).is_some();
        match self {
            Self::None => false,
            Self::Marked(mark) => has(mark),
            Self::AllButMarked(marks) => !marks.iter().any(has),
        }
    }
}
