//! What the API server and the operator would say of DSC and DSCI files, without a cluster.

mod doubts;
mod kind;
mod metadata;
mod schema;
mod words;

use serde::Serialize;

use crate::{
    input::{self, Entry},
    object::Object,
};

/// etcd's default limit for one value.
const MAX_OBJECT_BYTES: usize = 1536 << 10;

#[derive(Debug, Serialize)]
pub struct Report {
    /// Whether there is no error.
    pub valid: bool,
    /// The number of DSCs and DSCIs.
    pub checked: usize,
    pub problems: Vec<Problem>,
    /// The objects that would be accepted, with their defaults.
    #[serde(skip)]
    pub stored: Vec<Object>,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    pub line: Option<u64>,
    /// Such as `spec.components.kserve`. Empty for a whole object or file.
    pub path: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The API server would refuse the object, or the file cannot be read.
    Error,
    /// It would be stored, but may not do what was meant.
    Warning,
}

/// Something to say of the field at a JSON pointer.
struct Remark {
    pointer: String,
    message: String,
}

impl Remark {
    fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into() }
    }

    fn about(self, entry: &Entry, severity: Severity) -> Problem {
        let (line, path) = (Some(entry.line(&self.pointer)), words::path(&self.pointer));
        Problem { severity, file: entry.file.clone(), line, path, message: self.message }
    }
}

/// An object that the API server would accept.
struct Accepted<'a> {
    entry: &'a Entry,
    /// With its defaults.
    stored: Object,
}

pub fn check(files: &[(String, Result<Vec<Entry>, input::Error>)]) -> Report {
    let (mut problems, mut accepted, mut checked) = (Vec::new(), Vec::new(), 0);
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
            let verdict = match kind::schema_of(&entry.object) {
                Ok(None) => continue,
                Ok(Some(schema)) => admit(schema, &entry.object),
                Err(refusal) => Err(vec![refusal]),
            };
            checked += usize::from(kind::meant(&entry.object).is_some());
            problems.extend(doubts::repeated_keys(entry).map(|doubt| doubt.about(entry, Severity::Warning)));
            match verdict {
                Ok(stored) => accepted.push(Accepted { entry, stored }),
                Err(refusals) => problems.extend(refusals.into_iter().map(|it| it.about(entry, Severity::Error))),
            }
        }
        if before == (checked, problems.len()) {
            problems.push(of_file(Severity::Warning, None, "has no DataScienceCluster or DSCInitialization".into()));
        }
    }
    problems.extend(doubts::of(&accepted));
    problems.sort_by_cached_key(|problem| (files.iter().position(|(file, _)| *file == problem.file), problem.line));
    let valid = problems.iter().all(|problem| problem.severity == Severity::Warning);
    Report { valid, checked, problems, stored: accepted.into_iter().map(|it| it.stored).collect() }
}

/// The first rule that forbids changing `live` into `stored`, such as that of an immutable field.
pub fn refusal_of_update(stored: &Object, live: &Object) -> Option<String> {
    let schema = kind::schema_of(stored).ok()??;
    let broken = kube::core::cel::Validator::new().validate(schema, &stored.0, Some(&live.0)).err()?;
    broken.as_slice().first().map(|rule| format!("{}: {}", rule.field_path, rule.message))
}

/// The object as the API server would store it, or the reasons that it would not.
fn admit(schema: &serde_json::Value, object: &Object) -> Result<Object, Vec<Remark>> {
    if object.0.to_string().len() > MAX_OBJECT_BYTES {
        return Err(vec![Remark::new("", "the object is larger than the 1.5 MiB that a cluster stores")]);
    }
    let mut stored = object.clone();
    let mut refusals = schema::admit(schema, &mut stored.0);
    refusals.extend(metadata::refusals(object));
    if refusals.is_empty() { Ok(stored) } else { Err(refusals) }
}

#[cfg(test)]
mod tests;
