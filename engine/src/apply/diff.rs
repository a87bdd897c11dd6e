//! A plan laid beside the cached objects and the inventory.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use dsc_operator_api::status::InventoryEntry;
use k8s_openapi::{
    api::core::v1::Namespace, apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::{
    api::{ApiResource, DynamicObject, GroupVersionKind, PartialObjectMeta},
    core::discovery::Scope,
};

use super::{Action, Outcome, Outcomes, Owner, Stale, Target, Wave, decide_prune, outline::is_outline, removal};
use crate::{
    Fact,
    cache::{Query, View},
    json::JsonExt,
    object::{self, DynamicExt, MetaExt, ObjectKey, parse_gvk},
    ownership::{self, PART_OF},
    plan::{Desired, Patch, Plan, Policy},
};

pub struct Diff {
    pub targets: Vec<Arc<Target>>,
    pub stale: Vec<Stale>,
    pub(super) patches: Vec<(ApiResource, Patch)>,
    /// One of the targets has a finalizer that one of the plan's workloads may have to run.
    pub(crate) needs_ordered_removal: bool,
    /// The inventory as the status has it.
    recorded: BTreeMap<ObjectKey, InventoryEntry>,
}

/// Looks objects up in the cache.
struct Lookup<'a> {
    view: &'a View<'a>,
    unlabelled: &'a HashSet<ObjectKey>,
}

impl Lookup<'_> {
    fn cached(&self, gvk: &GroupVersionKind, key: &ObjectKey, in_many_namespaces: bool) -> Fact<Option<DynamicObject>> {
        let namespace = key.namespace.as_deref();
        let query = match self.unlabelled.contains(key) {
            true => Query::all().within(namespace.filter(|_| !in_many_namespaces)).named(&key.name),
            false => Query::managed(gvk),
        };
        self.view.find_dynamic(gvk, query, namespace, &key.name)
    }

    fn target(
        &self,
        mut desired: Desired,
        own_crds: &[(GroupVersionKind, ObjectKey)],
        was_created: impl Fn(&ObjectKey) -> bool,
    ) -> Target {
        let view = self.view;
        let gvk = desired.object.gvk();
        if view.versions(&gvk).is_ok_and(|all| all.iter().any(|(_, scope)| *scope == Scope::Cluster)) {
            desired.object.metadata.namespace = None;
        }
        let key = desired.object.key();
        let own_crd = own_crds.iter().find(|(defined, _)| defined.group == gvk.group && defined.kind == gvk.kind);
        let has_own_crd = own_crd.is_some();
        desired.optional &= !has_own_crd;
        // Until its kind has a schema, the object would be neither checked nor given its defaults.
        let crd = own_crd.map(|(_, key)| self.cached(&object::gvk::<CustomResourceDefinition>(), key, false));
        let (api, cached) = match crd {
            Some(Ok(Some(crd))) if is_outline(&crd) => (Ok(None), Ok(None)),
            _ => (view.api_resource(&gvk), self.cached(&gvk, &key, desired.in_many_namespaces)),
        };
        let is_missing = |name: &String| {
            view.get_managed::<Namespace>(None, name).is_ok_and(|found| found.is_none_or(|live| live.is_terminating()))
        };
        Target {
            api,
            may_create: desired.gate.is_open || was_created(&key),
            was_created: was_created(&key),
            is_known_absent: cached == Ok(None) && view.is_known_absent(&gvk, &key),
            missing_namespace: key.namespace.clone().filter(|name| !matches!(cached, Ok(Some(_))) && is_missing(name)),
            is_established: defined_by(&desired)
                .is_none_or(|kind| view.versions(&kind).is_ok_and(|all| !all.is_empty())),
            has_own_crd,
            cached,
            key,
            desired,
        }
    }

    fn stale(&self, key: ObjectKey, entry: InventoryEntry) -> Stale {
        // The version that it was made in may no longer be served.
        let api = self
            .view
            .versions(&parse_gvk(&entry.api_version, &entry.kind))
            .map(|all| all.into_iter().map(|(api, _)| api).min_by_key(|api| api.api_version != entry.api_version));
        let look_up = |api: ApiResource| self.cached(&parse_gvk(&api.api_version, &api.kind), &key, false);
        let cached = api.clone().and_then(|api| api.map_or(Ok(None), look_up));
        let is_of_own_kind = matches!(&api, Ok(Some(api)) if self.is_own_kind(api));
        Stale { key, api, cached, is_of_own_kind, entry }
    }

    fn is_own_kind(&self, api: &ApiResource) -> bool {
        let name = format!("{}.{}", api.plural, api.group);
        let crd = self.view.get_managed::<PartialObjectMeta<CustomResourceDefinition>>(None, &name);
        crd.is_ok_and(|crd| crd.is_none_or(|crd| crd.label(PART_OF).is_some()))
    }
}

