//! What is fixed about a component: its names, and where its manifests are.

use std::sync::Arc;

use dsc_operator_api::{
    components::{CommonSpec, ManifestsArchive},
    dsci::DSCInitializationSpec,
};
use dsc_operator_engine::Prerequisite;
use dsc_operator_manifests::{Rendered, Tree, Version};
use kube::api::ApiResource;

/// A release of Open Data Hub. Each has its own table of components and its own manifests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OdhRelease {
    #[default]
    V2_35,
}

impl OdhRelease {
    /// The one that the DSCI asks for. It has no field for that while there is only one.
    pub fn of(_dsci: &DSCInitializationSpec) -> Self {
        Self::V2_35
    }
}

/// The names and other constants of a component.
#[derive(Clone, Copy)]
pub struct Definition {
    /// Its field in the parent, its folder of manifests, its field manager, and its name in labels and metrics.
    pub name: &'static str,
    /// Its name in the parent's messages.
    pub title: &'static str,
    /// Its name in the labels of its manifests, and so in selectors that cannot be changed.
    pub legacy_name: &'static str,
    pub trees: &'static [Tree],
    pub releases: Option<ReleaseFolders>,
    /// Folders beside its own, which are not loaded before they are asked for.
    pub other_folders: &'static [(&'static str, &'static Tree)],
    /// Kinds that its controller cannot start without.
    pub requires: &'static [fn(&()) -> ApiResource],
    pub prerequisites: &'static [Prerequisite],
    /// The types of its conditions that only sum up others of its own.
    pub summaries: &'static [&'static str],
    /// The types of its conditions that the parent repeats.
    pub exports: &'static [&'static str],
    /// Another name in the parent's status, and another type for the parent's condition about it.
    pub alias: Option<(&'static str, &'static str)>,
    /// False for one that only follows others, and that the parent's status does not list.
    pub has_block: bool,
    /// Its resource is the user's to edit once it is made, and outlives the parent.
    pub is_edited_by_user: bool,
    /// As [`dsc_operator_engine::Descriptor::needs_ordered_removal`].
    pub needs_ordered_removal: bool,
}

impl Definition {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            title: name,
            legacy_name: name,
            trees: &[],
            releases: None,
            other_folders: &[],
            requires: &[],
            prerequisites: &[],
            summaries: &[],
            exports: &[],
            alias: None,
            has_block: true,
            is_edited_by_user: false,
            needs_ordered_removal: false,
        }
    }

    /// Each parameter of its manifests that a variable replaces, with that variable.
    pub fn image_variables(self) -> impl Iterator<Item = (&'static str, String)> {
        let images = self.trees.iter().flat_map(|tree| tree.params).flat_map(|params| params.images);
        images.map(|&(key, name)| (key, format!("RELATED_IMAGE_{name}_IMAGE")))
    }
}

/// A project's own releases, which a component can deploy in the place of its usual trees.
#[derive(Clone, Copy)]
pub struct ReleaseFolders {
    /// It has a subfolder for each, named after its version.
    pub parent: &'static str,
    pub trees: &'static [Tree],
    /// Trees that most platforms do without, and that are not loaded before they are asked for.
    pub add_ons: &'static [&'static [Tree]],
}

impl ReleaseFolders {
    pub fn folder(&self, version: &Version) -> String {
        format!("{}/{version}", self.parent)
    }
}

/// Where a component's manifests come from.
#[derive(Clone, Default)]
pub struct Source {
    /// Each from the first of `archives` that applies to it, or else as shipped.
    pub trees: &'static [Tree],
    /// The entries of `devFlags.manifests`.
    pub archives: Vec<ManifestsArchive>,
    /// The trees of another component that also looks among `archives`, so that its entries are not called unused.
    pub shared_with: &'static [Tree],
    /// A folder of one release, and the trees to take from it.
    pub release: Option<(String, Vec<&'static Tree>)>,
    /// Manifests from the binary itself.
    pub embedded: Option<Arc<Rendered>>,
}

impl Source {
    pub fn new(definition: &Definition, spec: &CommonSpec) -> Self {
        let archives = spec.dev_flags.iter().flat_map(|flags| flags.manifests.clone()).collect();
        Self { trees: definition.trees, archives, ..Self::default() }
    }
}
