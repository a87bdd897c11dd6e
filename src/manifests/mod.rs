//! Components' manifests: rendered once, with placeholders for what the spec or the environment decides, and filled in
//! on every pass.
//!
//! ```text
//! Recipe ─▶ tree (copy, placeholders) ─▶ kustomize ─▶ cache ─▶ Rendered ─▶ fill ─▶ place
//! ```

mod builtin;
mod cache;
mod confine;
mod fill;
mod kustomize;
mod place;
mod render;
#[cfg(test)]
pub(crate) mod tests;
mod tree;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::{Value, value::RawValue};

use self::fill::{Filler, Placeholder};
pub use self::{
    builtin::builtin_kserve,
    cache::Bulk,
    place::place,
    render::{RenderError, Renderer},
    tree::digest_of,
};
use crate::object::{Kind, Object};

const CRD: Kind = Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition");

/// What to render.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// The component's tree. It is only read.
    pub folder: PathBuf,
    /// The folder inside it to build, or whose `default` subfolder to build when it has no kustomization.
    pub overlay: String,
    pub parameters: Vec<Parameter>,
    /// Then kustomize may read nothing outside the folder.
    pub is_downloaded: bool,
}

/// A line of a params file whose value is given later, to [`Rendered::manifests`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Parameter {
    /// Relative to the recipe's folder. When the file is missing, the parameter has no effect.
    pub file: String,
    pub key: String,
    /// False for an image, which replaces only a key that is there, and only with a value that is not empty.
    pub add_if_missing: bool,
}

#[derive(Clone, Debug)]
pub struct Manifest {
    pub object: Object,
    /// A large CRD's `spec.versions`, which is then left out of `object`.
    pub versions: Option<Bulk>,
}

/// A tree's objects, as JSON text with placeholders.
#[derive(Debug)]
pub struct Rendered {
    objects: Vec<(Box<RawValue>, Option<Bulk>)>,
    placeholders: Vec<Placeholder>,
    releases: Vec<Value>,
    cache_file: Option<PathBuf>,
}

impl Rendered {
    /// The objects, with `values` for the parameters of those keys. Any other parameter keeps its file's own value.
    pub fn manifests(&self, values: &BTreeMap<String, String>) -> Vec<Manifest> {
        let filler = Filler::new(&self.placeholders, values);
        let (texts, versions): (Vec<_>, Vec<_>) = self.objects.iter().map(|(text, bulk)| (text.get(), bulk)).unzip();
        let objects = filler.objects(&texts).into_iter().zip(versions);
        objects.map(|(object, versions)| Manifest { object, versions: versions.clone() }).collect()
    }

    pub fn cache_file(&self) -> Option<&Path> {
        self.cache_file.as_deref()
    }

    /// What the tree says it holds, for `status.releases`.
    pub fn releases(&self) -> &[Value] {
        &self.releases
    }
}
