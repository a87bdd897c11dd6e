//! Registries other than those that the manifests name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::components::DNS_NAME;

/// A registry's host, and any leading segments of a repository's path.
pub const REPOSITORY: &str = r"^[a-zA-Z0-9]([-.a-zA-Z0-9]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]([-._a-z0-9]*[a-z0-9])?)*$";
/// The same, with a tag or a digest if it has one.
pub const IMAGE: &str = r"^[a-zA-Z0-9][-._:/a-zA-Z0-9]*(@[a-z0-9]+:[a-f0-9]+)?$";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Images {
    /// Each image is pulled from the mirror whose `source` is the longest that it starts with, in whole segments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["source"]))]
    pub mirrors: Vec<Mirror>,
    /// The names of Secrets that pods pull with. None is copied: create each in every namespace that runs such pods.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(inner(length(max = 253), pattern(DNS_NAME)))]
    pub pull_secrets: Vec<String>,
}

/// A copy of a registry, or of a part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mirror {
    /// The start of the images' names, with the registry, such as `docker.io/kserve`.
    #[schemars(length(max = 253), pattern(REPOSITORY))]
    pub source: String,
    /// What takes its place, such as `registry.example.org/kserve`.
    #[schemars(length(max = 253), pattern(REPOSITORY))]
    pub mirror: String,
}
