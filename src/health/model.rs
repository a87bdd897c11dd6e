//! An InferenceService, in any mode. The set of conditions differs by mode and release, so all that are there count.
//! Its `observedGeneration` is its child's, and says nothing.

use serde_json::Value;

use super::{
    Health::{self, Degraded, Healthy, Progressing, Suspended},
    text,
};
use crate::object::Object;

/// The one condition that is False when all is well.
const STOPPED: &str = "Stopped";

pub fn check(model: &Object) -> (Health, String) {
    if model.is_true(STOPPED) {
        return (Suspended, "the model is stopped".into());
    }
    let conditions: Vec<_> =
        model.items("/status/conditions").iter().filter(|it| !text(it, "type").is_empty()).collect();
    let unmet: Vec<_> = conditions.iter().filter(|it| it["type"] != STOPPED && it["status"] != "True").collect();
    let mut said: Vec<_> = unmet.iter().map(|it| explained(&format!("{} is not True", text(it, "type")), it)).collect();
    let transition = model.text("/status/modelStatus/transitionStatus");

    // A condition is False during a normal start too, and `lastFailureInfo` outlasts a recovery.
    let failure = match (transition, model.text("/status/modelStatus/states/activeModelState")) {
        (state @ ("BlockedByFailedLoad" | "InvalidSpec"), _) | (_, state @ "FailedToLoad") => Some(state),
        _ => None,
    };
    if let Some(state) = failure {
        said.insert(0, explained(state, model.at("/status/modelStatus/lastFailureInfo")));
    }
    if failure.is_some()
        || conditions.iter().any(|it| it["status"] == "False" && it["reason"] == "ProgressDeadlineExceeded")
    {
        (Degraded, said.join("; "))
    } else if conditions.is_empty() {
        (Progressing, "KServe has not reported yet".into())
    } else if !unmet.is_empty() {
        (Progressing, said.join("; "))
    } else if transition != "InProgress" {
        (Healthy, "the model is ready".into())
    } else if is_scaled_to_zero(model) {
        (Healthy, "the model is ready, and scaled to zero".into())
    } else {
        (Progressing, "the model is loading".into())
    }
}

/// KServe takes a revision without pods for one that is starting.
fn is_scaled_to_zero(model: &Object) -> bool {
    let predictor = model.at("/status/components/predictor");
    let created = text(predictor, "latestCreatedRevision");
    // Older releases record no mode, but only Knative has a ready revision.
    matches!(model.text("/status/deploymentMode"), "Serverless" | "Knative" | "")
        && !created.is_empty()
        && created == text(predictor, "latestReadyRevision")
        && model.text("/status/modelStatus/states/targetModelState") == "Pending"
}

fn explained(what: &str, by: &Value) -> String {
    let parts = [what, text(by, "reason"), text(by, "message")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}
