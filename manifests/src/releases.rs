//! The file in which a tree names the projects that it holds, and their versions.

use dsc_operator_api::status::Release;
use serde::Deserialize;

use crate::yaml;

pub const FILE: &str = "component_metadata.yaml";

#[derive(Deserialize)]
struct Metadata {
    releases: Option<Vec<Entry>>,
}

/// Read as strings, so that version 1.10 keeps its zero.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    name: Option<String>,
    version: Option<String>,
    repo_url: Option<String>,
}

/// An entry without a version is left out.
pub fn parse(metadata: &str) -> Result<Vec<Release>, yaml::Error> {
    let release = |Entry { name, version, repo_url }| {
        let version = version?.trim().to_owned();
        (!version.is_empty()).then(|| Release { name: name.unwrap_or_default(), version: Some(version), repo_url })
    };
    let documents = yaml::documents::<Metadata>(metadata)?;
    Ok(documents.into_iter().filter_map(|document| document.releases).flatten().filter_map(release).collect())
}
