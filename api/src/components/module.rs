//! A module: a component of release 3.5 that has an operator of its own.

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use super::{CommonSpec, GROUP, kserve::any_object};
use crate::{
    definition::{Definition, written_whole},
    status::{Releases, Status},
};

pub const MODULE: Definition = Definition {
    amend: written_whole,
    ..Definition::new::<Module>(
        GROUP,
        "Module",
        "modules",
        "A component that has an operator of its own. The operator writes this resource from the DataScienceCluster.",
    )
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "components.platform.opendatahub.io", version = "v1alpha1", kind = "Module")]
#[kube(plural = "modules", status = "Status<ModuleDetails>", derive = "PartialEq", schema = "disabled")]
#[serde(default, rename_all = "camelCase")]
pub struct ModuleSpec {
    /// The spec of the resource that the module's operator acts on.
    #[schemars(schema_with = "any_object")]
    pub settings: Map<String, Value>,
    #[serde(flatten)]
    pub common: CommonSpec,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModuleDetails {
    /// Where its web interface is served.
    pub url: Option<String>,
    /// The namespace that workbenches run in by default.
    pub workbench_namespace: Option<String>,
    #[serde(flatten)]
    pub common: Releases,
}
