//! A tree's files: their digest, and a private copy of them to render.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
};

use dsc_operator_api::status::Release;
use dsc_operator_engine::digest;
use serde_json::json;
use walkdir::WalkDir;

use super::{cache::checksum, error::RenderError};
use crate::{
    params::{lines, split},
    placeholder::{Placeholder, token},
    releases,
    tree::{Parameter, RenderKey},
};

/// Changes whenever the same files and render key would give another cache file.
const CACHE_FORMAT: u32 = 2;
pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Names the render of `key` from the files in `folder`, wherever that is.
pub fn cache_name(folder: &Path, key: &RenderKey) -> Result<String, RenderError> {
    digest_after(
        json!([CACHE_FORMAT, key.overlay, key.parameters, key.chart, key.tag]).to_string().into_bytes(),
        folder,
    )
}

/// The digest of a folder's file names and contents.
pub fn digest_of(folder: &Path) -> Result<String, RenderError> {
    digest_after(Vec::new(), folder)
}

fn digest_after(mut listing: Vec<u8>, folder: &Path) -> Result<String, RenderError> {
    for file in files(folder)? {
        let path = folder.join(&file);
        let content = File::open(&path).and_then(checksum).map_err(|error| RenderError::tree(&path, error))?;
        listing.extend([file.as_os_str().as_encoded_bytes(), b"\0", content.as_ref()].concat());
    }
    Ok(digest::of(listing))
}

/// Copies content only: the originals may be read-only.
pub fn copy(from: &Path, to: &Path) -> Result<(), RenderError> {
    fs::create_dir(to).map_err(|error| RenderError::cache(to, error))?;
    for file in files(from)? {
        let original = from.join(&file);
        let target = to.join(&file);
        let mut content = File::open(&original).map_err(|error| RenderError::tree(&original, error))?;
        fs::create_dir_all(target.parent().unwrap_or(to))
            .and_then(|()| io::copy(&mut content, &mut File::create(&target)?))
            .map_err(|error| RenderError::cache(to, error))?;
    }
    Ok(())
}

/// Relative paths, in a fixed order. Links are followed, as a ConfigMap's volume is made of them.
fn files(folder: &Path) -> Result<Vec<PathBuf>, RenderError> {
    fs::read_dir(folder).map_err(|error| RenderError::tree(folder, error))?;
    let is_dangling =
        |error: &walkdir::Error| error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound);
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.extend(entry.path().strip_prefix(folder).map(Into::into)),
            Err(error) if !is_dangling(&error) => return Err(RenderError::tree(folder, error)),
            _ => {}
        }
    }
    Ok(files)
}

/// `path` under `folder`. As in upstream, a leading slash means nothing.
fn inside(folder: &Path, path: &str) -> Result<PathBuf, RenderError> {
    let relative = Path::new(path.trim_start_matches('/'));
    if relative.components().any(|part| part == Component::ParentDir) {
        return Err(RenderError::tree(relative, "a path inside the manifests may not have `..`"));
    }
    Ok(folder.join(relative))
}

/// The folder that kustomize is to build.
pub fn overlay(folder: &Path, overlay: &str) -> Result<PathBuf, RenderError> {
    let named = inside(folder, overlay)?;
    [named.clone(), named.join("default")]
        .into_iter()
        .find(|candidate| KUSTOMIZATIONS.iter().any(|name| candidate.join(name).is_file()))
        .ok_or_else(|| RenderError::tree(&named, "no kustomization.yaml there or in its `default` subfolder"))
}

/// Writes tokens into the params files of a copy, and returns what each token stands for.
pub fn insert_placeholders(copy: &Path, parameters: &[Parameter]) -> Result<Vec<Placeholder>, RenderError> {
    let mut placeholders = Vec::new();
    for (position, &Parameter { file, key, add_if_missing }) in parameters.iter().enumerate() {
        let path = inside(copy, file)?;
        let is_repeat = parameters[..position].iter().any(|earlier| earlier.file == file && earlier.key == key);
        let Some(text) = read_if_there(&path)?.filter(|_| !is_repeat) else { continue };
        let (own, others): (Vec<_>, Vec<_>) = lines(&text).partition(|line| split(line).0 == key);
        let default = own.last().map(|line| split(line).1.to_owned());
        if default.is_some() || add_if_missing {
            let text = format!("{}\n{key}={}\n", others.join("\n"), token(placeholders.len()));
            fs::write(&path, text).map_err(|error| RenderError::cache(copy, error))?;
            placeholders.push(Placeholder { key: key.into(), default, may_be_empty: add_if_missing });
        }
    }
    Ok(placeholders)
}

pub fn releases(folder: &Path) -> Result<Vec<Release>, RenderError> {
    let path = folder.join(releases::FILE);
    releases::parse(&read_if_there(&path)?.unwrap_or_default()).map_err(|error| RenderError::tree(&path, error))
}

fn read_if_there(path: &Path) -> Result<Option<String>, RenderError> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| RenderError::tree(path, error)),
    }
}
