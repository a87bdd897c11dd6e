//! Takes each object of some files through the API server's checks, and then through the operator's.

use dsc_operator_engine::json::JsonExt;
use serde::Serialize;
use serde_json::Value;

use super::{
    kind, knative, metadata, model,
    problem::{Problem, Severity},
    schema,
    warnings::{self, Accepted},
    wording,
};
use crate::{
    cli::input::{self, Entry, key_of},
    platform::Remark,
};

/// etcd's default limit for one value.
const MAX_OBJECT_BYTES: usize = 1536 << 10;

#[derive(Debug, Serialize)]
pub struct Report {
    /// Whether there is no error.
    pub valid: bool,
    /// The number of objects that were not passed over.
    pub checked: usize,
    pub problems: Vec<Problem>,
    /// The DSCs and DSCIs that would be accepted, with their defaults and in their stored version.
    #[serde(skip)]
    pub stored: Vec<Value>,
}

/// A file's name, and its objects.
pub type File = (String, Result<Vec<Entry>, input::Error>);

#[derive(Clone, Copy, PartialEq)]
enum Models {
    Checked,
    PassedOver,
}

/// Checks the DSCs, DSCIs and InferenceServices, as if each were being created.
pub fn validate(files: &[File]) -> Report {
    report(files, &[], Models::Checked)
}

/// Checks only the DSCs and DSCIs, as updates of the `live` objects. As in the API server, an unchanged value passes
/// even if a newer rule forbids it.
pub fn validate_platform(files: &[File], live: &[Value]) -> Report {
    report(files, live, Models::PassedOver)
}

fn report(files: &[File], live: &[Value], models: Models) -> Report {
    let mut problems = Vec::new();
    let mut accepted = Vec::new();
    let mut checked = 0;
    for (file, entries) in files {
        let of_file =
            |severity, line, message| Problem { severity, file: file.clone(), line, path: String::new(), message };
        let entries = match entries {
            Ok(entries) => entries,
            Err(error) => {
                problems.push(of_file(Severity::Error, error.line(), error.to_string()));
                continue;
            }
        };
        let before = (checked, problems.len());
        for entry in entries {
            let error = |refusal| Problem::new(Severity::Error, entry, refusal);
            if models == Models::Checked && model::is_intended(&entry.object) {
                checked += 1;
                problems.extend(warnings::repeated_keys(entry));
                let refusals = too_large(&entry.object).unwrap_or_else(|| model::refusals(&entry.object));
                problems.extend(refusals.into_iter().map(error));
                problems.extend(
                    model::unsupported_uris(&entry.object).map(|it| Problem::new(Severity::Warning, entry, it)),
                );
                continue;
            }
            let admitted = match kind::schema_of(&entry.object) {
                Ok(None) => continue,
                Ok(Some(schema)) => admit(schema, &entry.object, live),
                Err(refusal) => Err(vec![refusal]),
            };
            checked += usize::from(kind::intended(&entry.object).is_some());
            problems.extend(warnings::repeated_keys(entry));
            match admitted {
                Ok(stored) => accepted.push(Accepted { entry, stored }),
                Err(refusals) => problems.extend(refusals.into_iter().map(error)),
            }
        }
        if before == (checked, problems.len()) {
            let message = "has no DataScienceCluster, DSCInitialization or InferenceService";
            problems.push(of_file(Severity::Warning, None, message.into()));
        }
    }
    problems.extend(warnings::of(&accepted));
    problems.sort_by_cached_key(|problem| (files.iter().position(|(file, _)| *file == problem.file), problem.line));
    let valid = !problems.iter().any(Problem::is_error);
    Report { valid, checked, problems, stored: accepted.into_iter().map(|object| object.stored).collect() }
}

/// The first rule that forbids changing `live` into `stored`, such as that of an immutable field.
pub fn refusal_of_update(stored: &Value, live: &Value) -> Option<String> {
    let schema = kind::schema_of(stored).ok()??;
    let broken = schema::broken_rules(schema, stored, live, Some(live));
    broken.first().map(|rule| format!("{}: {}", wording::path(&rule.pointer), rule.message))
}

fn too_large(object: &Value) -> Option<Vec<Remark>> {
    (object.to_string().len() > MAX_OBJECT_BYTES)
        .then(|| vec![Remark::new("", "the object is larger than the 1.5 MiB that a cluster stores")])
}

/// The object as the API server would store it, or the reasons that it would not.
fn admit(schema: &Value, object: &Value, live: &[Value]) -> Result<Value, Vec<Remark>> {
    if let Some(refusals) = too_large(object) {
        return Err(refusals);
    }
    let mut stored = object.clone();
    let identity = |object| (key_of(object).kind, key_of(object).name);
    let live = live.iter().find(|live| identity(live) == identity(object)).unwrap_or(&Value::Null);
    let mut refusals = schema::admit(schema, &mut stored, live);
    refusals.extend(knative::refusals(&stored, live));
    // The DSC and the DSCI are cluster-scoped, so the server drops a namespace.
    stored.unset("/metadata/namespace");
    refusals.extend(metadata::refusals(object));
    if let Some(kind) = kind::intended(object) {
        stored.set("/apiVersion", kind.api_resource().api_version);
    }
    if refusals.is_empty() { Ok(stored) } else { Err(refusals) }
}
