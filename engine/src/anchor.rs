//! Keeping a removal in order when the parent is deleted with `--cascade=foreground`.
//!
//! The garbage collector then deletes the child resource in the foreground too, and so all its objects at once. But it
//! spares a dependent that has another owner. So a child whose objects must go in order names its own CRD as a second
//! owner, and the parent's finalizer deletes it as usual. At all other times the collector stays the safety net.
//!
//! Such a child looks the same after `--cascade=orphan`, and the collector may have taken its finalizer off the parent
//! before the operator looks. So the parent also owns a canary, an empty ClusterRole, which only an orphaning leaves
//! behind without its owner.

use k8s_openapi::{
    api::rbac::v1::ClusterRole, apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
    apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use kube::{
    Resource, ResourceExt,
    api::{ApiResource, DynamicObject, PartialObjectMeta},
};
use serde_json::{Value, json};

use crate::{
    Fact,
    cache::{Query, View},
    object::{DynamicExt, MetaExt, ObjectKey, cluster_scoped, parse_gvk, status_of},
    ownership::{self, INSTANCE_UID},
    plan::{Desired, Details, Plan, Selection},
};

/// The merge patch that adds `child`'s CRD to its owners or removes it, as `is_needed` says. `None` if nothing is to
/// change.
pub fn patch(view: &View, api: &ApiResource, child: &DynamicObject, is_needed: bool) -> Option<Value> {
    let name = format!("{}.{}", api.plural, api.group);
    let (anchors, mut owners): (Vec<_>, Vec<_>) = child.owner_references().iter().cloned().partition(is_anchor);
    // A child without a parent needs no anchor, as no parent's deletion can take it.
    if anchors.is_empty() != is_needed || !owners.iter().any(ownership::is_platform_owner) {
        return None;
    }
    if is_needed {
        owners
            .push(view.get_managed::<PartialObjectMeta<CustomResourceDefinition>>(None, &name).ok()??.owner_ref(&())?);
    }
    Some(json!({"metadata": {"ownerReferences": owners}}))
}

pub fn is_anchored(child: &DynamicObject) -> bool {
    child.owner_references().iter().any(is_anchor)
}

fn is_anchor(owner: &OwnerReference) -> bool {
    owner.kind == CustomResourceDefinition::kind(&())
}

/// Gives the plan of a parent with an anchored child its canary.
pub fn add_canary(view: &View, parent: &DynamicObject, plan: &mut Plan) {
    let name = canary_name(parent);
    match anchored_children(view, parent) {
        Ok(children) if children.is_empty() => {}
        Ok(_) => {
            let canary = ClusterRole { metadata: cluster_scoped(&name), ..ClusterRole::default() };
            plan.add([Desired { warns_as: Some("RemovalPrepared"), ..canary.into() }]);
        }
        Err(_) => plan.keep.push(Selection::Object(ObjectKey::new::<ClusterRole>(None, &name))),
    }
}

/// Keeps the anchored children of a parent that is being deleted until the canary has gone. While the cache still shows
/// the canary, the deletion may yet turn out to be an orphaning.
pub fn await_canary(view: &View, parent: &DynamicObject, plan: &mut Plan) -> Fact<()> {
    let children = anchored_children(view, parent)?;
    if !children.is_empty() && canary(view, parent)?.is_some_and(|live| !live.is_terminating()) {
        plan.keep.extend(children.into_iter().map(Selection::Object));
    }
    Ok(())
}

/// Whether the garbage collector has orphaned the anchored children of a parent that is being deleted.
pub fn has_orphaned(view: &View, parent: &DynamicObject) -> Fact<bool> {
    Ok(!anchored_children(view, parent)?.is_empty()
        && canary(view, parent)?.is_some_and(|live| !live.is_owned_by(&parent.metadata)))
}

fn anchored_children(view: &View, parent: &DynamicObject) -> Fact<Vec<ObjectKey>> {
    let mut anchored = Vec::new();
    for entry in status_of::<Details>(parent).inventory {
        let gvk = parse_gvk(&entry.api_version, &entry.kind);
        if ownership::is_platform_group(&gvk.group)
            && view
                .find_dynamic(&gvk, Query::managed(&gvk), None, &entry.name)?
                .is_some_and(|child| is_anchored(&child))
        {
            anchored.push((&entry).into());
        }
    }
    Ok(anchored)
}

/// The parent's canary. One that an earlier parent made, or that the user has opted out, says nothing about this
/// deletion.
fn canary(view: &View, parent: &DynamicObject) -> Fact<Option<ClusterRole>> {
    let found = view.get_managed::<ClusterRole>(None, &canary_name(parent))?;
    let is_of_parent = |live: &ClusterRole| live.annotation(INSTANCE_UID) == parent.metadata.uid.as_deref();
    Ok(found.filter(|live| is_of_parent(live) && !ownership::is_opted_out(live)))
}

fn canary_name(parent: &DynamicObject) -> String {
    format!("dsc-operator-canary-{}", parent.gvk().kind.to_lowercase())
}
