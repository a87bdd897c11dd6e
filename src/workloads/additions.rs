//! What a HardwareProfile has added to a workload, so that exactly this can be taken back. Pure.

use std::collections::BTreeMap;

use dsc_operator_api::infrastructure::Scheduling;
use dsc_operator_engine::{json::pointer, prelude::*};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::workload::{QUEUE, Workload};

const ANNOTATION: &str = "dsc-operator.opendatahub.io/from-profile";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Additions {
    /// By the pointer to a node selector's entry or to the queue's label: the profile's value, and the one that it replaced.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fields: BTreeMap<String, [Value; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tolerations: Vec<Value>,
    /// The requests and limits, by their pointers.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub amounts: BTreeMap<String, Value>,
}

impl Additions {
    /// Those of the stored workload. `None` if it was admitted with no record, as by upstream.
    pub fn recorded(workload: &Workload) -> Option<Self> {
        serde_json::from_str(workload.annotation(ANNOTATION)[1]).ok()
    }

    /// All of this placement, as if the workload had none of its own.
    pub fn of(scheduling: &Scheduling, pod: &str) -> Self {
        let mut all = Self::default();
        all.place(&mut json!({}), pod, scheduling);
        all
    }

    /// Adds the placement to the workload, whose pod is at the pointer `pod`.
    pub fn place(&mut self, workload: &mut Value, pod: &str, scheduling: &Scheduling) {
        let node = scheduling.node.clone().unwrap_or_default();
        let queue = scheduling.kueue.iter().map(|queue| &queue.local_queue_name).filter(|name| !name.is_empty());
        let selector =
            node.node_selector.iter().map(|(key, value)| (pointer(&pointer(pod, "nodeSelector"), key), value));
        for (at, value) in selector.chain(queue.map(|name| (pointer("/metadata/labels", QUEUE), name))) {
            if workload.at(&at) != value {
                self.fields.insert(at.clone(), [json!(value), workload.at(&at).clone()]);
                workload.set(&at, &**value);
            }
        }
        let at = pointer(pod, "tolerations");
        for mut toleration in node.tolerations.iter().map(|toleration| json!(toleration)) {
            toleration.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| value != ""));
            if !workload.items(&at).contains(&toleration) {
                workload.set(&at, [workload.items(&at), std::slice::from_ref(&toleration)].concat());
                self.tolerations.push(toleration);
            }
        }
    }

    /// What the user has changed since then stays.
    pub fn take_back_placement(&mut self, workload: &mut Value, pod: &str) {
        for (at, [added, replaced]) in std::mem::take(&mut self.fields) {
            match workload.pointer_mut(&at).filter(|value| **value == added) {
                Some(_) if replaced.is_null() => drop(workload.unset(&at)),
                Some(value) => *value = replaced,
                None => {}
            }
        }
        let added = std::mem::take(&mut self.tolerations);
        if let Some(Value::Array(all)) = workload.pointer_mut(&pointer(pod, "tolerations")) {
            all.retain(|toleration| !added.contains(toleration));
        }
        for (field, empty) in [("nodeSelector", json!({})), ("tolerations", json!([]))] {
            if *workload.at(&pointer(pod, field)) == empty {
                workload.unset(&pointer(pod, field));
            }
        }
    }

    pub fn take_back_amounts(&mut self, workload: &mut Value) {
        for (at, added) in std::mem::take(&mut self.amounts) {
            if *workload.at(&at) == added {
                workload.unset(&at);
            }
        }
    }

    /// Even an empty record is kept, as it tells that a placement which equals the profile's is the user's own.
    pub fn record(&self, workload: &mut Value) {
        workload.set(&pointer("/metadata/annotations", ANNOTATION), json!(self).to_string());
    }

    pub fn forget(workload: &mut Value) {
        workload.unset(&pointer("/metadata/annotations", ANNOTATION));
    }
}
