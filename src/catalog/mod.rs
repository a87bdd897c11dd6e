//! The components, as data.

mod rows;

use std::{collections::BTreeMap, path::Path};

use dsc_operator_api::components::ManifestsArchive;
pub use rows::*;

use crate::{
    apply::Resource,
    manifests::{Parameter, Recipe},
    marks,
    object::{Kind, Object},
    settings::Settings,
};

pub struct Component {
    /// Its field in the DSC, its folder of manifests and its field manager.
    pub key: &'static str,
    pub kind: &'static str,
    /// Its name in labels, and so in selectors that cannot be changed.
    pub legacy_name: &'static str,
    pub trees: &'static [Tree],
    /// Kinds that its controller cannot start without.
    pub requires: &'static [Kind],
}

/// One `kustomize build`.
pub struct Tree {
    /// Below the component's folder; empty for that folder itself.
    pub folder: &'static str,
    pub overlay: &'static str,
    pub params: &'static [Params],
    /// Whether an entry of `devFlags.manifests` replaces this tree. The first that does, counts.
    pub takes: fn(&ManifestsArchive) -> bool,
    /// Appended to that entry's `sourcePath`.
    pub suffix: &'static str,
}

/// A file of parameters in a tree.
pub struct Params {
    pub file: &'static str,
    /// Each key, with the `X` of the variable `RELATED_IMAGE_X_IMAGE` that replaces its value.
    pub images: &'static [(&'static str, &'static str)],
    /// Keys whose values come from the plan.
    pub planned: &'static [&'static str],
}

impl Component {
    pub const fn resource(&self) -> Resource {
        Resource::child(Kind::new("components.platform.opendatahub.io/v1alpha1", self.kind), self.key)
    }

    pub fn name(&self) -> String {
        format!("default-{}", self.key)
    }

    /// Whether the object came from this component's manifests.
    pub fn made(&self, object: &Object) -> bool {
        object.label(&marks::component_label(self.legacy_name)) == Some("true")
    }

    /// The images that the environment sets, by parameter.
    pub fn images(&self, settings: &Settings) -> BTreeMap<String, String> {
        let keys = self.trees.iter().flat_map(|tree| tree.params).flat_map(|params| params.images);
        keys.filter_map(|&(key, variable)| Some((key.to_owned(), settings.images.get(variable)?.clone()))).collect()
    }
}

impl Tree {
    /// How to render this tree when its files are in `folder`.
    pub fn recipe(&self, folder: &Path) -> Recipe {
        let parameters = self.params.iter().flat_map(|params| {
            let keys =
                params.images.iter().map(|&(key, _)| (key, false)).chain(params.planned.iter().map(|&key| (key, true)));
            keys.map(|(key, add_if_missing)| Parameter { file: params.file.into(), key: key.into(), add_if_missing })
        });
        Recipe {
            folder: folder.into(),
            overlay: self.overlay.into(),
            parameters: parameters.collect(),
            is_downloaded: false,
        }
    }
}
