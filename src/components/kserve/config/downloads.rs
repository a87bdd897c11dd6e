//! The container that downloads a model. KServe takes its settings from the document `storageInitializer`, but a
//! ClusterStorageContainer overrides them, so the two are kept in step.

use std::sync::LazyLock;

use dsc_operator_api::{ManagementState, components::KserveSpec, dsci::DSCInitializationSpec, status::InventoryEntry};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::Value;

use super::{config_map::StorageInitializer, custom, document::Field};

const CA_BUNDLE: &str = "kserve-trusted-ca-bundle";
/// Each setting of `storageInitializer`, with its place in a ClusterStorageContainer.
const FIELDS: [(&str, &str); 5] = [
    ("image", "/spec/container/image"),
    ("cpuRequest", "/spec/container/resources/requests/cpu"),
    ("cpuLimit", "/spec/container/resources/limits/cpu"),
    ("memoryRequest", "/spec/container/resources/requests/memory"),
    ("memoryLimit", "/spec/container/resources/limits/memory"),
];

/// For S3, KServe trusts only the CA bundle that it is given, so the bundle has to hold the public authorities too.
static PUBLIC_ROOTS: LazyLock<String> = LazyLock::new(|| {
    let roots = rustls_native_certs::load_native_certs().certs;
    pem::encode_many(&Vec::from_iter(roots.iter().map(|root| pem::Pem::new("CERTIFICATE", root.as_ref()))))
});

#[derive(Default)]
pub struct Facts {
    /// The ConfigMap that KServe copies into each model's namespace.
    pub ca_bundle: Option<Desired>,
    /// OpenShift picks each pod's user, and refuses one that the manifests name.
    pub is_uid_assigned: bool,
}

/// The DSCI's bundle under the key that KServe reads, if it has any certificate of the user's.
pub fn ca_bundle(dsci: &DSCInitializationSpec, inventory: &[InventoryEntry]) -> Option<Desired> {
    let namespace = &dsci.applications_namespace;
    let trusted = &dsci.trusted_ca_bundle;
    let custom = trusted.custom_ca_bundle.trim_start_matches('\u{feff}').trim();
    let key = ObjectKey::new::<ConfigMap>(Some(namespace), CA_BUNDLE);
    let initial_fields: &[_] = match trusted.management_state {
        ManagementState::Managed if !custom.is_empty() => &[],
        ManagementState::Unmanaged if inventory.iter().any(|entry| key == entry.into()) => &["/data"],
        _ => return None,
    };
    let data = Some([("cabundle.crt".into(), format!("{custom}\n{}", *PUBLIC_ROOTS))].into());
    let bundle = ConfigMap { metadata: namespaced(namespace, CA_BUNDLE), data, ..ConfigMap::default() };
    Some(Desired { initial_fields, ..bundle.into() })
}

/// If the manifests name a CA bundle already, that name stays: Open Data Hub's model controller fills that bundle from
/// the DSCI's.
pub fn fit(settings: &mut StorageInitializer, facts: &Facts) {
    let name = &mut settings.ca_bundle_config_map_name;
    if facts.ca_bundle.is_some() && (name.is_absent() || name.as_str() == Some("")) {
        name.set(CA_BUNDLE);
    }
    if facts.is_uid_assigned {
        settings.uid_modelcar = Field::Absent;
    }
}

/// Gives the default storage container each value that the spec sets in `config.storageInitializer`.
pub fn follow(objects: &mut [Desired], spec: &KserveSpec) {
    let is_default =
        |object: &DynamicObject| object.gvk().kind == "ClusterStorageContainer" && object.name_any() == "default";
    for Desired { object, .. } in objects.iter_mut().filter(|desired| is_default(&desired.object)) {
        for (field, pointer) in FIELDS {
            if let Some(value @ Value::String(_)) = custom::given(spec, "storageInitializer", field) {
                object.data.set(pointer, value);
            }
        }
    }
}
