//! The DataScienceCluster, the DSCInitialization, and what every component and service is built on.
//!
//! Nothing here names a component: `registry` holds the list, and hands it to the two parents.

pub mod capabilities;
pub mod dsc;
pub mod dsci;
pub mod images;
pub mod overrides;
pub mod patches;
pub mod rbac;
#[cfg(test)]
pub mod snapshots;
pub mod unsupported;

mod children;
mod component;
mod definition;
mod manifests;
mod offline;
mod registered;
mod settings;

use std::sync::Arc;

use dsc_operator_api::{
    dsci::{DEFAULT_NAMESPACE, DSCInitialization, DSCInitializationSpec},
    services::ServiceMeshSpec,
    status::Status,
};
use dsc_operator_engine::{
    Role, digest,
    object::{Kind, gvk},
    prelude::*,
};
use dsc_operator_manifests::{Store, yaml};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::core::object::HasStatus;
use serde_json::Value;

pub use self::{
    component::{Component, Hold, Removal, Request},
    definition::{Definition, OdhRelease, ReleaseFolders, Source},
    manifests::Manifests,
    offline::{Offline, OfflineInput, Remark},
    registered::{Components, Registered, Services, register},
    settings::{LOCK, Product, Settings, pinned_tags},
};
use crate::certificates::Issuer;

/// What all controllers share.
pub struct Context {
    pub settings: Settings,

    pub manifests: Arc<Store>,
    pub issuer: Issuer,
}

/// What every component and service starts from: the spec of the DSCI that is in force, with blank names replaced by their defaults.
pub fn initialization(view: &View) -> Result<DSCInitializationSpec, Condition> {
    Ok(with_default_names(dsci_in_force(view)?.ok_or_else(missing_initialization)?.spec))
}

fn missing_initialization() -> Condition {
    Condition::waiting(Reason::MissingDSCInitialization, "there is no DSCInitialization: apply one")
}

/// Tells one spec of the DSCI from another. A status records it, so that a parent or `status --wait` can see whether
/// a change has arrived.
pub fn initialization_digest(dsci: &DynamicObject) -> String {
    digest::of(dsci.data["spec"].to_string())
}

fn active_initialization_digest(view: &View) -> Fact<Option<String>> {
    Ok(in_force(view)?.as_ref().map(initialization_digest))
}

/// The active DSCI, or else a deleted one that models hold. What those need goes on being repaired by its spec.
pub fn dsci_in_force(view: &View) -> Fact<Option<DSCInitialization>> {
    in_force(view)?.map(|resource| decode(&resource)).transpose()
}

fn in_force(view: &View) -> Fact<Option<DynamicObject>> {
    if let Some(active) = active::<DSCInitialization>(view)? {
        return Ok(Some(active));
    }
    let deleted =
        view.list_dynamic(&gvk::<DSCInitialization>(), Query::all().keeping(&["/spec", "/status/conditions"]))?;
    let is_held = |dsci: &DynamicObject| {
        dsci.data.items("/status/conditions").iter().any(|it| it["reason"] == Reason::ModelsExist.to_string())
    };
    Ok(deleted.into_iter().find(is_held))
}

/// The active resource of one of our kinds, cut down to its spec, so that changes of its status wake nobody.
pub fn active_spec<K: Kind>(view: &View) -> Fact<Option<K>> {
    active::<K>(view)?.map(|resource| decode(&resource)).transpose()
}

fn active<K: Kind>(view: &View) -> Fact<Option<DynamicObject>> {
    Ok(Role::active(specs::<K>(view)?))
}

/// The specs of all DSCIs, also of one that is being deleted or is ignored.
pub fn all_initializations(view: &View) -> Fact<Vec<DSCInitializationSpec>> {
    specs::<DSCInitialization>(view)?
        .iter()
        .map(|it| Ok(with_default_names(decode::<DSCInitialization>(it)?.spec)))
        .collect()
}

fn specs<K: Kind>(view: &View) -> Fact<Vec<DynamicObject>> {
    let fields = &["/spec", "/metadata/creationTimestamp", "/metadata/deletionTimestamp", "/metadata/finalizers"];
    view.list_dynamic(&gvk::<K>(), Query::all().keeping(fields))
}

/// The status of one of our resources, or the empty one.
pub fn status<K: HasStatus<Status = Status<D>>, D: Clone + Default>(resource: &K) -> Status<D> {
    resource.status().cloned().unwrap_or_default()
}

/// The YAML under one key of a ConfigMap; null if it is missing or unreadable.
pub fn yaml_in_config_map(view: &View, namespace: &str, name: &str, key: &str) -> Fact<Value> {
    let text = view.get::<ConfigMap>(Some(namespace), name)?.and_then(|config| config.data?.remove(key));
    Ok(text.and_then(|text| yaml::documents(&text).ok()?.into_iter().next()).unwrap_or_default())
}

/// A blank name stands for the default, as Go clients write one for a field that was left out.
pub fn or_default_name(name: &str, default: String) -> String {
    if name.is_empty() { default } else { name.into() }
}

pub fn with_default_mesh_names(mut mesh: ServiceMeshSpec) -> ServiceMeshSpec {
    let default = ServiceMeshSpec::default().control_plane;
    mesh.control_plane.name = or_default_name(&mesh.control_plane.name, default.name);
    mesh.control_plane.namespace = or_default_name(&mesh.control_plane.namespace, default.namespace);
    mesh
}

fn with_default_names(mut spec: DSCInitializationSpec) -> DSCInitializationSpec {
    spec.applications_namespace = or_default_name(&spec.applications_namespace, DEFAULT_NAMESPACE.into());
    spec.service_mesh = with_default_mesh_names(spec.service_mesh);
    spec
}

/// One of our resources as its type. A status that does not fit is passed over, or it could never be replaced.
fn decode<K: Kind>(resource: &DynamicObject) -> Fact<K> {
    resource.parse().or_else(|_| {
        let mut bare = resource.clone();
        bare.data.unset("/status");
        bare.parse()
    })
}

/// The same for the resource that is being reconciled, whose spec is then at fault.
fn decode_own<K: Kind>(resource: &DynamicObject) -> Result<K, Condition> {
    decode(resource).map_err(|failure| Condition::stalled(Reason::InvalidSpec, failure.message))
}
