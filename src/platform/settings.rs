//! What the process was started with. `run` and `plan` take it from the same flags and variables.

use std::{collections::BTreeMap, env, ffi::OsString, fs, path::Path};

use dsc_operator_api::status::PlatformRelease;
use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::download::lock;

use super::Definition;
use crate::admission::registration::Endpoint;

/// The name under which the shipped manifests run the operator.
pub const OPERATOR_IMAGE: &str = concat!("dsc-operator:", env!("CARGO_PKG_VERSION"));
pub const LOCK: &str = include_str!("../../config/manifests.lock.yaml");

/// `folder` holds the manifests. If it was fetched with another lock file, that one's tags win.
pub fn pinned_tags(folder: Option<&Path>) -> lock::Tags {
    let receipt = folder.and_then(|folder| fs::read_to_string(folder.join(lock::RECEIPT)).ok());
    [LOCK].into_iter().chain(receipt.as_deref()).flat_map(lock::tags).flatten().collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Product {
    #[default]
    OpenDataHub,
    SelfManagedRHOAI,
    ManagedRHOAI,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub product: Product,
    /// `None` while the webhook is off.
    pub webhook: Option<Endpoint>,
    /// The value of each variable that begins with `RELATED_IMAGE_`, by its whole name.
    pub images: BTreeMap<String, String>,
}

impl Settings {
    pub fn from_process(product: Product, webhook: Option<Endpoint>) -> Self {
        let image = |(variable, value): (OsString, OsString)| {
            let name = variable.into_string().ok().filter(|name| name.starts_with("RELATED_IMAGE_"))?;
            Some((name, value.into_string().ok().filter(|value| !value.is_empty())?))
        };
        Self { product, webhook, images: env::vars_os().filter_map(image).collect() }
    }

    /// Names the variables that none of these components reads.
    pub fn unknown_images(&self, components: impl Iterator<Item = Definition>) -> Option<Condition> {
        let known: Vec<_> = components.flat_map(|each| each.image_variables()).map(|(_, name)| name).collect();
        let unknown: Vec<_> = self.images.keys().filter(|name| !known.contains(name)).map(String::as_str).collect();
        let message = format!("variables of the operator that replace no image: {}", unknown.join(", "));
        (!unknown.is_empty()).then(|| Condition::warning("ImagesKnown", Reason::UnknownImage, message))
    }

    /// The platform's name and version, as statuses and annotations give them.
    pub fn release(&self) -> PlatformRelease {
        let name = match self.product {
            Product::OpenDataHub => "Open Data Hub",
            Product::SelfManagedRHOAI => "OpenShift AI Self-Managed",
            Product::ManagedRHOAI => "OpenShift AI Cloud Service",
        };
        PlatformRelease { name: name.into(), version: env!("CARGO_PKG_VERSION").into() }
    }
}
