use std::collections::BTreeMap;

use kube::CustomResource;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::GROUP;
use crate::{
    Quantity,
    definition::{Definition, READY, REASON, URL, written_whole},
    dsci::DEFAULT_NAMESPACE,
    schema::{immutable, namespace_name, rule},
    status::{Address, Status},
};

pub const MONITORING: Definition = Definition {
    singleton: Some("default-monitoring"),
    amend: written_whole,
    columns: &[READY, REASON, URL],
    ..Definition::new::<Monitoring>(
        GROUP,
        "Monitoring",
        "monitorings",
        "Metrics, traces and alerts of the platform. The operator writes this resource from the DSCInitialization.",
    )
};

const HAS_METRICS: &str = "(has(self.metrics) && (has(self.metrics.storage) || has(self.metrics.resources)))";

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "services.platform.opendatahub.io", version = "v1alpha1", kind = "Monitoring")]
#[kube(plural = "monitorings", status = "Status<Address>", derive = "PartialEq", schema = "disabled")]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = rule(
    &format!("!has(self.alerting) || {HAS_METRICS}"),
    "alerting needs metrics.storage or metrics.resources",
))]
#[schemars(transform = rule(
    &format!("!has(self.collectorReplicas) || (self.collectorReplicas > 0 && (has(self.traces) || {HAS_METRICS}))"),
    "collectorReplicas must be above 0, and needs metrics.storage, metrics.resources or traces",
))]
pub struct MonitoringSpec {
    /// The namespace that monitoring runs in. It cannot be changed later.
    #[schemars(transform = namespace_name, transform = immutable)]
    pub namespace: String,
    /// The collection of metrics. It is on when `storage` or `resources` is given.
    pub metrics: Option<Metrics>,
    /// The collection of traces. It is on when this block is given.
    pub traces: Option<Traces>,
    /// Alerts on the metrics. They are on when this block is given, as `{}`.
    pub alerting: Option<Alerting>,
    /// The number of OpenTelemetry collector pods. When omitted, 2.
    pub collector_replicas: Option<i32>,
}

impl Default for MonitoringSpec {
    fn default() -> Self {
        Self {
            namespace: DEFAULT_NAMESPACE.into(),
            metrics: None,
            traces: None,
            alerting: None,
            collector_replicas: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Alerting {}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = rule(
    "!has(self.replicas) || self.replicas == 0 || has(self.storage) || has(self.resources)",
    "replicas needs storage or resources",
))]
pub struct Metrics {
    /// Where metrics are kept.
    pub storage: Option<MetricsStorage>,
    /// The compute resources of Prometheus.
    pub resources: Option<MetricsResources>,
    /// The number of Prometheus pods.
    #[schemars(range(min = 0))]
    pub replicas: Option<i32>,
    /// More OpenTelemetry exporters for metrics, by name. Each is its configuration, as an object or as YAML text. The
    /// names `prometheus` and `otlp/tempo` are reserved.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "metrics_exporters")]
    pub exporters: BTreeMap<String, Value>,
}

/// Open Data Hub 2 takes strings here and 3 takes objects. CEL cannot see a map of untyped values, hence the `not`.
fn metrics_exporters(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "additionalProperties": { "x-kubernetes-preserve-unknown-fields": true, "minLength": 1 },
        "not": { "anyOf": [{ "required": ["prometheus"] }, { "required": ["otlp/tempo"] }] },
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MetricsStorage {
    /// The size of the volume.
    pub size: Quantity,
    /// How long metrics are kept.
    pub retention: String,
}

impl Default for MetricsStorage {
    fn default() -> Self {
        Self { size: "5Gi".into(), retention: "90d".into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MetricsResources {
    /// The CPU that is reserved.
    pub cpurequest: Quantity,
    /// The most CPU that may be used.
    pub cpulimit: Quantity,
    /// The memory that is reserved.
    pub memoryrequest: Quantity,
    /// The most memory that may be used.
    pub memorylimit: Quantity,
}

impl Default for MetricsResources {
    fn default() -> Self {
        Self {
            cpurequest: "100m".into(),
            cpulimit: "500m".into(),
            memoryrequest: "256Mi".into(),
            memorylimit: "512Mi".into(),
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("required" = ["storage"]))]
pub struct Traces {
    /// Where traces are kept.
    pub storage: TracesStorage,
    /// The share of traces that are kept, from `0` to `1`.
    #[schemars(pattern(r"^(0(\.[0-9]+)?|1(\.0+)?)$"))]
    pub sample_ratio: String,
    /// TLS between the collector and the store of traces.
    pub tls: Option<TracesTls>,
    /// More OpenTelemetry exporters for traces, by name. Each is its configuration.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("additionalProperties" = { "type": "object", "x-kubernetes-preserve-unknown-fields": true }))]
    pub exporters: BTreeMap<String, Value>,
}

impl Default for Traces {
    fn default() -> Self {
        Self { storage: TracesStorage::default(), sample_ratio: "0.1".into(), tls: None, exporters: BTreeMap::new() }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = rule("self.backend == 'pv' || has(self.secret)", "the backends s3 and gcs need a secret"))]
#[schemars(transform = rule("self.backend == 'pv' || !has(self.size)", "only the backend pv takes a size"))]
pub struct TracesStorage {
    /// A persistent volume (`pv`), or a bucket in S3 (`s3`) or Google Cloud Storage (`gcs`).
    pub backend: TracesBackend,
    /// The size of the persistent volume.
    pub size: Option<String>,
    /// The Secret with the bucket's address and credentials.
    pub secret: Option<String>,
    /// How long traces are kept.
    pub retention: String,
}

impl Default for TracesStorage {
    fn default() -> Self {
        Self { backend: TracesBackend::default(), size: None, secret: None, retention: "2160h".into() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TracesBackend {
    #[default]
    Pv,
    S3,
    Gcs,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct TracesTls {
    /// Whether TLS is used.
    pub enabled: bool,
    /// The Secret with the certificate and its key.
    pub certificate_secret: Option<String>,
    /// The ConfigMap with the certificate authority.
    pub ca_config_map: Option<String>,
}

impl Default for TracesTls {
    fn default() -> Self {
        Self { enabled: true, certificate_secret: None, ca_config_map: None }
    }
}
