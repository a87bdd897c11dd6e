//! The one trait that every component and service implements.

use std::{borrow::Borrow, sync::Arc};

use dsc_operator_api::{
    ManagementState::{self, Managed},
    components::{self, CommonSpec, ManifestsArchive},
    dsc::DataScienceCluster,
    dsci::DSCInitializationSpec,
    status::Status,
};
use dsc_operator_engine::{Prerequisite, object::Kind, prelude::*};
use dsc_operator_manifests::{Rendered, Tree, Version};
use kube::{
    api::ApiResource,
    core::object::{HasSpec, HasStatus},
};
use serde::Serialize;

use super::{
    Context, Manifests,
    images::{self, Reference},
};
use crate::admission::Rule;

/// A parent asks for it, it observes the cluster, and it plans from what it saw.
pub trait Component: Send + Sync + 'static {
    /// The DataScienceCluster for a component, and the DSCInitialization for a service.
    type Parent: Kind;
    /// The resource that the parent makes for it.
    type Resource: Kind + HasSpec<Spec: Borrow<Self::Spec>> + HasStatus<Status = Status<Self::Details>>;
    type Spec: Serialize;
    /// What its status has beside the conditions.
    type Details: Default + Serialize;
    type Facts;

    fn definition(&self) -> Definition;

    /// What the parent's spec asks of it.
    fn request(&self, view: &View, context: &Context, parent: &Self::Parent) -> Fact<Request<Self::Spec>>;

    /// Reads all that the plan depends on, and says where its manifests are. Whatever it reads is watched.
    fn observe(
        &self,
        view: &View,
        context: &Context,
        resource: &Self::Resource,
    ) -> Result<(Self::Facts, Source), Condition>;

    /// Pure. An error halts the resource: nothing is written or pruned, and the status says why.
    fn plan(
        &self,
        spec: &Self::Spec,
        facts: &Self::Facts,
        manifests: &Manifests,
    ) -> Result<Plan<Self::Details>, Condition>;

    /// What is not to be pruned although it is no longer `planned`, as something of the user's needs it.
    fn still_needed(&self, _view: &View, _resource: &Self::Resource, _planned: &[Desired]) -> Vec<Selection> {
        Vec::new()
    }

    /// What is to be done when its resource is deleted, beyond pruning the inventory.
    fn finalize(&self, _view: &View, _resource: &Self::Resource) -> Fact<Plan> {
        Ok(Plan::default())
    }

    /// What must not be removed just now: the component itself, or services that it rests on. Their parents then keep
    /// them, and they go on being repaired. Unless a removal `is_due`, the answer need not be worth a slow list.
    fn holds(&self, _view: &View, _is_due: bool) -> Fact<Vec<Hold>> {
        Ok(Vec::new())
    }

    /// A warning of what its removal leaves to the user. The parent asks from the removal's start until there is none.
    fn leftovers(&self, _view: &View) -> Fact<Option<(Reason, String)>> {
        Ok(None)
    }

    /// Opens watches before any resource asks for them. The API server sets up a custom kind on its first request,
    /// which takes up to a tenth of a second, and would otherwise come after the user's apply.
    fn prewarm(&self, _view: &View) {}

    /// The settings in its block that only Open Data Hub 3 acts on, by their paths below the block.
    fn unsupported_settings(&self, _parent: &Self::Parent) -> Vec<&'static str> {
        Vec::new()
    }

    /// What `check` warns of without a cluster. `dsci` is there if the files hold one.
    fn check(&self, _parent: &Self::Parent, _dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
        Vec::new()
    }

    /// Its objects as far as they name images, told without a cluster.
    fn offline_objects(&self, offline: &Offline, _spec: &Self::Spec) -> Result<Vec<Desired>, Condition> {
        let definition = self.definition();
        Manifests::offline(offline, definition, Source { trees: definition.trees, ..Source::default() })?.objects(&[])
    }

    /// The images that one of those objects causes to run.
    fn images(&self, object: &DynamicObject) -> Vec<Reference> {
        images::list(object)
    }

    /// The calls of the operator's webhook that it needs. They are registered while it is enabled.
    fn admission_rules(&self) -> Vec<Rule> {
        Vec::new()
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
    pub is_users: bool,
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
            is_users: false,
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

/// What `images` works from. Its view is of a cluster that holds nothing.
pub struct Offline<'a> {
    pub view: &'a View<'a>,
    pub context: &'a Context,
    pub dsci: &'a DSCInitializationSpec,
    pub dsc: &'a DataScienceCluster,
}

/// A removal that is put off.
pub struct Hold {
    pub why: Condition,
    /// The name of the service that must stay. `None` for the component itself.
    pub service: Option<&'static str>,
}

/// What a parent asks of a component.
#[derive(Clone, Debug, PartialEq)]
pub enum Request<Spec> {
    /// In any state but Removed.
    Enabled(ManagementState, Spec),
    /// It is Managed, but an edit must wait for this reason. The spec has the earlier values in the place of that edit.
    Held(Spec, Condition),
    Removed,
    /// It is wanted, but is left out for this reason.
    Skipped(&'static str),
    /// The parent's spec contradicts itself, so the component stays as it is. With the state that the status shows.
    Invalid(ManagementState, Condition),
}

impl<Spec: Clone + Default> Request<Spec> {
    /// For the usual block of the DataScienceCluster.
    pub fn of(block: &Option<components::Component<Spec>>) -> Self {
        match block {
            Some(block) if block.is_managed() => Self::Enabled(Managed, block.spec.clone()),
            _ => Self::Removed,
        }
    }
}

/// Where a component's manifests come from.
#[derive(Default)]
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

/// Something to say of the field at a JSON pointer in a user's file.
#[derive(Debug)]
pub struct Remark {
    pub pointer: String,
    pub message: String,
}

impl Remark {
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into() }
    }
}
