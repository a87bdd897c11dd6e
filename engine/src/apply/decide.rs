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
    /// A digest of what is written, by which a repeat of the same write is recognised.
    pub(super) fn hash(&self) -> String {
        match self {
            Self::Apply(object) => object.annotation(DIGEST).unwrap_or_default().into(),
            Self::Patch(patch) => digest::of(patch.to_string()),
            _ => String::new(),
        }
    }
}

/// What to do about an object that the plan holds. `live` is `None` if no such object is known.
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

/// Whether our owner reference must come off the object, so that the garbage collector does not delete it with its
/// owner. For example, upstream puts an owner reference even on a namespace that a user made.
pub fn must_let_go(owner: &Owner, desired: &Desired, live: &DynamicObject) -> bool {
    ownership::is_opted_out(live) || is_claimed(owner, desired, live) || !desired.policy.is_owned()
}

fn is_claimed(owner: &Owner, desired: &Desired, live: &DynamicObject) -> bool {
    ownership::is_claimed(live, owner.field_manager_of(live), Some(&desired.object))
}

/// An object that the plan holds counts as ours even if it is [`Ownership::Released`] or [`Ownership::Reinstalled`].
fn is_ours(owner: &Owner, desired: &Desired, live: &DynamicObject) -> bool {
    let ownership = Ownership::of(live, owner.field_manager_of(live), &owner.status.inventory, Some(desired));
    !matches!(ownership, Ownership::Theirs | Ownership::OptedOut) || is_taken_over(desired, live)
}

/// Whether the plan takes the object over from an installer such as Helm. That happens only once, as the object then
/// bears our marks. An installer that claims it afterwards gets it back, so the two never fight.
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
        // A child resource that was restored from a backup may lack its finalizer, and deleting it now would leave its
        // objects behind. Its own reconcile is about to add the finalizer again.
        Action::AwaitDeletion
    } else {
        Action::Delete
    }
}

/// Kubernetes allows an object one controlling owner. If that is another of our components, the object stays with it.
/// Any other platform owner, such as an earlier resource of the same kind, is replaced by `owner`.
fn adopt(owner: &Owner, live: &DynamicObject) -> Option<Action> {
    let is_other_controller = |reference: &OwnerReference| {
        ownership::is_platform_owner(reference) && !owner.is(reference) && reference.controller == Some(true)
    };
    let controller = live.owner_references().iter().find(|reference| is_other_controller(reference))?;
    let ours = owner.reference();
    // What upstream made may belong to another component here.
    if controller.api_version == ours.api_version && controller.kind != ours.kind && live.annotation(DIGEST).is_some() {
        return Some(Action::Leave);
    }
    // The new claim comes in the same write, so that the object is never an orphan.
    let kept = live.owner_references().iter().filter(|other| !is_other_controller(other) && !owner.is(other));
    Some(Action::Patch(json!({"metadata": {"ownerReferences": Vec::from_iter(kept.chain([&ours]))}})))
}

fn update(owner: &Owner, desired: &Desired, live: &DynamicObject) -> Action {
    // The desired object was derived from another version than `live`, so a watch is about to bring another reconcile.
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
        // The versions are not in memory. They are an atomic list, so any one item serves to check that we own the
        // field.
        our_fields.data.set("/spec/versions", [true]);
    }
    for (pointer, value) in users_values {
        replace(&mut our_fields.data, &pointer, Value::Null);
        replace(&mut object.data, &pointer, value);
    }
    if managed_fields::is_applied(&our_fields, live, owner.field_manager_of(live)) {
        return Action::Leave;
    }
    // The apply fails if the object has changed since `live`, and the next reconcile decides again.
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

/// Adds the labels that a namespace lacks. On a namespace that a user made, no label is changed, and neither the label
/// "generated" nor a Pod Security level is added: a level could refuse the pods that run there. The level `restricted`
/// is never lowered on any namespace.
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
    // A user takes the label "generated" off to keep the namespace through an uninstall. The network policy needs that
    // label, so we put it back. To honour the user's wish, we remove the annotation that says that we created the
    // namespace.
    if due.keys().any(|key| *key == GENERATED_NAMESPACE) {
        patch.set(&pointer("/metadata/annotations", CREATED), Value::Null);
    }
    Action::Patch(patch)
}
