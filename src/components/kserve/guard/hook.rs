//! The admission hook that wires a model's parts as KServe and Knative write them.

use anyhow::{Context, Result};
use dsc_operator_api::components::{KserveDetails, KserveSpec};
use dsc_operator_engine::{Client, prelude::*};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{
    GUARDED,
    parts::{Model, ModelKind},
    settings::Settings,
    wiring,
};
use crate::{
    admission::{Admitted, Answer, Calls, Effect, Hook, Request, Rule},
    components::kserve::{
        auth::annotation::{ENABLE_AUTH, ENABLED, is_asked_for},
        distribution::choice::Choice,
    },
    workloads::{self, cel},
};

const PATH: &str = "/guard-models";

/// They fail closed, so they leave out what is known to need no guard. Such a model does not depend on the operator.
pub fn rules(spec: &KserveSpec, details: &KserveDetails) -> Vec<Rule> {
    // Open Data Hub's KServe does not copy the annotation to a model's parts, and any can be configured not to.
    let copies_annotation =
        Choice::recorded(&spec.common, details).is_plain() && !json!(spec.config).to_string().contains(ENABLE_AUTH);
    let by_label = |operator: &str| {
        let values = Some(ENABLED.map(String::from).into());
        let label = LabelSelectorRequirement { key: ENABLE_AUTH.into(), operator: operator.into(), values };
        Some(LabelSelector { match_expressions: Some(vec![label]), match_labels: None })
    };
    let rules_for = |kind: ModelKind| {
        let rule = |scope: &str, namespaces, asks: &str| Rule {
            name: format!("guard-{}{scope}", kind.api().plural),
            path: PATH.into(),
            resources: kind.parts(),
            effect: Effect::Mutates,
            calls: Calls::OnSelected { objects: kind.selector(), namespaces, condition: condition(asks) },
        };
        let asks = match copies_annotation && kind != ModelKind::Llm {
            true => format!("{}.lowerAscii() == 'true'", cel::annotation(ENABLE_AUTH)[0]),
            false => format!("!({FROM_DEPLOYMENT})"),
        };
        match spec.requires_authentication() {
            true => vec![rule("", None, "true")],
            false => vec![rule("", by_label("NotIn"), &asks), rule("-of-namespace", by_label("In"), "true")],
        }
    };
    ModelKind::ALL.into_iter().flat_map(rules_for).collect()
}

const FROM_DEPLOYMENT: &str = "object.metadata.?ownerReferences.orValue([]).exists(it, it.kind == 'ReplicaSet')";

/// `asks` says whether the part's model may need a guard. Scaling a Deployment needs no call. Neither does a pod from a
/// wired template, unless KServe is going to put its agent before the guard.
fn condition(asks: &str) -> String {
    let [is_wired, was_wired] = cel::label(GUARDED).map(|label| format!("({label} != '')"));
    let has_agent = wiring::AGENT_ANNOTATIONS.map(|key| format!("object.metadata.?annotations[?'{key}'].hasValue()"));
    let has_agent = has_agent.join(" || ");
    let pod = format!("oldObject == null && ({is_wired} ? !({FROM_DEPLOYMENT}) || {has_agent} : {asks})");
    let deployment =
        format!("oldObject == null || object.spec.template != oldObject.spec.template || {is_wired} != {was_wired}");
    let front =
        "object.metadata.?ownerReferences.orValue([]).exists(it, it.apiVersion.startsWith('serving.kserve.io/'))";
    format!(
        "request.kind.kind == 'Pod' ? {pod} : ({asks} || {is_wired} || {was_wired}) \
         && (request.kind.kind == 'Deployment' ? {deployment} : {front})"
    )
}

#[derive(Default)]
pub struct Guards(Mutex<Option<Settings>>);

impl Hook for Guards {
    fn path(&self) -> String {
        PATH.into()
    }

    /// If the settings cannot be read, or KServe is being removed, the hook keeps its last ones.
    fn refresh(&self, view: &View, own_namespace: &str) {
        if let Ok(Some(settings)) = Settings::observe(view, own_namespace) {
            *self.0.lock() = Some(settings);
        }
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        let Some(mut part) = request.object.map(workloads::parse::<DynamicObject>).transpose()? else {
            return Ok(Answer::unchanged());
        };
        let old = request.old_object.map(workloads::parse::<DynamicObject>).transpose()?;
        // A pod that a ReplicaSet makes does not name its namespace yet.
        part.metadata.namespace.clone_from(&request.namespace);
        let Some(model) = Model::behind(&part) else { return Ok(Answer::unchanged()) };
        let settings = self.0.lock().clone();
        Ok(Answer::later(|client| async move {
            let settings =
                settings.ok_or_else(|| Failure::transient("the operator has not read KServe's settings yet"))?;
            let edited = rewired(&client, &settings, &model, &part, old.as_ref()).await?;
            Ok(Admitted { patch: json_patch::diff(&json!(part), &edited).0, warnings: Vec::new() })
        }))
    }
}

/// `part` as it should be now.
pub async fn rewired(
    client: &Client,
    settings: &Settings,
    model: &Model,
    part: &DynamicObject,
    old: Option<&DynamicObject>,
) -> Result<Value> {
    // The parts of a deleted model can outlive it, and stay as safe as they were.
    let was_asked_for = || is_asked_for(part) || old.unwrap_or(part).label(GUARDED).is_some();
    if settings.needs_guard(client, model).await?.unwrap_or_else(was_asked_for) {
        wiring::guarded(part, old, model, &settings.image).context("the model needs a token, and can have no guard")
    } else {
        Ok(wiring::unguarded(part, old))
    }
}
