use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::GROUP;
use crate::{components::DNS_NAME, definition::Definition, schema::namespace_name, status::Status};

pub const GATEWAY_CONFIG: Definition = Definition {
    singleton: Some("default-gateway"),
    amend: |_, root| root["properties"]["spec"]["default"] = serde_json::json!({}),
    ..Definition::new::<GatewayConfig>(
        GROUP,
        "GatewayConfig",
        "gatewayconfigs",
        "The gateway and the login in front of the web interfaces of release 3.5. The operator creates it, and it is \
         then yours to edit.",
    )
};

/// The name of the Gateway.
pub const GATEWAY_NAME: &str = "data-science-gateway";
const DURATION: &str = r"^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$";

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "services.platform.opendatahub.io", version = "v1alpha1", kind = "GatewayConfig")]
#[kube(plural = "gatewayconfigs", status = "Status<GatewayDetails>", derive = "PartialEq", schema = "disabled")]
#[serde(default, rename_all = "camelCase")]
pub struct GatewayConfigSpec {
    /// A GatewayClass that Istio serves. When omitted, the operator makes one for OpenShift's own controller.
    #[schemars(length(max = 253), pattern(DNS_NAME))]
    pub gateway_class_name: Option<String>,
    /// The namespace of the Gateway and of its login proxy. When omitted, `openshift-ingress`.
    #[schemars(transform = namespace_name)]
    pub namespace: Option<String>,
    /// The domain that the host is under. When omitted, that of OpenShift's router.
    #[schemars(
        length(max = 253),
        pattern(r"^(\*\.)?([a-z0-9]([-a-z0-9]*[a-z0-9])?\.)*[a-z0-9]([-a-z0-9]*[a-z0-9])?$")
    )]
    pub domain: Option<String>,
    /// The first label of the host. When omitted, `rh-ai`.
    #[schemars(transform = namespace_name)]
    pub subdomain: Option<String>,
    /// How requests reach the Gateway. When omitted, `OcpRoute` on OpenShift and `LoadBalancer` elsewhere.
    pub ingress_mode: Option<IngressMode>,
    /// The certificate of a `LoadBalancer`.
    pub certificate: Option<GatewayCertificate>,
    /// The provider that users log in with, unless OpenShift's own login is in use.
    pub oidc: Option<Oidc>,
    /// The cookie that keeps a user logged in.
    pub cookie: Option<Cookie>,
    /// How long the Gateway waits for the login proxy. When omitted, `5s`.
    #[schemars(length(max = 63), pattern(DURATION))]
    pub auth_proxy_timeout: Option<String>,
    /// An older name for `authProxyTimeout`, over which it wins.
    #[schemars(length(max = 63), pattern(DURATION))]
    pub auth_timeout: Option<String>,
    /// The NetworkPolicy of the login proxy.
    pub network_policy: Option<GatewayNetworkPolicy>,
    /// A Secret beside the Gateway whose `ca.crt` has signed the provider's certificate.
    #[serde(rename = "providerCASecretName")]
    pub provider_ca_secret_name: Option<String>,
    /// Whether the provider's certificate is checked. When omitted, it is.
    pub verify_provider_certificate: Option<bool>,
    /// Whether a token of the cluster counts as a login. When omitted, it does.
    pub enable_k8s_token_validation: Option<bool>,
}

impl GatewayConfigSpec {
    pub fn gateway_namespace(&self) -> &str {
        self.namespace.as_deref().filter(|name| !name.is_empty()).unwrap_or("openshift-ingress")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum IngressMode {
    OcpRoute,
    LoadBalancer,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GatewayCertificate {
    /// Where it comes from. When omitted, `OpenshiftDefaultIngress` on OpenShift and `SelfSigned` elsewhere.
    pub type_: Option<GatewayCertificateType>,
    /// The Secret that holds it, beside the Gateway. When omitted, `data-science-gatewayconfig-tls`.
    pub secret_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum GatewayCertificateType {
    SelfSigned,
    Provided,
    OpenshiftDefaultIngress,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Oidc {
    /// The provider's issuer.
    #[serde(rename = "issuerURL")]
    pub issuer_url: String,
    /// The name that the provider knows the gateway by.
    #[serde(rename = "clientID")]
    pub client_id: String,
    /// Where the client's secret is.
    pub client_secret_ref: SecretKey,
    /// The namespace of that Secret. When omitted, the Gateway's.
    #[schemars(transform = namespace_name)]
    pub secret_namespace: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SecretKey {
    /// The Secret's name.
    pub name: String,
    /// The key. When omitted, `clientSecret`.
    pub key: Option<String>,
    /// It has no effect.
    pub optional: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cookie {
    /// How long it lasts. When omitted, `24h`.
    #[schemars(length(max = 63), pattern(DURATION))]
    pub expire: Option<String>,
    /// How often its token is renewed. When omitted, `1h`.
    #[schemars(length(max = 63), pattern(DURATION))]
    pub refresh: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GatewayNetworkPolicy {
    /// The rule that lets only the Gateway call the proxy.
    pub ingress: Option<Enabled>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Enabled {
    /// Whether it is made.
    pub enabled: bool,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GatewayDetails {
    /// The gateway's host.
    pub domain: Option<String>,
}
