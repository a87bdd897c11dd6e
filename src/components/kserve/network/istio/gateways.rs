//! The Istio Gateways in front of Knative and KServe, and the Services through which the cluster reaches them.

use dsc_operator_engine::{external_kinds, prelude::*};
use k8s_openapi::api::core::v1::{Service, ServiceSpec};
use serde_json::{Value, json};

use crate::prerequisites::{
    knative::{INGRESS_GATEWAY, LOCAL_GATEWAY, NAMESPACE},
    mesh::gateway::{Gateway as IngressGateway, port},
};

external_kinds! {
    pub Gateway("networking.istio.io", "v1beta1", "gateways");
}

const KSERVE_LOCAL_GATEWAY: &str = "kserve-local-gateway";
const KNATIVE_LOCAL_PORT: i32 = 8081;
const KSERVE_LOCAL_PORT: i32 = 8445;

pub fn http_server(port: i32, host: &str) -> Value {
    json!({"port": {"number": port, "name": "http", "protocol": "HTTP"}, "hosts": [host]})
}

pub fn https_server(domain: &str, secret: &str) -> Value {
    tls_server(443, domain, json!({"mode": "SIMPLE", "credentialName": secret}))
}

fn mutual_server(port: i32, host: &str) -> Value {
    tls_server(port, host, json!({"mode": "ISTIO_MUTUAL"}))
}

fn tls_server(port: i32, host: &str, tls: Value) -> Value {
    json!({"port": {"number": port, "name": "https", "protocol": "HTTPS"}, "hosts": [host], "tls": tls})
}

fn listen(gateway: &IngressGateway, namespace: &str, name: &str, server: Value) -> DynamicObject {
    Gateway::manifest(namespaced(namespace, name), json!({"selector": gateway.selector, "servers": [server]}))
}

pub fn knative_ingress(gateway: &IngressGateway, domain: &str, secret: &str) -> DynamicObject {
    listen(gateway, NAMESPACE, INGRESS_GATEWAY, https_server(domain, secret))
}

/// Only Service Mesh 2 is set up so that every caller speaks mutual TLS to a gateway.
pub fn knative_local(gateway: &IngressGateway, is_mutual: bool) -> DynamicObject {
    let server = match is_mutual {
        true => mutual_server(KNATIVE_LOCAL_PORT, "*.svc.cluster.local"),
        false => http_server(KNATIVE_LOCAL_PORT, "*"),
    };
    listen(gateway, NAMESPACE, LOCAL_GATEWAY, server)
}

/// What callers inside the cluster use, beside the gateway's pods.
pub fn local_addresses(gateway: &IngressGateway, is_community: bool) -> [Desired; 3] {
    let service = |name: &str, port| {
        let type_ = Some("ClusterIP".into());
        let selector = Some(gateway.selector.clone());
        let spec = Some(ServiceSpec { type_, selector, ports: Some(vec![port]), ..ServiceSpec::default() });
        Service { metadata: namespaced(&gateway.namespace, name), spec, status: None }
            .with_label("experimental.istio.io/disable-gateway-port-translation", "true")
    };
    let server = mutual_server(KSERVE_LOCAL_PORT, "default.host");
    // The community operator applies this Service too, with the same values. One that it made first is left to it.
    let knatives = if is_community { Policy::OwnedUnlessTheirs } else { Policy::Owned };
    [
        // odh-model-controller adds a server for each model.
        Desired {
            initial_fields: &["/spec/servers"],
            ..listen(gateway, &gateway.namespace, KSERVE_LOCAL_GATEWAY, server).into()
        },
        service(KSERVE_LOCAL_GATEWAY, port("https", 443, KSERVE_LOCAL_PORT)).into(),
        Desired::with_policy(knatives, service(LOCAL_GATEWAY, port("http2", 80, KNATIVE_LOCAL_PORT))),
    ]
}
