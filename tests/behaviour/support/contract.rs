//! The rules that every status must keep, at every moment of every story.

use std::{sync::Arc, thread};

use parking_lot::Mutex;

use super::{history::History, *};

/// Fails the test when dropped, if a status has broken a rule.
#[derive(Default)]
pub struct Contract {
    breach: Arc<Mutex<Option<String>>>,
    history: Arc<Mutex<History>>,
}

impl Contract {
    pub fn enforce(sandbox: &Sandbox) -> Result<Self> {
        let contract = Self::default();
        let mut awaited = vec![KSERVE, SERVICE_MESH, DEPLOYMENT];
        for (kind, crd) in [
            (CONTROL_PLANE, "servicemeshcontrolplanes.maistra.io"),
            (KNATIVE_SERVING, "knativeservings.operator.knative.dev"),
        ] {
            awaited.extend(sandbox.has(CRD.named(crd))?.then_some(kind));
        }
        *contract.history.lock() = History::of(&awaited);
        for kind in [DSC, DSCI].into_iter().chain(awaited) {
            let (breach, history) = (contract.breach.clone(), contract.history.clone());
            sandbox.keep(sandbox.watch(kind, move |change| {
                let Change::Applied(object) = change else { return };
                history.lock().record(&object);
                if let Some(rule) = broken_rule(&object).filter(|_| is_the_operators(&object)) {
                    breach.lock().get_or_insert(format!("{}: {rule}: {}", object.id(), object.at("/status")));
                }
            })?);
        }
        Ok(contract)
    }
}

/// Whether the operator writes this object's status.
pub fn is_the_operators(object: &Object) -> bool {
    object.text("/apiVersion").contains(".opendatahub.io/")
}

fn broken_rule(object: &Object) -> Option<&'static str> {
    let conditions = object.items("/status/conditions");
    let is_complete = |condition: &Value| {
        ["reason", "message", "lastTransitionTime"].iter().all(|field| condition[field].as_str() > Some(""))
    };
    let states = ["Ready", "Reconciling", "Stalled"].into_iter().filter(|name| object.is_true(name));
    let observed = object.at("/status/observedGeneration");
    // These two of upstream's are false when all is well.
    let blocks = |condition: &Value| {
        let is_inverted = condition["type"] == "Progressing" || condition["type"] == "Degraded";
        (condition["status"] == "True") == is_inverted && condition["severity"].is_null()
    };
    let rules = [
        (
            !object.is_true("Ready") || !conditions.iter().any(blocks),
            "Ready is true only when all other conditions are met",
        ),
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
        if thread::panicking() {
            return;
        }
        if let Some(breach) = self.breach.lock().take() {
            panic!("a status broke a rule. {breach}");
        }
        // One watch may be behind another.
        if let Err(lie) = until("each Ready to prove true", || self.history.lock().check().map(Some)) {
            panic!("{lie}");
        }
    }
}
