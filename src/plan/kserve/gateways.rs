//! The Istio Gateways in front of Knative and KServe, and the Services through which the cluster reaches them.

use serde_json::{Value, json};

use crate::{
    kinds::{ISTIO_GATEWAY, SERVICE},
    object::Object,
    observe::{
        knative::{INGRESS_GATEWAY, LOCAL_GATEWAY, NAMESPACE},
        mesh::gateway::Gateway,
    },
    plan::{Desired, Policy},
};

const KSERVE_LOCAL_GATEWAY: &str = "kserve-local-gateway";
const KNATIVE_LOCAL_PORT: u16 = 8081;
const KSERVE_LOCAL_PORT: u16 = 8445;

pub fn http_server(port: u16, host: &str) -> Value {
    json!({"port": {"number": port, "name": "http", "protocol": "HTTP"}, "hosts": [host]})
}

pub fn https_server(domain: &str, secret: &str) -> Value {
    tls_server(443, domain, json!({"mode": "SIMPLE", "credentialName": secret}))
}

fn mutual_server(port: u16, host: &str) -> Value {
    tls_server(port, host, json!({"mode": "ISTIO_MUTUAL"}))
}

fn tls_server(port: u16, host: &str, tls: Value) -> Value {
    json!({"port": {"number": port, "name": "https", "protocol": "HTTPS"}, "hosts": [host], "tls": tls})
}

fn listen(gateway: &Gateway, namespace: &str, name: &str, server: Value) -> Object {
    ISTIO_GATEWAY.object(namespace, name).with("spec", json!({"selector": gateway.selector, "servers": [server]}))
}

pub fn knative_ingress(gateway: &Gateway, domain: &str, secret: &str) -> Object {
    listen(gateway, NAMESPACE, INGRESS_GATEWAY, https_server(domain, secret))
}

/// Only Service Mesh 2 is set up so that every caller speaks mutual TLS to a gateway.
pub fn knative_local(gateway: &Gateway, is_mutual: bool) -> Object {
    let server = match is_mutual {
        true => mutual_server(KNATIVE_LOCAL_PORT, "*.svc.cluster.local"),
        false => http_server(KNATIVE_LOCAL_PORT, "*"),
    };
    listen(gateway, NAMESPACE, LOCAL_GATEWAY, server)
}

/// What callers inside the cluster use, beside the gateway's pods.
pub fn local_addresses(gateway: &Gateway, is_community: bool) -> [Desired; 3] {
    let service = |name: &str, port_name: &str, port: u16, target: u16| {
        let ports = json!([{"name": port_name, "protocol": "TCP", "port": port, "targetPort": target}]);
        SERVICE
            .object(&gateway.namespace, name)
            .with_label("experimental.istio.io/disable-gateway-port-translation", "true")
            .with("spec", json!({"type": "ClusterIP", "selector": gateway.selector, "ports": ports}))
    };
    let server = mutual_server(KSERVE_LOCAL_PORT, "default.host");
    // The community operator applies this Service too, with the same values. One that it made first is left to it.
    let knatives = if is_community { Policy::OwnedUnlessTheirs } else { Policy::Owned };
    [
        // odh-model-controller adds a server for each model.
        Desired {
            initial: &["/spec/servers"],
            ..listen(gateway, &gateway.namespace, KSERVE_LOCAL_GATEWAY, server).into()
        },
        service(KSERVE_LOCAL_GATEWAY, "https", 443, KSERVE_LOCAL_PORT).into(),
        Desired::new(knatives, service(LOCAL_GATEWAY, "http2", 80, KNATIVE_LOCAL_PORT)),
    ]
}
