//! Keeping kustomize inside a downloaded tree. It has no flag against remote files or bases in other folders, so
//! everything that an overlay refers to is checked before it runs.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use serde_saphyr::MergeKeyPolicy;

use super::{error::RenderError, folder::KUSTOMIZATIONS};
use crate::yaml;

/// Fields that name files or bases, wherever they are in a kustomization or in a built-in plugin's settings.
const REFERENCES: [&str; 12] = [
    "resources",
    "bases",
    "components",
    "crds",
    "configurations",
    "patchesstrategicmerge",
    "path",
    "paths",
    "files",
    "envs",
    "env",
    "targetfilepath",
];
/// Fields whose entries can name files or bases in turn. Other maps hold users' text, such as labels.
const NESTED: [&str; 6] =
    ["patches", "patchesjson6902", "replacements", "configmapgenerator", "secretgenerator", "openapi"];
const PLUGINS: [&str; 3] = ["generators", "transformers", "validators"];

/// `root` is canonical, and there are no links below `root`.
pub fn check(root: &Path, overlay: &Path) -> Result<(), RenderError> {
    let mut pending = vec![overlay.components().collect::<PathBuf>()];
    let mut seen = HashSet::new();
    while let Some(folder) = pending.pop() {
        if !seen.insert(folder.clone()) {
            continue;
        }
        for file in KUSTOMIZATIONS.iter().map(|name| folder.join(name)).filter(|file| file.is_file()) {
            let mut walk = Walk { root, folder: &folder, bases: &mut pending };
            let checked = read(&file).and_then(|documents| documents.iter().try_for_each(|map| walk.fields(map)));
            let name = file.strip_prefix(root).unwrap_or(&file).display();
            checked.map_err(|cause| RenderError::Unconfined(format!("{name}: {cause}")))?;
        }
    }
    Ok(())
}

struct Walk<'a> {
    root: &'a Path,
    /// The kustomization's folder, where all its paths start.
    folder: &'a Path,
    bases: &'a mut Vec<PathBuf>,
}

impl Walk<'_> {
    fn fields(&mut self, map: &Value) -> Result<(), String> {
        for (key, value) in map.as_object().into_iter().flatten() {
            // Go matches field names in any case, and takes `ſ` for `s`.
            let key = key.to_uppercase().to_lowercase();
            let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            for entry in entries.iter().filter(|entry| !entry.is_null() && *entry != "") {
                match (key.as_str(), entry.as_str()) {
                    (key, _) if key.starts_with("helm") => return Err("Helm charts are not allowed".into()),
                    (key, Some(text)) if PLUGINS.contains(&key) => self.plugins(text)?,
                    ("patchesstrategicmerge" | "paths", Some(text)) if inline(text).is_some() => {}
                    // Old kustomizations list files here, and a plugin has its patch as text.
                    ("patches", Some(text)) if inline(text).is_none() => self.reference(text)?,
                    ("files", Some(text)) => self.reference(text.split_once('=').map_or(text, |(_, file)| file))?,
                    (key, Some(text)) if REFERENCES.contains(&key) => self.reference(text)?,
                    (key, None) if NESTED.contains(&key) => self.fields(entry)?,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn reference(&mut self, text: &str) -> Result<(), String> {
        let path = self.resolve(text)?;
        self.bases.extend(path.is_dir().then_some(path));
        Ok(())
    }

    fn resolve(&self, text: &str) -> Result<PathBuf, String> {
        // Kustomize takes a text that looks like a URL for a remote base, even if the tree has a file of that name.
        let first = text.split('/').next().unwrap_or_default().to_lowercase();
        if first.contains([':', '@']) || first == "github.com" {
            return Err(format!("{text:?} is remote, and remote bases and files are not allowed"));
        }
        let mut path = self.folder.to_owned();
        for part in Path::new(text) {
            if part == ".." {
                path.pop();
            } else {
                path.push(part);
            }
            if !path.starts_with(self.root) {
                return Err(format!("{text:?} is outside the download's contextDir"));
            }
        }
        path.canonicalize().map_err(|_| format!("{text:?} is not in the download"))
    }

    /// Allows only kustomize's own plugins, with settings that can be read here: a folder could build any settings.
    fn plugins(&mut self, text: &str) -> Result<(), String> {
        let documents = match inline(text) {
            Some(documents) => documents,
            None => match self.resolve(text)? {
                path if path.is_dir() => return Err(format!("{text:?} is a folder of plugins, which is not allowed")),
                path => read(&path)?,
            },
        };
        for plugin in documents.iter().filter(|document| !document.is_null()) {
            let kind = plugin["kind"].as_str().unwrap_or_default();
            if kind.starts_with("Helm") {
                return Err("Helm charts are not allowed".into());
            } else if plugin["apiVersion"] != "builtin" || kind.ends_with("List") {
                return Err(format!("{kind:?} is a plugin, and plugins are not allowed"));
            }
            self.fields(plugin)?;
        }
        Ok(())
    }
}

/// Objects written in place of a path, unless kustomize could also read them as a URL.
fn inline(text: &str) -> Option<Vec<Value>> {
    let is_object = |document: &Value| document.get("kind").is_some();
    let first_word = text.split_whitespace().next().unwrap_or_default().to_lowercase();
    let may_be_url =
        !text.starts_with('{') && [":/", "::", "@", "github.com"].iter().any(|sign| first_word.contains(sign));
    parse(text).ok().filter(|documents| !may_be_url && documents.iter().any(is_object))
}

fn read(file: &Path) -> Result<Vec<Value>, String> {
    parse(&fs::read_to_string(file).map_err(|error| error.to_string())?)
}

/// Repeated keys and merge keys are errors, as parsers disagree on which value wins.
fn parse(text: &str) -> Result<Vec<Value>, String> {
    let mut options = yaml::options();
    options.merge_keys = MergeKeyPolicy::Error;
    serde_saphyr::from_multiple_with_options(text, options).map_err(|error| yaml::Error::from(error).to_string())
}
