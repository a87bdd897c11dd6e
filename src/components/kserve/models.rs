//! The users' models, as far as the platform has to know them.

use dsc_operator_engine::{object::gvk, prelude::*};

use super::kinds::{InferenceService, LLMInferenceService};

/// Label of a model's pods: its name.
pub const POD_LABEL: &str = "serving.kserve.io/inferenceservice";
const MAX_NAMED: usize = 5;

/// All of them, cut down to what seldom changes, so that they cost little memory and few passes.
pub fn list(view: &View) -> Fact<Vec<DynamicObject>> {
    let fields = &[
        "/metadata/annotations/security.opendatahub.io~1enable-auth",
        "/metadata/annotations/serving.kserve.io~1deploymentMode",
        "/metadata/annotations/sidecar.istio.io~1inject",
        "/metadata/labels/sidecar.istio.io~1inject",
        "/spec/predictor/model/modelFormat/name",
        "/spec/predictor/model/runtime",
        "/status/clusterServingRuntimeName",
        "/status/deploymentMode",
        "/status/servingRuntimeName",
    ];
    view.list_dynamic(&gvk::<InferenceService>(), Query::all().keeping(fields).rate_limited())
}

pub fn list_llms(view: &View) -> Fact<Vec<DynamicObject>> {
    view.list_dynamic(&gvk::<LLMInferenceService>(), Query::all().keeping(&[]).rate_limited())
}

/// The mode that it runs in or asks for. With none, it gets the platform's default.
pub fn mode(model: &DynamicObject) -> Option<&str> {
    let recorded = model.data.at("/status/deploymentMode").as_str().filter(|mode| !mode.is_empty());
    recorded.or(model.annotation("serving.kserve.io/deploymentMode"))
}

/// Newer KServe calls the mode `Knative`.
pub fn is_serverless(mode: &str) -> bool {
    matches!(mode, "Serverless" | "Knative")
}

pub fn name(object: &DynamicObject) -> String {
    format!("{}/{}", object.namespace().unwrap_or_default(), object.name_any())
}

/// The first few, for a message. `None` if there is none.
pub fn names<'a>(objects: impl IntoIterator<Item = &'a DynamicObject>) -> Option<String> {
    let mut names: Vec<_> = objects.into_iter().map(name).collect();
    names.sort();
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED).len();
        names.push(format!("and {more} more"));
    }
    (!names.is_empty()).then(|| names.join(", "))
}
