//! The models that get new pods from a change of the platform, for `plan`.

use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::ConfigMap;

use super::{
    auth::authentication::Protection,
    distribution::runtimes,
    guard::{parts::Model, rollout},
    kinds::{ClusterServingRuntime, InferenceGraph, InferenceService, LLMInferenceService, LLMInferenceServiceConfig},
    lifecycle::holds,
    models,
};
use crate::prerequisites::knative::KnativeServing;

/// What Knative makes the sidecar of each model's pod from.
const KNATIVE_SIDECAR: [&str; 5] = [
    "/spec/version",
    "/spec/registry",
    "/spec/config/deployment/queue-sidecar-image",
    "/spec/config/logging",
    "/spec/config/observability",
];

/// `changes` has the live and the new version of each object that changes. `view` shows KServe's resource with its new spec.
pub fn restarted(view: &View, changes: &[[DynamicObject; 2]]) -> Fact<Vec<DynamicObject>> {
    let Some(kserve) = holds::running(view)?.filter(holds::has_controller) else { return Ok(Vec::new()) };
    let protection = Protection::recorded(view, &kserve)?;
    let mut all = Vec::from_iter(models::list_all(view, models::list_llms(view, &kserve))?.objects());
    let guards = rollout::observe(view, &protection, &all)?;
    all.retain(|model| {
        let guard = Model::of(model).and_then(|model| guards.get(&model));
        models::mode(model) != Some(models::MODEL_MESH)
            && (guard.is_some_and(rollout::Progress::restarts)
                || changes.iter().any(|change| reaches(change, model, &protection.default_mode)))
    });
    Ok(all)
}

/// The storage initializer and the agent are added to each new pod, so a change of theirs replaces none.
fn reaches([live, new]: &[DynamicObject; 2], model: &DynamicObject, default_mode: &str) -> bool {
    let changes = |pointer: &str| live.data.at(pointer) != new.data.at(pointer);
    if live.is::<ClusterServingRuntime>() {
        model.is::<InferenceService>() && changes("/spec") && runtimes::serves(live, model)
    } else if live.is::<LLMInferenceServiceConfig>() {
        model.is::<LLMInferenceService>() && changes("/spec")
    } else if live.is::<KnativeServing>() {
        models::runs_serverless(model, default_mode) && KNATIVE_SIDECAR.into_iter().any(changes)
    } else {
        live.is::<ConfigMap>() && model.is::<InferenceGraph>() && changes("/data/router")
    }
}
