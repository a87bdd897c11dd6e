//! An InferenceService, in any mode. The set of conditions differs by mode and release, so all that are there count.
//! Its `observedGeneration` is ignored, as KServe copies it from the Deployment or the Knative Service.

use dsc_operator_engine::json::JsonExt;
use serde_json::Value;

use super::verdict::{
    Health::{self, Degraded, Healthy, Progressing, Suspended},
    condition, explained,
};

/// The one condition that is False when all is well.
const STOPPED: &str = "Stopped";

pub fn check(model: &Value) -> (Health, String) {
    if condition(model, STOPPED)["status"] == "True" {
        return (Suspended, "the model is stopped".into());
    }
    let conditions: Vec<_> =
        model.items("/status/conditions").iter().filter(|each| !each.text("/type").is_empty()).collect();
    let unmet = conditions.iter().filter(|each| each["type"] != STOPPED && each["status"] != "True");
    let mut causes: Vec<_> =
        unmet.map(|each| explained(&format!("{} is not True", each.text("/type")), each)).collect();
    let transition = model.text("/status/modelStatus/transitionStatus");

    // A condition is False during a normal start too, and `lastFailureInfo` outlasts a recovery.
    let failure = match (transition, model.text("/status/modelStatus/states/activeModelState")) {
        (state @ ("BlockedByFailedLoad" | "InvalidSpec"), _) | (_, state @ "FailedToLoad") => Some(state),
        _ => None,
    };
    if let Some(state) = failure {
        causes.insert(0, explained(state, model.at("/status/modelStatus/lastFailureInfo")));
    }
    if failure.is_some()
        || conditions.iter().any(|each| each["status"] == "False" && each["reason"] == "ProgressDeadlineExceeded")
    {
        (Degraded, causes.join("; "))
    } else if conditions.is_empty() {
        (Progressing, "KServe has not reported yet".into())
    } else if !causes.is_empty() {
        (Progressing, causes.join("; "))
    } else if transition != "InProgress" {
        (Healthy, "the model is ready".into())
    } else if is_scaled_to_zero(model) {
        (Healthy, "the model is ready, and scaled to zero".into())
    } else {
        (Progressing, "the model is loading".into())
    }
}

/// KServe reports a model that Knative has scaled to zero as still loading, as its revision has no pods.
fn is_scaled_to_zero(model: &Value) -> bool {
    let predictor = model.at("/status/components/predictor");
    let created = predictor.text("/latestCreatedRevision");
    // Older releases record no mode, but only Knative has a ready revision.
    matches!(model.text("/status/deploymentMode"), "Serverless" | "Knative" | "")
        && !model.at("/spec/predictor/minReplicas").as_f64().is_some_and(|least| least > 0.0)
        && !created.is_empty()
        && created == predictor.text("/latestReadyRevision")
        && model.text("/status/modelStatus/states/targetModelState") == "Pending"
}
