//! The rules that every status must keep, at every moment of every story.

use std::{sync::Arc, thread};

use parking_lot::Mutex;

use super::{history::History, *};

/// The kinds whose objects must be ready before a resource that lists them says Ready.
const AWAITED: [Kind; 7] = [KSERVE, SERVICE_MESH, DEPLOYMENT, CONTROL_PLANE, ISTIO, ISTIO_CNI, KNATIVE_SERVING];

/// Fails the test when dropped, if a status has broken a rule.
#[derive(Default)]
pub struct Contract {
    breach: Arc<Mutex<Option<String>>>,
    history: Arc<Mutex<History>>,
}

impl Contract {
    pub fn enforce(sandbox: &Sandbox) -> Result<Self> {
        let contract = Self::default();
        *contract.history.lock() = History::of(&AWAITED);
        for kind in [DSC, DSCI].into_iter().chain(AWAITED) {
            let (breach, history) = (contract.breach.clone(), contract.history.clone());
            sandbox.follow(kind, move |change| {
                let Change::Applied(object) = change else { return };
                history.lock().record(&object);
                if let Some(rule) = broken_rule(&object).filter(|_| is_the_operators(&object)) {
                    breach.lock().get_or_insert(format!("{}: {rule}: {}", object.id(), object.at("/status")));
                }
            })?;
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

#[test]
fn a_false_ready_is_noticed_of_prerequisites_that_arrive_late() -> Result<()> {
    let sandbox = Sandbox::start()?;
    drop(sandbox.operator(BINARY).install_crds()?);
    let contract = Contract::enforce(&sandbox)?;
    let mesh = sandbox.apply(&THE_MESH.with_spec(state("Managed")))?;
    let say_ready = |ids: &[Id]| {
        let entry = |id: &Id| json!({"apiVersion": id.kind.api_version, "kind": id.kind.name, "namespace": id.namespace, "name": id.name});
        let ready = json!({
            "type": "Ready", "status": "True", "reason": "Ready", "message": "all is well",
            "observedGeneration": 1, "lastTransitionTime": "2026-01-01T00:00:00Z",
        });
        let inventory: Value = ids.iter().map(entry).collect();
        let status = json!({"phase": "Ready", "observedGeneration": 1, "conditions": [ready], "inventory": inventory});
        sandbox.set_status(&mesh, status)
    };

    let started = [CONTROL_PLANE.at("default", "up"), KNATIVE_SERVING.at("default", "up"), ISTIO.named("up")];
    for (package, id) in [Package::ServiceMesh, Package::Serverless, Package::Sail].into_iter().zip(started) {
        sandbox.install_without_olm(&[package])?;
        sandbox.apply(&id.with_spec(if id.kind == ISTIO { json!({"namespace": "default"}) } else { json!({}) }))?;
        sandbox.until_ready(id)?;
    }
    say_ready(&started)?;
    sandbox.mesh.hold();
    let held = sandbox.apply(&ISTIO.named("held").with_spec(json!({"namespace": "default"})))?;
    say_ready(&[held.id()])?;

    // The check names the first claim that it cannot prove, so the true ones have passed.
    sandbox.until("the false claim to be the first that fails", || {
        Ok(contract.history.lock().check().is_err_and(|lie| lie.to_string().contains("Istio held")))
    })?;
    *contract.history.lock() = History::default();
    Ok(())
}
