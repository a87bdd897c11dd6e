//! The one trait that every component and service implements.

use std::borrow::Borrow;

use dsc_operator_api::{
    ManagementState::{self, Managed},
    components::{self},
    status::Status,
};
use dsc_operator_engine::{object::Kind, prelude::*};
use kube::core::object::{HasSpec, HasStatus};
use serde::{Serialize, de::DeserializeOwned};

use super::{Context, Definition, Manifests, OdhRelease, Source, release::Move};
use crate::admission::Rule;

/// A parent asks for it, it observes the cluster, and it plans from what it saw.
pub trait Component: Send + Sync + 'static {
    /// The DataScienceCluster for a component, and the DSCInitialization for a service.
    type Parent: Kind;
    /// The resource that the parent makes for it.
    type Resource: Kind + HasSpec<Spec: Borrow<Self::Spec>> + HasStatus<Status = Status<Self::Details>>;
    type Spec: Default + Serialize + DeserializeOwned;
    /// What its status has beside the conditions.
    type Details: Default + Serialize + DeserializeOwned;
    type Facts;

    /// Its names are the same in every release.
    fn definition(&self, release: OdhRelease) -> Definition;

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

    /// What is to be done when its resource is deleted, beyond pruning the inventory.
    fn finalize(&self, _view: &View, _resource: &Self::Resource) -> Fact<Plan> {
        Ok(Plan::default())
    }

    /// The reasons to put off the removal of this component, or of a service that it rests on, such as models that
    /// still run. The parent keeps what a hold names, and that goes on being repaired. Once the removal has begun, a
    /// hold only warns of what is left behind.
    fn holds(&self, _view: &View, _removal: Removal) -> Fact<Vec<Hold>> {
        Ok(Vec::new())
    }

    /// Fails if it runs in a way that the other release cannot go on with. `live` is its resource, or its namesake's.
    fn may_move(&self, step: &Move, _live: &DynamicObject) -> Result<(), Condition> {
        step.fits(self.definition(step.to))
    }

    /// Opens watches before any resource asks for them. The API server sets up a custom kind on its first request,
    /// which takes up to a tenth of a second, and would otherwise come after the user's apply.
    fn prewarm(&self, _view: &View) {}

    /// The calls of the operator's webhook that it needs. They are registered while it is enabled.
    fn admission_rules(&self, _spec: &Self::Spec, _details: &Self::Details, _: OdhRelease) -> Vec<Rule> {
        Vec::new()
    }
}

/// How far a removal has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Removal {
    /// Nobody has asked for the removal yet, so the answer is not worth waiting for a slow list.
    Possible,
    Due,
    Begun,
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
    /// For a block that has only a state.
    pub fn of_switch(block: &Option<components::Switch>) -> Self {
        match block.as_ref().and_then(|block| block.management_state) {
            Some(Managed) => Self::Enabled(Managed, Spec::default()),
            _ => Self::Removed,
        }
    }

    /// For the usual block of the DataScienceCluster.
    pub fn of(block: &Option<components::Component<Spec>>) -> Self {
        match block {
            Some(block) if block.is_managed() => Self::Enabled(Managed, block.spec.clone()),
            _ => Self::Removed,
        }
    }
}
