//! Checks each `Ready` against the objects that it stands for, as they were when it was written.
//!
//! The sandbox has one etcd, so resource versions put the changes of all kinds in one order.

use std::collections::{BTreeMap, HashMap};

use super::{contract::is_the_operators, *};

const DIGEST: &str = "dsc-operator.opendatahub.io/digest";

#[derive(Default)]
pub struct History {
    kinds: Vec<Kind<'static>>,
    /// The versions of each object.
    states: HashMap<String, BTreeMap<u64, State>>,
    claims: Vec<Claim>,
}

struct State {
    /// The form in which the operator had last applied it.
    digest: Option<String>,
    is_ready: bool,
}

/// A status that said Ready, with one object of its inventory.
struct Claim {
    resource: String,
    version: u64,
    object: String,
}

impl History {
    /// Objects of these kinds must be ready before their owner is.
    pub fn of(kinds: &[Kind<'static>]) -> Self {
        Self { kinds: kinds.into(), ..Self::default() }
    }

    pub fn record(&mut self, object: &Object) {
        let (id, version) = (object.id().to_string(), object.version().parse().unwrap_or_default());
        let is_ready = match object.id().kind {
            DEPLOYMENT => object.is_current() && object.at("/status/availableReplicas").as_i64() > Some(0),
            // Sail's `Ready` says nothing of the CNI that the mesh needs.
            ISTIO => object.is_ready() && object.text("/status/state") == "Healthy",
            _ => object.is_ready(),
        };
        // An Unmanaged mesh keeps its inventory, and vouches for none of it.
        if is_ready && is_the_operators(object) && object["spec"]["managementState"] != "Unmanaged" {
            for entry in object.items("/status/inventory") {
                let text = |field| entry[field].as_str().unwrap_or_default();
                if let Some(kind) = self.kinds.iter().find(|kind| kind.name == text("kind")) {
                    let object = kind.at(text("namespace"), text("name")).to_string();
                    self.claims.push(Claim { resource: id.clone(), version, object });
                }
            }
        }
        let state = State { digest: object.annotation(DIGEST).map(Into::into), is_ready };
        self.states.entry(id).or_default().insert(version, state);
    }

    /// News of a failure takes a moment to arrive, so it is enough that the object had been ready in its latest form.
    pub fn check(&self) -> Result<()> {
        for Claim { resource, version, object } in &self.claims {
            let earlier = self.states.get(object).into_iter().flat_map(|states| states.range(..version).rev());
            let mut earlier = earlier.map(|(_, state)| state).peekable();
            let latest = earlier.peek().and_then(|state| state.digest.clone());
            let is_of_latest = |state: &&State| latest.is_none() || state.digest == latest;
            let was_ready = earlier.take_while(is_of_latest).any(|state| state.is_ready);
            anyhow::ensure!(was_ready, "{resource} said Ready in version {version}, before {object} was");
        }
        Ok(())
    }
}

#[test]
fn ready_must_follow_the_rollout_of_the_latest_form() {
    let at = |version: u64, mut object: Object| {
        object["metadata"]["resourceVersion"] = version.to_string().into();
        object["metadata"]["generation"] = 1.into();
        object["status"]["observedGeneration"] = 1.into();
        object
    };
    let pods = |digest: &str, count: u32| {
        CONTROLLER.with(json!({"metadata": {"annotations": {DIGEST: digest}}, "status": {"availableReplicas": count}}))
    };
    let ready = THE_KSERVE.with(json!({"status": {
        "conditions": [{"type": "Ready", "status": "True"}],
        "inventory": [{"kind": "Deployment", "namespace": APP, "name": CONTROLLER.name}],
    }}));
    for (said_at, is_true) in [(5, false), (15, false), (25, true), (35, false), (45, true)] {
        let mut history = History::of(&[DEPLOYMENT]);
        history.record(&at(said_at, ready.clone()));
        for (version, digest, count) in [(10, "old", 0), (20, "old", 1), (30, "new", 0), (40, "new", 1)] {
            history.record(&at(version, pods(digest, count)));
        }
        assert_eq!(history.check().is_ok(), is_true, "at {said_at}");
    }
}
