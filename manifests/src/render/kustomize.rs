//! Running kustomize, and reading its output one object at a time.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, ErrorKind},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::value::{RawValue, to_raw_value};
use tokio::{process::Command, time::timeout};

use super::error::RenderError;
use crate::{object, placeholder::MARK, yaml};

/// A CRD's versions stay on disk from this size up.
const LARGE_CRD_BYTES: usize = 8 * 1024;
/// The most bytes of kustomize's error that are kept, as it ends up in a status condition.
const MESSAGE_LIMIT: usize = 1500;

#[derive(Debug)]
pub struct Kustomize {
    pub program: PathBuf,
    pub timeout: Duration,
    /// In bytes.
    pub output_limit: u64,
}

impl Kustomize {
    /// Builds `overlay` into `output`. Plugins and Helm are off, as they are unless a flag turns them on.
    pub async fn build(&self, overlay: &Path, output: File, is_downloaded: bool) -> Result<(), RenderError> {
        let cannot_run = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => RenderError::NoKustomize,
            _ => RenderError::CannotRun(error.to_string()),
        };
        let mut command = Command::new(&self.program);
        command
            .arg("build")
            .arg(overlay)
            .stdin(Stdio::null())
            .stdout(output.try_clone().map_err(cannot_run)?)
            .stderr(Stdio::piped());
        // A second guard against remote bases, which kustomize leaves to Git.
        command.envs(is_downloaded.then_some(("GIT_ALLOW_PROTOCOL", "none")));
        let child = command.kill_on_drop(true).spawn().map_err(cannot_run)?;
        let run = timeout(self.timeout, child.wait_with_output()).await;
        let run = run.map_err(|_| RenderError::Timeout(self.timeout))?.map_err(cannot_run)?;
        match run.status.code() {
            Some(0) if output.metadata().map_err(cannot_run)?.len() > self.output_limit => {
                Err(RenderError::OutputLimit(self.output_limit))
            }
            Some(0) => Ok(()),
            Some(_) => Err(RenderError::Kustomize(without_warnings(&String::from_utf8_lossy(&run.stderr)))),
            None => Err(RenderError::CannotRun(run.status.to_string())),
        }
    }
}

fn without_warnings(stderr: &str) -> String {
    let words = stderr.lines().filter(|line| !line.starts_with("# Warning")).flat_map(str::split_whitespace);
    let message = words.collect::<Vec<_>>().join(" ");
    // Kustomize puts the root cause last.
    let start = message.ceil_char_boundary(message.len().saturating_sub(MESSAGE_LIMIT));
    message[start..].trim_start_matches("Error: ").to_owned()
}

/// Hands each object of kustomize's output to `each` as JSON text, with a large CRD's versions apart from the rest.
pub fn read_output(
    output: File,
    mut each: impl FnMut(Box<RawValue>, Option<&RawValue>) -> Result<(), RenderError>,
) -> Result<(), RenderError> {
    let unreadable =
        |error: &dyn std::error::Error| RenderError::Kustomize(format!("its output is unreadable: {error}"));
    for document in serde_saphyr::read_with_options(&mut BufReader::new(output), yaml::options()) {
        let Json(text) = document.map_err(|error| unreadable(&error))?;
        let whole: &RawValue = serde_json::from_slice(&text).map_err(|error| unreadable(&error))?;
        let (manifest, versions) = match split_large_crd(whole) {
            Some((rest, versions)) => (rest, Some(versions)),
            None => (whole.to_owned(), None),
        };
        let value = serde_json::from_str(manifest.get()).map_err(|error| unreadable(&error))?;
        object::parse(value).map_err(RenderError::InvalidObject)?;
        each(manifest, versions)?;
    }
    Ok(())
}

/// A document turned straight into JSON text. As a `Value`, a large CRD would take tens of megabytes.
struct Json(Vec<u8>);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(document: D) -> Result<Self, D::Error> {
        let mut json = serde_json::Serializer::new(Vec::new());
        serde_transcode::transcode(document, &mut json).map_err(D::Error::custom)?;
        Ok(Self(json.into_inner()))
    }
}

fn split_large_crd(object: &RawValue) -> Option<(Box<RawValue>, &RawValue)> {
    fn fields(map: &RawValue) -> Option<BTreeMap<String, &RawValue>> {
        serde_json::from_str(map.get()).ok()
    }
    let is_crd = |kind: &&RawValue| kind.get() == r#""CustomResourceDefinition""#;
    let top = fields(object).filter(|top| top.get("kind").is_some_and(is_crd))?;
    let mut spec = fields(top.get("spec")?)?;
    let versions =
        spec.remove("versions").filter(|text| text.get().len() >= LARGE_CRD_BYTES && !text.get().contains(MARK))?;
    let spec = to_raw_value(&spec).ok()?;
    let top: BTreeMap<_, _> = top.into_iter().chain([("spec".into(), &*spec)]).collect();
    Some((to_raw_value(&top).ok()?, versions))
}
