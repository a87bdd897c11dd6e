//! A DataScienceCluster or a DSCInitialization.

use dsc_operator_api::status::{READY, RECONCILING, STALLED};
use dsc_operator_engine::json::JsonExt;
use serde_json::Value;

use super::verdict::{
    Health::{self, Degraded, Healthy, Progressing},
    condition, is_behind,
};

pub fn check(resource: &Value) -> (Health, String) {
    if is_behind(resource) {
        return (Progressing, "the operator has not seen this spec yet".into());
    }
    let is_true = |type_| condition(resource, type_)["status"] == "True";
    let message = |type_| condition(resource, type_).text("/message").into();
    match resource.text("/status/phase") {
        _ if is_true(STALLED) => (Degraded, message(STALLED)),
        _ if is_true(RECONCILING) => (Progressing, message(RECONCILING)),
        _ if is_true(READY) => (Healthy, message(READY)),
        _ if !condition(resource, READY).is_null() => (Progressing, message(READY)),
        // Upstream's DSCInitialization has no Ready condition.
        "" => (Progressing, "the operator has not reported yet".into()),
        "Ready" => (Healthy, "its phase is Ready".into()),
        "Error" => (Degraded, "its phase is Error".into()),
        phase => (Progressing, format!("its phase is {phase}")),
    }
}
