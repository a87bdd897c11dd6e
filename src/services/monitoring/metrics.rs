//! Prometheus and Alertmanager, as a MonitoringStack.

use dsc_operator_api::{
    Quantity,
    services::{Metrics, MetricsResources, MetricsStorage},
};
use dsc_operator_engine::{external_kinds, prelude::*};
use serde_json::json;

use crate::platform::or_default_name;

external_kinds! {
    pub MonitoringStack("monitoring.rhobs", "v1alpha1", "monitoringstacks");
}

/// Prometheus has no login. So it gets no Route, and takes no writes: it scrapes the collector.
pub fn stack(namespace: &str, metrics: &Metrics, has_several_nodes: bool) -> DynamicObject {
    let storage = metrics.storage.clone().unwrap_or_default();
    let usual_storage = MetricsStorage::default();
    let asked = metrics.resources.clone().unwrap_or_default();
    let usual = MetricsResources::default();
    let replicas = metrics.replicas.filter(|&count| count > 0).unwrap_or(if has_several_nodes { 2 } else { 1 });
    let stack = json!({
        "retention": or_default_name(&storage.retention, usual_storage.retention),
        "resourceSelector": {},
        "alertmanagerConfig": {"disabled": false},
        "prometheusConfig": {
            "replicas": replicas,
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
    MonitoringStack::manifest(namespaced(namespace, "data-science-monitoringstack"), stack)
}

/// Go clients write a zero for an amount that was left out.
fn amount(asked: Quantity, default: Quantity) -> String {
    Some(asked.to_string()).filter(|text| text != "0").unwrap_or_else(|| default.to_string())
}
