//! The OpenTelemetry collector, through which all metrics and traces pass.

use std::collections::BTreeMap;

use dsc_operator_api::services::MonitoringSpec;
use dsc_operator_engine::{external_kinds, json::pointer, prelude::*};
use dsc_operator_manifests::yaml;
use serde_json::{Value, json};

use super::{
    names::{TO_TEMPO, account},
    traces::Store,
};
use crate::platform::rbac::{self, Grant, READ};

external_kinds! {
    pub OpenTelemetryCollector("opentelemetry.io", "v1beta1", "opentelemetrycollectors");
    ServiceMonitor("monitoring.rhobs", "v1", "servicemonitors");
}

const NAME: &str = "data-science-collector";
const TO_PROMETHEUS: &str = "prometheus";

/// For finding pods to scrape, and for labelling what they send.
const GRANTS: &[Grant] = &[
    ("", &["namespaces", "pods", "services"], READ),
    ("apps", &["replicasets"], READ),
    ("config.openshift.io", &["infrastructures", "infrastructures/status"], READ),
];
const GPU_METRICS: &str =
    "DCGM_FI_DEV_(FB_FREE|FB_USED|GPU_TEMP|GPU_UTIL|MEM_CLOCK|MEM_COPY_UTIL|POWER_USAGE|SM_CLOCK)";

pub fn objects(spec: &MonitoringSpec, store: Option<&Store>, is_openshift: bool) -> Result<Vec<Desired>, Condition> {
    let namespace = &spec.namespace;
    let names = ["generate-processors-role", "generate-processors-collector-rolebinding"];
    let access = rbac::in_cluster(names, GRANTS, vec![account(namespace)]);
    let monitors = [
        monitor(namespace, "data-science-collector-monitor", "monitoring", "monitoring"),
        monitor(namespace, "data-science-prometheus-monitor", "base", TO_PROMETHEUS),
    ];
    let required = access.into_iter().chain([collector(spec, store, is_openshift)?.into()]);
    Ok(required.chain(monitors.map(Desired::optional)).collect())
}

fn collector(spec: &MonitoringSpec, store: Option<&Store>, is_openshift: bool) -> Result<DynamicObject, Condition> {
    let mut processors = vec![
        ("memory_limiter", json!({"check_interval": "1s", "limit_mib": 4000, "spike_limit_mib": 800})),
        ("k8sattributes", json!({})),
    ];
    processors.extend(is_openshift.then(|| ("resourcedetection", json!({"detectors": ["openshift"]}))));
    processors.push(("batch", json!({"send_batch_size": 10_000})));
    let order: Vec<_> = processors.iter().map(|(name, _)| *name).collect();
    let own_metrics = json!({"pull": {"exporter": {"prometheus": {"host": "0.0.0.0", "port": 8888}}}});
    let config = json!({
        "receivers": {"otlp": {"protocols": {"grpc": {"endpoint": "0.0.0.0:4317"}, "http": {"endpoint": "0.0.0.0:4318"}}}},
        "processors": processors.into_iter().collect::<Value>(),
        "service": {"telemetry": {"metrics": {"readers": [own_metrics]}}},
    });
    let mut collector = json!({"mode": "deployment", "replicas": spec.collector_replicas, "config": config});

    let mut pipelines = Vec::new();
    if let Some(metrics) = &spec.metrics {
        let exporter = json!({"endpoint": "0.0.0.0:8889", "resource_to_telemetry_conversion": {"enabled": true}});
        collector.set(&pointer("/config/exporters", TO_PROMETHEUS), exporter);
        collector.set("/config/receivers/prometheus/config/scrape_configs", scrape_jobs());
        pipelines.push(("metrics", &["prometheus", "otlp"][..], TO_PROMETHEUS, &metrics.exporters));
    }
    if let Some(store) = store {
        store.connect(&mut collector);
        pipelines.push(("traces", &["otlp"], TO_TEMPO, &store.spec.exporters));
    }
    for (signal, receivers, ours, custom) in pipelines {
        add_exporters(&mut collector, signal, custom)?;
        let exporters: Vec<_> = [ours].into_iter().chain(custom.keys().map(String::as_str)).collect();
        let pipeline = json!({"receivers": receivers, "processors": order, "exporters": exporters});
        collector.set(&pointer("/config/service/pipelines", signal), pipeline);
    }
    Ok(OpenTelemetryCollector::manifest(namespaced(&spec.namespace, NAME), collector))
}

