//! A plan laid beside the cached objects and the inventory.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use dsc_operator_api::status::InventoryEntry;

use super::{Outcome, Outcomes, Owner};
use crate::{
    cluster::Endpoint,
    kinds::{CRD, NAMESPACE},
    object::{Id, Kind, Object},
    observe::{Fact, Query, View},
    plan::{Amendment, Desired, Plan, Policy},
};

/// An object of the plan.
pub struct Target {
    pub id: Id,
    pub desired: Desired,
    pub stage: &'static str,
    /// Its gate is open, or it has been created before.
    pub may_create: bool,
    /// `None` while the cluster does not serve the kind.
    pub at: Fact<Option<Endpoint>>,
    /// The caches hold only what bears our label, so `None` does not prove that there is no such object.
    pub cached: Fact<Option<Object>>,
    /// A watch that would show it whatever its labels does not, so the server need not be asked before it is created.
    pub is_absent: bool,
    /// It exists already, or needs no namespace, or its namespace exists and is not being deleted.
    pub has_room: bool,
    /// Its kind comes from a CRD of the same plan.
    pub has_own_crd: bool,
    /// For a CRD: its kind can be used.
    pub is_served: bool,
}

impl Target {
    fn belongs_in_inventory(&self, owner: &Owner, live: Option<&Object>) -> bool {
        let is_theirs = matches!(self.desired.policy, Policy::Seeded) && live.is_some_and(|live| !owner.owns(live));
        self.desired.policy.is_owned() && !is_theirs && matches!(self.at, Ok(Some(_)))
    }
}

/// An object that we made, and that the plan no longer holds.
pub struct Leftover {
    pub id: Id,
    entry: InventoryEntry,
    pub at: Fact<Option<Endpoint>>,
    pub cached: Fact<Option<Object>>,
}

pub struct Survey {
    pub targets: Vec<Arc<Target>>,
    pub amendments: Vec<(Endpoint, Amendment)>,
    pub leftovers: Vec<Leftover>,
    recorded: BTreeMap<Id, InventoryEntry>,
}

fn kind_of(entry: &InventoryEntry) -> Kind {
    Kind { api_version: entry.api_version.clone().into(), name: entry.kind.clone().into() }
}

fn id_of(entry: &InventoryEntry) -> Id {
    kind_of(entry).id(&entry.namespace, &entry.name)
}

fn entry_for(object: &Object, pending: bool) -> InventoryEntry {
    let text = |pointer| object.text(pointer).to_owned();
    let (namespace, name) = (object.namespace().into(), object.name().into());
    InventoryEntry { api_version: text("/apiVersion"), kind: text("/kind"), namespace, name, pending }
}

/// The kind that a CRD defines, without a version.
fn defined_by(crd: &Object) -> Kind {
    Kind {
        api_version: format!("{}/", crd.text("/spec/group")).into(),
        name: crd.text("/spec/names/kind").to_owned().into(),
    }
}

