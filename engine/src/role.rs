//! A cluster has one active resource of each of our kinds. What each resource plans depends on its place among them.

use dsc_operator_api::Reason;
use kube::{Resource, ResourceExt, api::DynamicObject, core::FinalizerExt};

use crate::{Condition, Controller, anchor, cache::View, object::MetaExt, plan::Plan};

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Active,
    /// Another of its kind, named here, is older.
    Duplicate(String),
    Deleting,
}

impl Role {
    /// All resources of one kind, each with its role. The active one comes first, and those being deleted last.
    pub fn assign<K: Resource>(mut resources: Vec<K>) -> Vec<(Self, K)> {
        // Creation times are whole seconds. A tie goes to the one that has our finalizer, and then to the one that was
        // written first, as far as the resource versions suggest: any order will do that all replicas agree on.
        resources.sort_by_cached_key(|resource| {
            let version = resource.resource_version().unwrap_or_default();
            let has_not_begun = resource.finalizers().is_empty();
            (resource.is_terminating(), resource.creation_timestamp(), has_not_begun, version.len(), version)
        });
        let oldest = resources.first().map(ResourceExt::name_any).unwrap_or_default();
        let role = |resource: &K| match resource {
            _ if resource.is_terminating() => Self::Deleting,
            _ if resource.name_any() == oldest => Self::Active,
            _ => Self::Duplicate(oldest.clone()),
        };
        resources.into_iter().map(|resource| (role(&resource), resource)).collect()
    }

    pub fn active<K: Resource>(resources: Vec<K>) -> Option<K> {
        Self::assign(resources).into_iter().find(|(role, _)| *role == Self::Active).map(|(_, resource)| resource)
    }

    pub fn plan(&self, controller: &dyn Controller, view: &View, resource: &DynamicObject) -> Plan {
        let plan = match self {
            Self::Active => controller.plan(view, resource).map(|mut plan| {
                anchor::add_canary(view, resource, &mut plan);
                plan
            }),
            Self::Duplicate(oldest) => {
                let message =
                    format!("ignored, as a cluster has one {} and {oldest} is older", controller.descriptor().gvk.kind);
                Err(Condition::stalled(Reason::Duplicate, message))
            }
            Self::Deleting if orphans_its_objects(view, resource) => Err(removing()),
            Self::Deleting => {
                let mut plan = controller.finalize(view, resource).unwrap_or_else(Plan::halted);
                if let Err(failure) = anchor::await_canary(view, resource, &mut plan) {
                    plan.keep_all(failure.into());
                }
                // The first condition gives the reason, and a wait for models does not end by itself as a removal does.
                let held = plan.conditions.iter().position(|condition| condition.reason == Reason::ModelsExist);
                let held = held.map(|index| plan.conditions.remove(index));
                plan.conditions.splice(..0, held.into_iter().chain([removing()]));
                Ok(plan)
            }
        };
        plan.unwrap_or_else(Plan::halted)
    }
}

fn removing() -> Condition {
    Condition::waiting(Reason::Removing, "its objects are being removed")
}

/// `kubectl delete --cascade=orphan` asks that the objects stay.
pub(crate) fn orphans_its_objects(view: &View, resource: &DynamicObject) -> bool {
    resource.has_finalizer("orphan") || anchor::has_orphaned(view, resource) == Ok(true)
}
