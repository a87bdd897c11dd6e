//! An LLMInferenceService, in either version. Unlike an InferenceService's, its `observedGeneration` is its own.

use dsc_operator_engine::json::JsonExt;
use serde_json::Value;

use super::verdict::{
    Health::{self, Degraded, Healthy, Progressing, Suspended},
    condition, explained, is_behind,
};

/// Conditions that sum up others, and repeat the reason of one of those.
const SUMMARIES: [&str; 3] = ["Ready", "WorkloadsReady", "RouterReady"];
/// Conditions that only warn: the model is served whatever they say. They are listed by name, as KServe gives the
/// severity Info also to conditions that do matter.
const ADVICE: [&str; 3] = ["GroupReady", GROUP_DEGRADED, "OciImageVolumeCompatible"];
/// The one condition that is True when something is wrong.
const GROUP_DEGRADED: &str = "GroupDegraded";
/// While it is False KServe applies nothing, and `Ready` can stay True.
const PRESETS: &str = "PresetsCombined";
/// The reasons that waiting does not cure.
const FAILURES: [&str; 6] = [
    "ConfigNotFound",
    "CombineBaseError",
    "RefsInvalid",
    "GatewayPreconditionNotMet",
    "ScalingCRDNotFound",
    "ProgressDeadlineExceeded",
];

pub fn check(model: &Value) -> (Health, String) {
    if is_behind(model) {
        return (Progressing, "KServe has not seen this spec yet".into());
    }
    let is_amiss = |each: &&Value| match each.text("/type") {
        "" => false,
        type_ => (each["status"] == "True") == (type_ == GROUP_DEGRADED),
    };
    let amiss: Vec<_> = model.items("/status/conditions").iter().filter(is_amiss).collect();
    // Changing the annotation does not raise the generation, so the status may be older than it. The model counts as
    // stopped only when the annotation and a condition agree.
    if model.text("/metadata/annotations/serving.kserve.io~1stop").eq_ignore_ascii_case("true")
        && amiss.iter().any(|each| each["reason"] == "Stopped")
    {
        return (Suspended, "the model is stopped".into());
    }
    let ready = condition(model, "Ready");
    if ready.is_null() {
        return (Progressing, "KServe has not reported yet".into());
    }
    let is_cause = |each: &&Value| match ready["status"] == "True" {
        true => each["type"] == PRESETS,
        false => !ADVICE.contains(&each.text("/type")),
    };
    let (causes, warnings): (Vec<_>, Vec<_>) = amiss.into_iter().partition(is_cause);
    if causes.is_empty() {
        let warnings = warnings.into_iter().map(|each| format!("; warning: {}", describe(each)));
        return (Healthy, warnings.fold("the model is ready".into(), |all, warning| all + &warning));
    }
    let has_failed = causes.iter().any(|each| each["status"] == "False" && FAILURES.contains(&each.text("/reason")));
    let (summaries, parts): (Vec<_>, Vec<_>) =
        causes.into_iter().partition(|each| SUMMARIES.contains(&each.text("/type")));
    let messages: Vec<_> = if parts.is_empty() { summaries } else { parts }.into_iter().map(describe).collect();
    (if has_failed { Degraded } else { Progressing }, messages.join("; "))
}

fn describe(condition: &Value) -> String {
    let state = if condition["status"] == "True" { "is True" } else { "is not True" };
    explained(&format!("{} {state}", condition.text("/type")), condition)
}
