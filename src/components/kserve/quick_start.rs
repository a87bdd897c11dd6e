//! The admission hook that lets a RawDeployment model take requests as soon as its server listens.
//!
//! KServe's own readiness probe asks every 10 s, but the kubelet also runs it at once when a startup probe has passed. So
//! each new pod gets a quick startup probe. In a runtime, that would replace every running pod, would be merged with a
//! user's own probe, and would not know the model's port.

use anyhow::Result;
use dsc_operator_engine::prelude::*;
use k8s_openapi::{
    api::core::v1::Pod,
    apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement},
};
use kube::api::ApiResource;
use serde_json::{Value, json};

use super::models::POD_LABEL;
use crate::{
    admission::{Admitted, Answer, Calls, Effect, Hook, Request, Rule},
    workloads,
};

const PATH: &str = "/quick-start";
/// The containers to which KServe gives its probe.
const SERVERS: [&str; 2] = ["kserve-container", "transformer-container"];

pub fn rule() -> Rule {
    let labels = [(POD_LABEL, "Exists"), ("serving.knative.dev/revision", "DoesNotExist")]
        .map(|(key, operator)| LabelSelectorRequirement { key: key.into(), operator: operator.into(), values: None });
    Rule {
        name: "quick-start".into(),
        path: PATH.into(),
        resources: vec![ApiResource::erase::<Pod>(&())],
        effect: Effect::Mutates,
        calls: Calls::OnCreate(Some(LabelSelector { match_expressions: Some(labels.into()), match_labels: None })),
    }
}

pub struct QuickStart;

impl Hook for QuickStart {
    fn path(&self) -> String {
        PATH.into()
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        let Some(pod) = request.object.filter(|_| request.operation == "CREATE") else {
            return Ok(Answer::unchanged());
        };
        let pod: Value = workloads::parse(pod)?;
        let mut edited = pod.clone();
        for container in edited.items_mut("/spec/containers") {
            startup_probe(container).into_iter().for_each(|probe| container.set("/startupProbe", probe));
        }
        Ok(Answer::Now(Ok(Admitted { patch: json_patch::diff(&pod, &edited).0, warnings: Vec::new() })))
    }
}

/// `None` if the container has any probe but KServe's. A startup probe would put off a user's liveness probe.
fn startup_probe(container: &Value) -> Option<Value> {
    let socket = container.pointer("/readinessProbe/tcpSocket")?;
    let kserves = json!({
        "tcpSocket": socket, "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
    });
    let has_only_kserves = SERVERS.contains(&container.text("/name"))
        && container["readinessProbe"] == kserves
        && container["startupProbe"].is_null()
        && container["livenessProbe"].is_null();
    // It never gives up, as that would restart a model that is slow to load.
    has_only_kserves.then(|| json!({"tcpSocket": socket, "periodSeconds": 1, "failureThreshold": i32::MAX}))
}
