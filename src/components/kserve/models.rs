//! The users' models, as far as the platform has to know them.

use dsc_operator_api::components::Kserve;
use dsc_operator_engine::{
    cache::Snapshot,
    object::{Kind, gvk},
    prelude::*,
};

use super::{
    distribution::community::llm,
    kinds::{InferenceGraph, InferenceService, LLMInferenceService},
};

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
fn list_of<K: Kind>(view: &View) -> Fact<Snapshot> {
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
    view.snapshot(&gvk::<K>(), Query::all().keeping(fields).rate_limited())
}

pub fn list(view: &View) -> Fact<Snapshot> {
    list_of::<InferenceService>(view)
}

/// Empty unless this KServe has had the LLM controller. Fails while that is down, as the API server needs its conversion
/// webhook.
pub fn list_llms(view: &View, kserve: &Kserve) -> Fact<Snapshot> {
    if llm::was_deployed(kserve) { list_of::<LLMInferenceService>(view) } else { Ok(Snapshot::default()) }
}

/// The InferenceServices, the InferenceGraphs and the `llms`.
pub fn list_all(view: &View, llms: Fact<Snapshot>) -> Fact<Snapshot> {
    // All are read before any may fail, so that their watches start together.
    [list(view), list_of::<InferenceGraph>(view), llms].into_iter().collect()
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
    first_few(objects.into_iter().map(name).collect())
}

/// The names of those of `all` that `is_wanted`.
pub fn select(all: &Snapshot, is_wanted: impl Fn(&DynamicObject) -> bool) -> Vec<String> {
    all.objects().filter(is_wanted).map(|model| name(&model)).collect()
}

pub fn first_few(mut names: Vec<String>) -> Option<String> {
    names.sort();
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED).len();
        names.push(format!("and {more} more"));
    }
    (!names.is_empty()).then(|| names.join(", "))
}