fn add_exporters(collector: &mut Value, signal: &str, custom: &BTreeMap<String, Value>) -> Result<(), Condition> {
    for (name, written) in custom {
        let refuse = |why: &str| {
            Condition::stalled(Reason::InvalidSpec, format!("the exporter {name:?} in {signal}.exporters {why}"))
        };
        if [TO_PROMETHEUS, TO_TEMPO].contains(&name.as_str()) {
            return Err(refuse("has a name that is reserved"));
        }
        if !is_component_id(name) {
            return Err(refuse("needs a name such as otlp or otlp/backup"));
        }
        let documents = match written {
            Value::String(text) => yaml::documents(text).map_err(|error| refuse(&format!("is {error}")))?,
            other => vec![other.clone()],
        };
        let [config @ Value::Object(_)] = &documents[..] else { return Err(refuse("must be one map of settings")) };
        if collector.at("/config/exporters").get(name).is_some_and(|namesake| namesake != config) {
            return Err(refuse("differs from its namesake in metrics.exporters: rename one"));
        }
        collector.set(&pointer("/config/exporters", name), config.clone());
    }
    Ok(())
}

/// Whether `id` has the collector's form `type` or `type/name`, such as `otlp/backup`.
fn is_component_id(id: &str) -> bool {
    let is_word = |text: &str, others: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c));
    let (kind, name) = id.split_once('/').map_or((id, None), |(kind, name)| (kind, Some(name)));
    kind.starts_with(|c: char| c.is_ascii_alphabetic())
        && is_word(kind, "_")
        && name.is_none_or(|name| !name.is_empty() && is_word(name, "_-"))
}

fn scrape_jobs() -> Value {
    let keep = |label: &str, regex: &str| json!({"action": "keep", "source_labels": [label], "regex": regex});
    // The collector takes a single `$` for the start of a variable.
    let port = |port: u16| json!({"source_labels": ["__meta_kubernetes_pod_ip"], "target_label": "__address__", "replacement": format!("$$1:{port}")});
    let node = json!({"source_labels": ["__meta_kubernetes_pod_node_name"], "target_label": "node"});
    json!([
        {
            "job_name": "data-science-collector-prometheus",
            "scrape_interval": "30s",
            "kubernetes_sd_configs": [{"role": "pod"}],
            "relabel_configs": [keep("__meta_kubernetes_pod_label_monitoring_opendatahub_io_scrape", "true"), port(8080)],
        },
        {
            "job_name": "dcgm-exporter-accelerator-metrics",
            "scrape_interval": "30s",
            "kubernetes_sd_configs": [{"role": "pod", "namespaces": {"names": ["nvidia-gpu-operator"]}}],
            "relabel_configs": [keep("__meta_kubernetes_pod_name", "nvidia-dcgm-exporter.*"), port(9400), node],
            "metric_relabel_configs": [keep("__name__", GPU_METRICS)],
        },
    ])
}

/// Has Prometheus scrape one of the collector's Services.
fn monitor(namespace: &str, name: &str, service_type: &str, port: &str) -> DynamicObject {
    let labels = json!({
        "app.kubernetes.io/instance": format!("{namespace}.{NAME}"),
        "operator.opentelemetry.io/collector-service-type": service_type,
    });
    let spec = json!({"selector": {"matchLabels": labels}, "endpoints": [{"port": port}]});
    ServiceMonitor::manifest(namespaced(namespace, name), spec)
}
