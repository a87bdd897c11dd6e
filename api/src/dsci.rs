//! The DSCInitialization: what all components share.

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    ManagementState,
    definition::{Column, Definition},
    images::Images,
    names,
    patches::{MAX_PATCHES, ObjectPatch},
    placement::Placement,
    schema::{immutable, managed_or_removed, namespace_name},
    services::{MonitoringSpec, PrerequisitesSpec, ServiceMeshSpec},
    status::{PlatformDetails, Status},
};

pub const DEFINITION: Definition = Definition {
    short_names: &["dsci"],
    versions: &["v1", "v2"],
    columns: &[
        Column { name: "Age", json_path: ".metadata.creationTimestamp", r#type: "date" },
        Column::text("Phase", ".status.phase"),
        Column::text("Created At", ".metadata.creationTimestamp"),
    ],
    amend: |_, root| {
        let spec = &mut root["properties"]["spec"];
        // Without a spec there would be no stored namespace for the rule of immutability to compare with.
        spec["default"] = serde_json::json!({});
        names::restrict_dsci(spec);
    },
    ..Definition::new::<DSCInitialization>(
        "dscinitialization.opendatahub.io",
        "DSCInitialization",
        "dscinitializations",
        "Sets up what all components share: their namespace, the service mesh, monitoring and trusted certificates. \
         A cluster has one.",
    )
};

pub const DEFAULT_NAMESPACE: &str = "opendatahub";

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "dscinitialization.opendatahub.io", version = "v1", kind = "DSCInitialization", shortname = "dsci")]
#[kube(plural = "dscinitializations", status = "Status<PlatformDetails>", derive = "PartialEq", schema = "disabled")]
#[serde(default, rename_all = "camelCase")]
pub struct DSCInitializationSpec {
    /// The release of Open Data Hub whose components run. When omitted, the one that runs, and `2.35` for a new install.
    pub release: Option<OdhRelease>,
    /// The namespace that the components run in. It is created if it is missing. It cannot be changed later.
    #[schemars(transform = namespace_name, transform = immutable)]
    pub applications_namespace: String,
    /// Metrics, traces and alerts of the platform.
    pub monitoring: Monitoring,
    /// The service mesh, which KServe needs when Knative's network is Istio.
    pub service_mesh: ServiceMeshSpec,
    /// Certificate authorities that workloads trust, as the ConfigMap `odh-trusted-ca-bundle` in their namespaces.
    #[serde(rename = "trustedCABundle")]
    pub trusted_ca_bundle: TrustedCaBundle,
    /// The operators of Knative and of the mesh, and the CRDs of the Gateway API.
    pub prerequisites: Option<PrerequisitesSpec>,
    /// Where the images of all components are pulled from.
    pub images: Option<Images>,
    /// Where the platform's pods run: those of the components, of Knative, of the mesh and of the prerequisites.
    pub placement: Option<Placement>,
    /// The DNS domain of the cluster, such as `cluster.local`. When omitted, the one in the operator's own pod.
    #[schemars(length(max = 253), pattern(r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\.?)?$"))]
    pub cluster_domain: Option<String>,
    /// Changes to any object that the operator installs. They are applied in order, after all other settings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_PATCHES))]
    pub patches: Vec<ObjectPatch>,
    /// Settings for debugging the operator.
    pub dev_flags: Option<DevFlags>,
}

/// A release of Open Data Hub. Each has its own table of components and its own manifests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
pub enum OdhRelease {
    #[default]
    #[serde(rename = "2.35")]
    #[strum(to_string = "2.35")]
    V2_35,
    #[serde(rename = "3.5")]
    #[strum(to_string = "3.5")]
    V3_5,
}

impl Default for DSCInitializationSpec {
    fn default() -> Self {
        Self {
            release: None,
            applications_namespace: DEFAULT_NAMESPACE.into(),
            monitoring: Monitoring::default(),
            service_mesh: ServiceMeshSpec::default(),
            trusted_ca_bundle: TrustedCaBundle::default(),
            prerequisites: None,
            images: None,
            placement: None,
            cluster_domain: None,
            patches: Vec::new(),
            dev_flags: None,
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Monitoring {
    /// `Managed` sets up monitoring. `Removed`, or no value, takes it away.
    #[schemars(transform = managed_or_removed)]
    pub management_state: Option<ManagementState>,
    #[serde(flatten)]
    pub spec: MonitoringSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct TrustedCaBundle {
    /// `Managed` keeps the ConfigMaps current, `Unmanaged` leaves them as they are, and `Removed` deletes them.
    pub management_state: ManagementState,
    /// Your own certificate authorities, in PEM.
    #[serde(rename = "customCABundle")]
    pub custom_ca_bundle: String,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DevFlags {
    /// How much the operator logs: `error`, `info`, `debug`, or a number that grows with the detail.
    pub log_level: Option<String>,
    /// Has no effect. Use `logLevel`.
    pub logmode: LogMode,
    /// Has no effect. Use a component's `devFlags.manifests`.
    pub manifests_uri: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LogMode {
    Devel,
    Development,
    Prod,
    #[default]
    Production,
    Default,
}
