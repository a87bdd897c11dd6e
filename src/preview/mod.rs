//! What `plan` shows: the operator's own plans and decisions, made on a cluster that is imagined to hold the user's files.

mod diff;

use std::collections::HashSet;

use futures::future::try_join_all;
use serde::Serialize;
use serde_json::json;

use crate::{
    apply::{Owner, Step, Survey, Target, decide, dismiss},
    cluster::Endpoint,
    controllers::{self, Context, Controller},
    marks,
    object::{Id, Object},
    observe::{Fact, Observer, Query, View, platform},
    plan::{Level, Plan},
};

#[derive(Serialize)]
pub struct Resource {
    pub kind: String,
    pub name: String,
    /// What it would wait for, warn of, or be Stalled by.
    pub notes: Vec<Note>,
    pub stages: Vec<Stage>,
}

#[derive(Serialize)]
pub struct Note {
    /// `warning`, `waiting` or `stalled`.
    pub level: &'static str,
    pub message: String,
}

#[derive(Serialize)]
pub struct Stage {
    pub name: &'static str,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
pub struct Change {
    pub action: Action,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// A unified diff of the fields that change. A Secret's values are hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Change,
    Delete,
    /// The cluster lacks the object's kind, and can do without it.
    Skip,
}

impl Change {
    fn new(action: Action, id: &Id) -> Self {
        Self { action, kind: id.kind.clone(), namespace: id.namespace.clone(), name: id.name.clone(), diff: None }
    }

    /// `None` if only the operator's own bookkeeping differs.
    fn of(id: &Id, diff: String) -> Option<Self> {
        (!diff.is_empty()).then(|| Self { diff: Some(diff), ..Self::new(Action::Change, id) })
    }
}

impl Resource {
    fn new(object: &Object) -> Self {
        Self { kind: object.text("/kind").into(), name: object.name().into(), notes: Vec::new(), stages: Vec::new() }
    }

    fn add(&mut self, stage: &'static str, change: Option<Change>) {
        let Some(change) = change else { return };
        match self.stages.iter_mut().find(|known| known.name == stage) {
            Some(known) => known.changes.push(change),
            None => self.stages.push(Stage { name: stage, changes: vec![change] }),
        }
    }
}

pub struct Preview<'a> {
    context: &'a Context,
    observer: Observer,
    /// Each resource of ours that the files would create, change or delete.
    affected: HashSet<Id>,
}

