//! A user's workload, as an admission review shows it.

use anyhow::{anyhow, ensure};
use dsc_operator_engine::{external_kinds, prelude::*};
use k8s_openapi::api::authentication::v1::UserInfo;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};

use crate::admission::{Admitted, Answer, Request};

external_kinds! {
    pub InferenceService("serving.kserve.io", "v1beta1", "inferenceservices");
    pub LLMInferenceService("serving.kserve.io", "v1alpha2", "llminferenceservices");
    pub Notebook("kubeflow.org", "v1", "notebooks");
}

/// The label that names a workload's LocalQueue.
pub const QUEUE: &str = "kueue.x-k8s.io/queue-name";
/// Bounds the memory of a review: a tiny JSON value takes a hundred times its size once parsed. A large workload has a
/// few thousand values.
const MAX_VALUES: usize = 50_000;

/// A workload that is being created or updated.
pub struct Workload {
    pub kind: String,
    pub namespace: String,
    /// Its annotations, labels and spec, at their places in the whole object.
    pub object: Value,
    /// The same parts of the object as it was before this update. Null on a create.
    pub old: Value,
    pub requester: UserInfo,
    pub is_dry_run: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'a> {
    kind: String,
    #[serde(borrow)]
    metadata: Metadata<'a>,
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    #[serde(borrow)]
    annotations: Option<&'a RawValue>,
    #[serde(borrow)]
    labels: Option<&'a RawValue>,
    deletion_timestamp: Option<String>,
}

impl Object<'_> {
    fn excerpt(&self) -> anyhow::Result<Value> {
        let Metadata { annotations, labels, .. } = self.metadata;
        let mut excerpt = json!({"metadata": {}});
        for (pointer, raw) in
            [("/metadata/annotations", annotations), ("/metadata/labels", labels), ("/spec", self.spec)]
        {
            raw.map(parse::<Value>).transpose()?.into_iter().for_each(|value| excerpt.set(pointer, value));
        }
        Ok(excerpt)
    }
}

/// Refuses a part of a review that would take too much memory.
pub fn parse<T: DeserializeOwned>(raw: &RawValue) -> anyhow::Result<T> {
    let values = raw.get().bytes().filter(|byte| b",[{".contains(byte)).count();
    ensure!(values <= MAX_VALUES, "a part of it has more than the limit of {MAX_VALUES} values");
    Ok(serde_json::from_str(raw.get())?)
}

impl Workload {
    /// Lets `decide` answer for a workload of one of these kinds. A deletion is always admitted, and so is an update of
    /// a workload that is being deleted.
    pub fn review(request: &Request, kinds: &[&str], decide: impl FnOnce(Self) -> Answer) -> anyhow::Result<Answer> {
        let (Some(object), "CREATE" | "UPDATE") = (request.object, &*request.operation) else {
            return Ok(Answer::unchanged());
        };
        let object: Object = serde_json::from_str(object.get())?;
        if !kinds.contains(&&*object.kind) {
            return Ok(Answer::Now(Err(anyhow!("this webhook is only for {}", kinds.join(", ")))));
        }
        if object.metadata.deletion_timestamp.is_some() {
            return Ok(Answer::unchanged());
        }
        let old = request.old_object.map(|old| serde_json::from_str::<Object>(old.get())?.excerpt());
        Ok(decide(Self {
            namespace: request.namespace.clone().unwrap_or_default(),
            object: object.excerpt()?,
            old: old.transpose()?.unwrap_or_default(),
            requester: request.user_info.map(parse).transpose()?.unwrap_or_default(),
            is_dry_run: request.dry_run == Some(true),
            kind: object.kind,
        }))
    }

    /// The annotation's value in the new object and in the stored one. An absent annotation gives an empty string.
    pub fn annotation(&self, key: &str) -> [&str; 2] {
        self.entry("annotations", key)
    }

    pub fn label(&self, key: &str) -> [&str; 2] {
        self.entry("labels", key)
    }

    fn entry(&self, map: &str, key: &str) -> [&str; 2] {
        [&self.object, &self.old].map(|object| object["metadata"][map][key].as_str().unwrap_or_default())
    }

    pub fn admitted_as(&self, edited: &Value) -> Admitted {
        Admitted { patch: json_patch::diff(&self.object, edited).0, warnings: Vec::new() }
    }
}

#[cfg(test)]
impl Workload {
    /// `old` is null for a create.
    pub fn of(kind: &str, object: Value, old: Value) -> Self {
        let requester = UserInfo::default();
        Self { kind: kind.into(), namespace: "team".into(), object, old, requester, is_dry_run: false }
    }

    /// The object as the API server would store it.
    pub fn stored(&self, admitted: &Admitted) -> Value {
        let mut object = self.object.clone();
        json_patch::patch(&mut object, &admitted.patch).unwrap();
        object
    }
}
