//! The two kinds of object in a diff: those that the plan holds, and those that have dropped out of it.

use dsc_operator_api::status::InventoryEntry;
use kube::api::{ApiResource, DynamicObject};

use super::Owner;
use crate::{
    Fact,
    object::ObjectKey,
    plan::{Desired, Policy},
};

/// An object of the plan.
pub struct Target {
    pub key: ObjectKey,
    pub desired: Desired,
    /// `None` while the cluster does not serve the kind.
    pub api: Fact<Option<ApiResource>>,
    /// The caches hold only what bears our label, so `None` does not prove that there is no such object.
    pub cached: Fact<Option<DynamicObject>>,
    /// Its gate is open, or it has been created before.
    pub(super) may_create: bool,
    /// A watch that selects on no label shows no such object, so it can be created without asking the server first.
    pub(super) is_known_absent: bool,
    /// The namespace that it is to be created in, if that does not exist or is being deleted.
    pub(super) missing_namespace: Option<String>,
    /// Its kind comes from a CRD of the same plan.
    pub(super) has_own_crd: bool,
    /// False for a CRD whose kind is not served yet.
    pub(super) is_established: bool,
    /// The inventory lists the object as made, and not merely as pending.
    pub(super) was_created: bool,
}

impl Target {
    pub(super) fn live(&self) -> Option<&DynamicObject> {
        self.cached.as_ref().ok()?.as_ref()
    }

    /// Whether Ready depends on it.
    pub(super) fn is_essential(&self) -> bool {
        self.desired.warns_as.is_none()
    }

    pub(super) fn belongs_in_inventory(&self, owner: &Owner, live: Option<&DynamicObject>) -> bool {
        let is_theirs = self.desired.policy == Policy::CreateOnce && live.is_some_and(|live| !owner.owns(live));
        self.desired.policy.is_owned() && !is_theirs && matches!(self.api, Ok(Some(_)))
    }
}

/// An object that we made, and that the plan no longer holds.
pub struct Stale {
    pub key: ObjectKey,
    pub api: Fact<Option<ApiResource>>,
    pub cached: Fact<Option<DynamicObject>>,
    /// Its kind is built into Kubernetes or defined by a CRD of ours, so a finalizer on it is not run by another
    /// operator.
    pub(super) is_of_own_kind: bool,
    pub(super) entry: InventoryEntry,
}

impl Stale {
    pub(super) fn live(&self) -> Option<&DynamicObject> {
        self.cached.as_ref().ok()?.as_ref()
    }
}
