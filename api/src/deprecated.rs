//! Structs that could not grow without breaking programs that name all their fields. They keep the fields that they
//! were released with, and each has a `#[non_exhaustive]` successor.
#![allow(deprecated)]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use crate::{
    ManagementState,
    components::*,
    dsci::{self, DEFAULT_NAMESPACE, Monitoring, TrustedCaBundle},
    infrastructure::Toleration,
    schema::{immutable, namespace_name},
    services::ServiceMeshSpec,
    status::*,
};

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

#[deprecated(note = "use CommonSettings")]
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PlainSpec {
    pub dev_flags: Option<DevFlags>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
    pub deployments: Vec<DeploymentOverride>,
}

#[deprecated(note = "use DeploymentSettings")]
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeploymentOverride {
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    #[schemars(range(min = 0))]
    pub replicas: Option<i32>,
    pub container: Option<String>,
    pub resources: Option<ContainerResources>,
    pub node_selector: Option<BTreeMap<String, String>>,
    pub tolerations: Option<Vec<Toleration>>,
}

#[deprecated(note = "use PipelinesSettings")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PipelinesSpec {
    pub argo_workflows_controllers: ArgoWorkflowsControllers,
    #[serde(flatten)]
    pub common: PlainSpec,
}

#[deprecated(note = "use KueueSettings")]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KueueSpec {
    pub management_state: Option<ManagementState>,
    pub default_cluster_queue_name: String,
    pub default_local_queue_name: String,
    pub auto_create_queues: Option<bool>,
    #[serde(flatten)]
    pub common: PlainSpec,
}

impl Default for KueueSpec {
    fn default() -> Self {
        Self {
            management_state: None,
            default_cluster_queue_name: "default".into(),
            default_local_queue_name: "default".into(),
            auto_create_queues: None,
            common: PlainSpec::default(),
        }
    }
}

#[deprecated(note = "use ModelRegistrySettings")]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelRegistrySpec {
    #[schemars(transform = namespace_name)]
    pub registries_namespace: String,
    #[serde(flatten)]
    pub common: PlainSpec,
}

impl Default for ModelRegistrySpec {
    fn default() -> Self {
        Self { registries_namespace: "odh-model-registries".into(), common: PlainSpec::default() }
    }
}

#[deprecated(note = "use TrustyAiSettings")]
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct TrustyAiSpec {
    pub eval: Evaluation,
    pub mcp_guardrails_mode: Option<bool>,
    #[serde(flatten)]
    pub common: PlainSpec,
}

#[deprecated(note = "use WorkbenchesSettings")]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkbenchesSpec {
    #[schemars(transform = namespace_name, transform = immutable)]
    pub workbench_namespace: String,
    pub workbenches_v2: Option<Component>,
    #[serde(flatten)]
    pub common: PlainSpec,
}

impl Default for WorkbenchesSpec {
    fn default() -> Self {
        Self { workbench_namespace: DEFAULT_NAMESPACE.into(), workbenches_v2: None, common: PlainSpec::default() }
    }
}

#[deprecated(note = "use FollowedKserveSettings")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct FollowedKserve {
    pub nim: Nim,
    #[serde(flatten)]
    pub common: PlainSpec,
}

#[deprecated(note = "use ModelControllerSettings")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelControllerSpec {
    pub kserve: Followed<FollowedKserve>,
    pub model_mesh_serving: Followed<PlainSpec>,
    pub model_registry: Followed<NoDetails>,
}

#[deprecated(note = "use DSCInitializationSpec")]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DsciSpec {
    #[schemars(transform = namespace_name, transform = immutable)]
    pub applications_namespace: String,
    pub monitoring: Monitoring,
    pub service_mesh: ServiceMeshSpec,
    #[serde(rename = "trustedCABundle")]
    pub trusted_ca_bundle: TrustedCaBundle,
    pub dev_flags: Option<dsci::DevFlags>,
}

impl Default for DsciSpec {
    fn default() -> Self {
        Self {
            applications_namespace: DEFAULT_NAMESPACE.into(),
            monitoring: Monitoring::default(),
            service_mesh: ServiceMeshSpec::default(),
            trusted_ca_bundle: TrustedCaBundle::default(),
            dev_flags: None,
        }
    }
}

#[deprecated(note = "use KserveState")]
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KserveDetails {
    pub default_deployment_mode: Option<String>,
    pub serverless_mode: Option<String>,
    pub manifests_source: Option<ManifestsSource>,
    pub shipped_manifests_source: Option<ManifestsSource>,
    #[serde(flatten)]
    pub common: Releases,
}

impl Block for KueueSpec {
    type Spec = Self;
}
