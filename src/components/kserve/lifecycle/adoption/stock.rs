//! What KServe's own release sets, so that a value that someone chose can be told from one that came with it.
//!
//! `init` has no manifests, so the binary carries a fingerprint of each setting. `UPDATE=1 hack/test stock` makes them.

use std::{collections::BTreeMap, sync::LazyLock};

use dsc_operator_engine::{digest, prelude::*, quantity};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::settings;
use crate::platform::images::Reference;

/// The namespace that the release's manifests name.
const NAMESPACE: &str = "kserve";
/// The tag that the release's manifests give its images.
pub const TAG: &str = "latest";

pub static STOCK: LazyLock<Stock> =
    LazyLock::new(|| serde_json::from_str(include_str!("stock.json")).expect("the file is generated, and tested"));

#[derive(Serialize, Deserialize)]
pub struct Stock {
    pub version: String,
    /// For each part, and each object's kind and name, a [`settings::tree`] of fingerprints.
    parts: BTreeMap<Part, BTreeMap<String, Value>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    Core,
    Llm,
    ModelCache,
}

impl Stock {
    pub fn find(&self, object: &DynamicObject) -> Option<(Part, &Value)> {
        let name = name(object);
        self.parts.iter().find_map(|(part, objects)| Some((*part, objects.get(&name)?)))
    }
}

fn name(object: &DynamicObject) -> String {
    format!("{} {}", object.gvk().kind, object.name_any())
}

/// Where a KServe runs, and which release it is.
#[derive(Clone, Copy)]
pub struct Install<'a> {
    pub namespace: &'a str,
    pub version: Option<&'a str>,
}

impl Install<'_> {
    /// Spells a value so that it is the same in every namespace and release. For example, the tag `v0.20.0` becomes
    /// `latest`.
    pub fn neutral(self, path: &[String], value: &Value) -> Value {
        let field = settings::last(path);
        let is_amount = path.iter().any(|step| step == "limits" || step == "requests");
        if let Some(amount) = is_amount.then(|| quantity::thousandths(value)).flatten() {
            return amount.to_string().into();
        }
        match value {
            Value::Array(items) => items.iter().map(|item| self.neutral(path, item)).collect(),
            Value::String(text) if field == "namespace" && text == self.namespace => NAMESPACE.into(),
            Value::String(text) => {
                let text = self.version.map_or(text.clone(), |version| text.replace(version, TAG));
                image(field, &text).map_or(text.trim_end().into(), |image| image.to_string().into())
            }
            _ => value.clone(),
        }
    }
}

pub fn image(field: &str, text: &str) -> Option<Reference> {
    field.to_lowercase().ends_with("image").then(|| Reference::parse(text)).flatten()
}

/// A short digest of a value from [`Install::neutral`].
pub fn fingerprint(value: &Value) -> Value {
    if value.is_object() { json!({}) } else { digest::of(value.to_string())[..6].into() }
}

#[cfg(test)]
mod tests {
    use std::{env, fs, path::Path, process::Command};

    use dsc_operator_manifests::{Version, yaml};

    use super::*;
    use crate::{
        components::kserve::definitions::{COMMUNITY, LLM_TREES, MODEL_CACHE_TREES},
        platform::LOCK,
    };

    fn newest_release() -> String {
        let folders = LOCK.lines().filter_map(|line| line.split_once(&format!("folder: {}/", COMMUNITY.parent)));
        folders.filter_map(|(_, name)| Version::parse(name)).max().unwrap().to_string()
    }

    #[test]
    #[ignore = "needs ../shared/data"]
    fn the_fingerprints_are_of_the_newest_release() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut stock = Stock { version: newest_release(), parts: BTreeMap::new() };
        let release = root.join("../shared/data/manifests/kserve-revisions").join(&stock.version);
        let kustomize = sandbox::Tools::find().unwrap().path("kustomize").unwrap();
        let install = Install { namespace: NAMESPACE, version: Some(&newest_release()) };
        let parts = [(Part::Core, COMMUNITY.trees), (Part::Llm, LLM_TREES), (Part::ModelCache, MODEL_CACHE_TREES)];
        for (part, tree) in parts.into_iter().flat_map(|(part, trees)| trees.iter().map(move |tree| (part, tree))) {
            let built = Command::new(&kustomize).arg("build").arg(release.join(tree.overlay)).output().unwrap();
            assert!(built.status.success(), "{built:?}");
            for object in yaml::objects(&String::from_utf8(built.stdout).unwrap()).unwrap() {
                let object: DynamicObject = serde_json::from_value(object).unwrap();
                if stock.find(&object).is_some() || !super::super::theirs::may_be_taken(&object) {
                    continue;
                }
                let chosen =
                    settings::of(&object).into_iter().filter(|(path, value)| !settings::is_default(path, value));
                let prints = chosen.map(|(path, value)| (path.clone(), fingerprint(&install.neutral(&path, &value))));
                stock.parts.entry(part).or_default().insert(name(&object), settings::tree(prints));
            }
        }
        // A line for each object keeps a new release's diff readable.
        let mut text = format!("{}\n", json!(stock));
        for name in stock.parts.values().flat_map(BTreeMap::keys) {
            text = text.replace(&format!("\"{name}\":"), &format!("\n\"{name}\":"));
        }
        let file = root.join("src/components/kserve/lifecycle/adoption/stock.json");
        if env::var_os("UPDATE").is_some() {
            fs::write(&file, &text).unwrap();
        }
        assert!(fs::read_to_string(file).unwrap() == text, "run `UPDATE=1 hack/test stock` and commit the result");
    }
}
