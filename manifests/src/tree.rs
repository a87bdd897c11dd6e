//! What to render.

use std::path::{Path, PathBuf};

use dsc_operator_api::components::ManifestsArchive;
use serde::Serialize;

/// One `kustomize build`, or one `helm template`, of a component's manifests.
pub struct Tree {
    /// Below the component's folder; empty for that folder itself.
    pub folder: &'static str,
    pub overlay: &'static str,
    /// Built in its place if the folder is that of the parent project, which lacks `overlay`.
    pub parents_overlay: Option<&'static str>,
    pub params: &'static [Params],
    /// Whether an entry of `devFlags.manifests` replaces this tree. If several do, the first is used.
    pub takes: fn(&ManifestsArchive) -> bool,
    /// Appended to the `sourcePath` of the entry that replaces this tree.
    pub suffix: &'static str,
    pub chart: Option<Chart>,
}

/// How a Helm chart is rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Chart {
    pub release: &'static str,
    pub namespace: &'static str,
    /// For a chart that leaves its version blank: the entry of the lock file's `tags` that gives it.
    pub versioned_by: Option<&'static str>,
    /// As for Helm's `--set`. `{{ tag }}` stands for that entry.
    pub values: &'static [&'static str],
}

impl Chart {
    pub const fn new(release: &'static str, namespace: &'static str) -> Self {
        Self { release, namespace, versioned_by: None, values: &[] }
    }
}

/// A file of parameters in a tree.
pub struct Params {
    pub file: &'static str,
    /// Each key, with the `X` of the variable `RELATED_IMAGE_X_IMAGE` that replaces its value.
    pub images: &'static [(&'static str, &'static str)],
    /// Keys whose values come from the plan.
    pub planned: &'static [&'static str],
}

impl Tree {
    /// A tree that fills the component's folder, and that any entry of `devFlags.manifests` replaces.
    pub const fn new(overlay: &'static str, params: &'static [Params]) -> Self {
        Self { folder: "", overlay, parents_overlay: None, params, takes: |_| true, suffix: "", chart: None }
    }

    pub const fn chart(chart: Chart) -> Self {
        Self { chart: Some(chart), takes: |_| false, ..Self::new("", &[]) }
    }

    /// How to render this tree when its files are in `folder`.
    pub fn render_key(&self, folder: &Path) -> RenderKey {
        let mut parameters = Vec::new();
        for &Params { file, images, planned } in self.params {
            parameters.extend(images.iter().map(|&(key, _)| Parameter { file, key, add_if_missing: false }));
            parameters.extend(planned.iter().map(|&key| Parameter { file, key, add_if_missing: true }));
        }
        let overlay =
            self.parents_overlay.filter(|_| !folder.join(self.overlay).exists()).unwrap_or(self.overlay).into();
        let folder = folder.into();
        RenderKey { folder, overlay, parameters, is_downloaded: false, chart: self.chart, tag: None }
    }
}

/// All that a render depends on, but for the content of its files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RenderKey {
    /// Where the tree's files are. They are only read.
    pub folder: PathBuf,
    /// The folder inside it to build, or whose `default` subfolder to build when it has no kustomization.
    pub overlay: String,
    pub parameters: Vec<Parameter>,
    /// Kustomize may read nothing outside the folder of a download.
    pub is_downloaded: bool,
    pub chart: Option<Chart>,
    /// What the blanks of a chart are filled in with.
    pub tag: Option<String>,
}

/// A line of a params file whose value is given after the render.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Parameter {
    /// Relative to the tree's folder. When the file is missing, the parameter has no effect.
    pub file: &'static str,
    pub key: &'static str,
    /// False for an image, which replaces only a key that is there, and only with a value that is not empty.
    pub add_if_missing: bool,
}
