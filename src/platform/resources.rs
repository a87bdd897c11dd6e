//! Reading resources from the cache as typed values.

use dsc_operator_api::status::Status;
use dsc_operator_engine::{
    Role,
    object::{Kind, gvk},
    prelude::*,
};
use dsc_operator_manifests::yaml;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::core::object::HasStatus;
use serde_json::Value;

/// The active resource of one of our kinds, cut down to its spec and its release, so that other changes of its
/// status wake nobody.
pub fn active_spec<K: Kind>(view: &View) -> Fact<Option<K>> {
    active::<K>(view)?.map(|resource| decode(&resource)).transpose()
}

pub(super) fn active<K: Kind>(view: &View) -> Fact<Option<DynamicObject>> {
    Ok(Role::active(specs::<K>(view)?))
}

pub(super) fn specs<K: Kind>(view: &View) -> Fact<Vec<DynamicObject>> {
    let fields = &[
        "/spec",
        "/status/odhRelease",
        "/status/release/version",
        "/metadata/creationTimestamp",
        "/metadata/deletionTimestamp",
        "/metadata/finalizers",
    ];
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

/// Parses one of our resources. A status that does not parse is left out, or no reconcile could ever run to replace it.
pub(super) fn decode<K: Kind>(resource: &DynamicObject) -> Fact<K> {
    resource.parse().or_else(|_| {
        let mut bare = resource.clone();
        bare.data.unset("/status");
        bare.parse()
    })
}

/// The same for the resource that is being reconciled, whose spec is then at fault.
pub(super) fn decode_own<K: Kind>(resource: &DynamicObject) -> Result<K, Condition> {
    decode(resource).map_err(|failure| Condition::stalled(Reason::InvalidSpec, failure.message))
}
