//! What one object needs. Pure: these functions hold every rule about whose an object is.

use std::collections::BTreeMap;

use k8s_openapi::{api::apps::v1::Deployment, apimachinery::pkg::apis::meta::v1::OwnerReference};
use kube::{ResourceExt, api::DynamicObject};
use serde_json::{Value, json};

use super::{Owner, managed_fields, outline::is_outline, size};
use crate::{
    digest,
    json::{JsonExt, pointer},
    object::{DynamicExt, MetaExt},
    ownership::{self, CREATED, DIGEST, GENERATED_NAMESPACE, Ownership, PART_OF},
    plan::{Desired, Policy, Selection},
};

const POD_SECURITY: &str = "pod-security.kubernetes.io/enforce";

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Leave,
    /// Server-side apply.
    Apply(Box<DynamicObject>),
    /// A merge patch.
    Patch(Value),
    Delete,
    /// The object is being deleted, and can be made anew when it has gone.
    AwaitDeletion,
    /// Someone else, named here, made the object.
    Conflict(String),
}

impl Action {
    /// Tells one write from another.
    pub(super) fn hash(&self) -> String {
        match self {
            Self::Apply(object) => object.annotation(DIGEST).unwrap_or_default().into(),
            Self::Patch(patch) => digest::of(patch.to_string()),
            _ => String::new(),
        }
    }
}

/// For an object that the plan holds.
pub fn decide(owner: &Owner, desired: &Desired, live: Option<&DynamicObject>) -> Action {
    let Some(live) = live else { return Action::Apply(owner.mark(desired).into()) };
    if live.is_terminating() {
        return Action::AwaitDeletion;
    }
    if owner.owns(live) && must_let_go(owner, desired, live) {
        return Action::Patch(live.without_owners(|reference| owner.is(reference)));
    }
    if ownership::is_opted_out(live) {
        return Action::Leave;
    }
    let is_ours = is_ours(owner, desired, live);
    match &desired.policy {
        Policy::Namespace => label_namespace(&desired.object, live),
        Policy::Owned if !is_ours => Action::Conflict(ownership::creator(live)),
        Policy::Owned | Policy::OwnedUnlessTheirs if is_ours => {
            adopt(owner, live).unwrap_or_else(|| update(owner, desired, live))
        }
        Policy::Shared(yield_to) if is_ours && (is_outline(live) || !yield_to.includes(live)) => {
            update(owner, desired, live)
        }
        _ => Action::Leave,
    }
}

/// Whether an object that the plan wants for itself is someone else's, and stands in its way.
pub fn is_foreign(owner: &Owner, desired: &Desired, live: &DynamicObject) -> bool {
    !live.is_terminating() && !ownership::is_opted_out(live) && !is_ours(owner, desired, live)
}

/// Whether the garbage collector must not take the object with its owner. Upstream owns even a user's namespace.
pub fn must_let_go(owner: &Owner, desired: &Desired, live: &DynamicObject) -> bool {
    ownership::is_opted_out(live) || is_claimed(owner, desired, live) || !desired.policy.is_owned()
}

fn is_claimed(owner: &Owner, desired: &Desired, live: &DynamicObject) -> bool {
    ownership::is_claimed(live, owner.field_manager_of(live), Some(&desired.object))
}

/// What a plan wants is taken back even if it was released or reinstalled.
fn is_ours(owner: &Owner, desired: &Desired, live: &DynamicObject) -> bool {
    let ownership = Ownership::of(live, owner.field_manager_of(live), &owner.status.inventory, Some(desired));
    !matches!(ownership, Ownership::Theirs | Ownership::OptedOut) || is_taken_over(desired, live)
}

/// It happens once. Whoever claims the object afterwards gets it back, so two installers never fight.
pub fn is_taken_over(desired: &Desired, live: &DynamicObject) -> bool {
    desired.takes_over && ownership::is_installers(live)
}