impl<'a> Preview<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, observer: Observer::new(context.cache.clone()), affected: HashSet::new() }
    }

    pub async fn live(&mut self, like: &Object) -> Fact<Option<Object>> {
        self.observer.observe(|view| view.own(&like.kind(), "", like.name())).await
    }

    /// From now on, the cluster is taken to hold `given`'s spec in place of `live`'s. Returns that change.
    pub fn imagine(&mut self, given: &Object, live: Option<&Object>) -> Option<Change> {
        let mut imagined = live.cloned().unwrap_or_else(|| {
            // Younger than any that exists, and the owner of nothing.
            let metadata = json!({"name": given.name(), "uid": given.id().to_string(), "creationTimestamp": "9999"});
            given.kind().object("", "").with("metadata", metadata)
        });
        imagined.set(&["spec"], given.at("/spec").clone());
        self.affected.insert(given.id());
        self.observer.imagine(imagined);
        match live {
            Some(live) => Change::of(
                &given.id(),
                diff::between(&json!({"spec": live.at("/spec")}), &json!({"spec": given.at("/spec")})),
            ),
            None => Some(Change::new(Action::Create, &given.id())),
        }
    }

    /// Parents come first, so each controller sees the resource that its parent would write.
    pub async fn resources(&mut self) -> Fact<Vec<Resource>> {
        let mut all = Vec::new();
        for controller in controllers::all() {
            let kind = controller.resource().kind;
            let mut objects = self.observer.observe(|view| view.list(&Query::platform(&kind))).await?;
            objects.sort_by_key(platform::seniority);
            for (index, object) in objects.iter().enumerate() {
                if index == 0 {
                    all.push(self.resource(&*controller, object).await?);
                } else if self.affected.contains(&object.id()) {
                    let message = crate::plan::ignored(&kind, objects[0].name()).message;
                    all.push(Resource { notes: vec![Note { level: "stalled", message }], ..Resource::new(object) });
                }
            }
        }
        all.retain(|resource| !resource.notes.is_empty() || !resource.stages.is_empty());
        Ok(all)
    }

    async fn resource(&mut self, controller: &dyn Controller, object: &Object) -> Fact<Resource> {
        let context = self.context;
        let owner = Owner {
            resource: controller.resource(),
            object: object.clone(),
            release: context.settings.release.clone(),
        };
        let plan = |view: &View| match object.is_terminating() {
            true => controller.farewell(view, context, object),
            false => controller.plan(view, context, object).unwrap_or_else(Plan::halted),
        };
        let plan = self.observer.observe(plan).await;
        let survey = self.observer.observe(|view| Survey::new(view, &owner, &plan, &HashSet::new())).await;
        let mut resource = Resource { notes: notes(&plan), ..Resource::new(object) };

        let lives = try_join_all(survey.targets.iter().map(|it| self.look_up(&it.at, &it.id, &it.cached))).await?;
        for (target, live) in survey.targets.iter().zip(lives) {
            let step = decide(&owner, &target.desired, live.as_ref());
            if let Step::Conflict(maker) = &step {
                resource.notes.push(Note {
                    level: "stalled",
                    message: format!("{} was made by {maker} and is left alone", target.id),
                });
            }
            resource.add(
                if live.is_some() { "at once" } else { target.stage },
                self.change(&owner, target, step, live.as_ref()),
            );
        }
        for amendment in &plan.amendments {
            resource
                .add("at once", Change::of(&amendment.live.id(), diff::of_patch(&amendment.live, &amendment.patch)));
        }
        for leftover in &survey.leftovers {
            let Some(mut live) = self.look_up(&leftover.at, &leftover.id, &leftover.cached).await? else { continue };
            match dismiss(&owner, &plan.released, &live) {
                Step::Patch(patch) => resource.add("removal", Change::of(&leftover.id, diff::of_patch(&live, &patch))),
                Step::Delete => {
                    resource.add("removal", Some(Change::new(Action::Delete, &leftover.id)));
                    live.set(&["metadata", "deletionTimestamp"], "9999");
                    if marks::is_platform_group(&leftover.id.group) {
                        self.observer.imagine(live);
                    }
                }
                _ => {}
            }
        }
        Ok(resource)
    }

    fn change(&mut self, owner: &Owner, target: &Target, step: Step, live: Option<&Object>) -> Option<Change> {
        match (step, live) {
            (Step::Apply(form), _) if marks::is_platform_group(&target.id.group) => self.imagine(&form, live),
            (Step::Apply(_), None) if target.desired.optional && target.at == Ok(None) => {
                Some(Change::new(Action::Skip, &target.id))
            }
            (Step::Apply(_), None) => Some(Change::new(Action::Create, &target.id)),
            (Step::Apply(form), Some(live)) => {
                Change::of(&target.id, diff::of_apply(live, &form, owner.manager_of(live)))
            }
            (Step::Patch(patch), Some(live)) => Change::of(&target.id, diff::of_patch(live, &patch)),
            _ => None,
        }
    }

    /// The caches hold only objects with our label.
    async fn look_up(
        &self,
        at: &Fact<Option<Endpoint>>,
        id: &Id,
        cached: &Fact<Option<Object>>,
    ) -> Fact<Option<Object>> {
        match (at.clone()?, cached.clone()?) {
            (Some(at), None) => {
                self.context.cluster.get(&at, &id.namespace, &id.name).await.map_err(|failure| failure.during(id))
            }
            (_, cached) => Ok(cached),
        }
    }
}

fn notes(plan: &Plan) -> Vec<Note> {
    // What a parent says of its children is their present status, not the one that they would have.
    let mut notes = Vec::<Note>::new();
    for finding in plan.findings.iter().filter(|it| !it.is_of_child) {
        let level = match finding.level {
            Level::Fine | Level::Off => continue,
            Level::Warning => "warning",
            Level::Waiting => "waiting",
            Level::Stalled => "stalled",
        };
        if !notes.iter().any(|note| note.message == finding.message) {
            notes.push(Note { level, message: finding.message.clone() });
        }
    }
    notes
}
