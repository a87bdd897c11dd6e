//! Making a copy of a Helm chart ready to be rendered.

use std::{fs, path::Path};

use dsc_operator_api::status::Release;
use serde::Deserialize;

use super::error::RenderError;
use crate::yaml;

const METADATA: &str = "Chart.yaml";

#[derive(Deserialize)]
struct Metadata {
    name: String,
    version: String,
}

/// Fills in `{{ version }}` and `{{ tag }}`. Some projects leave those in their repository, and fill them in only when
/// they publish the chart.
pub fn fill_in(copy: &Path, tag: &str) -> Result<(), RenderError> {
    for path in [METADATA, "values.yaml"].map(|file| copy.join(file)) {
        let text = fs::read_to_string(&path).map_err(|error| RenderError::tree(&path, error))?;
        let filled = text.replace("{{ version }}", tag.trim_start_matches('v')).replace("{{ tag }}", tag);
        fs::write(&path, filled).map_err(|error| RenderError::cache(copy, error))?;
    }
    Ok(())
}

/// The chart's name and version. A `tag` wins over the version that it states.
pub fn releases(copy: &Path, tag: Option<&str>) -> Result<Vec<Release>, RenderError> {
    let path = copy.join(METADATA);
    let text = fs::read_to_string(&path).map_err(|error| RenderError::tree(&path, error))?;
    let documents = yaml::documents(&text).map_err(|error| RenderError::tree(&path, error))?;
    let release = |Metadata { name, version }| {
        let version = tag.map_or(version, |tag| tag.trim_start_matches('v').into());
        Release { name, version: Some(version), repo_url: None }
    };
    Ok(documents.into_iter().map(release).collect())
}
