//! An object that was made anew from a backup, without its `managedFields`.
//!
//! The tool that restored it then owns every field. An apply only shares them, so nothing that we stop asking for
//! would ever be removed.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{FieldsV1, ManagedFieldsEntry};
use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject},
};
use serde_json::{Value, json};

use super::{Writer, size};
use crate::{
    Fact,
    json::JsonExt,
    object::{DynamicExt, MetaExt},
    ownership::{self, DIGEST},
};

pub fn has_lost_managers(live: &DynamicObject, manager: &str) -> bool {
    live.annotation(DIGEST).is_some() && ownership::applied_fields(live, manager).is_none()
}

impl Writer {
    /// Returns the object as it then is.
    pub(super) async fn reclaim_fields(&self, api: &ApiResource, cached: &DynamicObject) -> Fact<DynamicObject> {
        // The cache keeps only the field sets of applies.
        let whole = self.client.get(api, cached.metadata.namespace.as_deref(), &cached.name_any()).await?;
        let manager = self.owner.field_manager_of(cached);
        let patch = json!({"metadata": {"managedFields": reclaimed(whole.as_ref().unwrap_or(cached), manager)}});
        self.client.merge_patch(api, &cached.metadata, patch, manager).await
    }
}

/// The restorer's entry gives way to one of ours. That holds only what the spec is known to have set, so that the next
/// apply leaves alone what users and controllers had added before the backup.
fn reclaimed(live: &DynamicObject, manager: &str) -> Vec<ManagedFieldsEntry> {
    let digest = ["f:metadata", "f:annotations", &format!("f:{DIGEST}")];
    let has_digest = |FieldsV1(fields): &FieldsV1| !digest.iter().fold(fields, |fields, key| &fields[key]).is_null();
    let mut fields = Value::Null;
    fields.set(&digest, json!({}));
    for pointer in size::pinned_pointers(live) {
        let path: Vec<_> = pointer.split('/').skip(1).map(|key| format!("f:{key}")).collect();
        fields.set(&Vec::from_iter(path.iter().map(String::as_str)), json!({}));
    }
    let ours = ManagedFieldsEntry {
        manager: Some(manager.into()),
        operation: Some("Apply".into()),
        api_version: Some(live.gvk().api_version()),
        fields_type: Some("FieldsV1".into()),
        fields_v1: Some(FieldsV1(fields)),
        ..ManagedFieldsEntry::default()
    };
    let others = live.managed_fields().iter().filter(|entry| !entry.fields_v1.as_ref().is_some_and(has_digest));
    others.cloned().chain([ours]).collect()
}
