//! Requires a queue of each workload in a namespace that Kueue manages.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Context, Result, ensure};
use dsc_operator_api::{ManagementState::Removed, dsc::DataScienceCluster};
use dsc_operator_engine::{Client, external_kinds, prelude::*};
use k8s_openapi::{
    api::core::v1::Namespace,
    apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement},
};
use kube::api::ApiResource;

use super::queues::MANAGED_LABELS;
use crate::{
    admission::{Admitted, Answer, Calls, Effect, Hook, Request, Rule, Verdict},
    platform,
    workloads::{InferenceService, Notebook, QUEUE, Workload, cel},
};

external_kinds! {
    PyTorchJob("kubeflow.org", "v1", "pytorchjobs");
    RayCluster("ray.io", "v1", "rayclusters");
    RayJob("ray.io", "v1", "rayjobs");
}

const PATH: &str = "/validate-kueue";

const KINDS: [fn(&()) -> ApiResource; 5] = [
    ApiResource::erase::<InferenceService>,
    ApiResource::erase::<Notebook>,
    ApiResource::erase::<PyTorchJob>,
    ApiResource::erase::<RayCluster>,
    ApiResource::erase::<RayJob>,
];

/// One rule for each of the two namespace labels, as a selector has no "or". The match condition has the webhook called
/// only for a workload that it would refuse.
pub fn rules() -> Vec<Rule> {
    let [queue, old_queue] = cel::label(QUEUE);
    let condition = format!("{queue} == '' && (oldObject == null || {old_queue} != '')");
    let mut resources = Vec::from(KINDS.map(|erase| erase(&())));
    // An older KubeRay serves no other version.
    let older = [ApiResource::erase::<RayCluster>(&()), ApiResource::erase::<RayJob>(&())];
    resources.extend(older.map(|resource| ApiResource { version: "v1alpha1".into(), ..resource }));
    let rule = |name: &str, label: &str, unless: Option<&str>| {
        let lacks = |key: &str| LabelSelectorRequirement {
            key: key.into(),
            operator: "NotIn".into(),
            values: Some(vec!["true".into()]),
        };
        let namespaces = LabelSelector {
            match_labels: Some(BTreeMap::from([(label.into(), "true".into())])),
            match_expressions: unless.map(|key| vec![lacks(key)]),
        };
        Rule {
            name: name.into(),
            path: PATH.into(),
            resources: resources.clone(),
            effect: Effect::Validates,
            calls: Calls::OnlyIf { condition: condition.clone(), namespaces: Some(namespaces) },
        }
    };
    let [label, older_label] = MANAGED_LABELS;
    vec![rule("kueue", label, None), rule("kueue-older-label", older_label, Some(label))]
}

#[derive(Default)]
pub struct QueueLabels {
    is_enabled: AtomicBool,
}

impl Hook for QueueLabels {
    fn path(&self) -> String {
        PATH.into()
    }

    fn refresh(&self, view: &View, _: &str) {
        if let Ok(dsc) = platform::active_spec::<DataScienceCluster>(view) {
            let state = dsc.and_then(|dsc| dsc.spec.components.kueue?.management_state);
            self.is_enabled.store(state.is_some_and(|state| state != Removed), Relaxed);
        }
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        let kinds = KINDS.map(|erase| erase(&()).kind);
        Workload::review(request, &kinds.each_ref().map(String::as_str), |workload| match workload.label(QUEUE) {
            // A stored workload that already had no queue must stay editable.
            ["", ""] if !workload.old.is_null() => Answer::unchanged(),
            ["", _] if self.is_enabled.load(Relaxed) => Answer::later(|client| refuse_if_managed(client, workload)),
            _ => Answer::unchanged(),
        })
    }
}

async fn refuse_if_managed(client: Client, Workload { kind, namespace, .. }: Workload) -> Verdict {
    let found = client.metadata_only().get(&ApiResource::erase::<Namespace>(&()), None, &namespace).await;
    let is_managed = |found: DynamicObject| MANAGED_LABELS.iter().any(|label| found.label(label) == Some("true"));
    ensure!(
        !found.context("cannot read the workload's namespace")?.is_some_and(is_managed),
        "Kueue manages the namespace {namespace}, so a {kind} needs the label {QUEUE}, with the name of a LocalQueue"
    );
    Ok(Admitted::default())
}