/// The kind that a CRD defines, without a version.
fn defined_by(Desired { object, .. }: &Desired) -> Option<GroupVersionKind> {
    let kind = || GroupVersionKind::gvk(object.data.text("/spec/group"), "", object.data.text("/spec/names/kind"));
    object.is::<CustomResourceDefinition>().then(kind)
}

fn entry_for(gvk: &GroupVersionKind, key: &ObjectKey, pending: bool) -> InventoryEntry {
    let namespace = key.namespace.clone().unwrap_or_default();
    let name = key.name.clone();
    InventoryEntry { api_version: gvk.api_version(), kind: gvk.kind.clone(), namespace, name, pending }
}

impl Diff {
    /// `unlabelled` are objects known to exist outside the caches of our own objects. Each gets a watch of its own.
    pub fn new(view: &View, owner: &Owner, plan: &Plan, unlabelled: &HashSet<ObjectKey>) -> Self {
        let lookup = Lookup { view, unlabelled };
        let recorded: BTreeMap<ObjectKey, _> =
            owner.status.inventory.iter().map(|entry| (entry.into(), entry.clone())).collect();
        let was_created = |key: &ObjectKey| recorded.get(key).is_some_and(|entry| !entry.pending);
        let own_crds: Vec<_> = plan.objects.iter().filter_map(|it| Some((defined_by(it)?, it.object.key()))).collect();

        let mut targets = Vec::new();
        let mut planned = HashSet::new();
        for target in plan.objects.iter().map(|desired| lookup.target(desired.clone(), &own_crds, was_created)) {
            // While discovery fails for a kind, its scope is unknown. If it is cluster-scoped, the inventory lists the
            // object without a namespace, and that entry must not be taken for a stale one.
            if target.api.is_err() {
                planned.insert(ObjectKey { namespace: None, ..target.key.clone() });
            }
            if planned.insert(target.key.clone()) || target.api.is_err() {
                targets.push(Arc::new(target));
            }
        }

        let is_due = |live: &DynamicObject| decide_prune(owner, &plan.orphan, live);
        let mut dropped = recorded.clone();
        for (gvk, key) in &plan.retired {
            if matches!(lookup.cached(gvk, key, false), Ok(Some(live)) if is_due(&live) != Action::Leave) {
                dropped.insert(key.clone(), entry_for(gvk, key, false));
            }
        }
        dropped.retain(|key, _| !planned.contains(key));
        let mut stale: Vec<_> = dropped.into_iter().map(|(key, entry)| lookup.stale(key, entry)).collect();
        // What the plan keeps is not stale, unless it has become the user's. Then our owner reference must still come
        // off, or the garbage collector would delete the object with its owner.
        stale.retain(|stale| {
            !plan.keep.iter().any(|kept| kept.contains(&stale.key, stale.live()))
                || stale.live().is_some_and(|live| matches!(is_due(live), Action::Patch(_)))
        });

        let served = |patch: &Patch| Some((view.api_resource(&patch.live.gvk()).ok()??, patch.clone()));
        let patches = plan.patches.iter().filter_map(served).collect();

        let is_finalized = |target: &Arc<Target>| {
            target.desired.policy.is_owned()
                && target.live().is_some_and(removal::has_controllers_finalizer)
                && matches!(&target.api, Ok(Some(api)) if lookup.is_own_kind(api))
        };
        let has_workload = targets.iter().any(|target| Wave::of(&target.key) == Wave::Workloads);
        let needs_ordered_removal = has_workload && targets.iter().any(is_finalized);
        Self { targets, stale, patches, needs_ordered_removal, recorded }
    }

