//! Keeping a removal in order when the parent is deleted with `--cascade=foreground`.
//!
//! The garbage collector then deletes the child resource in the foreground too, and so all its objects at once. But it
//! spares a dependent that has another owner. So a child whose objects must go in order names its own CRD as a second
//! owner, and the parent's finalizer deletes it as usual. At all other times the collector stays the safety net.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Resource, ResourceExt,
    api::{ApiResource, DynamicObject, PartialObjectMeta},
};
use serde_json::{Value, json};

use crate::{cache::View, ownership};

/// The merge patch that gives `child` that owner, or takes it away, if one is due.
pub fn patch(view: &View, api: &ApiResource, child: &DynamicObject, is_needed: bool) -> Option<Value> {
    let name = format!("{}.{}", api.plural, api.group);
    let (anchors, mut owners): (Vec<_>, Vec<_>) =
        child.owner_references().iter().cloned().partition(|owner| owner.name == name);
    // A child without a parent has nothing to be kept from.
    if anchors.is_empty() != is_needed || !owners.iter().any(ownership::is_platform_owner) {
        return None;
    }
    if is_needed {
        owners
            .push(view.get_managed::<PartialObjectMeta<CustomResourceDefinition>>(None, &name).ok()??.owner_ref(&())?);
    }
    Some(json!({"metadata": {"ownerReferences": owners}}))
}
