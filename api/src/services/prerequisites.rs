use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::GROUP;
use crate::{
    ManagementState::{self, Managed, Unmanaged},
    components::DNS_NAME,
    definition::{Definition, written_whole},
    schema::namespace_name,
    status::{Releases, Status},
};

pub const PREREQUISITES: Definition = Definition {
    singleton: Some("default-prerequisites"),
    amend: written_whole,
    ..Definition::new::<Prerequisites>(
        GROUP,
        "Prerequisites",
        "prerequisites",
        "The operators and CRDs that the platform installs for itself. The operator writes this resource from the \
         DSCInitialization.",
    )
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "services.platform.opendatahub.io", version = "v1alpha1", kind = "Prerequisites")]
#[kube(plural = "prerequisites", status = "Status<Releases>", derive = "PartialEq", schema = "disabled")]
#[serde(default, rename_all = "camelCase")]
pub struct PrerequisitesSpec {
    /// `Managed` installs what the spec needs and the cluster lacks. `Unmanaged` installs nothing, and hands what was
    /// installed over to you.
    #[schemars(extend("enum" = [Managed, Unmanaged]))]
    pub management_state: ManagementState,
    /// How to subscribe to each package on OpenShift, where that differs from the defaults.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
    pub subscriptions: Vec<SubscriptionOverride>,
}

impl Default for PrerequisitesSpec {
    fn default() -> Self {
        Self { management_state: Unmanaged, subscriptions: Vec::new() }
    }
}

/// The fields have the names that they have in OLM's Subscription.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionOverride {
    /// The package.
    #[schemars(extend("enum" = ["serverless-operator", "servicemeshoperator", "servicemeshoperator3"]))]
    pub name: String,
    /// The CatalogSource. When omitted, `redhat-operators`.
    #[schemars(length(max = 253), pattern(DNS_NAME))]
    pub source: Option<String>,
    /// Its namespace. When omitted, `openshift-marketplace`.
    #[schemars(transform = namespace_name)]
    pub source_namespace: Option<String>,
    /// When omitted, `stable`.
    #[schemars(length(min = 1, max = 253))]
    pub channel: Option<String>,
    /// `Manual` installs and upgrades only when you approve the InstallPlan. When omitted, `Automatic`.
    pub install_plan_approval: Option<InstallPlanApproval>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum InstallPlanApproval {
    #[default]
    Automatic,
    Manual,
}
