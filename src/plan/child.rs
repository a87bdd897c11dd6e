//! Resources that the DSC and the DSCI make, and whose status they sum up.

use serde_json::Value;

use super::{Finding, Level};
use crate::{
    apply::Resource,
    object::{Kind, Object},
    observe::Fact,
    status::{READY, STALLED},
};

/// The finalizer comes with the spec. That saves a write, and upstream's own apply removes it again on the way back.
pub fn new(kind: &Kind, name: &str, spec: Value) -> Object {
    let mut child = kind.object("", name).with("spec", spec);
    child.set(&["metadata", "finalizers"], [Resource::CHILD_FINALIZER]);
    child
}

/// The child, if its status speaks of its present spec.
pub fn current(live: &Fact<Option<Object>>) -> Option<&Object> {
    live.as_ref().ok()?.as_ref().filter(|child| child.status_is_current() && !child.is_terminating())
}

/// The child's `Ready`, under `condition`. What keeps it from Ready is said with `name` in front.
pub fn readiness(condition: &str, name: &str, live: &Fact<Option<Object>>) -> Finding {
    let finding = match (live, current(live).and_then(|child| repeat(child, READY))) {
        (Err(failure), _) => failure.into(),
        (_, Some(finding)) => finding,
        (_, None) => Finding::waiting("Applying", "its spec has not been taken up yet"),
    };
    let message = if finding.blocks() { format!("{name}: {}", finding.message) } else { finding.message.clone() };
    Finding { message, ..finding.under(condition).of_child() }
}

/// What is said of a child that is switched off: it is Removed only when it has gone.
pub fn removal(condition: &str, name: &str, parent: &Object, live: &Fact<Option<Object>>) -> Finding {
    match live {
        Ok(Some(child)) if child.is_owned_by(parent) => {
            Finding::waiting("Removing", format!("{name} is being removed")).under(condition).of_child()
        }
        _ => Finding::off(condition, "Removed", format!("{name} is not Managed")),
    }
}

/// One of the child's conditions, as a finding.
pub fn repeat(child: &Object, name: &str) -> Option<Finding> {
    let condition = child.condition(name);
    let level = match (condition["status"].as_str()?, condition["severity"].as_str()) {
        ("True", _) => Level::Fine,
        (_, Some("Info")) => Level::Off,
        (_, Some("Warning")) => Level::Warning,
        _ if name == READY && child.is_true(STALLED) => Level::Stalled,
        _ => Level::Waiting,
    };
    let text = |key: &str, default| condition[key].as_str().unwrap_or(default);
    Some(Finding::new(level, name, text("reason", READY), text("message", name)).of_child())
}

/// The child's warnings, each with `name` in front.
pub fn warnings(name: &str, live: &Fact<Option<Object>>) -> Vec<Finding> {
    let Some(child) = current(live) else { return Vec::new() };
    let findings = child.items("/status/conditions").iter().filter_map(|it| repeat(child, it["type"].as_str()?));
    findings
        .filter(|it| it.level == Level::Warning)
        .map(|it| Finding { message: format!("{name}: {}", it.message), ..it })
        .collect()
}
