//! What `status` shows: the platform's resources as a tree, made from their statuses alone.

pub mod advice;
pub mod text;
pub mod timeline;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::{
    kinds::{DSC, DSCI},
    object::Object,
    observe::platform,
    plan::dsc::COMPONENTS_READY,
    status::{READY, RECONCILING, STALLED},
};

/// Conditions that only sum up others.
const SUMS: [&str; 10] = [
    READY,
    RECONCILING,
    STALLED,
    COMPONENTS_READY,
    "AIPipelinesReady",
    "ReconcileComplete",
    "Available",
    "Progressing",
    "Degraded",
    "Upgradeable",
];

#[derive(Debug, PartialEq, Serialize)]
pub struct Overview {
    /// Whether the acting DSC is Ready for its present spec.
    pub ready: bool,
    /// Whether waiting is of no use until someone changes something.
    pub stalled: bool,
    /// The next thing to do.
    pub next: Option<String>,
    pub resources: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum State {
    Ready,
    Waiting,
    Stalled,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Node {
    pub kind: String,
    pub name: String,
    pub state: State,
    /// When it last became Ready, or ceased to be.
    pub since: Option<Timestamp>,
    pub message: String,
    /// What it waits for itself, rather than through a child.
    pub awaited: Vec<Note>,
    pub warnings: Vec<Note>,
    pub skipped: Vec<String>,
    pub children: Vec<Node>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Note {
    pub condition: String,
    pub reason: String,
    pub message: String,
    pub since: Option<Timestamp>,
}

impl Overview {
    /// `objects` are all resources of the operator's kinds.
    pub fn of(objects: &[Object]) -> Self {
        let trees = |kind| {
            let mut roots: Vec<_> = objects.iter().filter(|it| it.is(kind)).collect();
            roots.sort_by_key(|it| platform::seniority(it));
            roots.into_iter().map(|root| Node::of(root, objects)).collect::<Vec<_>>()
        };
        let (initializations, clusters) = (trees(&DSCI), trees(&DSC));
        let acting = [clusters.first(), initializations.first()];
        let ready = clusters.first().is_some_and(|dsc| dsc.state == State::Ready);
        let stalled = !ready && acting.iter().flatten().any(|node| node.state == State::Stalled);
        let mut unready: Vec<_> =
            acting.iter().flatten().flat_map(|root| root.all()).filter(|it| !it.awaited.is_empty()).collect();
        unready.sort_by_key(|node| std::cmp::Reverse(node.state));
        // What someone can do comes before what only takes time.
        let advice = unready.iter().flat_map(|node| &node.awaited).filter_map(|note| advice::of(&note.reason));
        let next = match (clusters.is_empty(), unready.is_empty()) {
            (true, _) => Some("Apply a DataScienceCluster: this cluster has none."),
            (_, true) => None,
            _ => {
                advice.min_by_key(|advice| !advice.needs_someone).map(|advice| advice.text).or(Some(advice::OTHERWISE))
            }
        };
        Self {
            ready,
            stalled,
            next: next.map(str::to_owned),
            resources: initializations.into_iter().chain(clusters).collect(),
        }
    }

    pub fn all(&self) -> Vec<&Node> {
        self.resources.iter().flat_map(Node::all).collect()
    }
}

impl Node {
    fn of(object: &Object, objects: &[Object]) -> Self {
        let is_root = object.is(&DSC) || object.is(&DSCI);
        let is_child = |it: &&Object| is_root && !it.is(&DSC) && !it.is(&DSCI) && belongs_to(it, object);
        let children: Vec<_> = objects.iter().filter(is_child).map(|child| Self::of(child, objects)).collect();
        let is_current = object.status_is_current() && !object.is_terminating();
        let state = match () {
            () if is_current && object.is_true(READY) => State::Ready,
            () if is_current && object.is_true(STALLED) => State::Stalled,
            () => State::Waiting,
        };
        let (mut awaited, mut warnings) = (Vec::<Note>::new(), Vec::<Note>::new());
        for condition in object.items("/status/conditions").iter().filter(|it| it["status"] != "True") {
            let note = Note::of(condition);
            let list = match condition["severity"].as_str() {
                None | Some("") if object.status_is_current() => &mut awaited,
                Some("Warning") => &mut warnings,
                _ => continue,
            };
            let said_below = children.iter().flat_map(|child| child.awaited.iter().chain(&child.warnings));
            let is_repeat = said_below.chain(list.iter()).any(|said| note.message.contains(&said.message))
                || children.iter().any(|child| note.condition == format!("{}Ready", child.kind));
            if !is_repeat && !SUMS.contains(&note.condition.as_str()) {
                list.push(note);
            }
        }
        if awaited.iter().any(|note| note.reason != "Applying") {
            awaited.retain(|note| note.reason != "Applying" || note.message != crate::status::applying().message);
        }
        let since = time(&object.condition(READY)["lastTransitionTime"])
            .or_else(|| time(object.at("/metadata/creationTimestamp")));
        if !object.status_is_current() {
            let message = "the operator has not taken up this spec yet".into();
            awaited.push(Note { condition: READY.into(), reason: advice::UNOBSERVED.into(), message, since: None });
        }
        Self {
            kind: object.text("/kind").into(),
            name: object.name().into(),
            message: Note::of(object.condition(READY)).message,
            skipped: object.items("/status/skipped").iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            state,
            since,
            awaited,
            warnings,
            children,
        }
    }

    fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(&self.children).collect()
    }
}

/// The Auth resource is the user's to edit, so it has no owner, but it is the DSCI's child all the same.
fn belongs_to(child: &Object, parent: &Object) -> bool {
    match child.items("/metadata/ownerReferences") {
        [] => child.kind().group() == dsc_operator_api::services::GROUP && parent.is(&DSCI),
        _ => child.is_owned_by(parent),
    }
}

impl Note {
    fn of(condition: &Value) -> Self {
        let [name, reason, message] =
            ["type", "reason", "message"].map(|key| condition[key].as_str().unwrap_or_default().into());
        Self { condition: name, reason, message, since: time(&condition["lastTransitionTime"]) }
    }
}

fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        catalog::KSERVE,
        object::Kind,
        plan::{Finding, Plan},
        status,
    };

