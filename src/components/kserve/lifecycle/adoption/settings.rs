//! An object taken apart into its settings: each single value that someone could have chosen, with its path.

use std::collections::HashSet;

use dsc_operator_engine::{
    json::{pointer, pointer_to},
    prelude::*,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use crate::components::kserve::{config, config::Config};

/// The first step of a path into the JSON documents of KServe's ConfigMap, and the field of the spec that edits them.
pub const CONFIG: &str = "config";

/// Field names, and `[name]` for an item of a list of named things.
pub type Path = Vec<String>;

/// Labels and annotations that an installer or a controller keeps for itself.
const BOOKKEEPING: [&str; 13] = [
    "app.kubernetes.io/instance",
    "app.kubernetes.io/managed-by",
    "app.kubernetes.io/version",
    "argocd.argoproj.io/",
    "cert-manager.io/inject-ca-from",
    "controller-gen.kubebuilder.io/",
    "deployment.kubernetes.io/",
    "deprecated.daemonset.",
    "helm.sh/",
    "kubectl.kubernetes.io/",
    "openshift.io/internal-registry-",
    "pv.kubernetes.io/",
    "toolkit.fluxcd.io/",
];

/// The object's settings, in the object's own order, which matters among a container's variables.
pub fn of(object: &DynamicObject) -> Vec<(Path, Value)> {
    // A CRD's schema belongs to its release.
    let mut whole = if object.is::<CustomResourceDefinition>() { json!({}) } else { object.data.clone() };
    whole.set("/metadata", json!({"labels": object.labels(), "annotations": object.annotations()}));
    if config::is(object) {
        for document in Config::parse(&object.data).documents() {
            if let Some(json) = document.json() {
                whole.unset(&pointer("/data", document.key()));
                whole.set(&pointer_to([CONFIG, document.key()]), json);
            }
        }
    }
    let mut all = Vec::new();
    collect(&object.gvk().kind, Vec::new(), &whole, &mut all);
    all
}

fn collect(kind: &str, path: Path, value: &Value, all: &mut Vec<(Path, Value)>) {
    if is_no_setting(kind, &steps(&path)) {
        return;
    }
    let below = |step: String| [path.clone(), vec![step]].concat();
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            // `emptyDir: {}` is the only map that has a meaning even when it is empty.
            all.extend((last(&path) == "emptyDir").then(|| (path.clone(), json!({}))));
            fields.iter().for_each(|(key, field)| collect(kind, below(key.clone()), field, all));
        }
        Value::Array(items) if items.is_empty() || is_merged_by_name(&path, items) => {
            items.iter().for_each(|item| collect(kind, below(format!("[{}]", item.text("/name"))), item, all));
        }
        _ if is_in_config(&path) => all.push((path, value.clone())),
        _ => all.push((path, without_defaults(value))),
    }
}

fn is_merged_by_name(path: &[String], items: &[Value]) -> bool {
    let names: HashSet<_> = items.iter().filter_map(|item| item["name"].as_str()).collect();
    // A runtime may list one format in several versions.
    names.len() == items.len() && !is_in_config(path) && last(path) != "supportedModelFormats"
}

fn is_no_setting(kind: &str, path: &[&str]) -> bool {
    match path {
        ["status"] | ["data", "_example"] => true,
        ["metadata", "labels", "app.kubernetes.io/name" | "app.kubernetes.io/component"] => true,
        [.., "metadata", "labels" | "annotations", key] => BOOKKEEPING.iter().any(|part| key.contains(part)),
        // The API server or a controller fills these in.
        ["spec", "clusterIP" | "clusterIPs" | "ipFamilies" | "claimRef"] | ["secrets"] => true,
        ["spec", "template", "spec", "serviceAccount"] => true,
        ["imagePullSecrets", secret] => secret.contains("-dockercfg-"),
        // A takeover leaves these as they are.
        ["spec", "selector" | "replicas"] => kind == "Deployment",
        ["spec", "template", "spec", "containers", "[manager]", "resources"] => kind == "Deployment",
        // The operator issues the webhooks' certificates, and runs no proxy in front of the metrics.
        [.., "clientConfig", "caBundle"] | [.., "volumes", "[cert]", "secret", "secretName"] => true,
        [.., "containers", "[kube-rbac-proxy]"] => true,
        // Fields of the spec decide these. They are compared as those fields.
        [CONFIG, "deploy", "defaultDeploymentMode"] | [CONFIG, "service", "serviceClusterIPNone"] => true,
        [CONFIG, "ingress", "disableIngressCreation" | "enableGatewayApi" | "urlScheme"] => true,
        _ => false,
    }
}

