//! Connections, hardware profiles and queues, as a real API server has the operator admit them.

mod connections;
mod hardware_profiles;
mod queues;
mod registration;
mod upstream;

use std::net::SocketAddr;

use sandbox::crds::{Crd, Scope::Namespaced};

use crate::support::*;

const TEAM: &str = "team";
const CONNECTIONS: &str = "opendatahub.io/connections";
const PROFILE: &str = "opendatahub.io/hardware-profile-name";
const QUEUE: &str = "kueue.x-k8s.io/queue-name";
const THE_MODEL: Id = INFERENCE_SERVICE.at(TEAM, "model");
const THE_LLM: Id = Kind::new("serving.kserve.io/v1alpha2", "LLMInferenceService").at(TEAM, "llm");
const THE_NOTEBOOK: Id = NOTEBOOK.at(TEAM, "notebook");
const MUTATIONS: Id = MUTATING_WEBHOOKS.named("dsc-operator-workloads.opendatahub.io");
const VALIDATIONS: Id = VALIDATING_WEBHOOKS.named(MUTATIONS.name);

const KINDS: &[Crd] = &[
    Crd("kubeflow.org", "Notebook", &["v1"], Namespaced),
    Crd("kubeflow.org", "PyTorchJob", &["v1"], Namespaced),
    Crd("ray.io", "RayCluster", &["v1", "v1alpha1"], Namespaced),
    Crd("ray.io", "RayJob", &["v1alpha1"], Namespaced),
    Crd("serving.kserve.io", "InferenceService", &["v1beta1"], Namespaced),
    Crd("serving.kserve.io", "LLMInferenceService", &["v1alpha2"], Namespaced),
];

/// With the workloads' kinds, and the address to which the webhook's calls go.
fn cluster() -> Result<(Cluster, SocketAddr)> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_crds(&Vec::from_iter(KINDS.iter().map(|crd| crd.object())))?;
    cluster.create_namespaces(&[TEAM])?;
    let address = cluster.route_operator_webhook()?;
    Ok((cluster, address))
}

fn serving_at(cluster: &Cluster, address: SocketAddr) -> Launch<'_> {
    cluster.operator().arg("--webhook-cert-dir=absent").arg(format!("--webhook-bind-address={address}"))
}

/// Components that need the hooks and are not KServe. They have no manifests, which must not hold the hooks up.
fn enable(cluster: &Cluster) -> Result<()> {
    let mut components = managed(&["modelmeshserving", "workbenches"]);
    components["kueue"] = state("Unmanaged");
    cluster.apply_all(&[dsci(state("Removed")), dsc(components)])?;
    until_called(cluster)
}

/// The API server follows a configuration a moment after it is written.
fn until_called(cluster: &Cluster) -> Result<()> {
    let trial = NOTEBOOK.at(TEAM, "trial").with(json!({"metadata": {"annotations": {CONNECTIONS: "wrong"}}}));
    cluster.until("the webhook to be called", || Ok(refusal(dry_run(cluster, &trial)).contains("an entry must be")))
}

fn dry_run(api: &Api, object: &Object) -> Result<Object> {
    let path = api.path(object.id())?;
    api.post(&format!("{}?dryRun=All", path.trim_end_matches(object.name()).trim_end_matches('/')), object)
}

/// Empty if there was none.
fn refusal(result: Result<Object>) -> String {
    result.err().map(|error| format!("{error:#}")).unwrap_or_default()
}

#[track_caller]
fn assert_refused(result: Result<Object>, words: &str) {
    let why = refusal(result);
    assert!(why.contains(words), "{words}: {why}");
}

fn annotated(key: &str, value: impl Into<Value>) -> Value {
    json!({"metadata": {"annotations": {key: value.into()}}})
}

fn model_with(annotations: Value, predictor: Value) -> Object {
    THE_MODEL.with(json!({"metadata": {"annotations": annotations}, "spec": {"predictor": predictor}}))
}

fn notebook_with(annotations: Value, containers: Value) -> Object {
    THE_NOTEBOOK.with(
        json!({"metadata": {"annotations": annotations}, "spec": {"template": {"spec": {"containers": containers}}}}),
    )
}

fn connection(name: &str, type_: &str) -> Object {
    let mut body = annotated("opendatahub.io/connection-type-ref", type_);
    body["stringData"] = json!({"URI": format!("https://example.com/{name}")});
    SECRET.at(TEAM, name).with(body)
}
