//! The requests for one object.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::{sync::Semaphore, time::Instant};

use super::{Ledger, Outcome, Owner, Rival, Step, Target, compare, decide, dismiss};
use crate::{
    cluster::{Cluster, Endpoint, ONLY_IF_NEW},
    digest,
    kinds::{CLUSTER_ROLE_BINDING, DEPLOYMENT, MESH_MEMBER, ROLE_BINDING, SECRET},
    marks::{self, DIGEST},
    object::{Id, Object},
    observe::Query,
    plan::Release,
    retry::{Class, Failure},
};

/// Large CRDs are bound by the API server's processors. More of them at once only cost memory, and delay all else.
static LARGE_WRITES: Semaphore = Semaphore::const_new(2);

pub struct Writer {
    pub cluster: Cluster,
    pub owner: Owner,
    pub ledger: Arc<Mutex<Ledger>>,
}

impl Writer {
    pub(super) async fn write(&self, target: &Target, at: &Endpoint, step: Step) -> Result<Outcome, Failure> {
        let cached = target.cached.as_ref().ok().and_then(Option::as_ref);
        if let (Step::Apply(form), true) = (&step, target.is_absent) {
            match self.create(target, at, form.clone()).await {
                // The watch was behind.
                Err(failure) if failure.code == Some(409) => {}
                result => return result,
            }
        }
        let fetched = match cached {
            None => self.fetch(at, &target.id).await?,
            Some(_) => None,
        };
        let step = if fetched.is_some() { decide(&self.owner, &target.desired, fetched.as_ref()) } else { step };
        match (step, cached.or(fetched.as_ref())) {
            (Step::Apply(form), Some(live)) => self.update(target, at, form, live).await,
            (Step::Apply(form), None) => self.create(target, at, form).await,
            (Step::Patch(patch), Some(live)) => self.patch(at, live, patch).await,
            (Step::Conflict(maker), _) => Ok(Outcome::Foreign(maker)),
            (Step::Leave, Some(live)) => Ok(Outcome::Done(live.clone())),
            _ => Ok(to_be_made_anew(&target.id)),
        }
    }

    /// Asks the server about an object that the caches lack. It may be someone else's, or the cache may be behind.
    async fn fetch(&self, at: &Endpoint, id: &Id) -> Result<Option<Object>, Failure> {
        let live = self.cluster.get(at, &id.namespace, &id.name).await?;
        let is_selected =
            |live: &Object| Query::platform(&at.kind).labels.is_empty() || live.label(marks::PART_OF).is_some();
        if let Some(live) = live.as_ref().filter(|live| !is_selected(live)) {
            let mut ledger = self.ledger.lock();
            // The next round reads it through a watch of its own.
            if ledger.unlabelled.insert(id.clone()) {
                ledger.answers.push(live.clone());
            }
        }
        Ok(live)
    }

    /// Fails if someone else has made the object meanwhile, so that theirs is never taken for ours.
    async fn create(&self, target: &Target, at: &Endpoint, mut form: Object) -> Result<Outcome, Failure> {
        form.set(&["metadata", "resourceVersion"], ONLY_IF_NEW);
        self.insist(&target.id, aim_of(&form), None, self.apply(target, at, &form)).await
    }

    async fn update(&self, target: &Target, at: &Endpoint, form: Object, live: &Object) -> Result<Outcome, Failure> {
        let id = &target.id;
        let input = format!("{}{}", aim_of(&form), live.version());
        if self.ledger.lock().is_needless(id, &input) {
            return Ok(Outcome::Done(live.clone()));
        }
        match self.insist(id, aim_of(&form), Some(live), self.apply(target, at, &form)).await {
            Ok(Outcome::Done(answer)) if answer.version() == live.version() => {
                tracing::debug!(object = %id, "an apply changed nothing");
                self.ledger.lock().proved_needless(id, &input);
                Ok(Outcome::Done(answer))
            }
            Err(refusal) if needs_replacing(&form, live, &refusal) => {
                tracing::info!(object = %id, "replacing, as a field that cannot be changed has changed");
                let lingers = self.delete(at, live).await?;
                if lingers { Ok(to_be_made_anew(id)) } else { self.create(target, at, form).await }
            }
            result => result,
        }
    }