/// For an object that has dropped out of the plan. Only what is provably ours is touched.
pub fn decide_prune(owner: &Owner, orphan: &[Selection], live: &DynamicObject) -> Action {
    let is_theirs = ownership::is_opted_out(live) || ownership::is_claimed(live, owner.field_manager_of(live), None);
    let is_orphaned = orphan.iter().any(|selection| selection.contains(&live.key(), Some(live)));
    if !owner.owns(live) && (is_theirs || !owner.inherits(live)) {
        Action::Leave
    } else if live.is_terminating() {
        Action::AwaitDeletion
    } else if is_orphaned || is_theirs {
        let mut patch = live.without_owners(|reference| owner.is(reference));
        if is_orphaned {
            patch.set(&pointer("/metadata/labels", PART_OF), Value::Null);
        }
        Action::Patch(patch)
    } else if !owner.owns(live) && ownership::is_platform_group(&live.gvk().group) && live.finalizers().is_empty() {
        // A restored child would leave its objects behind. Its own reconcile is about to give it its finalizer back.
        Action::AwaitDeletion
    } else {
        Action::Delete
    }
}

/// An object has one controller. One that another component has stays with it; an earlier owner's claim is removed.
fn adopt(owner: &Owner, live: &DynamicObject) -> Option<Action> {
    let is_other_controller = |reference: &OwnerReference| {
        ownership::is_platform_owner(reference) && !owner.is(reference) && reference.controller == Some(true)
    };
    let controller = live.owner_references().iter().find(|reference| is_other_controller(reference))?;
    let ours = owner.reference();
    if controller.api_version == ours.api_version && controller.kind != ours.kind {
        return Some(Action::Leave);
    }
    // The new claim comes in the same write, so that the object is never an orphan.
    let kept = live.owner_references().iter().filter(|other| !is_other_controller(other) && !owner.is(other));
    Some(Action::Patch(json!({"metadata": {"ownerReferences": Vec::from_iter(kept.chain([&ours]))}})))
}

fn update(owner: &Owner, desired: &Desired, live: &DynamicObject) -> Action {
    // It was derived from another version than the one that we see, so a watch is about to bring another reconcile.
    if desired.object.resource_version().is_some_and(|version| Some(version) != live.resource_version()) {
        return Action::Leave;
    }
    let mut object = owner.mark(desired);
    let live_value = |&pointer: &&str| (pointer.to_owned(), live.data.at(pointer).clone());
    let mut users_values: Vec<_> = desired.initial_fields.iter().map(live_value).collect();
    if object.is::<Deployment>() {
        users_values.extend(size::users_values(&object, live, &desired.pinned));
    }
    let mut our_fields = object.clone();
    if desired.crd_versions.is_some() {
        // An atomic list, so one item stands for all that is on disk.
        our_fields.data.set("/spec/versions", [true]);
    }
    for (pointer, value) in users_values {
        replace(&mut our_fields.data, &pointer, Value::Null);
        replace(&mut object.data, &pointer, value);
    }
    if managed_fields::is_applied(&our_fields, live, owner.field_manager_of(live)) {
        return Action::Leave;
    }
    // The decision was made about this version. If there is a newer one, it is made again.
    object.metadata.resource_version = live.resource_version();
    Action::Apply(object.into())
}

/// Null removes the field.
fn replace(data: &mut Value, pointer: &str, value: Value) {
    let Some((parent, key)) = pointer.rsplit_once('/') else { return };
    let Some(Value::Object(parent)) = data.pointer_mut(parent) else { return };
    match value {
        Value::Null => parent.remove(key),
        value => parent.insert(key.into(), value),
    };
}

/// A user's namespace gains labels, but none is changed. It is never marked as generated, and gets no Pod Security
/// level, which could refuse the pods that run there. Nor is the strictest level ever lowered.
fn label_namespace(wanted: &DynamicObject, live: &DynamicObject) -> Action {
    let is_ours = live.annotation(CREATED).is_some();
    let is_due = |key: &str, value: &str| match live.label(key) {
        Some("restricted") if key == POD_SECURITY => false,
        Some(present) => is_ours && value != present,
        None => is_ours || ![GENERATED_NAMESPACE, POD_SECURITY].contains(&key),
    };
    let due: BTreeMap<_, _> = wanted.labels().iter().filter(|(key, value)| is_due(key, value)).collect();
    if due.is_empty() {
        return Action::Leave;
    }
    let mut patch = json!({"metadata": {"labels": due}});
    // A user takes that label off to keep the namespace through an uninstall. The network policy needs the label, so it
    // comes back, and the annotation that says that we created the namespace goes in its place.
    if due.keys().any(|key| *key == GENERATED_NAMESPACE) {
        patch.set(&pointer("/metadata/annotations", CREATED), Value::Null);
    }
    Action::Patch(patch)
}
