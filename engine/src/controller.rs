//! What the engine asks of whoever is in charge of a kind.

use dsc_operator_api::status::Status;
use kube::api::{DynamicObject, GroupVersionKind};

use crate::{
    Condition, Fact,
    cache::{Query, View},
    plan::{Details, Plan},
};

pub trait Controller: Send + Sync {
    fn descriptor(&self) -> Descriptor;

    /// The resources that it is in charge of. Several controllers can share a kind.
    fn resources(&self, view: &View) -> Fact<Vec<DynamicObject>> {
        let gvk = self.descriptor().gvk;
        view.list_dynamic(&gvk, Query::managed(&gvk))
    }

    /// An error halts the resource: nothing is written or pruned, and the status says why.
    fn plan(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition>;

    /// What is to be done when the resource is deleted, beyond pruning its inventory. An error puts both off, and the
    /// resource stays while a condition of the plan blocks Ready.
    fn finalize(&self, _view: &View, _resource: &DynamicObject) -> Result<Plan, Condition> {
        Ok(Plan::default())
    }

    /// Adds to a status what only this kind derives from its conditions.
    fn complete_status(&self, _status: &mut Status<Details>) {}
}

/// A kind of ours.
#[derive(Clone, Debug)]
pub struct Descriptor {
    pub gvk: GroupVersionKind,
    /// Its name in labels, logs and metrics.
    pub name: &'static str,
    pub field_manager: &'static str,
    /// `None` for a resource that outlives the operator, and whose objects are left to the garbage collector.
    pub finalizer: Option<&'static str>,
    pub prerequisites: &'static [Prerequisite],
    /// Its requests get a queue of their own. Everything else waits for its few writes, which must not queue behind the
    /// components' hundreds.
    pub has_priority: bool,
    /// Its details only repeat its children's, so a change in them is no reason to write its status at once.
    pub mirrors_children: bool,
    /// Its objects work only together. While one of them is someone else's, none is written.
    pub is_indivisible: bool,
    /// Its workloads run finalizers on other people's objects, so the garbage collector must not delete them out of
    /// order. See `anchor.rs`.
    pub needs_ordered_removal: bool,
}

impl Descriptor {
    pub fn new(gvk: GroupVersionKind, name: &'static str, finalizer: Option<&'static str>) -> Self {
        Self {
            gvk,
            name,
            field_manager: name,
            finalizer,
            prerequisites: &[],
            has_priority: false,
            mirrors_children: false,
            is_indivisible: false,
            needs_ordered_removal: false,
        }
    }
}

/// Something outside the platform that a resource waits for.
#[derive(Clone, Copy, Debug)]
pub struct Prerequisite {
    /// The type of the condition that tells how it stands.
    pub condition: &'static str,
    /// Its name in `status`'s timeline.
    pub title: &'static str,
    /// Its name in metrics, if the wait is measured here.
    pub metric: Option<&'static str>,
}
