use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use super::{CommonSpec, Component, DNS_NAME, KserveV3Spec, Routing, RoutingType, overrides::documents};
use crate::{
    ManagementState,
    images::IMAGE,
    schema::{managed_or_removed, rule},
    status::Releases,
};

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KserveSpec {
    /// Whose KServe runs: the project's own release (`Community`), the one in the operator (`BuiltIn`) or that of
    /// `OpenDataHub`. When omitted, a KServe that runs stays as it is. A new one is Open Data Hub's on OpenShift and
    /// `Community` elsewhere, as far as the operator has their manifests.
    pub distribution: Option<Distribution>,
    /// The release of `Community`, such as `v0.20.0`. When omitted, the one that runs, or else the newest.
    #[schemars(length(min = 1, max = 63))]
    pub version: Option<String>,
    /// Whether to take over a KServe that Helm or kubectl installed in the applications namespace.
    pub adopt: Option<bool>,
    /// Whether an adoption goes on although it changes settings. When omitted, it stalls and names them.
    pub accept_losses: Option<bool>,
    /// Changes to the distribution's ClusterServingRuntimes. Those that are not named are installed as they are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
    pub runtimes: Vec<RuntimeOverride>,
    /// The controller of LLMInferenceServices, and its presets. It needs `Community` and the Gateway API.
    pub llm: Option<Component>,
    /// Knative Serving, which runs models in Serverless mode. When omitted it is `Managed`, except in a `v2`
    /// DataScienceCluster, where it is `Removed`.
    pub serving: ServingSpec,
    /// How a model runs unless it chooses for itself: on Knative (`Serverless`) or as a plain Deployment
    /// (`RawDeployment`). When omitted it is `Serverless`, or `RawDeployment` if `serving` is `Removed`.
    pub default_deployment_mode: Option<DeploymentMode>,
    /// Whether the Service of a RawDeployment model has a cluster IP (`Headed`) or not (`Headless`).
    pub raw_deployment_service_config: RawServiceConfig,
    /// How RawDeployment models are exposed. Each field that is omitted keeps the manifests' setting.
    pub ingress: Option<Routing>,
    /// Changes to the JSON values of the ConfigMap `inferenceservice-config`, by its keys. Each is an object, or one as
    /// JSON text, and is merged key by key after all other settings. In JSON text, `null` removes a key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "documents")]
    pub config: BTreeMap<String, Value>,
    /// Whether what a model needs, such as KServe, Knative or its runtime, stays until the last such model has gone
    /// (`Wait`, the default), or is removed regardless (`Proceed`).
    pub when_models_exist: Option<WhenModelsExist>,
    /// Whether every model needs a token (`Required`), or only those that ask for one themselves or through their
    /// namespace (`OnRequest`, the default).
    pub authentication: Option<Authentication>,
    /// The integration with NVIDIA NIM.
    pub nim: Nim,
    #[serde(flatten)]
    pub common: CommonSpec,
    #[serde(flatten)]
    pub v3: KserveV3Spec,
}

impl KserveSpec {
    pub fn sets_routing(&self) -> bool {
        self.ingress.as_ref().is_some_and(|it| *it != Routing::default()) || self.config.contains_key("ingress")
    }

    pub fn requires_authentication(&self) -> bool {
        self.authentication == Some(Authentication::Required)
    }

