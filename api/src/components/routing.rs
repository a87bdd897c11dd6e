//! How RawDeployment models are reached from outside the cluster.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::schema::rule;

/// A host name, and the name of most objects.
pub const DNS_NAME: &str = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
/// `namespace/name`. KServe takes no dot in a Gateway's name.
pub const GATEWAY_REFERENCE: &str = "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?/[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$";
pub(crate) const DNS_NAME_OR_EMPTY: &str = r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$";

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Routing {
    /// What KServe makes for each model: nothing (`None`, the default), an Ingress (`Ingress`) or HTTPRoutes (`GatewayAPI`).
    pub type_: Option<RoutingType>,
    /// The class of each Ingress. `""` sets none, so that the cluster's default class, or a model's annotation
    /// `kubernetes.io/ingress.class`, decides.
    #[schemars(length(max = 253), regex(pattern = DNS_NAME_OR_EMPTY))]
    pub class_name: Option<String>,
    /// The parent Gateway of each HTTPRoute, as `namespace/name`.
    #[schemars(regex(pattern = GATEWAY_REFERENCE))]
    pub gateway: Option<String>,
    /// The domain that the models' hosts are in, such as `models.example.com`.
    #[schemars(length(max = 253), regex(pattern = DNS_NAME))]
    pub domain: Option<String>,
    /// A Go template for a model's host, such as `{{ .Name }}-{{ .Namespace }}.{{ .IngressDomain }}`.
    #[schemars(length(max = 1024), transform = rule(
        "self == '' || (self.matches('[.]Name([^s]|$)') && self.contains('.Namespace'))",
        "each model needs a host of its own, so use both .Name and .Namespace",
    ))]
    pub domain_template: Option<String>,
    /// A Go template for a path on `domain` that also leads to the model, such as
    /// `/serving/{{ .Namespace }}/{{ .Name }}`. An Ingress does not get it.
    #[schemars(length(max = 1024), transform = rule(
        "self == '' || self.startsWith('/') || self.startsWith('{{')",
        "a path starts with a slash",
    ))]
    pub path_template: Option<String>,
    /// The scheme of the URL in a model's status. It sets up no TLS. When omitted, `https` where the platform serves a
    /// certificate, which then also redirects plain HTTP.
    pub url_scheme: Option<UrlScheme>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RoutingType {
    None,
    Ingress,
    #[serde(rename = "GatewayAPI")]
    GatewayApi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UrlScheme {
    Http,
    Https,
}
