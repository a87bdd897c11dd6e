//! The rules that every status must keep, at every moment of every story.

use std::{
    sync::mpsc::{self, Receiver},
    thread,
};

use super::*;

/// Fails the test when dropped, if a status has broken a rule.
pub struct Contract(Receiver<String>);

impl Contract {
    pub fn enforce(sandbox: &Sandbox) -> Result<Self> {
        let (report, breaches) = mpsc::channel();
        for kind in [DSC, DSCI, KSERVE, SERVICE_MESH] {
            let report = report.clone();
            sandbox.keep(sandbox.watch(kind, move |change| {
                if let Change::Applied(object) = change
                    && let Some(rule) = broken_rule(&object)
                {
                    let _ = report.send(format!("{}: {rule}: {}", object.id(), object.at("/status/conditions")));
                }
            })?);
        }
        Ok(Self(breaches))
    }
}

fn broken_rule(object: &Object) -> Option<&'static str> {
    let conditions = object.items("/status/conditions");
    let is_complete = |condition: &Value| {
        ["reason", "message", "lastTransitionTime"].iter().all(|field| condition[field].as_str() > Some(""))
    };
    let states = ["Ready", "Reconciling", "Stalled"].into_iter().filter(|name| object.is_true(name));
    let observed = object.at("/status/observedGeneration");
    let rules = [
        (conditions.iter().all(is_complete), "each condition has a reason, a message and a time"),
        (states.count() == 1, "exactly one of Ready, Reconciling and Stalled is true"),
        (observed.as_i64() > Some(0), "observedGeneration is written with the conditions"),
        (object.condition("Ready")["observedGeneration"] == *observed, "Ready is there, with the same generation"),
        (!object.text("/status/phase").is_empty(), "there is a phase"),
    ];
    rules.into_iter().find(|(kept, _)| !kept && !conditions.is_empty()).map(|(_, rule)| rule)
}

impl Drop for Contract {
    fn drop(&mut self) {
        if let Ok(breach) = self.0.try_recv() {
            assert!(thread::panicking(), "a status broke a rule. {breach}");
        }
    }
}
