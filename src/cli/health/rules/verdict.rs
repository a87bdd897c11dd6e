//! The verdicts, and the readings of a status that the rules for all kinds share.

use dsc_operator_engine::json::JsonExt;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Health {
    Healthy,
    Progressing,
    Degraded,
    Suspended,
}

/// The condition of this type, or null.
pub fn condition<'a>(object: &'a Value, type_: &str) -> &'a Value {
    object.items("/status/conditions").iter().find(|condition| condition["type"] == type_).unwrap_or(&Value::Null)
}

/// Whether the status is about another spec.
pub fn is_behind(object: &Value) -> bool {
    let [observed, generation] =
        ["/status/observedGeneration", "/metadata/generation"].map(|at| object.at(at).as_f64());
    observed.zip(generation).is_some_and(|(observed, generation)| observed != generation)
}

pub fn explained(what: &str, by: &Value) -> String {
    let parts = [what, by.text("/reason"), by.text("/message")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}
