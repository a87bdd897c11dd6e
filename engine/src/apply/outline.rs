//! A large CRD is created without its schemas, and gets them once it is established.
//!
//! To establish a CRD, the API server updates its status several times, and each time decodes, compares and encodes all
//! of it. So one that is created whole takes four times as long.

use kube::{ResourceExt, api::DynamicObject};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};

use crate::{json::JsonExt, object::MetaExt, ownership::DIGEST, plan::Desired};

/// From this size of its versions up, the time that is saved is worth a second write.
const MIN_BYTES: usize = 32 * 1024;
/// An outline's digest annotation. It equals no real digest, so the next apply completes the CRD, even after a crash.
const OUTLINE: &str = "outline";

/// What a version needs in order to be served.
#[derive(Deserialize, Serialize)]
struct Version {
    name: String,
    served: bool,
    storage: bool,
    subresources: Option<Value>,
    #[serde(skip_deserializing, default = "any_object")]
    schema: Value,
}

fn any_object() -> Value {
    json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}})
}

pub fn is_worthwhile(desired: &Desired) -> bool {
    desired.crd_versions.as_ref().is_some_and(|versions| versions.length >= MIN_BYTES)
}

pub fn is_outline(live: &impl MetaExt) -> bool {
    live.annotation(DIGEST) == Some(OUTLINE)
}

/// The CRD without its schemas. `None` if the versions cannot be read: the API server then refuses the whole CRD, with
/// a better message than ours would be.
pub fn of(crd: &DynamicObject, versions: &RawValue) -> Option<DynamicObject> {
    let versions: Vec<Version> = serde_json::from_str(versions.get()).ok()?;
    let mut outline = crd.clone();
    outline.data.set("/spec/versions", json!(versions));
    outline.annotations_mut().insert(DIGEST.into(), OUTLINE.into());
    Some(outline)
}
