//! The one component without a block of its own: it follows those that serve models.

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{CommonSpec, GROUP, Nim};
use crate::{
    ManagementState,
    definition::{Column, Definition, READY, REASON, written_whole},
    status::{NoDetails, Status},
};

pub const MODEL_CONTROLLER: Definition = Definition {
    singleton: Some("default-modelcontroller"),
    amend: written_whole,
    columns: &[READY, REASON, Column::text("URI", ".status.URI")],
    ..Definition::new::<ModelController>(
        GROUP,
        "ModelController",
        "modelcontrollers",
        "The controller that gives served models their routes, authorization and monitoring. \
         The operator writes this resource from the DataScienceCluster.",
    )
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "components.platform.opendatahub.io", version = "v1alpha1", kind = "ModelController")]
#[kube(
    plural = "modelcontrollers",
    status = "Status<ModelControllerDetails>",
    derive = "PartialEq",
    schema = "disabled"
)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelControllerSpec {
    /// What the DataScienceCluster says of KServe.
    pub kserve: Followed<FollowedKserve>,
    /// What the DataScienceCluster says of ModelMesh.
    pub model_mesh_serving: Followed<CommonSpec>,
    /// What the DataScienceCluster says of the model registry.
    pub model_registry: Followed<NoDetails>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Followed<Settings: Default> {
    /// `Managed` or `Removed`.
    #[schemars(with = "Option<String>")]
    pub management_state: Option<ManagementState>,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct FollowedKserve {
    /// The integration with NVIDIA NIM.
    pub nim: Nim,
    #[serde(flatten)]
    pub common: CommonSpec,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelControllerDetails {
    /// The archive that the manifests come from, when `devFlags` names one.
    #[serde(rename = "URI")]
    pub uri: Option<String>,
}
