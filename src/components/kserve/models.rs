//! The users' models, as far as the platform has to know them.

use dsc_operator_engine::{
    object::{Kind, gvk},
    prelude::*,
};

use super::kinds::{InferenceGraph, InferenceService, LLMInferenceService};

/// Label of a model's pods: its name.
pub const POD_LABEL: &str = "serving.kserve.io/inferenceservice";
const MAX_NAMED: usize = 5;

/// The labels that ask for a model that only the cluster can call: Knative's, and KServe's.
pub const VISIBILITY: [&str; 2] = ["networking.knative.dev/visibility", "networking.kserve.io/visibility"];
pub const PRIVATE: &str = "cluster-local";
pub const MODE: &str = "serving.kserve.io/deploymentMode";
pub const MODEL_MESH: &str = "ModelMesh";
/// Newer KServe calls the mode `Knative`.
pub const SERVERLESS: [&str; 2] = ["Serverless", "Knative"];

/// Keeps only a few fields that seldom change, so that models cost little memory and cause few reconciles.
fn list_of<K: Kind>(view: &View) -> Fact<Vec<DynamicObject>> {
    let fields = &[
        "/metadata/annotations/security.opendatahub.io~1enable-auth",
        "/metadata/annotations/serving.kserve.io~1deploymentMode",
        "/metadata/annotations/sidecar.istio.io~1inject",
        "/metadata/labels/networking.knative.dev~1visibility",
        "/metadata/labels/networking.kserve.io~1visibility",
        "/metadata/labels/sidecar.istio.io~1inject",
        "/spec/predictor/model/modelFormat/name",
        "/spec/predictor/model/runtime",
        "/spec/predictor/model/storage/key",
        "/status/clusterServingRuntimeName",
        "/status/deploymentMode",
        "/status/servingRuntimeName",
    ];
    view.list_dynamic(&gvk::<K>(), Query::all().keeping(fields).rate_limited())
}

pub fn list(view: &View) -> Fact<Vec<DynamicObject>> {
    list_of::<InferenceService>(view)
}

/// Fails while the LLM controller is down, as the API server needs that controller's conversion webhook.
pub fn list_llms(view: &View) -> Fact<Vec<DynamicObject>> {
    list_of::<LLMInferenceService>(view)
}

/// The InferenceServices, the InferenceGraphs and the `llms`.
pub fn list_all(view: &View, llms: impl Fn() -> Fact<Vec<DynamicObject>>) -> Fact<Vec<DynamicObject>> {
    // All are read before any may fail, so that their watches start together.
    Ok([list(view), list_of::<InferenceGraph>(view), llms()].into_iter().collect::<Fact<Vec<_>>>()?.concat())
}

/// `default` is the platform's default mode.
pub fn runs_serverless(model: &DynamicObject, default: &str) -> bool {
    !model.is::<LLMInferenceService>() && is_serverless(mode(model).unwrap_or(default))
}

/// The mode that the model runs in, or else asks for. A model with neither gets the platform's default.
pub fn mode(model: &DynamicObject) -> Option<&str> {
    let recorded = model.data.at("/status/deploymentMode").as_str().filter(|mode| !mode.is_empty());
    recorded.or(model.annotation(MODE))
}

pub fn is_serverless(mode: &str) -> bool {
    SERVERLESS.contains(&mode)
}

pub fn name(object: &DynamicObject) -> String {
    format!("{}/{}", object.namespace().unwrap_or_default(), object.name_any())
}

/// The first few names, for a message. `None` if there are no objects.
pub fn names<'a>(objects: impl IntoIterator<Item = &'a DynamicObject>) -> Option<String> {
    let mut names: Vec<_> = objects.into_iter().map(name).collect();
    names.sort();
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED).len();
        names.push(format!("and {more} more"));
    }
    (!names.is_empty()).then(|| names.join(", "))
}