    /// Whether the plan holds an object that must be recorded before it is made.
    pub(crate) fn has_unrecorded(&self, owner: &Owner) -> bool {
        let is_listed = |target: &&Arc<Target>| target.belongs_in_inventory(owner, target.live());
        let planned = self.targets.iter().filter(is_listed).map(|target| &target.key);
        planned.chain(self.stale.iter().map(|stale| &stale.key)).any(|key| !self.recorded.contains_key(key))
    }

    /// Whether an object that Ready depends on must be recorded before it is made.
    pub(crate) fn has_unrecorded_essential(&self, owner: &Owner) -> bool {
        let is_listed =
            |target: &&Arc<Target>| target.is_essential() && target.belongs_in_inventory(owner, target.live());
        self.targets.iter().filter(is_listed).any(|target| !self.recorded.contains_key(&target.key))
    }

    /// The objects that bear our label although the inventory does not say that they were made.
    pub(crate) fn unaccounted<'a>(&'a self, owner: &'a Owner) -> impl Iterator<Item = ObjectKey> + 'a {
        let is_unaccounted = |target: &&Arc<Target>| {
            let is_labelled = target.live().is_some_and(|live| live.label(PART_OF).is_some());
            is_labelled && !target.was_created && target.belongs_in_inventory(owner, target.live())
        };
        self.targets.iter().filter(is_unaccounted).map(|target| target.key.clone())
    }

    /// Takes objects that were found again into the inventory. Says whether any was missing there.
    pub(crate) fn recover(&mut self, found: &[DynamicObject]) -> bool {
        let before = self.recorded.len();
        self.recorded.extend(found.iter().map(|live| (live.key(), entry_for(&live.gvk(), &live.key(), false))));
        self.recorded.len() > before
    }

    /// How things stand before anything is written.
    pub(crate) fn current_outcomes(&self) -> Outcomes {
        let outcome = |target: &Target| match &target.cached {
            Ok(Some(live)) => Outcome::done(live),
            _ => Outcome::Held,
        };
        self.targets.iter().map(|target| (target.key.clone(), outcome(target))).collect()
    }

    /// All that we made or are about to make, and have not seen go.
    pub(crate) fn inventory(&self, owner: &Owner, outcomes: &Outcomes) -> Vec<InventoryEntry> {
        let mut entries = self.recorded.clone();
        entries.extend(self.stale.iter().map(|stale| (stale.key.clone(), stale.entry.clone())));
        entries.retain(|key, _| !matches!(outcomes.get(key), Some(Outcome::Gone)));
        for target in self.targets.iter().filter(|target| target.api.is_ok()) {
            entries.remove(&target.key);
            let (live, is_created) = match outcomes.get(&target.key) {
                // An entry that is not pending is later taken as proof that we made the object. So the entry stays
                // pending if the live object merely has the same name, such as a user's ConfigMap that is opted out.
                Some(Outcome::Done(live)) => {
                    let serves = target.desired.policy != Policy::Owned || ownership::is_marked(&**live);
                    (Some(&**live), target.was_created || serves)
                }
                Some(Outcome::Foreign(_)) => (None, false),
                _ => (None, target.was_created),
            };
            if target.belongs_in_inventory(owner, live) {
                let entry = entry_for(&target.desired.object.gvk(), &target.key, !is_created);
                entries.insert(target.key.clone(), entry);
            }
        }
        entries.into_values().collect()
    }
}
