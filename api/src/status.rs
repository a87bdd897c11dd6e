//! What the operator reports on its resources.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::dsci::OdhRelease;

/// The `observedGeneration` of an object that the operator has not seen yet.
pub const UNOBSERVED: i64 = -1;

/// The types of the conditions that every kind has. Exactly one of these three is true.
pub const READY: &str = "Ready";
pub const RECONCILING: &str = "Reconciling";
pub const STALLED: &str = "Stalled";
/// The condition for the resource's own objects, and for all that has no condition of its own.
pub const PROVISIONING: &str = "ProvisioningSucceeded";
/// The condition for the rollout of the resource's Deployments.
pub const DEPLOYMENTS: &str = "DeploymentsAvailable";

/// The status that all kinds share, with the `Details` of one kind beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Status<Details: Default = NoDetails> {
    /// The state in a word or two. It is `Ready` when all is done.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub phase: String,
    /// The generation of the spec that this status is about, or -1 until the operator has seen the object.
    pub observed_generation: i64,
    /// The digest of the DSCInitialization's spec that this status is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initialization_digest: Option<String>,
    /// What is ready, what is awaited and what went wrong. `Ready`, `Reconciling` and `Stalled` sum up the others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "atomic"))]
    pub conditions: Vec<Condition>,
    /// The objects that the operator made for this resource. It prunes and removes only these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "atomic"))]
    pub inventory: Vec<InventoryEntry>,
    /// The optional objects that were left out because the cluster does not serve their kind.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    #[serde(flatten)]
    pub details: Details,
}

impl<Details: Default> Status<Details> {
    pub fn condition(&self, type_: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.type_ == type_)
    }

    pub fn is_true(&self, type_: &str) -> bool {
        self.condition(type_).is_some_and(|condition| condition.status == ConditionStatus::True)
    }

    /// Whether this status was written for the spec of the object with this metadata.
    pub fn is_current(&self, metadata: &ObjectMeta) -> bool {
        self.observed_generation == metadata.generation.unwrap_or_default()
    }
}

impl<Details: Default> Default for Status<Details> {
    fn default() -> Self {
        Self {
            phase: String::new(),
            observed_generation: UNOBSERVED,
            initialization_digest: None,
            conditions: Vec::new(),
            inventory: Vec::new(),
            skipped: Vec::new(),
            details: Details::default(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct NoDetails {}

/// One aspect of a resource's state.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// The aspect, such as `Ready`.
    #[schemars(length(max = 316), pattern(CONDITION_TYPE))]
    pub type_: String,
    /// Whether the condition holds.
    pub status: ConditionStatus,
    /// The cause, as one CamelCase word for programs.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The cause and what to do about it, for people.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// `Info` or `Warning` when a false condition is no error.
    pub severity: Option<String>,
    /// The generation of the spec that this condition is about.
    #[schemars(range(min = 0))]
    pub observed_generation: Option<i64>,
    /// When `status` last changed.
    pub last_transition_time: Option<Time>,
    /// Not written. Objects from older Open Data Hub releases may have it.
    pub last_heartbeat_time: Option<Time>,
}

/// A Kubernetes qualified name: an optional DNS name and a slash, then a word.
const CONDITION_TYPE: &str =
    r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ConditionStatus {
    True,
    False,
    #[default]
    Unknown,
}

impl From<bool> for ConditionStatus {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

/// An object that the operator made, or is about to make.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InventoryEntry {
    /// The object's API group and version.
    pub api_version: String,
    /// The object's kind.
    pub kind: String,
    /// The object's namespace, unless it is cluster-scoped.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// The object's name.
    pub name: String,
    /// True while the object is planned but not yet created.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
}

/// The details that the DSCInitialization and the DataScienceCluster share.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PlatformDetails {
    /// The release of the platform that is installed.
    pub release: Option<PlatformRelease>,
    /// The release of Open Data Hub whose components run.
    pub odh_release: Option<OdhRelease>,
    /// Not written; the conditions carry errors. Objects from older Open Data Hub releases may have it.
    pub error_message: Option<String>,
    /// Not written; see `inventory`. Objects from older Open Data Hub releases may have it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related_objects: Vec<RelatedObject>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PlatformRelease {
    /// The name of the distribution, such as `Open Data Hub`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Its version.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub version: String,
}

/// A reference to another object.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-map-type" = "atomic"))]
pub struct RelatedObject {
    /// The object's API group and version.
    pub api_version: Option<String>,
    /// The object's kind.
    pub kind: Option<String>,
    /// The object's namespace.
    pub namespace: Option<String>,
    /// The object's name.
    pub name: Option<String>,
    /// The object's UID.
    pub uid: Option<String>,
    /// The revision of the object that is meant.
    pub resource_version: Option<String>,
    /// The part of the object that is meant.
    pub field_path: Option<String>,
}

/// The details of a component that reports nothing but its releases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Releases {
    /// The projects that make up the component, as its manifests name them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
    pub releases: Vec<Release>,
}

/// One project in a component.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    /// The project's name.
    pub name: String,
    /// The version that is installed.
    pub version: Option<String>,
    /// Where its source is.
    pub repo_url: Option<String>,
}

/// The details of a resource that serves a web page.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Address {
    /// Where the web interface is served.
    pub url: Option<String>,
}
