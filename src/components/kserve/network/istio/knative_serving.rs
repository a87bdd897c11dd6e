//! The KnativeServing.

use dsc_operator_engine::prelude::*;
use serde_json::{Map, json};

use super::gateways;
use crate::prerequisites::{
    knative::{INGRESS_GATEWAY, KnativeServing, LOCAL_GATEWAY, NAMESPACE},
    mesh::gateway::Gateway,
};

pub fn resource(name: &str, gateway: &Gateway) -> DynamicObject {
    let sidecar = json!({"sidecar.istio.io/inject": "true", "sidecar.istio.io/rewriteAppHTTPProbers": "true"});
    let filter_secrets = json!([{"name": "ENABLE_SECRET_INFORMER_FILTERING_BY_CERT_UID", "value": "true"}]);
    let pod_fields = [
        "affinity",
        "nodeselector",
        "tolerations",
        "persistent-volume-write",
        "persistent-volume-claim",
        "schedulername",
    ];
    let features = pod_fields
        .map(|field| format!("kubernetes.podspec-{field}"))
        .into_iter()
        .chain(["multi-container-probing".into()]);
    let address = |service: &str| format!("{service}.{}.svc.cluster.local", gateway.namespace);
    let mut addresses = json!({format!("local-gateway.{NAMESPACE}.{LOCAL_GATEWAY}"): address(LOCAL_GATEWAY)});
    if let Some(service) = &gateway.service {
        addresses[format!("gateway.{NAMESPACE}.{INGRESS_GATEWAY}")] = address(service).into();
    }
    let spec = json!({
        "ingress": {"istio": {"enabled": true}},
        "workloads": [
            {"name": "activator", "annotations": sidecar},
            {"name": "autoscaler", "annotations": sidecar},
            {"name": "net-istio-controller", "env": [{"container": "controller", "envVars": filter_secrets}]},
        ],
        "config": {
            "autoscaler": {"allow-zero-initial-scale": "true"},
            "features": features.map(|feature| (feature, json!("enabled"))).collect::<Map<_, _>>(),
            "istio": addresses,
        },
    });
    KnativeServing::manifest(namespaced(NAMESPACE, name), spec)
        .with_annotation("serverless.openshift.io/default-enable-http2", "true")
}

/// What the community operator must be told: its two Gateways, and the hosts that OpenShift's would work out itself.
pub fn for_community(mut serving: DynamicObject, gateway: &Gateway, domain: &str, secret: &str) -> DynamicObject {
    let servers = [gateways::https_server(domain, secret), gateways::http_server(80, domain)];
    let outside = json!({"selector": gateway.selector, "servers": servers});
    serving.data.set(&["spec", "ingress", "istio", INGRESS_GATEWAY], outside);
    serving.data.set(&["spec", "ingress", "istio", LOCAL_GATEWAY, "selector"], json!(gateway.selector));
    serving.data.set(&["spec", "config", "domain", domain.trim_start_matches("*.")], "");
    // A wildcard certificate covers one label, and Knative's own template has two.
    serving.data.set(&["spec", "config", "network", "domain-template"], "{{.Name}}-{{.Namespace}}.{{.Domain}}");
    serving
}
