//! Structs that could not grow without breaking programs that name all their fields. They keep the fields that they
//! were released with, and each has a `#[non_exhaustive]` successor.
#![allow(deprecated)]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{components::*, status::*};

#[deprecated(note = "use DataScienceClusterSpec")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DscSpec {
    pub components: Components,
}

#[deprecated(note = "use DataScienceClusterDetails")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DscDetails {
    pub components: ComponentStatuses,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub installed_components: BTreeMap<String, bool>,
    #[serde(flatten)]
    pub platform: PlatformDetails,
}

#[deprecated(note = "use ComponentSpecs")]
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Components {
    pub codeflare: Option<Component<PlainSpec>>,
    pub dashboard: Option<Component<PlainSpec>>,
    pub datasciencepipelines: Option<Component<PipelinesSpec>>,
    pub feastoperator: Option<Component<PlainSpec>>,
    pub kserve: Option<Component<KserveSpec>>,
    pub kueue: Option<KueueSpec>,
    pub llamastackoperator: Option<Component<PlainSpec>>,
    pub modelmeshserving: Option<Component<PlainSpec>>,
    pub modelregistry: Option<Component<ModelRegistrySpec>>,
    pub ray: Option<Component<PlainSpec>>,
    pub trainingoperator: Option<Component<PlainSpec>>,
    pub trustyai: Option<Component<TrustyAiSpec>>,
    pub workbenches: Option<Component<WorkbenchesSpec>>,
    pub aipipelines: Option<Component<PipelinesSpec>>,
    #[serde(flatten)]
    pub modules: Modules,
}

#[deprecated(note = "use ComponentStates")]
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ComponentStatuses {
    pub codeflare: Option<ComponentStatus<Releases>>,
    pub dashboard: Option<ComponentStatus<Address>>,
    pub datasciencepipelines: Option<ComponentStatus<Releases>>,
    pub feastoperator: Option<ComponentStatus<Releases>>,
    pub kserve: Option<ComponentStatus<KserveDetails>>,
    pub kueue: Option<ComponentStatus<Releases>>,
    pub llamastackoperator: Option<ComponentStatus<Releases>>,
    pub modelmeshserving: Option<ComponentStatus<Releases>>,
    pub modelregistry: Option<ComponentStatus<ModelRegistryDetails>>,
    pub ray: Option<ComponentStatus<Releases>>,
    pub trainingoperator: Option<ComponentStatus<Releases>>,
    pub trustyai: Option<ComponentStatus<Releases>>,
    pub workbenches: Option<ComponentStatus<WorkbenchesDetails>>,
    pub aipipelines: Option<ComponentStatus<Releases>>,
    #[serde(flatten)]
    pub modules: ModuleStatuses,
}
