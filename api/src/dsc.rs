//! The DataScienceCluster: which components run.

use std::collections::BTreeMap;

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    ManagementState,
    components::{ComponentSpecs, ComponentStatuses},
    definition::Definition,
    names,
    status::{PlatformDetails, Status},
};

pub const DEFINITION: Definition = Definition {
    short_names: &["dsc"],
    versions: &["v1", "v2"],
    amend: |version, root| {
        default_serving(version, root);
        names::restrict_dsc(&mut root["properties"]["spec"]);
    },
    ..Definition::new::<DataScienceCluster>(
        "datasciencecluster.opendatahub.io",
        "DataScienceCluster",
        "datascienceclusters",
        "Chooses the components of the platform, and reports whether they are ready. A cluster has one.",
    )
};

/// The only difference between the versions. Both give the block itself a default, so that it is always stored:
/// otherwise any write through `v2`, such as `kubectl label`, would switch off the Knative that a `v1` file asked for.
fn default_serving(version: &str, root: &mut Value) {
    // kube's types cannot read an object that has no spec.
    root["properties"]["spec"]["default"] = json!({});
    let kserve = &mut root["properties"]["spec"]["properties"]["components"]["properties"]["kserve"];
    kserve["properties"]["serving"]["default"] = match version {
        "v1" => json!({}),
        _ => json!({ "managementState": ManagementState::Removed }),
    };
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "datasciencecluster.opendatahub.io", version = "v1", kind = "DataScienceCluster", shortname = "dsc")]
#[kube(
    plural = "datascienceclusters",
    status = "Status<DataScienceClusterDetails>",
    derive = "PartialEq",
    schema = "disabled"
)]
#[serde(default, rename_all = "camelCase")]
pub struct DataScienceClusterSpec {
    /// The components and their settings. One that is not listed is not installed.
    pub components: ComponentSpecs,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DataScienceClusterDetails {
    /// The state of each component.
    pub components: ComponentStatuses,
    /// Whether each component is enabled, by its older name. Enabled does not mean ready.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub installed_components: BTreeMap<String, bool>,
    #[serde(flatten)]
    pub platform: PlatformDetails,
}
