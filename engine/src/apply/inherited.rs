//! An object whose fields another tool owns: one that was restored without its `managedFields`, or that is taken over.
//!
//! A server-side apply would only share those fields with the tool, so a field that we leave out would never be removed.
//! They are therefore passed to our field manager first.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{FieldsV1, ManagedFieldsEntry};
use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject},
};
use serde_json::{Value, json};

use super::{decide, size};
use crate::{
    Client, Fact,
    json::{JsonExt, pointer_to},
    object::{DynamicExt, MetaExt},
    ownership::{self, DIGEST},
    plan::Desired,
};

/// Computes an object's new `managedFields`, in which `manager` owns the fields that it inherits.
type Transfer = fn(&DynamicObject, manager: &str) -> Vec<ManagedFieldsEntry>;

/// Returns the object's resource version, which is a new one if it had fields to inherit.
pub async fn inherit_fields(
    client: &Client,
    manager: &str,
    api: &ApiResource,
    desired: &Desired,
    cached: &DynamicObject,
) -> Fact<Option<String>> {
    let has_lost_managers = cached.annotation(DIGEST).is_some() && ownership::applied_fields(cached, manager).is_none();
    let transfer: Transfer = match decide::is_taken_over(desired, cached) {
        true => taken_over,
        false if has_lost_managers => reclaimed,
        false => return Ok(cached.resource_version()),
    };
    // The cache keeps only the field sets of applies.
    let whole = client.get(api, cached.metadata.namespace.as_deref(), &cached.name_any()).await?;
    let patch = json!({"metadata": {"managedFields": transfer(whole.as_ref().unwrap_or(cached), manager)}});
    Ok(client.merge_patch(api, &cached.metadata, patch, manager).await?.resource_version())
}

/// Gives `manager` every field but the status and the finalizers, which stay with the controllers that wrote them.
fn taken_over(live: &DynamicObject, manager: &str) -> Vec<ManagedFieldsEntry> {
    let (theirs, kept): (Vec<_>, Vec<_>) =
        live.managed_fields().iter().cloned().partition(|entry| entry.subresource.is_none());
    let mut fields = json!({});
    theirs.iter().flat_map(|entry| &entry.fields_v1).for_each(|set| json_patch::merge(&mut fields, &set.0));
    fields.unset("/f:metadata/f:finalizers");
    kept.into_iter().chain([applied(live, manager, fields)]).collect()
}

fn applied(live: &DynamicObject, manager: &str, fields: Value) -> ManagedFieldsEntry {
    ManagedFieldsEntry {
        manager: Some(manager.into()),
        operation: Some("Apply".into()),
        api_version: Some(live.gvk().api_version()),
        fields_type: Some("FieldsV1".into()),
        fields_v1: Some(FieldsV1(fields)),
        ..ManagedFieldsEntry::default()
    }
}

/// After a restore, the backup tool owns every field. Its entry is replaced by one of ours, which holds only the digest
/// and the fields that the spec is known to have set. So the next apply leaves alone what users and controllers had
/// added before the backup.
fn reclaimed(live: &DynamicObject, manager: &str) -> Vec<ManagedFieldsEntry> {
    let digest = ["f:metadata", "f:annotations", &format!("f:{DIGEST}")];
    let has_digest = |FieldsV1(fields): &FieldsV1| !digest.iter().fold(fields, |fields, key| &fields[key]).is_null();
    let mut fields = Value::Null;
    fields.set(&pointer_to(digest), json!({}));
    for pointer in size::pinned_pointers(live) {
        let path = pointer.split('/').skip(1).map(|key| format!("f:{key}"));
        fields.set(&pointer_to(path), json!({}));
    }
    let others = live.managed_fields().iter().filter(|entry| !entry.fields_v1.as_ref().is_some_and(has_digest));
    others.cloned().chain([applied(live, manager, fields)]).collect()
}
