//! InferenceServices, by the schema of the built-in CRD. What KServe's webhook would say is not known here.

use std::sync::LazyLock;

use dsc_operator_engine::json::JsonExt;
use kube::Resource;
use serde_json::{Value, json};

use super::{kind, metadata, schema};
use crate::{
    cli::{input::key_of, models::storage_uris},
    components::kserve::{InferenceService, model_schema},
    platform::Remark,
};

/// Those that KServe 0.20 knows by itself.
const SCHEMES: [&str; 11] = ["file", "gs", "hdfs", "hf", "http", "https", "oci", "oci+native", "pvc", "s3", "webhdfs"];

pub static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = model_schema();
    schema["properties"]["apiVersion"] = json!({"type": "string"});
    schema["properties"]["kind"] = json!({"type": "string"});
    schema["properties"]["metadata"] = metadata::schema();
    schema
});

/// Whether the object is an InferenceService, or a misspelling of one. The group is checked too, as other projects have
/// a kind of this name.
pub fn is_intended(object: &Value) -> bool {
    let key = key_of(object);
    kind::is_near(&key.kind, &InferenceService::kind(&()))
        && (key.group.is_empty() || kind::is_near(&key.group, &InferenceService::group(&())))
}

/// Why the API server would not create it.
pub fn refusals(object: &Value) -> Vec<Remark> {
    for (pointer, fault, right) in [
        ("/kind", "is not a known kind", InferenceService::kind(&())),
        ("/apiVersion", "is not served", InferenceService::api_version(&())),
    ] {
        if object.text(pointer) != right {
            return vec![kind::wrong(object, pointer, fault, &right)];
        }
    }
    let mut refusals = schema::admit(&SCHEMA, &mut object.clone(), &Value::Null);
    if object.at("/metadata/name").is_null() && !object.text("/metadata/generateName").is_empty() {
        refusals.retain(|refusal| refusal.pointer != "/metadata/name");
    }
    refusals.extend(metadata::refusals(object));
    refusals
}

/// The URIs that KServe would admit, and then not act on. It is only a warning, as a ClusterStorageContainer can add a
/// scheme.
pub fn unsupported_uris(object: &Value) -> impl Iterator<Item = Remark> {
    let is_unsupported = |uri: &str| uri.split_once("://").is_some_and(|(scheme, _)| !SCHEMES.contains(&scheme));
    storage_uris(object).filter(move |(_, uri)| is_unsupported(uri)).map(|(pointer, _)| {
        let known = SCHEMES.join(", ");
        Remark::new(
            pointer,
            format!(
                "KServe does not support this scheme, unless a ClusterStorageContainer adds it: use one of {known}"
            ),
        )
    })
}
