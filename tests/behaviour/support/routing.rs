//! The kinds that route requests to models, and edits of KServe's routing.

use sandbox::crds::{Crd, Scope};

use super::*;

pub const HTTP_ROUTE: Kind = Kind::new("gateway.networking.k8s.io/v1", "HTTPRoute");
pub const EDGE: Id = Kind::new(HTTP_ROUTE.api_version, "Gateway").at("default", "edge");
pub const MODEL_PATH: &str = "/serving/{{ .Namespace }}/{{ .Name }}";

const AUTH_CONFIG: Id = Kind::new("authorino.kuadrant.io/v1beta3", "AuthConfig").at("default", "iris");

impl Cluster {
    pub fn add_auth_config(&self) -> Result<()> {
        self.install_crds(&[Crd("authorino.kuadrant.io", "AuthConfig", &["v1beta3"], Scope::Namespaced).object()])?;
        self.apply(&AUTH_CONFIG.empty()).map(drop)
    }

    pub fn install_gateway_api(&self) -> Result<()> {
        self.install_crds(&gateway_api())
    }

    /// With a net-gateway-api of the user's, as not every release of Knative's operator has one.
    pub fn install_knative_on_gateway_api(&self) -> Result<()> {
        self.install_knative_operator()?;
        self.install_gateway_api()?;
        self.create_namespaces(&[KNATIVE.namespace])?;
        self.apply(&workload(KNATIVE.namespace, "net-gateway-api-controller")).map(drop)
    }

    /// Replaces one whole field of `spec.components.kserve`.
    pub fn set_kserve(&self, field: &str, value: Value) -> Result<()> {
        self.set(THE_DSC, &format!("/spec/components/kserve/{field}"), value).map(drop)
    }
}

pub fn gateway_api() -> [Object; 3] {
    ["Gateway", "GatewayClass", "HTTPRoute"].map(|kind| {
        let scope = if kind == "GatewayClass" { Scope::Cluster } else { Scope::Namespaced };
        let mut crd = Crd("gateway.networking.k8s.io", kind, &["v1"], scope).object();
        crd["metadata"]["annotations"] = json!({"api-approved.kubernetes.io": "unapproved, for tests"});
        crd
    })
}
