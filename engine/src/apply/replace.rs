//! Deleting an object and making it anew, which is the only way to change some of its fields.

use k8s_openapi::api::{
    apps::v1::{DaemonSet, Deployment},
    batch::v1::Job,
    core::v1::Secret,
    rbac::v1::{ClusterRoleBinding, RoleBinding},
};
use kube::api::{ApiResource, DynamicObject};
use serde_json::json;

use super::managed_fields;
use crate::{
    Class, Client, Fact, Failure, Refusal,
    json::JsonExt,
    object::{DynamicExt, ObjectKey},
    ownership::DIGEST,
    plan::Desired,
};

/// The kinds whose objects hold nothing that making them anew would lose.
const REPLACEABLE: [fn(&ObjectKey) -> bool; 6] = [
    ObjectKey::is::<ClusterRoleBinding>,
    ObjectKey::is::<DaemonSet>,
    ObjectKey::is::<Deployment>,
    ObjectKey::is::<Job>,
    ObjectKey::is::<RoleBinding>,
    ObjectKey::is::<Secret>,
];

/// Whether the plan itself says that `live` cannot be updated.
pub fn is_foreseen(desired: &Desired, live: &DynamicObject) -> bool {
    let differs = |pointer: &&str| !managed_fields::agrees(desired.object.data.at(pointer), live.data.at(pointer));
    desired.immutable_fields.iter().any(differs)
}

/// Whether `live` is to be deleted and made anew, now that its update was refused. Not while the gate is closed: the
/// new object could not start, so the old one stays.
pub fn is_called_for(desired: &Desired, live: &DynamicObject, refusal: &Failure) -> bool {
    let is_replaceable = REPLACEABLE.iter().any(|is| is(&live.key()));
    desired.gate.is_open
        && (refusal.refusal == Some(Refusal::ImmutableField) && is_replaceable
            || refusal.class == Class::Terminal && is_foreseen(desired, live))
}

/// Fails unless dry runs show that `object` would be created, and that no policy forbids changing `live`.
pub async fn rehearse_replacement(
    client: &Client,
    manager: &str,
    api: &ApiResource,
    object: &DynamicObject,
    live: &DynamicObject,
) -> Fact<()> {
    let client = client.dry_run();
    // The server validates before it runs admission, so the refusal did not show whether a policy forbids updates. A
    // dry run of a harmless patch does.
    client.merge_patch(api, &live.metadata, json!({"metadata": {"annotations": {DIGEST: ""}}}), manager).await?;
    let mut new = object.clone();
    new.metadata.resource_version = None;
    match client.create(api, &new, manager).await {
        // The old object still has the name. The server checks that last, so a conflict means that all else passed.
        Err(failure) if !failure.is_conflict() => Err(failure.context("its replacement would be refused")),
        _ => Ok(()),
    }
}