    /// Sends `write`, unless it is put off because another writer keeps undoing writes of the same `aim`.
    async fn insist(
        &self,
        id: &Id,
        aim: &str,
        live: Option<&Object>,
        write: impl Future<Output = Result<Object, Failure>>,
    ) -> Result<Outcome, Failure> {
        if self.ledger.lock().is_pausing(id, aim) {
            return Ok(Outcome::Waiting(format!("the repair of {id} is put off, as another writer keeps undoing it")));
        }
        let answer = write.await?;
        if live.is_none_or(|live| live.version() != answer.version()) {
            let rival = live.map_or(Rival::Deletes, |live| Rival::editor_of(live, self.owner.manager_of(live)));
            let mut ledger = self.ledger.lock();
            let is_repeat = ledger.fights.wrote(id, aim, rival.clone(), Instant::now());
            match is_repeat || live.is_some_and(|live| live.annotation(DIGEST) == Some(aim)) {
                true => tracing::info!(object = %id, ?rival, "repaired"),
                false => tracing::debug!(object = %id, "written"),
            }
            ledger.answers.push(answer.clone());
        }
        Ok(Outcome::Done(answer))
    }

    async fn apply(&self, target: &Target, at: &Endpoint, form: &Object) -> Result<Object, Failure> {
        #[derive(Serialize)]
        struct Beside<'a, T> {
            #[serde(flatten)]
            rest: &'a serde_json::Value,
            #[serde(flatten)]
            added: std::collections::BTreeMap<&'a str, T>,
        }

        let manager = self.owner.manager_of(form);
        let Some(versions) = &target.desired.versions else { return self.cluster.apply(at, form, form, manager).await };
        let _turn = LARGE_WRITES.acquire().await;
        let unreadable = |error| Failure::passing(format!("cannot read the render cache: {error}"));
        let versions: Box<RawValue> = versions.read().map_err(unreadable)?;
        let mut head = form.clone();
        let spec = head.remove(&["spec"]).unwrap_or_default();
        let spec = Beside { rest: &spec, added: [("versions", versions)].into() };
        let whole = Beside { rest: &head.0, added: [("spec", spec)].into() };
        // They take longest, so they do not queue behind the small objects.
        self.cluster.with_own_queue(1).apply(at, form, &whole, manager).await
    }

    pub(super) async fn patch(
        &self,
        at: &Endpoint,
        live: &Object,
        patch: serde_json::Value,
    ) -> Result<Outcome, Failure> {
        let aim = digest::of(patch.to_string());
        self.insist(&live.id(), &aim, Some(live), self.cluster.merge(at, live, patch, self.owner.resource.manager))
            .await
    }

    pub(super) async fn remove(
        &self,
        at: &Endpoint,
        id: &Id,
        cached: Option<Object>,
        released: &[Release],
    ) -> Result<Outcome, Failure> {
        let live = if cached.is_some() { cached } else { self.cluster.get(at, &id.namespace, &id.name).await? };
        let Some(live) = live else { return Ok(Outcome::Gone) };
        let lingers = match dismiss(&self.owner, released, &live) {
            Step::Delete => self.delete(at, &live).await?,
            Step::Patch(patch) => match self.patch(at, &live, patch).await? {
                Outcome::Done(_) => false,
                put_off => return Ok(put_off),
            },
            step => step == Step::AwaitDeletion,
        };
        // Another operator's finalizer may never be run, so only our own resources are waited for.
        Ok(match lingers && marks::is_platform_group(&id.group) {
            true => Outcome::Waiting(format!("{id} is being removed")),
            false => Outcome::Gone,
        })
    }

    /// Says whether a finalizer still holds the object.
    async fn delete(&self, at: &Endpoint, live: &Object) -> Result<bool, Failure> {
        let lingers = self.cluster.delete(at, live).await?;
        self.ledger.lock().deleted.push(live.clone());
        Ok(lingers)
    }
}

fn aim_of(form: &Object) -> &str {
    form.annotation(DIGEST).unwrap_or_default()
}

fn to_be_made_anew(id: &Id) -> Outcome {
    Outcome::Waiting(format!("{id} is being deleted, and will be made anew"))
}

/// Only a refusal that blames nothing else allows a replacement, so that the new object is sure to be accepted.
fn needs_replacing(form: &Object, live: &Object, refusal: &Failure) -> bool {
    let differs = |pointer| !compare::agrees(form.at(pointer), live.at(pointer));
    if form.is(&MESH_MEMBER) {
        // Maistra's webhook refuses this change, and names no field.
        return refusal.class == Class::Impossible && differs("/spec/controlPlaneRef");
    }
    refusal.immutable && [DEPLOYMENT, ROLE_BINDING, CLUSTER_ROLE_BINDING, SECRET].iter().any(|kind| form.is(kind))
}
