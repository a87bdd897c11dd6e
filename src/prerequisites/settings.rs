//! The platform's placement and the cluster's domain, in the resources from which other operators make pods.

use dsc_operator_engine::{json::merge_by_name, prelude::*};
use serde_json::{Value, json};

use crate::platform::{
    Manifests, cluster_domain,
    placement::{self, FIELDS},
};

/// The fields of those that cannot be given a priority.
const NODES: &[&str] = &["nodeSelector", "tolerations"];

/// A kind, the pointer below which it takes a pod's fields, and which of them.
const PLACES: [(&str, &str, &[&str]); 7] = [
    ("Istio", "/spec/values/pilot", NODES),
    ("Istio", "/spec/values/global", &["priorityClassName"]),
    ("MonitoringStack", "/spec", NODES),
    ("OpenTelemetryCollector", "/spec", &FIELDS),
    ("ServiceMeshControlPlane", "/spec/runtime/defaults/pod", &FIELDS),
    ("Subscription", "/spec/config", NODES),
    ("TempoMonolithic", "/spec", NODES),
];
const TEMPO_PARTS: [&str; 5] = ["compactor", "distributor/component", "ingester", "querier", "queryFrontend/component"];

/// A kind, and its field for the cluster's domain. The others find it by themselves.
const DOMAINS: [(&str, &str); 2] = [
    ("Istio", "/spec/values/global/proxy/clusterDomain"),
    ("ServiceMeshControlPlane", "/spec/proxy/networking/clusterDomain"),
];

/// Knative's Deployments and Jobs on every network. Its operator passes over the names that it does not have.
const KNATIVE_WORKLOADS: [&str; 13] = [
    "3scale-kourier-gateway",
    "activator",
    "autoscaler",
    "autoscaler-hpa",
    "cleanup-serving-",
    "controller",
    "net-gateway-api-controller",
    "net-gateway-api-webhook",
    "net-istio-controller",
    "net-istio-webhook",
    "net-kourier-controller",
    "storage-version-migration-serving-",
    "webhook",
];

pub fn pass_on(objects: &mut [Desired], Manifests { placement, cluster_domain: domain, .. }: &Manifests) {
    for Desired { object, .. } in objects {
        let kind = object.gvk().kind;
        for (_, pod, fields) in PLACES.iter().filter(|(known, ..)| *known == kind) {
            placement::add(&mut object.data, pod, placement, fields);
        }
        for (_, field) in DOMAINS.iter().filter(|(known, _)| *known == kind && domain != cluster_domain::USUAL) {
            object.data.set(field, &**domain);
        }
        let mut nodes = Value::Null;
        placement::add(&mut nodes, "", placement, NODES);
        match &*kind {
            _ if nodes.is_null() => {}
            "KnativeServing" => place_knative(&mut object.data, &nodes),
            "TempoStack" => TEMPO_PARTS.iter().for_each(|part| {
                placement::add(&mut object.data, &format!("/spec/template/{part}"), placement, NODES);
            }),
            _ => {}
        }
    }
}

/// What `serving.knative` says of a workload wins.
fn place_knative(resource: &mut Value, nodes: &Value) {
    let placed = |name: &str| {
        let mut workload = nodes.clone();
        workload.set("/name", name);
        workload
    };
    let mut spec = json!({"workloads": KNATIVE_WORKLOADS.map(placed)});
    merge_by_name(&mut spec, resource.unset("/spec").unwrap_or_default());
    resource.set("/spec", spec);
}
