//! The lock file, which pins the source of each folder of manifests.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;

use super::{Location, unpack::within};
use crate::yaml;

/// A copy of the lock file, which `fetch` leaves in the folder that it made.
pub const RECEIPT: &str = ".manifests.lock.yaml";

/// The tag of each image that no manifest pins, by its repository, and each whole image, by its variable.
pub type Tags = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lock {
    /// An archive's URL, with `{repository}` and `{commit}` to fill in.
    archive: String,
    sources: Vec<Line>,
    #[serde(default)]
    tags: Tags,
    #[serde(default)]
    images: Tags,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    folder: PathBuf,
    repository: String,
    commit: String,
    path: String,
}

#[derive(Debug)]
pub struct Pin {
    /// Below the manifests folder.
    pub folder: PathBuf,
    pub source: Location,
}

pub fn parse(text: &str) -> anyhow::Result<Vec<Pin>> {
    let mut pins: Vec<Pin> = Vec::new();
    for Lock { archive, sources, .. } in yaml::documents(text)? {
        for Line { folder, repository, commit, path } in sources {
            let is_commit = [40, 64].contains(&commit.len()) && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
            ensure!(is_commit, "{folder:?}: {commit:?} is not a full commit hash");
            let url = archive.replace("{repository}", &repository).replace("{commit}", &commit);
            let location = Location::new(&url, &path).with_context(|| format!("{folder:?}: {url}"))?;
            let folder = within(&folder)
                .filter(|plain| plain.file_name().is_some())
                .with_context(|| format!("{folder:?} is not below the manifests folder"))?;
            let overlaps = pins.iter().any(|pin| pin.folder.starts_with(&folder) || folder.starts_with(&pin.folder));
            ensure!(!overlaps, "{folder:?} overlaps an earlier folder");
            pins.push(Pin { folder, source: location });
        }
    }
    ensure!(!pins.is_empty(), "it has no sources");
    Ok(pins)
}

pub fn tags(text: &str) -> anyhow::Result<Tags> {
    Ok(yaml::documents::<Lock>(text)?.into_iter().flat_map(|lock| lock.tags.into_iter().chain(lock.images)).collect())
}
