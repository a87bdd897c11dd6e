//! The admission hook that lets a RawDeployment model take requests as soon as its server listens.
//!
//! KServe's default readiness probe asks only every 10 s, so each new pod gets a quicker one. A probe in a runtime would
//! replace every running pod, would be merged with a user's own, and would not know the model's port.

use anyhow::Result;
use dsc_operator_engine::prelude::*;
use k8s_openapi::{
    api::core::v1::Pod,
    apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement},
};
use kube::api::ApiResource;
use serde_json::{Value, json};

use super::{kinds::InferenceService, models::POD_LABEL};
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
        for container in edited.items_mut("/spec/containers").iter_mut().filter(|it| has_default_probe(it)) {
            // It may fail for 30 s, as before.
            container.set("/readinessProbe/periodSeconds", 1);
            container.set("/readinessProbe/failureThreshold", 30);
        }
        let patch = json_patch::diff(&pod, &edited).0;
        if patch.is_empty() {
            return Ok(Answer::unchanged());
        }
        let namespace = request.namespace.clone();
        Ok(Answer::later(|client| async move {
            // A user may have written the very same probe. A failure must not deny the pod.
            let name = pod["metadata"]["labels"][POD_LABEL].as_str().unwrap_or_default();
            let model = client.get(&ApiResource::erase::<InferenceService>(&()), namespace.as_deref(), name).await;
            let has_none =
                model.ok().flatten().is_some_and(|it| !it.data["spec"].to_string().contains("\"readinessProbe\":"));
            Ok(Admitted { patch: if has_none { patch } else { Vec::new() }, warnings: Vec::new() })
        }))
    }
}

fn has_default_probe(container: &Value) -> bool {
    let socket = container.at("/readinessProbe/tcpSocket");
    let default = json!({"tcpSocket": socket, "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3});
    SERVERS.contains(&container.text("/name")) && container["readinessProbe"] == default
}
