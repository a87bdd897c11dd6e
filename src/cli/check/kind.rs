//! Which schema an object is checked against.

use std::sync::LazyLock;

use dsc_operator_api::{crds::Definition, dsc, dsci};
use dsc_operator_engine::json::JsonExt;
use serde_json::Value;

use super::{metadata, wording};
use crate::{cli::input::key_of, platform::Remark};

const KINDS: [&Definition; 2] = [&dsc::DEFINITION, &dsci::DEFINITION];

/// Each served `apiVersion`, with its schema.
pub static SCHEMAS: LazyLock<Vec<(String, Value)>> = LazyLock::new(|| {
    let served = |kind: &Definition, version| {
        let mut schema = kind.schema(version);
        schema["properties"]["metadata"] = metadata::schema();
        (format!("{}/{version}", kind.group), schema)
    };
    KINDS.iter().flat_map(|kind| kind.versions.iter().map(move |version| served(kind, version))).collect()
});

/// The kind of ours that an object is, or was meant to be.
pub fn intended(object: &Value) -> Option<&'static Definition> {
    let key = key_of(object);
    let is_named = |ours: &&Definition| is_near(&key.kind, ours.kind);
    KINDS.into_iter().find(is_named).or_else(|| KINDS.into_iter().find(|ours| ours.group == key.group))
}

/// Whether `name` is `right`, or a misspelling of it.
pub fn is_near(name: &str, right: &str) -> bool {
    name.len().abs_diff(right.len()) <= 2 && strsim::osa_distance(&name.to_lowercase(), &right.to_lowercase()) <= 2
}

/// `None` for an object of another kind.
pub fn schema_of(object: &Value) -> Result<Option<&'static Value>, Remark> {
    let kind = object.text("/kind");
    let api_version = object.text("/apiVersion");
    let ours = match intended(object) {
        None if kind.is_empty() => return Err(Remark::new("/kind", "is required")),
        None => return Ok(None),
        Some(ours) if ours.kind == kind => ours,
        Some(ours) => return Err(wrong(object, "/kind", "is not a known kind", ours.kind)),
    };
    let served = || SCHEMAS.iter().filter(|(served, _)| served.starts_with(ours.group));
    if let Some((_, schema)) = served().find(|(served, _)| served == api_version) {
        return Ok(Some(schema));
    }
    let version = api_version.rsplit('/').next().filter(|version| ours.versions.contains(version));
    let nearest = format!("{}/{}", ours.group, version.unwrap_or(ours.versions[0]));
    Err(wrong(object, "/apiVersion", "is not served", &nearest))
}

pub fn wrong(object: &Value, pointer: &str, fault: &str, right: &str) -> Remark {
    let fault = match object.at(pointer) {
        Value::Null => "is required".into(),
        value => format!("{} {fault}", wording::show(value)),
    };
    Remark::new(pointer, format!("{fault}; did you mean {right:?}?"))
}
