//! Istio's part of the KnativeServing.

use dsc_operator_engine::{json::pointer, prelude::*};
use serde_json::{Value, json};

use super::gateways;
use crate::prerequisites::{
    knative::{INGRESS_GATEWAY, LOCAL_GATEWAY, NAMESPACE},
    mesh::{gateway, gateway::Gateway},
};

/// Annotation. OpenShift's operator otherwise closes Knative's namespace, which only Service Mesh 2 opens to its members.
pub const NO_NETWORK_POLICIES: &str = "serverless.openshift.io/disable-istio-net-policies-generation";

pub fn spec(gateway: &Gateway) -> Value {
    let sidecar = json!({"sidecar.istio.io/inject": "true", "sidecar.istio.io/rewriteAppHTTPProbers": "true"});
    let filter_secrets = json!([{"name": "ENABLE_SECRET_INFORMER_FILTERING_BY_CERT_UID", "value": "true"}]);
    let address = |service: &str| gateway::address(&gateway.namespace, service);
    let mut addresses = json!({format!("local-gateway.{NAMESPACE}.{LOCAL_GATEWAY}"): address(LOCAL_GATEWAY)});
    if let Some(service) = &gateway.service {
        addresses[gateway::address_key()] = address(service).into();
    }
    json!({
        "ingress": {"istio": {"enabled": true}},
        "workloads": [
            {"name": "activator", "annotations": sidecar},
            {"name": "autoscaler", "annotations": sidecar},
            {"name": "net-istio-controller", "env": [{"container": "controller", "envVars": filter_secrets}]},
        ],
        "config": {"istio": addresses},
    })
}

/// The community operator makes Knative's two Gateways itself, and must be told of them.
pub fn spec_with_gateways(gateway: &Gateway, domain: &str, secret: &str, redirects: bool) -> Value {
    let mut http = gateways::http_server(80, domain);
    // The Gateway redirects, and not Knative's own setting for that, with which net-istio would take each model off
    // this Gateway.
    if redirects {
        http.set("/tls/httpsRedirect", true);
    }
    let servers = [gateways::https_server(domain, secret), http];
    let mut spec = spec(gateway);
    spec.set(&pointer("/ingress/istio", INGRESS_GATEWAY), json!({"selector": gateway.selector, "servers": servers}));
    spec.set(&format!("/ingress/istio/{LOCAL_GATEWAY}/selector"), json!(gateway.selector));
    spec
}
