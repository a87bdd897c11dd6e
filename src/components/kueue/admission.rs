//! Requires a queue of each workload in a namespace that Kueue manages.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};
use dsc_operator_api::{ManagementState::Removed, dsc::DataScienceCluster};
use dsc_operator_engine::{external_kinds, prelude::*};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use kube::api::ApiResource;
use parking_lot::Mutex;

use super::{managed_namespaces, queues::MANAGED_LABELS};
use crate::{
    admission::{Answer, Calls, Effect, Hook, Request, Rule},
    components::workloads::{InferenceService, Notebook, QUEUE, Workload, cel},
    platform,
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

/// One for each label, as a selector has no "or". They are called only for what they would refuse.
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

/// With the namespaces that Kueue manages, which are none while it is Removed.
#[derive(Default)]
pub struct QueueLabels(Mutex<BTreeSet<String>>);

impl Hook for QueueLabels {
    fn path(&self) -> String {
        PATH.into()
    }

    fn refresh(&self, view: &View) {
        let namespaces = platform::active_spec::<DataScienceCluster>(view).and_then(|dsc| {
            let state = dsc.and_then(|dsc| dsc.spec.components.kueue?.management_state).unwrap_or(Removed);
            if state == Removed { Ok(Vec::new()) } else { managed_namespaces(view) }
        });
        if let Ok(namespaces) = namespaces {
            *self.0.lock() = namespaces.iter().map(ResourceExt::name_any).collect();
        }
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        let kinds = KINDS.map(|erase| erase(&()).kind);
        Workload::review(request, &kinds.each_ref().map(String::as_str), |workload| match workload.label(QUEUE) {
            // One that is older than the rule must stay editable.
            ["", ""] if !workload.old.is_null() => Answer::unchanged(),
            ["", _] if self.0.lock().contains(&workload.namespace) => Answer::Now(Err(anyhow!(
                "Kueue manages the namespace {}, so a {} needs the label {QUEUE}, with the name of a LocalQueue",
                workload.namespace,
                workload.kind
            ))),
            _ => Answer::unchanged(),
        })
    }
}
