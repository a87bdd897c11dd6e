//! What is fixed about a component: its names, and where its manifests are.

use std::sync::Arc;

use dsc_operator_api::{
    components::{CommonSpec, ManifestsArchive},
    dsci::OdhRelease,
};
use dsc_operator_engine::Prerequisite;
use dsc_operator_manifests::{Rendered, Tree, Version};
use kube::api::ApiResource;

/// The names and other constants of a component.
#[derive(Clone, Copy)]
pub struct Definition {
    /// Its field in the parent, its field manager, and its name in labels and metrics.
    pub name: &'static str,
    /// Its folder of manifests.
    pub folder: &'static str,
    /// For one that only one release has. The other release may have a namesake in its place.
    pub only_in: Option<OdhRelease>,
    pub module: Option<ModuleNames>,
    /// Its name in the parent's messages.
    pub title: &'static str,
    /// Its name in the labels of its manifests, and so in selectors that cannot be changed.
    pub legacy_name: &'static str,
    /// Whether those labels go into its Deployments' selectors too.
    pub labels_selectors: bool,
    /// It runs without OpenShift if it is given the certificates that it asks of the service CA.
    pub is_portable: bool,
    /// The Services that its operator makes in the applications namespace, and that ask for such a certificate too.
    pub operand_services: &'static [&'static str],
    /// Variables that it reads beside the parameters of its trees, each as the `X` of `RELATED_IMAGE_X_IMAGE`.
    pub images: &'static [&'static str],
    /// The paths of the operator's hooks whose work it does itself.
    pub serves_hooks: &'static [&'static str],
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
            folder: name,
            only_in: None,
            module: None,
            labels_selectors: true,
            is_portable: false,
            operand_services: &[],
            images: &[],
            serves_hooks: &[],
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

    pub fn is_in(&self, release: OdhRelease) -> bool {
        self.only_in.is_none_or(|only| only == release)
    }

    /// Each parameter of its manifests that a variable replaces, with that variable.
    pub fn image_variables(self) -> impl Iterator<Item = (&'static str, String)> {
        let images = self.trees.iter().flat_map(|tree| tree.params).flat_map(|params| params.images);
        images
            .copied()
            .chain(self.images.iter().map(|&name| (name, name)))
            .map(|(key, name)| (key, format!("RELATED_IMAGE_{name}_IMAGE")))
    }
}

/// The names of a component that has an operator of its own.
#[derive(Clone, Copy)]
pub struct ModuleNames {
    /// The kind that this operator acts on.
    pub kind: &'static str,
    /// In the place of [`Definition::name`] in labels and metrics, where it must differ from its namesake in release 2.35.
    pub controller: &'static str,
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
    /// In the place of the definition's. Each is from the first of `archives` that applies to it, or else as shipped.
    pub trees: Option<&'static [Tree]>,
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
    pub fn new(spec: &CommonSpec) -> Self {
        let archives = spec.dev_flags.iter().flat_map(|flags| flags.manifests.clone()).collect();
        Self { archives, ..Self::default() }
    }
}
