//! A dry run of the operator's own plans and decisions, on the cluster with the user's files laid over it.

use std::collections::HashSet;

use dsc_operator_api::status::PlatformRelease;
use dsc_operator_engine::{
    Client, Controller, Role,
    apply::{Action, Agenda, Diff, Fetched, Forecast, Owner, Target, is_taken_over},
    cache::Observer,
    ownership::is_platform_group,
    prelude::*,
};
use futures::future::try_join_all;
use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::api::ObjectMeta;
use serde_json::json;

use super::{
    diff,
    report::{Change, Note, Resource, Verb},
};
use crate::{
    cli::connect::promptly,
    components::kserve::{Kserve, models, restarts},
    platform::Component,
};

const AT_ONCE: &str = Gate::NONE.name;
const LOSSES_ACCEPTED: &str = "losses accepted";
const REMOVAL: &str = "removal";

pub struct Preview {
    client: Client,
    observer: Observer,
    release: PlatformRelease,
    /// Each resource of ours that the files would create or change.
    affected: HashSet<ObjectKey>,
    /// The live and the new version of each other object that would change.
    changed: Vec<[DynamicObject; 2]>,
}

impl Preview {
    pub fn new(client: Client, observer: Observer, release: PlatformRelease) -> Self {
        Self { client, observer, release, affected: HashSet::new(), changed: Vec::new() }
    }

    /// The models that would get new pods. To be called after [`Self::resources`].
    pub async fn restarted_models(&mut self) -> Fact<Vec<DynamicObject>> {
        self.observer.observe(|view| restarts::restarted(view, &self.changed)).await
    }

    pub async fn live(&mut self, resource: &DynamicObject) -> Fact<Option<DynamicObject>> {
        let gvk = resource.gvk();
        let name = resource.name_any();
        self.observer.observe(|view| view.find_dynamic(&gvk, Query::managed(&gvk), None, &name)).await
    }

    /// From now on, the cluster is taken to hold `given`'s spec in place of `live`'s. Returns that change.
    pub fn overlay(&mut self, given: &DynamicObject, live: Option<&DynamicObject>) -> Option<Change> {
        let key = given.key();
        let mut resource = live.cloned().unwrap_or_else(|| {
            // A new resource is younger than any that exists, and its made-up UID owns nothing.
            let uid = Some(key.to_string());
            let creation_timestamp = Some(Time(Timestamp::MAX));
            let metadata = ObjectMeta { uid, creation_timestamp, ..cluster_scoped(&key.name) };
            DynamicObject { types: given.types.clone(), metadata, data: json!({}) }
        });
        resource.data.set("/spec", given.data["spec"].clone());
        self.observer.overlay(resource);
        self.affected.insert(key.clone());
        match live {
            Some(live) => Change::with_diff(&key, diff::of_specs(live, given)),
            None => Some(Change::new(Verb::Create, &key)),
        }
    }

    /// Parents must come first, so that each controller sees the resource that its parent would write.
    pub async fn resources(&mut self, controllers: &[Box<dyn Controller>]) -> Fact<Vec<Resource>> {
        // A list can take the API server a tenth of a second, so those that are sure to be needed start together.
        let start_lists = |view: &View| {
            controllers.iter().for_each(|controller| drop(controller.resources(view)));
            Kserve.prewarm(view);
            models::list(view).ok();
        };
        self.observer.observe(start_lists).await;
        let mut all = Vec::new();
        let mut root = None;
        for controller in controllers {
            let resources = self.observer.observe(|view| controller.resources(view)).await?;
            let mut resources = Role::assign(resources).into_iter();
            let Some((role, first)) = resources.next() else { continue };
            let duplicate = Role::Duplicate(first.name_any());
            root.get_or_insert_with(|| (controller, role.clone(), first.clone()));
            all.push(self.resource(&**controller, &role, first).await?);
            for (_, other) in resources {
                if self.affected.contains(&other.key()) {
                    all.push(self.resource(&**controller, &duplicate, other).await?);
                }
            }
        }
        // The DSCI comes first, but can tell which of its patches hit nothing only after all others have planned.
        if let Some(((controller, role, object), resource)) = root.zip(all.first_mut()) {
            add_notes(resource, &self.observer.observe(|view| role.plan(&**controller, view, &object)).await);
        }
        self.observer.require_every_list()?;
        all.retain(|resource| !resource.notes.is_empty() || !resource.stages.is_empty());
        Ok(all)
    }

