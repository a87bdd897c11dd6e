//! What one object needs. Pure: these functions hold every rule about whose an object is.

use serde_json::{Map, Value, json};

use super::{Owner, compare, size};
use crate::{
    kinds::DEPLOYMENT,
    marks::{self, CREATED, DEPENDENCY, GENERATED_NAMESPACE, PART_OF},
    object::Object,
    plan::{Desired, Policy, Release},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Leave,
    /// Server-side apply of this form.
    Apply(Object),
    /// A merge patch.
    Patch(Value),
    Delete,
    /// The object is being deleted, and can be made anew when it has gone.
    AwaitDeletion,
    /// Someone else, named here, made the object.
    Conflict(String),
}

/// For an object that the plan holds.
pub fn decide(owner: &Owner, desired: &Desired, live: Option<&Object>) -> Step {
    let Some(live) = live else { return Step::Apply(owner.stamp(desired)) };
    if live.is_terminating() {
        return Step::AwaitDeletion;
    }
    // The garbage collector would take it with its owner. Upstream owns even a namespace that was there before.
    if owner.owns(live) && (marks::is_opted_out(live) || !desired.policy.is_owned()) {
        return Step::Patch(live.without_owners(|it| owner.is(it)));
    }
    if marks::is_opted_out(live) {
        return Step::Leave;
    }
    let is_ours = marks::is_made_by_platform(live, owner.manager_of(live));
    match desired.policy {
        Policy::Namespace => label_namespace(&desired.object, live),
        Policy::Owned if !is_ours => Step::Conflict(marks::maker(live)),
        Policy::Owned | Policy::OwnedUnlessTheirs if is_ours => {
            adopt(owner, live).unwrap_or_else(|| update(owner, desired, live))
        }
        Policy::Shared { yields_to } if is_ours && !yields_to(live) => update(owner, desired, live),
        _ => Step::Leave,
    }
}

/// For an object that has dropped out of the plan. Only what still names us as its owner is touched.
pub fn dismiss(owner: &Owner, released: &[Release], live: &Object) -> Step {
    let is_released = released.iter().any(|release| match release {
        Release::Dependency(name) => live.label(DEPENDENCY) == Some(name),
        Release::Object(id) => live.id() == *id,
    });
    if !owner.owns(live) {
        Step::Leave
    } else if live.is_terminating() {
        Step::AwaitDeletion
    } else if is_released || marks::is_opted_out(live) {
        let mut patch = Object(live.without_owners(|it| owner.is(it)));
        if is_released {
            patch.set(&["metadata", "labels", PART_OF], Value::Null);
        }
        Step::Patch(patch.0)
    } else {
        Step::Delete
    }
}

/// An object has one controller. One that another component has stays with it; an earlier owner's claim is removed.
fn adopt(owner: &Owner, live: &Object) -> Option<Step> {
    let rival = |it: &Value| marks::is_platform_owner(it) && !owner.is(it) && it["controller"] == true;
    let controller = live.items("/metadata/ownerReferences").iter().find(|it| rival(it))?;
    let is_sibling =
        controller["apiVersion"] == *owner.resource.kind.api_version && controller["kind"] != *owner.resource.kind.name;
    if is_sibling {
        return Some(Step::Leave);
    }
    // The new claim comes in the same write, so that the object is never an orphan.
    let mut patch = Object(live.without_owners(rival));
    let mut references = patch.items("/metadata/ownerReferences").to_vec();
    references.retain(|it| !owner.is(it));
    references.push(owner.reference());
    patch.set(&["metadata", "ownerReferences"], references);
    Some(Step::Patch(patch.0))
}

fn update(owner: &Owner, desired: &Desired, live: &Object) -> Step {
    // Two watches disagree, and the one that is behind will bring another pass.
    if !["", live.version()].contains(&desired.object.version()) {
        return Step::Leave;
    }
    let mut form = owner.stamp(desired);
    let mut kept: Vec<_> =
        desired.initial.iter().map(|&pointer| (pointer.to_owned(), live.at(pointer).clone())).collect();
    if form.is(&DEPLOYMENT) {
        kept.extend(size::users_values(&form, live, &desired.pinned));
    }
    let mut ours = form.clone();
    if desired.versions.is_some() {
        // An atomic list, so one item stands for all that is on disk.
        ours.set(&["spec", "versions"], [true]);
    }
    for (pointer, value) in kept {
        replace(&mut ours, &pointer, Value::Null);
        replace(&mut form, &pointer, value);
    }
    if compare::is_applied(&ours, live, owner.manager_of(live)) {
        return Step::Leave;
    }
    // The decision was made about this version. If there is a newer one, it is made again.
    form.set(&["metadata", "resourceVersion"], live.version());
    Step::Apply(form)
}

/// Null removes the field.
fn replace(object: &mut Object, pointer: &str, value: Value) {
    let Some((parent, key)) = pointer.rsplit_once('/') else { return };
    let Some(Value::Object(parent)) = object.0.pointer_mut(parent) else { return };
    match value {
        Value::Null => parent.remove(key),
        value => parent.insert(key.into(), value),
    };
}

/// A user's namespace gains labels, but none is changed, and it is never marked as generated.
fn label_namespace(wanted: &Object, live: &Object) -> Step {
    let is_ours = live.annotation(CREATED).is_some();
    let is_due = |key: &str, value: &Value| match live.label(key) {
        Some(present) => is_ours && value != present,
        None => is_ours || key != GENERATED_NAMESPACE,
    };
    let labels = wanted.at("/metadata/labels").as_object().into_iter().flatten();
    let due: Map<_, _> =
        labels.filter(|(key, value)| is_due(key, value)).map(|(k, v)| (k.clone(), v.clone())).collect();
    if due.is_empty() {
        return Step::Leave;
    }
    let mut patch = Object(json!({"metadata": {"labels": due}}));
    // Taking that label off asks to keep the namespace. The network policy needs it back, so the other mark goes.
    if due.contains_key(GENERATED_NAMESPACE) {
        patch.set(&["metadata", "annotations", CREATED], Value::Null);
    }
    Step::Patch(patch.0)
}