/// Whether the value means the same as leaving the field out.
pub fn is_default(path: &[String], value: &Value) -> bool {
    match steps(path)[..] {
        [CONFIG, ..] => value == "",
        [.., "labels" | "annotations" | "nodeSelector" | "matchLabels" | "selector" | "data", _] => false,
        ["webhooks", _, "timeoutSeconds"] => value == 10,
        ["webhooks", .., "service", "port"] => value == 443,
        ["spec", "updateStrategy", _, field] => *value == json!(u8::from(field == "maxUnavailable")),
        [.., field] => value == "" || is_servers_default(field, value),
        [] => false,
    }
}

/// What the API server fills in, for the kinds that KServe is made of.
fn is_servers_default(field: &str, value: &Value) -> bool {
    let default = match field {
        "apiGroup" => json!("rbac.authorization.k8s.io"),
        "apiVersion" => json!("v1"),
        "defaultMode" => json!(0o644),
        "disabled" | "hostIPC" | "hostNetwork" | "privileged" | "readOnly" => json!(false),
        "divisor" => json!("0"),
        "dnsPolicy" => json!("ClusterFirst"),
        "failurePolicy" => json!("Fail"),
        "failureThreshold" => json!(3),
        "imagePullPolicy" => json!("IfNotPresent"),
        "internalTrafficPolicy" => json!("Cluster"),
        "ipFamilyPolicy" => json!("SingleStack"),
        "matchPolicy" => json!("Equivalent"),
        "maxSurge" | "maxUnavailable" => json!("25%"),
        "periodSeconds" | "revisionHistoryLimit" => json!(10),
        "progressDeadlineSeconds" => json!(600),
        "protocol" => json!("TCP"),
        "reinvocationPolicy" => json!("Never"),
        "restartPolicy" => json!("Always"),
        "schedulerName" => json!("default-scheduler"),
        "scheme" => json!("HTTP"),
        "scope" => json!("*"),
        "sessionAffinity" => json!("None"),
        "successThreshold" | "timeoutSeconds" => json!(1),
        "terminationGracePeriodSeconds" => json!(30),
        "terminationMessagePath" => json!("/dev/termination-log"),
        "terminationMessagePolicy" => json!("File"),
        "type" => return value == "ClusterIP" || value == "RollingUpdate",
        "volumeMode" => json!("Filesystem"),
        "workloadType" => json!("initContainer"),
        _ => return false,
    };
    *value == default
}

/// The value without what the API server would fill in, at any depth.
pub fn without_defaults(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let chosen = fields.iter().filter(|(key, field)| !field.is_null() && !is_servers_default(key, field));
            chosen.map(|(key, field)| (key.clone(), without_defaults(field))).collect()
        }
        Value::Array(items) => items.iter().map(without_defaults).collect(),
        _ => value.clone(),
    }
}

/// The settings as nested maps, for looking one up with [`at`].
pub fn tree(settings: impl IntoIterator<Item = (Path, Value)>) -> Value {
    let mut tree = json!({});
    settings.into_iter().for_each(|(path, value)| tree.set(&pointer_to(steps(&path)), value));
    tree
}

pub fn at<'a>(tree: &'a Value, path: &[String]) -> &'a Value {
    path.iter().fold(tree, |parent, step| &parent[step])
}

pub fn steps(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

pub fn last(path: &[String]) -> &str {
    path.last().map_or("", String::as_str)
}

pub fn is_in_config(path: &[String]) -> bool {
    path.first().is_some_and(|first| first == CONFIG)
}