impl Survey {
    /// `unlabelled` are objects known to exist outside the caches of our own objects. Each gets a watch of its own.
    pub fn new(view: &View, owner: &Owner, plan: &Plan, unlabelled: &HashSet<Id>) -> Self {
        let recorded: BTreeMap<_, _> = owner.object.inventory().map(|it| (id_of(&it), it)).collect();
        let look_up = |kind: &Kind, id: &Id| match unlabelled.contains(id) {
            true => view.get(kind, &id.namespace, &id.name),
            false => view.own(kind, &id.namespace, &id.name),
        };
        let defined: Vec<_> =
            plan.objects().filter(|it| it.object.is(&CRD)).map(|crd| defined_by(&crd.object)).collect();

        let is_usable = |namespace: Option<Object>| namespace.is_some_and(|it| !it.is_terminating());
        let has_room = |namespace: &str| view.own(&NAMESPACE, "", namespace).map_or(true, is_usable);

        let mut targets = Vec::new();
        let mut planned = HashSet::new();
        for (stage, desired) in plan.stages.iter().flat_map(|stage| stage.objects.iter().map(move |it| (stage, it))) {
            let (mut desired, kind) = (desired.clone(), desired.object.kind());
            let at = view.endpoint(&kind);
            if matches!(&at, Ok(Some(at)) if !at.namespaced) {
                desired.object.set_namespace("");
            }
            let id = desired.object.id();
            let has_own_crd = defined.iter().any(|kind| id.is(kind));
            desired.optional &= !has_own_crd;
            let cached = match desired.policy {
                // There may be one in every namespace, as with Kueue's queues, so they share a watch.
                Policy::CreateOnly if unlabelled.contains(&id) => {
                    view.find(&Query::all(&kind).named(&id.name), &id.namespace, &id.name)
                }
                _ => look_up(&kind, &id),
            };
            let target = Target {
                stage: stage.name,
                may_create: stage.open || recorded.get(&id).is_some_and(|entry| !entry.pending),
                has_room: id.namespace.is_empty()
                    || cached.as_ref().is_ok_and(Option::is_some)
                    || has_room(&id.namespace),
                is_served: !id.is(&CRD) || view.versions(&defined_by(&desired.object)).is_ok_and(|all| !all.is_empty()),
                has_own_crd,
                is_absent: matches!(cached, Ok(None)) && view.is_surely_absent(&kind, &id),
                cached,
                id,
                desired,
                at,
            };
            // Until a kind is known, so is not whether its objects have a namespace.
            if target.at.is_err() {
                planned.insert(Id { namespace: String::new(), ..target.id.clone() });
            }
            if planned.insert(target.id.clone()) || target.at.is_err() {
                targets.push(Arc::new(target));
            }
        }

        let is_there = |it: &&Object| matches!(look_up(&it.kind(), &it.id()), Ok(Some(live)) if owner.owns(&live));
        let mut dropped = recorded.clone();
        dropped.extend(plan.retired.iter().filter(is_there).map(|it| (it.id(), entry_for(it, false))));
        dropped.retain(|id, _| !planned.contains(id) && !plan.partial && !plan.undecided.iter().any(|it| it(id)));
        let leftovers = dropped.into_iter().map(|(id, entry)| {
            // The version that it was made in may no longer be served.
            let kind = kind_of(&entry);
            let at = view.versions(&kind).map(|all| all.iter().find(|at| at.kind == kind).or(all.first()).cloned());
            let cached = at.clone().and_then(|at| at.map_or(Ok(None), |at| look_up(&at.kind, &id)));
            Leftover { id, entry, at, cached }
        });
        let amendments =
            plan.amendments.iter().filter_map(|it| Some((view.endpoint(&it.live.kind()).ok()??, it.clone())));
        Self { targets, amendments: amendments.collect(), leftovers: leftovers.collect(), recorded }
    }

    /// Whether the plan holds an object that must be recorded before it is made.
    pub fn has_unrecorded(&self, owner: &Owner) -> bool {
        let is_listed =
            |it: &&Arc<Target>| it.belongs_in_inventory(owner, it.cached.as_ref().ok().and_then(Option::as_ref));
        let planned = self.targets.iter().filter(is_listed).map(|it| &it.id);
        planned.chain(self.leftovers.iter().map(|it| &it.id)).any(|id| !self.recorded.contains_key(id))
    }

    /// How things stand before anything is written.
    pub fn outlook(&self) -> Outcomes {
        let outcome = |target: &Arc<Target>| match &target.cached {
            Ok(Some(live)) => Outcome::Done(live.clone()),
            _ => Outcome::Held,
        };
        self.targets.iter().map(|target| (target.id.clone(), outcome(target))).collect()
    }

    /// All that we made or are about to make, and have not seen go.
    pub fn inventory(&self, owner: &Owner, outcomes: &Outcomes) -> Vec<InventoryEntry> {
        let mut entries = self.recorded.clone();
        entries.extend(self.leftovers.iter().map(|it| (it.id.clone(), it.entry.clone())));
        entries.retain(|id, _| !matches!(outcomes.get(id), Some(Outcome::Gone)));
        for target in self.targets.iter().filter(|target| target.at.is_ok()) {
            let was_created = entries.remove(&target.id).is_some_and(|entry| !entry.pending);
            let live = match outcomes.get(&target.id) {
                Some(Outcome::Done(live)) => Some(live),
                _ => None,
            };
            if target.belongs_in_inventory(owner, live) {
                entries.insert(target.id.clone(), entry_for(&target.desired.object, !was_created && live.is_none()));
            }
        }
        entries.into_values().collect()
    }
}