    async fn resource(
        &mut self,
        controller: &dyn Controller,
        role: &Role,
        mut object: DynamicObject,
    ) -> Fact<Resource> {
        // With no record of the mirrors that were tried, the plan shows all of their change, and not only its first step.
        object.data.unset("/status/pulledMirrors");
        let ObjectKey { kind, name, .. } = object.key();
        let mut resource = Resource { kind, name, notes: Vec::new(), stages: Vec::new() };
        let mut plan = self.observer.observe(|view| role.plan(controller, view, &object)).await;
        add_notes(&mut resource, &plan);
        // A stalled adoption plans no change, but whoever is to accept its losses must see them all.
        let would_lose = plan
            .conditions
            .iter()
            .any(|it| it.reason == Reason::SettingsLost && it.blocks_ready() && !it.is_from_child);
        if would_lose {
            let mut accepting = object.clone();
            accepting.data.set("/spec/acceptLosses", true);
            plan = self.observer.observe(|view| role.plan(controller, view, &accepting)).await;
            plan.conditions.retain(|condition| condition.reason != Reason::SettingsLost);
            add_notes(&mut resource, &plan);
        }
        // A move to another release takes effect when it is recorded.
        if let Some(release) = plan.details.as_ref().and_then(|details| details.get("odhRelease")) {
            let mut moved = object.clone();
            moved.data.set("/status/odhRelease", release.clone());
            self.observer.overlay(moved);
        }
        let at_once = if would_lose { LOSSES_ACCEPTED } else { AT_ONCE };
        let owner = Owner::new(controller.descriptor(), object, self.release.clone());
        let diff = self.observer.observe(|view| Diff::new(view, &owner, &plan, &HashSet::new())).await;
        let fetched = fetch_uncached(&self.client, &diff).await?;
        let Forecast { foreign, writes, patches, prunes } = Agenda::new(&owner, &plan, &diff, &fetched).forecast();

        for (key, creator) in foreign {
            let message = format!("{key} was made by {creator} and is left alone");
            resource.notes.push(Note { severity: Severity::Stalled, message });
        }
        for (target, action, live) in writes {
            let stage = if live.is_some() || would_lose { at_once } else { target.desired.gate.name };
            resource.add(stage, self.write(&owner, target, action, live));
        }
        for Patch { live, patch, deletes, .. } in patches {
            match deletes {
                true => resource.add(REMOVAL, Some(Change::new(Verb::Delete, &live.key()))),
                false => resource.add(at_once, Change::with_diff(&live.key(), diff::of_patch(live, patch))),
            }
        }
        for (action, live) in prunes {
            resource.add(REMOVAL, self.prune(&live.key(), action, live.clone()));
        }
        Ok(resource)
    }

    fn write(
        &mut self,
        owner: &Owner,
        target: &Target,
        action: Action,
        live: Option<&DynamicObject>,
    ) -> Option<Change> {
        let Target { key, desired, api, .. } = target;
        match (action, live) {
            (Action::Apply(child), _) if is_platform_group(&key.group) => self.overlay(&child, live),
            (Action::Apply(_), None) if desired.optional && *api == Ok(None) => Some(Change::new(Verb::Skip, key)),
            (Action::Apply(_), None) => Some(Change::new(Verb::Create, key)),
            (Action::Apply(object), Some(live)) if is_taken_over(desired, live) => {
                Change::with_diff(key, diff::of_takeover(live, &object))
            }
            (Action::Apply(object), Some(live)) => {
                let change = Change::with_diff(key, diff::of_apply(live, &object, owner.field_manager_of(live)))?;
                self.changed.push([live.clone(), *object]);
                Some(change)
            }
            (Action::Patch(patch), Some(live)) => Change::with_diff(key, diff::of_patch(live, &patch)),
            _ => None,
        }
    }

    fn prune(&mut self, key: &ObjectKey, action: Action, mut live: DynamicObject) -> Option<Change> {
        match action {
            Action::Patch(patch) => Change::with_diff(key, diff::of_patch(&live, &patch)),
            Action::Delete => {
                // The child's own controller then plans the removal of its objects.
                if is_platform_group(&key.group) {
                    live.metadata.deletion_timestamp = Some(Time(Timestamp::MAX));
                    self.observer.overlay(live);
                }
                Some(Change::new(Verb::Delete, key))
            }
            _ => None,
        }
    }
}

/// The caches hold only objects with our label, so the API server is asked for the diff's other objects.
async fn fetch_uncached(client: &Client, diff: &Diff) -> Fact<Fetched> {
    let targets = diff.targets.iter().map(|target| (&target.key, &target.api, &target.cached));
    let stale = diff.stale.iter().map(|stale| (&stale.key, &stale.api, &stale.cached));
    let lookups = targets.chain(stale).map(|(key, api, cached)| async move {
        let (Some(api), None) = (api.clone()?, cached.clone()?) else { return Fact::Ok(None) };
        let live = promptly(client.get(&api, key.namespace.as_deref(), &key.name)).await;
        Ok(live.map_err(|failure| failure.context(key))?.map(|live| (key.clone(), live)))
    });
    Ok(try_join_all(lookups).await?.into_iter().flatten().collect())
}

fn add_notes(Resource { notes, .. }: &mut Resource, plan: &Plan) {
    // What a parent says of its children is their present status, not the one that they would have.
    for condition in plan.conditions.iter().filter(|condition| !condition.is_from_child && !condition.is_copy) {
        let note = Note { severity: condition.severity, message: condition.message.clone() };
        if note.severity >= Severity::Warning && condition.reason != Reason::Removing && !notes.contains(&note) {
            notes.push(note);
        }
    }
}
