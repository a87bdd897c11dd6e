//! The faults of upstream's that `CONTRIBUTING.md` lists. One accounts for a difference only if the review is of the
//! kind that shows it, and the two answers differ in just the way that it would cause.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    Outcome,
    generate::{CONNECTIONS, Case, HARDWARE_PROFILE, KUEUE, MODEL_CONNECTION, PROFILE, QUEUE, connections},
    world::{GONE, SECRETS},
};

const RECORD: &str = "before-connection";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UpstreamFault {
    /// A model gets a Secret that the requester may not read.
    AsksNoPermission,
    /// An update is refused for what the object had already.
    BlocksAnUpdate,
    /// What the user wrote goes with a connection.
    RemovesTooMuch,
    /// A connection whose Secret is gone is not removed.
    RemovesTooLittle,
    /// A Notebook gets a second entry for one Secret.
    Duplicates,
    /// A profile gives a request and a limit that no pod can have together.
    GivesUnfitAmounts,
}

impl UpstreamFault {
    pub const ALL: [Self; 6] = [
        Self::AsksNoPermission,
        Self::BlocksAnUpdate,
        Self::RemovesTooMuch,
        Self::RemovesTooLittle,
        Self::Duplicates,
        Self::GivesUnfitAmounts,
    ];

    pub(super) fn behind(case: &Case, ours: &Outcome, theirs: &Outcome) -> Option<Self> {
        let (new, old) = (connections(&case.object), connections(&case.old));
        match (ours, theirs) {
            (Err(why), Ok(_)) => {
                let is_unread = new != old && new.iter().any(|secret| !case.may_read(secret));
                (case.path == MODEL_CONNECTION && is_unread && why.contains("permission"))
                    .then_some(Self::AsksNoPermission)
            }
            (Ok(stored), Err(_)) => is_nothing_new_wrong(case, stored).then_some(Self::BlocksAnUpdate),
            (Ok(ours), Ok(theirs)) if case.path == HARDWARE_PROFILE => {
                are_only_amounts_mended(case, ours, theirs).then_some(Self::GivesUnfitAmounts)
            }
            (Ok(ours), Ok(theirs)) if case.path != KUEUE => Self::of_wiring(case, ours, theirs),
            _ => None,
        }
    }

    fn of_wiring(case: &Case, ours: &Value, theirs: &Value) -> Option<Self> {
        let (new, old) = (connections(&case.object), connections(&case.old));
        let (our_facts, their_facts, own) = (facts(ours), facts(theirs), facts(&case.own));
        let is_of_a_removed = |fact: &String| old.iter().any(|name| !new.contains(name) && fact.contains(name));
        let kept = Vec::from_iter(our_facts.difference(&their_facts));
        let taken = Vec::from_iter(their_facts.difference(&our_facts));
        let is_the_users = |fact: &String| own.contains(fact) || fact.contains(RECORD) && !case.old.is_null();
        if !kept.iter().all(|fact| is_the_users(fact)) || !taken.iter().all(|fact| is_of_a_removed(fact)) {
            return None;
        }
        let entries = |it: &Value| it["spec"]["template"]["spec"]["containers"][0]["envFrom"].as_array().map(Vec::len);
        if kept.is_empty() && !taken.is_empty() {
            (case.path == MODEL_CONNECTION && old == [GONE]).then_some(Self::RemovesTooLittle)
        } else if entries(theirs) > entries(ours) {
            Some(Self::Duplicates)
        } else {
            (!case.old.is_null()).then_some(Self::RemovesTooMuch)
        }
    }
}

/// Whether we differ only in giving a GPU its request as its limit, or in lowering a request to the user's limit.
fn are_only_amounts_mended(case: &Case, ours: &Value, theirs: &Value) -> bool {
    let [ours, theirs, own] = [ours, theirs, &case.own].map(facts);
    let is_mended = |fact: &String| match fact.contains("/resources/limits/nvidia.com/gpu ") {
        true => theirs.contains(&fact.replace("/limits/", "/requests/")),
        false => fact.contains("/resources/requests/") && own.contains(&fact.replace("/requests/", "/limits/")),
    };
    let path = |fact: &String| fact.split(' ').next().map(str::to_owned);
    ours.difference(&theirs).all(is_mended) && ours.difference(&theirs).map(path).eq(theirs.difference(&ours).map(path))
}

/// Whether this is an update that brings nothing which deserves a refusal.
fn is_nothing_new_wrong(case: &Case, stored: &Value) -> bool {
    let both = |map: &str, key: &str| {
        [&case.object, &case.old].map(|it| it["metadata"][map][key].as_str().unwrap_or_default())
    };
    let (new, old) = (connections(&case.object), connections(&case.old));
    let exists = |name: &str| SECRETS.iter().any(|(secret, _)| *secret == name);
    let is_edited = case.object["spec"] != case.old["spec"];
    let is_granted = |name: &&str| match old.contains(name) {
        true => !is_edited || !exists(name) || case.may_read(name),
        false => exists(name) && case.may_read(name),
    };
    let is_same = |[new, old]: [&str; 2]| new == old && *stored == case.object;
    !case.old.is_null()
        && match case.path {
            KUEUE => is_same(both("labels", QUEUE)),
            HARDWARE_PROFILE => is_same(both("annotations", PROFILE)),
            MODEL_CONNECTION => is_same(both("annotations", CONNECTIONS)),
            _ => new.iter().all(is_granted),
        }
}

/// Each value with its path. An item of a list is one value, unless it is a container.
fn facts(object: &Value) -> BTreeSet<String> {
    fn below(path: &str, value: &Value) -> Vec<String> {
        match value {
            Value::Object(fields) => {
                fields.iter().flat_map(|(key, value)| below(&format!("{path}/{key}"), value)).collect()
            }
            Value::Array(items) if path.ends_with("/containers") => {
                items.iter().enumerate().flat_map(|(index, item)| below(&format!("{path}/{index}"), item)).collect()
            }
            Value::Array(items) => items.iter().map(|item| format!("{path} has {item}")).collect(),
            _ => vec![format!("{path} is {value}")],
        }
    }
    below("", object).into_iter().collect()
}
