//! What a connection puts into a workload, and how exactly that is taken out again. Pure.

use std::collections::BTreeSet;

use anyhow::Context;
use dsc_operator_engine::{
    json::{pointer, pointer_to},
    prelude::*,
};
use serde_json::{Value, json};

use crate::{
    admission::{Admitted, Verdict},
    workloads::workload::Workload,
};

/// Annotation: the parts that the user had already written when the connection was added. They stay when the connection
/// is removed.
const PREEXISTING: &str = "dsc-operator.opendatahub.io/before-connection";

pub struct Part {
    secret: String,
    pub path: &'static [&'static str],
    value: Value,
    /// The value is one item of the list at `path`.
    is_item: bool,
}

impl Part {
    pub fn field(secret: &str, path: &'static [&'static str], value: impl Into<Value>) -> Self {
        Self { secret: secret.into(), path, value: value.into(), is_item: false }
    }

    pub fn item(secret: &str, path: &'static [&'static str], value: Value) -> Self {
        Self { is_item: true, ..Self::field(secret, path, value) }
    }

    fn name(&self) -> String {
        format!("{}={}", self.path.join("."), self.secret)
    }

    fn pointer(&self) -> String {
        pointer_to(self.path)
    }

    fn is_in(&self, root: &Value) -> bool {
        if self.is_item {
            root.items(&self.pointer()).contains(&self.value)
        } else {
            *root.at(&self.pointer()) == self.value
        }
    }

    fn add_to(&self, root: &mut Value) {
        if !self.is_item {
            root.set(&self.pointer(), self.value.clone());
        } else if !self.is_in(root) {
            root.set(&self.pointer(), [root.items(&self.pointer()), std::slice::from_ref(&self.value)].concat());
        }
    }

    /// Removes the part, unless the user has changed its value since.
    fn take_from(&self, root: &mut Value) {
        if self.is_item {
            let mut items = root.items(&self.pointer()).to_vec();
            if let Some(index) = items.iter().position(|item| *item == self.value) {
                items.remove(index);
                root.set(&self.pointer(), items);
            }
        } else if self.is_in(root) {
            root.unset(&self.pointer());
            // KServe refuses even an empty `storage` beside most kinds of URI.
            if let [parent @ .., "storage", _] = self.path
                && *root.at(&format!("/{}/storage", parent.join("/"))) == json!({})
            {
                root.unset(&pointer_to(&self.path[..=parent.len()]));
            }
        }
    }
}

/// Takes `removed` out of the workload, and puts `added` in. Their paths begin at the pointer `root`.
pub fn rewire(workload: &Workload, root: &str, removed: &[Part], added: &[Part]) -> Verdict {
    if added.is_empty() && (removed.is_empty() || !workload.object.at(root).is_object()) {
        return Ok(Admitted::default());
    }
    let mut edited = workload.object.clone();
    let mut before = workload.old.at(root).clone();
    let target = edited.pointer_mut(root).filter(|target| target.is_object());
    let target = target.with_context(|| format!("a connection goes into {root}, and there is no such field"))?;
    let [_, recorded] = workload.annotation(PREEXISTING);
    let mut preexisting = BTreeSet::from_iter(recorded.split_terminator(',').map(String::from));
    for part in removed {
        if !preexisting.remove(&part.name()) {
            part.take_from(target);
            part.take_from(&mut before);
        }
    }
    for part in added {
        preexisting.extend(part.is_in(&before).then(|| part.name()));
        part.add_to(target);
    }
    let annotation = pointer("/metadata/annotations", PREEXISTING);
    match preexisting.is_empty() {
        true => drop(edited.unset(&annotation)),
        false => edited.set(&annotation, Vec::from_iter(preexisting).join(",")),
    }
    Ok(workload.admitted_as(&edited))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::subsequence, test_runner::RngSeed};

    use super::*;

    const NAMES: [&str; 4] = ["a", "b", "c", "d"];

    fn update(old: &Value, removed: &[Part], added: &[Part]) -> Value {
        let workload = Workload::of("Any", old.clone(), old.clone());
        workload.stored(&rewire(&workload, "/spec", removed, added).unwrap())
    }

    fn items(names: &[&str]) -> Vec<Part> {
        names.iter().map(|name| Part::item(name, &["list"], json!({"name": name}))).collect()
    }

    #[test]
    fn a_field_goes_unless_it_was_changed_and_takes_only_an_empty_storage_along() {
        let key = [Part::field("a", &["model", "storage", "key"], "a")];
        let without = |storage: Value| {
            update(&json!({"metadata": {}, "spec": {"model": {"storage": storage}}}), &key, &[])["spec"]["model"]
                .clone()
        };
        assert_eq!(without(json!({"key": "a"})), json!({}));
        assert_eq!(without(json!({"key": "a", "path": "p"})), json!({"storage": {"path": "p"}}));
        assert_eq!(without(json!({"key": "mine"})), json!({"storage": {"key": "mine"}}));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn connecting_and_disconnecting_leaves_what_was_there(
            own in subsequence(&NAMES, 0..=4),
            connected in subsequence(&NAMES, 0..=4),
            first in 0..=4usize,
        ) {
            let list = Value::from_iter(own.iter().map(|name| json!({"name": name})));
            let original = json!({"metadata": {"annotations": {}}, "spec": {"list": list}});
            let parts = items(&connected);
            let wired = update(&original, &[], &parts);
            prop_assert!(parts.iter().all(|part| part.is_in(&wired["spec"])));
            prop_assert_eq!(wired.items("/spec/list").len(), BTreeSet::from_iter(own.iter().chain(&connected)).len());

            let (some, others) = parts.split_at(first.min(parts.len()));
            prop_assert_eq!(update(&update(&wired, some, &[]), others, &[]), original);
        }
    }
}
