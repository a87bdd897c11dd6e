//! What the process was started with. It never changes, so plans may read it.

use std::{collections::BTreeMap, path::PathBuf};

/// The platform's name and version, as statuses and annotations give them.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Release {
    pub name: &'static str,
    pub version: &'static str,
}

impl Release {
    pub const SELF_MANAGED: &str = "OpenShift AI Self-Managed";
    pub const CLOUD_SERVICE: &str = "OpenShift AI Cloud Service";
}

impl Default for Release {
    fn default() -> Self {
        Self { name: "Open Data Hub", version: env!("CARGO_PKG_VERSION") }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub release: Release,
    /// The operator's own namespace.
    pub namespace: String,
    /// Where the webhook's Service and certificate are, if it is the operator's job to register it.
    pub webhook_namespace: Option<String>,
    /// The monitoring namespace of the default DSCInitialization, if one is to be made.
    pub default_dsci: Option<String>,
    /// The folder that holds a tree of manifests for each component.
    pub manifests: Option<PathBuf>,
    /// The value of each `RELATED_IMAGE_X_IMAGE` variable, under `X`.
    pub images: BTreeMap<String, String>,
}

pub fn related_images() -> BTreeMap<String, String> {
    let image = |(variable, value): (std::ffi::OsString, std::ffi::OsString)| {
        let name = variable.to_str()?.strip_prefix("RELATED_IMAGE_")?.strip_suffix("_IMAGE")?.to_owned();
        Some((name, value.into_string().ok().filter(|value| !value.is_empty())?))
    };
    std::env::vars_os().filter_map(image).collect()
}
