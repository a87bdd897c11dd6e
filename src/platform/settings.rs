//! What the process was started with. `run` and `plan` take it from the same flags and variables.

use std::collections::BTreeMap;

use dsc_operator_api::status::PlatformRelease;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Distribution {
    #[default]
    OpenDataHub,
    SelfManagedRHOAI,
    ManagedRHOAI,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub distribution: Distribution,
    /// Where the webhook's Service and certificate are, if it is the operator's job to register it.
    pub webhook_namespace: Option<String>,
    /// The value of each `RELATED_IMAGE_X_IMAGE` variable, under `X`.
    pub images: BTreeMap<String, String>,
}

impl Settings {
    pub fn from_process(distribution: Distribution, webhook_namespace: Option<String>) -> Self {
        let image = |(variable, value): (std::ffi::OsString, std::ffi::OsString)| {
            let name = variable.to_str()?.strip_prefix("RELATED_IMAGE_")?.strip_suffix("_IMAGE")?.to_owned();
            Some((name, value.into_string().ok().filter(|value| !value.is_empty())?))
        };
        Self { distribution, webhook_namespace, images: std::env::vars_os().filter_map(image).collect() }
    }

    /// The platform's name and version, as statuses and annotations give them.
    pub fn release(&self) -> PlatformRelease {
        let name = match self.distribution {
            Distribution::OpenDataHub => "Open Data Hub",
            Distribution::SelfManagedRHOAI => "OpenShift AI Self-Managed",
            Distribution::ManagedRHOAI => "OpenShift AI Cloud Service",
        };
        PlatformRelease { name: name.into(), version: env!("CARGO_PKG_VERSION").into() }
    }
}