    pub fn adopts(&self) -> bool {
        self.adopt == Some(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Distribution {
    BuiltIn,
    Community,
    OpenDataHub,
}

/// Changes to one runtime.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeOverride {
    /// The name of the ClusterServingRuntime, such as `kserve-sklearnserver`.
    #[schemars(length(max = 253), pattern(DNS_NAME))]
    pub name: String,
    /// `Managed`, or no value, installs it. `Removed` takes it away.
    #[schemars(transform = managed_or_removed)]
    pub management_state: Option<ManagementState>,
    /// The image of its model server.
    #[schemars(length(max = 512), pattern(IMAGE))]
    pub image: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DeploymentMode {
    Serverless,
    RawDeployment,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RawServiceConfig {
    #[default]
    Headless,
    Headed,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ServingSpec {
    /// `Managed` creates the KnativeServing and its gateways. `Unmanaged` uses the Knative that you set up. `Removed`
    /// runs KServe without Knative.
    pub management_state: ManagementState,
    /// The name of the KnativeServing, in the namespace `knative-serving`.
    pub name: String,
    /// The gateway through which requests from outside reach the models.
    pub ingress_gateway: IngressGateway,
    /// What carries requests to the models of a `Managed` Knative. Only `Istio`, the default, needs a service mesh.
    pub network: Option<Network>,
    /// Merged into the spec of the KnativeServing, after all other settings. Lists of named things are merged by name.
    #[schemars(schema_with = "any_object")]
    pub knative: Option<Map<String, Value>>,
}

pub(super) fn any_object(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Network {
    #[default]
    Istio,
    Kourier,
    #[serde(rename = "GatewayAPI")]
    GatewayApi,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum WhenModelsExist {
    Proceed,
    #[default]
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Authentication {
    OnRequest,
    Required,
}

impl Default for ServingSpec {
    fn default() -> Self {
        Self {
            management_state: ManagementState::Managed,
            name: "knative-serving".into(),
            ingress_gateway: IngressGateway::default(),
            network: None,
            knative: None,
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct IngressGateway {
    /// The host that the gateway answers for, usually a wildcard such as `*.apps.example.com`. When omitted, every
    /// host under OpenShift's ingress domain.
    pub domain: Option<String>,
    /// The Service of the mesh's ingress gateway, as `namespace/name`. When omitted, the gateway that comes with the
    /// mesh, or else the Service beside the control plane whose label `istio` is `ingressgateway` or `ingress`.
    #[schemars(
        length(max = 127),
        regex(pattern = r"^(([a-z0-9]([-a-z0-9]*[a-z0-9])?/)?[a-z0-9]([-a-z0-9]*[a-z0-9])?)?$")
    )]
    pub service: Option<String>,
    /// The gateway's TLS certificate.
    pub certificate: Certificate,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = rule("!has(self.type) || self.type != 'CertManager' || has(self.issuerRef)", "type CertManager needs issuerRef"))]
pub struct Certificate {
    /// Where it comes from: the operator issues it (`SelfSigned`), you create the Secret (`Provided`), cert-manager
    /// issues it (`CertManager`), or it is a copy of that of OpenShift's router (`OpenshiftDefaultIngress`).
    pub type_: CertificateType,
    /// The Secret that holds it, in the namespace of the ingress gateway. When omitted, `knative-serving-cert`.
    pub secret_name: Option<String>,
    /// The issuer, for the type `CertManager`.
    pub issuer_ref: Option<IssuerRef>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct IssuerRef {
    /// Its name.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// `ClusterIssuer`, or by default an `Issuer` in the gateway's namespace.
    pub kind: Option<String>,
    /// The API group of an external issuer.
    pub group: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum CertificateType {
    SelfSigned,
    Provided,
    CertManager,
    #[default]
    OpenshiftDefaultIngress,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Nim {
    /// `Managed` lets users serve NIM models. `Removed` does not.
    #[schemars(transform = managed_or_removed)]
    pub management_state: ManagementState,
    /// Whether NIM must work without the internet. It has no effect.
    pub air_gapped: Option<bool>,
}

impl Default for Nim {
    fn default() -> Self {
        Self { management_state: ManagementState::Managed, air_gapped: None }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KserveDetails {
    /// The mode that KServe is configured to use for a model that does not choose one.
    pub default_deployment_mode: Option<String>,
    /// `Managed` when models can run in Serverless mode, else `Removed`.
    pub serverless_mode: Option<String>,
    /// Whether a Serverless model would run on Istio.
    pub has_mesh: Option<bool>,
    /// Whose KServe is installed. It stays so until the spec names another.
    pub distribution: Option<Distribution>,
    /// The release that runs. During an upgrade it is the old one, until the rollout has finished.
    pub version: Option<String>,
    /// Where KServe's manifests come from: the operator's binary (`BuiltIn`), its manifests folder (`Folder`) or
    /// `devFlags` (`Download`).
    pub manifests_source: Option<ManifestsSource>,
    /// While `manifestsSource` is `Download`, the source that KServe returns to when `devFlags` is cleared.
    pub shipped_manifests_source: Option<ManifestsSource>,
    /// The `ingress.type` that the spec last named.
    pub ingress_type: Option<RoutingType>,
    /// The namespace of the gateway's certificate.
    pub gateway_namespace: Option<String>,
    /// The Secret that the gateway is told of.
    pub gateway_secret: Option<String>,
    /// The digest of the mirrors that the models' images are from.
    pub pulled_mirrors: Option<String>,
    #[serde(flatten)]
    pub common: Releases,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ManifestsSource {
    BuiltIn,
    Folder,
    Download,
}
