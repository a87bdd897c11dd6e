//! The container that downloads a model. KServe lays a ClusterStorageContainer over its configuration's values.

use std::sync::LazyLock;

use dsc_operator_api::{ManagementState, components::KserveSpec, dsci::DSCInitializationSpec, status::InventoryEntry};
use dsc_operator_engine::{json::pointer_to, prelude::*};
use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::{Map, Value};

use super::custom;

pub const KEY: &str = "storageInitializer";
const CA_BUNDLE: &str = "kserve-trusted-ca-bundle";
/// Each setting, with its place in the container.
pub const FIELDS: [(&str, &[&str]); 5] = [
    ("image", &["image"]),
    ("cpuRequest", &["resources", "requests", "cpu"]),
    ("cpuLimit", &["resources", "limits", "cpu"]),
    ("memoryRequest", &["resources", "requests", "memory"]),
    ("memoryLimit", &["resources", "limits", "memory"]),
];

/// For S3, KServe trusts its bundle alone, so that has to hold the public authorities too.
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
    let (namespace, trusted) = (&dsci.applications_namespace, &dsci.trusted_ca_bundle);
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

/// A bundle that the manifests name stays, as Open Data Hub's model controller fills that from the DSCI's.
pub fn fit(settings: &mut Map<String, Value>, facts: &Facts) {
    const BUNDLE_NAME: &str = "caBundleConfigMapName";
    if facts.ca_bundle.is_some() && settings.get(BUNDLE_NAME).is_none_or(|name| name == "") {
        settings.insert(BUNDLE_NAME.into(), CA_BUNDLE.into());
    }
    if facts.is_uid_assigned {
        settings.remove("uidModelcar");
    }
}

/// Gives the default storage container each value that the spec sets in `config.storageInitializer`.
pub fn follow(objects: &mut [Desired], spec: &KserveSpec) {
    let given = spec.config.get(KEY).and_then(|given| custom::patch(KEY, given).ok()).unwrap_or_default();
    let is_default =
        |object: &DynamicObject| object.gvk().kind == "ClusterStorageContainer" && object.name_any() == "default";
    for Desired { object, .. } in objects.iter_mut().filter(|desired| is_default(&desired.object)) {
        for (field, path) in FIELDS {
            if let Some(value @ Value::String(_)) = given.get(field) {
                object.data.set(&pointer_to([&["spec", "container"], path].concat()), value.clone());
            }
        }
    }
}
