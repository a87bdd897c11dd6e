//! What one resource wants the cluster to hold, and what it has to say. Plain data, which can be compared and printed.
//!
//! A closed [`Gate`] puts off an object's first creation, [`Desired::depends_on`] orders two writes, [`Plan::keep`] spares
//! objects from pruning, and [`Desired::initial_fields`] leaves a live value alone. `docs/architecture.md` lists all
//! the ways of holding back.

mod crd_versions;
mod desired;

pub use crd_versions::CrdVersions;
pub use desired::{Desired, Gate, Policy, YieldTo};
use dsc_operator_api::status::PROVISIONING;
use kube::{
    Resource,
    api::{DynamicObject, GroupVersionKind},
};
use serde::Serialize;
use serde_json::{Map, Value, json};
use serde_with::skip_serializing_none;

use crate::{
    Condition,
    object::{Kind, MetaExt, ObjectKey, gvk, to_dynamic},
};

/// The fields of a status that are particular to its kind, as the engine handles them.
pub type Details = Map<String, Value>;

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Plan<D = Details> {
    pub conditions: Vec<Condition>,
    /// What `Ready` says once it is true.
    pub ready_message: Option<String>,
    /// The status fields that are particular to the kind. `None` leaves them as they are.
    pub details: Option<D>,
    /// The digest of the DSCInitialization's spec that it rests on. `None` leaves that of the status as it is.
    pub initialization_digest: Option<String>,
    pub objects: Vec<Desired>,
    /// Changes to objects that are someone else's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<Patch>,
    /// Objects that are not pruned although the plan lacks them, as when a fact that they depend on is unknown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<Selection>,
    /// Objects that are handed to the user, rather than deleted, when they drop out of the plan.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub orphan: Vec<Selection>,
    /// Objects to prune even if the inventory does not list them, as upstream may have made them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub retired: Vec<(GroupVersionKind, ObjectKey)>,
}

impl<D: Default + Serialize> Plan<D> {
    /// Changes nothing, and says why.
    pub fn halted(why: Condition) -> Self {
        let copy = (why.type_ != PROVISIONING).then(|| why.copy_as(PROVISIONING));
        Self { conditions: [why].into_iter().chain(copy).collect(), keep: vec![Selection::All], ..Self::default() }
    }

    pub fn add(&mut self, objects: impl IntoIterator<Item: Into<Desired>>) {
        self.objects.extend(objects.into_iter().map(Into::into));
    }

    pub fn add_behind(&mut self, gate: Gate, objects: impl IntoIterator<Item: Into<Desired>>) {
        self.add(objects.into_iter().map(|object| Desired { gate, ..object.into() }));
    }

    /// Says why a part of the plan is missing, and keeps all that the plan lacks until it is whole.
    pub fn keep_all(&mut self, why: Condition) {
        self.conditions.push(why);
        self.keep.push(Selection::All);
    }

    /// Says which prerequisite of the whole plan is missing. What has been made is still repaired, but nothing new is
    /// made and nothing is pruned. To be called last.
    pub fn close_gates(&mut self, why: Condition) {
        self.objects.iter_mut().for_each(|desired| desired.gate = Gate::new("prerequisite present", false));
        self.patches.clear();
        let halted = Self::halted(why);
        self.conditions.splice(..0, halted.conditions);
        self.keep.extend(halted.keep);
    }

    /// Adds all of `part` but its details.
    pub fn merge<Other>(&mut self, part: Plan<Other>) {
        self.conditions.extend(part.conditions);
        self.objects.extend(part.objects);
        self.patches.extend(part.patches);
        self.keep.extend(part.keep);
        self.orphan.extend(part.orphan);
        self.retired.extend(part.retired);
    }

    pub fn with_details<New>(self, details: New) -> Plan<New> {
        self.replace_details(Some(details))
    }

    fn replace_details<New>(self, details: Option<New>) -> Plan<New> {
        let Self {
            conditions,
            ready_message,
            initialization_digest,
            objects,
            patches,
            keep,
            orphan,
            retired,
            details: _,
        } = self;
        Plan { conditions, ready_message, initialization_digest, objects, patches, keep, orphan, retired, details }
    }

    /// The plan as the engine takes it.
    pub fn erase(self) -> Plan {
        let details = json!(self.details).as_object().cloned();
        self.replace_details(details)
    }
}

/// A JSON merge patch for one version of an object, or its deletion. Nothing is pruned until it is done, as it may remove a
/// reference to what is to go. An object of the plan can depend on it, by the key of the patched object.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Patch {
    pub live: DynamicObject,
    pub patch: Value,
    /// The object is deleted instead.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deletes: bool,

    /// As [`Desired::warns_as`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warns_as: Option<&'static str>,
}

impl Patch {
    pub fn new(live: &(impl Resource + Serialize), patch: Value) -> Self {
        Self { live: to_dynamic(live), patch, deletes: false, warns_as: None }
    }

    pub fn deletion(live: &DynamicObject) -> Self {
        Self { deletes: true, ..Self::new(live, Value::Null) }
    }
}

/// Some of a resource's objects.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Selection {
    All,
    /// In any version.
    Kind(GroupVersionKind),
    Object(ObjectKey),
    Label(&'static str, &'static str),
}

impl Selection {
    pub fn kind<K: Kind>() -> Self {
        Self::Kind(gvk::<K>())
    }

    pub(crate) fn contains(&self, key: &ObjectKey, live: Option<&DynamicObject>) -> bool {
        match self {
            Self::All => true,
            Self::Kind(gvk) => key.group == gvk.group && key.kind == gvk.kind,
            Self::Object(selected) => key == selected,
            Self::Label(label, value) => live.is_some_and(|live| live.label(label) == Some(value)),
        }
    }
}
