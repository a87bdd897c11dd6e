//! A DataScienceCluster or a DSCInitialization.

use super::{
    Health::{self, Degraded, Healthy, Progressing},
    text,
};
use crate::{
    object::Object,
    status::{READY, RECONCILING, STALLED},
};

pub fn check(resource: &Object) -> (Health, String) {
    let [observed, generation] =
        ["/status/observedGeneration", "/metadata/generation"].map(|at| resource.at(at).as_f64());
    if observed.zip(generation).is_some_and(|(observed, generation)| observed != generation) {
        return (Progressing, "the operator has not seen this spec yet".into());
    }
    let told_by = |health, condition| (health, text(resource.condition(condition), "message").into());
    match resource.text("/status/phase") {
        _ if resource.is_true(STALLED) => told_by(Degraded, STALLED),
        _ if resource.is_true(RECONCILING) => told_by(Progressing, RECONCILING),
        _ if resource.is_true(READY) => told_by(Healthy, READY),
        _ if !resource.condition(READY).is_null() => told_by(Progressing, READY),
        // Upstream's DSCInitialization has no Ready condition.
        "" => (Progressing, "the operator has not reported yet".into()),
        "Ready" => (Healthy, "its phase is Ready".into()),
        "Error" => (Degraded, "its phase is Error".into()),
        phase => (Progressing, format!("its phase is {phase}")),
    }
}
