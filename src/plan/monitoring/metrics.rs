//! Prometheus and Alertmanager, as a MonitoringStack.

use dsc_operator_api::{
    Quantity,
    services::{Metrics, MetricsResources, MetricsStorage},
};
use serde_json::json;

use super::Facts;
use crate::{
    kinds::{MONITORING_STACK, ROUTE},
    observe::platform::fill_blank,
    plan::Desired,
};

pub const ROUTE_NAME: &str = "data-science-prometheus-route";

pub(super) fn objects(namespace: &str, metrics: &Metrics, facts: &Facts) -> Vec<Desired> {
    let (mut storage, usual_storage) = (metrics.storage.clone().unwrap_or_default(), MetricsStorage::default());
    let (asked, usual) = (metrics.resources.clone().unwrap_or_default(), MetricsResources::default());
    fill_blank(&mut storage.retention, usual_storage.retention);
    let replicas = metrics.replicas.filter(|&count| count > 0).unwrap_or(if facts.has_several_nodes { 2 } else { 1 });
    let stack = json!({
        "retention": storage.retention,
        "resourceSelector": {},
        "alertmanagerConfig": {"disabled": false},
        "prometheusConfig": {
            "replicas": replicas,
            "enableOtlpHttpReceiver": true,
            "persistentVolumeClaim": {"resources": {"requests": {"storage": amount(storage.size, usual_storage.size)}}},
        },
        "resources": {
            "requests": {
                "cpu": amount(asked.cpurequest, usual.cpurequest),
                "memory": amount(asked.memoryrequest, usual.memoryrequest),
            },
            "limits": {
                "cpu": amount(asked.cpulimit, usual.cpulimit),
                "memory": amount(asked.memorylimit, usual.memorylimit),
            },
        },
    });
    let route = json!({"to": {"kind": "Service", "name": "prometheus-operated"}, "port": {"targetPort": "web"}});
    let mut objects =
        vec![MONITORING_STACK.object(namespace, "data-science-monitoringstack").with("spec", stack).into()];
    objects.extend(facts.is_openshift.then(|| ROUTE.object(namespace, ROUTE_NAME).with("spec", route).into()));
    objects
}

/// Go clients write a zero for an amount that was left out.
fn amount(asked: Quantity, default: Quantity) -> String {
    Some(asked.to_string()).filter(|text| text != "0").unwrap_or_else(|| default.to_string())
}
