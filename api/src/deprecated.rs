//! Structs that could not grow without breaking programs that name all their fields. They keep the fields that they
//! were released with, and each has a `#[non_exhaustive]` successor.
#![allow(deprecated)]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use crate::{ManagementState, components::*, status::*};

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

#[deprecated(note = "use KserveSettings")]
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KserveSpec {
    pub serving: Serving,
    pub default_deployment_mode: Option<DeploymentMode>,
    pub raw_deployment_service_config: RawServiceConfig,
    pub ingress: Option<Routing>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "documents")]
    pub config: BTreeMap<String, Value>,
    pub nim: Nim,
    #[serde(flatten)]
    pub common: PlainSpec,
    #[serde(flatten)]
    pub v3: KserveV3Settings,
}

impl KserveSpec {
    pub fn sets_routing(&self) -> bool {
        self.ingress.as_ref().is_some_and(|it| *it != Routing::default()) || self.config.contains_key("ingress")
    }
}

#[deprecated(note = "use ServingSettings")]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Serving {
    pub management_state: ManagementState,
    pub name: String,
    pub ingress_gateway: IngressGateway,
}

impl Default for Serving {
    fn default() -> Self {
        Self {
            management_state: ManagementState::Managed,
            name: "knative-serving".into(),
            ingress_gateway: IngressGateway::default(),
        }
    }
}
