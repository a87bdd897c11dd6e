//! The fields that KServe reads from `inferenceservice-config`. A value of another type makes it exit or panic.

use dsc_operator_engine::quantity;
use serde_json::Value;

use self::Shape::{Amount, Block, Flag, List, Map, OneOf, Required, Text, Whole};

enum Shape {
    Text,
    Flag,
    Whole,
    /// A quantity, as text.
    Amount,
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    Map(&'static Shape),
    /// An object. Each row names, with spaces between them, the fields that have one shape. Other fields are not
    /// checked.
    Block(&'static [(&'static str, Shape)]),
    Required(&'static Shape),
}

const AMOUNTS: &str = "cpuRequest cpuLimit memoryRequest memoryLimit";
const SIZE: (&str, Shape) = (AMOUNTS, Required(&Amount));
const RESOURCE: (&str, Shape) = ("resource", Block(&[(AMOUNTS, Amount)]));

#[rustfmt::skip]
const DOCUMENTS: &[(&str, Shape)] = &[
    ("agent", Block(&[SIZE, ("image", Text)])),
    ("autoscaler", Block(&[("scaleUpStabilizationWindowSeconds scaleDownStabilizationWindowSeconds", Text)])),
    ("batcher", Block(&[SIZE, ("image maxBatchSize maxLatency", Text)])),
    ("credentials", Block(&[
        ("storageSpecSecretName storageSecretNameAnnotation", Text),
        ("gcs", Block(&[("gcsCredentialFileName", Text)])),
        ("s3", Block(&[
            ("s3AccessKeyIDName s3SecretAccessKeyName s3Endpoint s3Region s3CABundle s3CABundleConfigMap", Text),
            ("s3UseHttps s3VerifySSL s3UseVirtualBucket s3UseAccelerate s3UseAnonymousCredential", Text),
        ])),
    ])),
    ("deploy", Block(&[
        ("defaultDeploymentMode", Required(&OneOf(&["Serverless", "RawDeployment", "ModelMesh"]))),
        ("deploymentRolloutStrategy", Block(&[("defaultRollout", Block(&[("maxSurge maxUnavailable", Text)]))])),
    ])),
    ("explainers", Block(&[("art", Block(&[("image defaultImageVersion", Text)]))])),
    ("inferenceService", Block(&[
        RESOURCE,
        ("serviceAnnotationDisallowedList serviceLabelDisallowedList", List(&Text)),
    ])),
    ("ingress", Block(&[
        ("ingressGateway", Required(&Text)),
        ("kserveIngressGateway localGateway localGatewayService knativeLocalGatewayService", Text),
        ("ingressClassName ingressDomain domainTemplate pathTemplate urlScheme", Text),
        ("modelBasedRoutingHeaderName modelBasedRoutingMode", Text),
        ("additionalIngressDomains", List(&Text)),
        ("enableGatewayApi disableIngressCreation disableIstioVirtualHost", Flag),
        ("disableHTTPRouteTimeout enableLLMInferenceServiceTLS", Flag),
    ])),
    ("localModel", Block(&[
        ("enabled disableVolumeManagement", Flag),
        ("jobNamespace defaultJobImage", Text),
        ("fsGroup jobTTLSecondsAfterFinished reconcilationFrequencyInSecs", Whole),
    ])),
    ("logger", Block(&[
        SIZE,
        ("image defaultUrl caBundle caCertFile marshallerUrl batchInterval", Text),
        ("tlsSkipVerify", Flag),
        ("batchSize", Whole),
        ("storage", Block(&[("path key serviceAccountName", Text), ("parameters", Map(&Text))])),
    ])),
    ("metricsAggregator", Block(&[("enableMetricAggregation enablePrometheusScraping", Text)])),
    ("multiNode", Block(&[("customGPUResourceTypeList", List(&Text))])),
    ("oauthProxy", Block(&[(AMOUNTS, Amount), ("image", Text)])),
    ("opentelemetryCollector", Block(&[
        RESOURCE,
        ("scrapeInterval metricReceiverEndpoint metricScalerEndpoint", Text),
    ])),
    ("router", Block(&[
        SIZE,
        ("image imagePullPolicy", Text),
        ("imagePullSecrets", List(&Text)),
        ("headers", Map(&List(&Text))),
    ])),
    ("security", Block(&[("autoMountServiceAccountToken", Flag)])),
    ("service", Block(&[("serviceClusterIPNone", Flag)])),
    ("storageInitializer", Block(&[
        SIZE,
        ("cpuModelcar memoryModelcar", Amount),
        ("image caBundleConfigMapName caBundleVolumeMountPath", Text),
        ("enableModelcar enableOciModelSupport enableDirectPvcVolumeMount", Flag),
        ("uidModelcar", Whole),
        ("ociModelMode", OneOf(&["modelcar", "native", "fetch"])),
    ])),
];

pub fn is_read(key: &str) -> bool {
    DOCUMENTS.iter().any(|(known, _)| *known == key)
}

/// What is wrong with the documents that `document` gives by their key.
pub fn faults(document: impl Fn(&str) -> Value) -> Vec<String> {
    DOCUMENTS.iter().flat_map(|(key, shape)| shape.faults(key, &document(key))).collect()
}

impl Shape {
    fn faults(&self, path: &str, value: &Value) -> Vec<String> {
        let below = |shape: &Self, name: &str, value| shape.faults(&format!("{path}.{name}"), value);
        match (self, value) {
            (Required(_), _) if value.is_null() || value == "" => vec![format!("{path} is required")],
            (Required(shape), _) => shape.faults(path, value),
            (List(shape), Value::Array(items)) => items.iter().flat_map(|item| shape.faults(path, item)).collect(),
            (Map(shape), Value::Object(map)) => {
                map.iter().flat_map(|(name, value)| below(shape, name, value)).collect()
            }
            (Block(rows), Value::Object(_) | Value::Null) => {
                let fields = rows.iter().flat_map(|(names, shape)| names.split(' ').map(move |name| (name, shape)));
                let faults = |(name, shape)| [below(shape, name, &value[name]), misspellings(path, name, value)];
                fields.flat_map(faults).flatten().collect()
            }
            (_, Value::Null) | (Text, Value::String(_)) | (Flag, Value::Bool(_)) => Vec::new(),
            (Whole, _) if value.is_i64() => Vec::new(),
            (Amount, Value::String(text)) if text.is_empty() || quantity::thousandths(value).is_some() => Vec::new(),
            (OneOf(choices), Value::String(text)) if text.is_empty() || choices.contains(&text.as_str()) => Vec::new(),
            _ => vec![format!("{path} must be {}, not {value}", self.name())],
        }
    }

    fn name(&self) -> String {
        match self {
            Text => "text in quotes".into(),
            Flag => "true or false".into(),
            Whole => "a whole number".into(),
            Amount => r#"a quantity in quotes, such as "1" or "500Mi""#.into(),
            OneOf(choices) => format!("one of {}", choices.join(", ")),
            List(_) => "a list".into(),
            Map(_) | Block(_) => "an object".into(),
            Required(shape) => shape.name(),
        }
    }
}

/// Go matches a field's name in any case, so another spelling would act on KServe unseen by these checks.
fn misspellings(path: &str, name: &str, block: &Value) -> Vec<String> {
    let keys = block.as_object().into_iter().flat_map(|block| block.keys());
    let others = keys.filter(|key| *key != name && key.eq_ignore_ascii_case(name));
    others.map(|key| format!("{path}.{key} must be spelt {name}")).collect()
}