    pub fn resource(kind: &Kind, owner: &str, findings: &[Finding], second: i64) -> Object {
        let metadata = json!({"name": "a", "uid": kind.name, "generation": 1, "ownerReferences": [{"uid": owner}]});
        let object = kind.object("", "a").with("metadata", metadata);
        let plan = Plan { findings: findings.into(), ..Plan::default() };
        let status = status::report(&object, &plan, &Default::default(), &[], Timestamp::from_second(second).unwrap());
        object.with("status", status)
    }

    #[test]
    fn a_wait_is_shown_once_where_it_arises_with_what_to_do() {
        let missing = Finding::waiting("MissingOperator", "no mesh operator");
        let in_kserve = [missing.clone().under("MeshAvailable"), missing.because("Error").under("ServingAvailable")];
        let in_dsc = [Finding::waiting("MissingOperator", "kserve: no mesh operator").under("KserveReady")];
        let overview = Overview::of(&[
            resource(&DSC, "", &in_dsc, 0),
            resource(&KSERVE.resource().kind, &DSC.name, &in_kserve, 0),
        ]);
        assert_eq!(
            text::tree(&overview, Timestamp::from_second(75).unwrap(), text::Look::PLAIN),
            format!(
                "… DataScienceCluster a  waiting for 1m 15s\n\
                 └─ … Kserve a  waiting for 1m 15s\n   \
                    └─ MeshAvailable, 1m 15s: no mesh operator\n\n\
                 Next: {}\n",
                advice::of("MissingOperator").unwrap().text
            )
        );
    }

    #[test]
    fn a_status_of_an_earlier_spec_is_neither_ready_nor_stalled() {
        for findings in [vec![], vec![Finding::stalled("InvalidSpec", "no")]] {
            let mut dsc = resource(&DSC, "", &findings, 0);
            let current = Overview::of(std::slice::from_ref(&dsc));
            assert_eq!((current.ready, current.stalled), (findings.is_empty(), !findings.is_empty()));
            dsc.set(&["metadata", "generation"], 2);
            let outdated = Overview::of(&[dsc]);
            assert_eq!((outdated.ready, outdated.stalled), (false, false));
        }
    }

    #[test]
    fn no_dsc_is_not_ready() {
        assert!(!Overview::of(&[]).ready);
    }
}
