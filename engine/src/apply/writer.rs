//! The requests for one object.

use std::{collections::BTreeMap, sync::Arc};

use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject},
};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::{sync::Semaphore, time::Instant};

use super::{
    Action, ApplyState, Competitor, Outcome, Owner, Stale, Target, decide, decide_prune, inherited, outline, replace,
};
use crate::{
    Client, Fact, Failure, Refusal,
    cache::{Cache, Query, Write},
    json::JsonExt,
    object::{DynamicExt, MetaExt, ObjectKey},
    ownership::{self, DIGEST},
    plan::{Desired, Selection},
};

/// Large CRDs are bound by the API server's processors. More of them at once only cost memory, and delay all else.
static LARGE_CRD_WRITES: Semaphore = Semaphore::const_new(2);

pub struct Writer {
    pub client: Client,
    pub cache: Arc<Cache>,
    pub owner: Owner,
    pub owner_api: ApiResource,
    pub state: Arc<Mutex<ApplyState>>,
}

impl Writer {
    pub(super) async fn write(&self, target: &Target, api: &ApiResource, action: Action) -> Fact<Outcome> {
        let desired = &target.desired;
        let cached = target.live();
        let is_absent = target.is_known_absent || cached.is_none() && self.state.lock().absent.contains(&target.key);
        // An object that names a resource version was derived from a live object, and is never created. If the live one
        // has gone, its watch is about to bring another reconcile.
        let is_derived = desired.object.resource_version().is_some();
        if let (Action::Apply(object), true) = (&action, is_absent && !is_derived) {
            match self.create(desired, api, *object.clone()).await {
                // The watch was behind.
                Err(failure) if failure.is_conflict() => {}
                result => return result,
            }
        }
        let fetched = match cached {
            // An outline is fetched again: establishing it made a new resource version, which discovery may reveal
            // before the watch does.
            Some(cached) if !outline::is_outline(cached) => None,
            _ => self.fetch(api, &target.key).await?,
        };
        let action = if fetched.is_some() { decide(&self.owner, desired, fetched.as_ref()) } else { action };
        let live = fetched.as_ref().or(cached);
        if matches!(action, Action::Apply(_)) && self.is_being_orphaned(desired, live).await? {
            return Ok(Outcome::Waiting(format!("{} is being orphaned", target.key)));
        }
        match (action, live) {
            (Action::Apply(object), Some(live)) => self.update(desired, api, *object, live).await,
            (Action::Apply(object), None) if !is_derived => self.create(desired, api, *object).await,
            (Action::Patch(patch), Some(live)) => self.patch(api, live, patch).await,
            (Action::Conflict(creator), _) => Ok(Outcome::Foreign(creator)),
            (Action::Leave, Some(live)) => Ok(Outcome::done(live)),
            _ => Ok(awaiting_deletion(&target.key)),
        }
    }

    /// With `--cascade=orphan`, our caches may show that an object has lost its owner reference before they show that
    /// the owner is being deleted. Putting the reference back would have the object deleted after all, so the server is
    /// asked about the owner.
    async fn is_being_orphaned(&self, desired: &Desired, live: Option<&DynamicObject>) -> Fact<bool> {
        if !desired.policy.is_owned() || !live.is_some_and(|live| self.owner.has_lost(live)) {
            return Ok(false);
        }
        let now = self.client.get(&self.owner_api, None, &self.owner.object.name_any()).await?;
        Ok(now.is_none_or(|now| now.is_terminating() || now.uid() != self.owner.object.uid()))
    }

    pub(super) async fn patch(&self, api: &ApiResource, live: &DynamicObject, patch: Value) -> Fact<Outcome> {
        let hash = Action::Patch(patch.clone()).hash();
        let answer = self.client.merge_patch(api, &live.metadata, patch, self.owner.descriptor.field_manager).await?;
        Ok(self.record(api, &hash, Some(live), answer))
    }

    /// An object that a finalizer holds counts as gone, unless it `is_awaited`.
    pub(super) async fn prune(
        &self,
        api: &ApiResource,
        stale: &Stale,
        orphan: &[Selection],
        is_awaited: bool,
    ) -> Fact<Outcome> {
        let key = &stale.key;
        let live = match stale.live() {
            None => self.client.get(api, key.namespace.as_deref(), &key.name).await?,
            Some(cached) => Some(cached.clone()),
        };
        let Some(live) = live else { return Ok(Outcome::Gone) };
        let lingers = match decide_prune(&self.owner, orphan, &live) {
            Action::Delete => self.delete(api, &live).await?,
            Action::Patch(patch) => self.patch(api, &live, patch).await.map(|_| false)?,
            action => action == Action::AwaitDeletion,
        };
        Ok(match lingers {
            true if ownership::is_platform_group(&key.group) => Outcome::Waiting(format!("{key} is being removed")),
            true if is_awaited => {
                let finalizers = live.finalizers().join(", ");
                Outcome::Waiting(format!(
                    "{key} must go before its controller, and waits for the finalizer {finalizers}"
                ))
            }
            _ => Outcome::Gone,
        })
    }

    /// Notes how the requests for an object ended.
    pub(super) fn finish(&self, key: &ObjectKey, input: String, result: Fact<Outcome>) -> Outcome {
        let outcome = result.unwrap_or_else(|failure| Outcome::Failed(failure.context(key)));
        self.state.lock().finish(key, input, &outcome);
        outcome
    }

    /// Asks the server about an object that the caches lack. It may be someone else's, or the cache may be behind.
    pub(super) async fn fetch(&self, api: &ApiResource, key: &ObjectKey) -> Fact<Option<DynamicObject>> {
        let live = self.client.get(api, key.namespace.as_deref(), &key.name).await?;
        let state = &mut *self.state.lock();
        _ = if live.is_none() { state.absent.insert(key.clone()) } else { state.absent.remove(key) };
        if live.as_ref().is_some_and(|live| !Query::managed(&live.gvk()).selects(live)) {
            // The next round reads it through a watch of its own.
            state.is_outdated |= state.unlabelled.insert(key.clone());
        }
        Ok(live)
    }

    /// Fails if someone else has made the object meanwhile, so that theirs is never taken for ours.
    async fn create(&self, desired: &Desired, api: &ApiResource, mut object: DynamicObject) -> Fact<Outcome> {
        object.metadata.resource_version = Some(Client::ONLY_IF_NEW.into());
        self.state.lock().note_creation(object.key());
        let versions = desired.crd_versions.as_ref().filter(|_| outline::is_worthwhile(desired));
        if let Some(outline) = versions.and_then(|versions| outline::of(&object, &versions.read().ok()?)) {
            let answer =
                self.client.apply(api, &outline.metadata, &outline, self.owner.field_manager_of(&outline)).await?;
            self.record(api, digest_of(&outline), None, answer);
            return Ok(Outcome::Held);
        }
        Ok(self.record(api, digest_of(&object), None, self.apply(desired, api, &object).await?))
    }

    async fn update(
        &self,
        desired: &Desired,
        api: &ApiResource,
        mut object: DynamicObject,
        live: &DynamicObject,
    ) -> Fact<Outcome> {
        let manager = self.owner.field_manager_of(live);
        object.metadata.resource_version = inherited::inherit_fields(&self.client, manager, api, desired, live).await?;
        match self.apply(desired, api, &object).await {
            Err(refusal) if replace::is_called_for(desired, live, &refusal) => {
                replace::rehearse_replacement(&self.client, manager, api, &object, live).await?;
                tracing::info!(object = %live.key(), "replacing, as a field that cannot be changed has changed");
                let lingers = self.delete(api, live).await?;
                if lingers { Ok(awaiting_deletion(&live.key())) } else { self.create(desired, api, object).await }
            }
            result => Ok(self.record(api, digest_of(&object), Some(live), result?)),
        }
    }

    async fn apply(&self, desired: &Desired, api: &ApiResource, object: &DynamicObject) -> Fact<DynamicObject> {
        /// A map with one more entry, which need not be parsed to be sent.
        #[derive(Serialize)]
        struct Extended<'a, T> {
            #[serde(flatten)]
            map: &'a Value,
            #[serde(flatten)]
            entry: BTreeMap<&'a str, T>,
        }

        let meta = &object.metadata;
        let manager = self.owner.field_manager_of(object);
        let Some(versions) = &desired.crd_versions else {
            return self.client.apply(api, meta, object, manager).await.map_err(|failure| blame_crd(api, failure));
        };
        let _permit = LARGE_CRD_WRITES.acquire().await;
        let unreadable = |error| Failure::transient(format!("cannot read the render cache: {error}"));
        let mut crd = json!(object);
        let spec = crd.unset("/spec").unwrap_or_default();
        let spec = Extended { map: &spec, entry: [("versions", versions.read().map_err(unreadable)?)].into() };
        self.client.apply(api, meta, &Extended { map: &crd, entry: [("spec", spec)].into() }, manager).await
    }

    /// Says whether a finalizer still holds the object.
    pub(super) async fn delete(&self, api: &ApiResource, live: &DynamicObject) -> Fact<bool> {
        let terminating = self.client.delete(api, &live.metadata).await?;
        self.cache.record(api, terminating.as_ref().map_or(Write::Deleted(&live.metadata), Write::Stored));
        Ok(terminating.is_some())
    }

    /// Takes in the answer to a write of `hash` over `live`.
    fn record(&self, api: &ApiResource, hash: &str, live: Option<&DynamicObject>, answer: DynamicObject) -> Outcome {
        let key = answer.key();
        let mut state = self.state.lock();
        if Query::managed(&answer.gvk()).selects(&answer) {
            state.unlabelled.remove(&key);
        }
        if live.is_some_and(|live| live.resource_version() == answer.resource_version()) {
            tracing::debug!(object = %key, "a write changed nothing");
            state.note_no_op(&key, hash, &answer);
        } else {
            let editor = |live| Competitor::editor_of(live, self.owner.field_manager_of(live));
            let competitor = live.map_or(Competitor::Deletes, editor);
            let is_repeat = state.conflicts.wrote(&key, hash, competitor.clone(), Instant::now());
            match is_repeat || live.is_some_and(|live| digest_of(live) == hash) {
                true => tracing::info!(object = %key, rival = ?competitor, "repaired"),
                false => tracing::debug!(object = %key, "written"),
            }
            state.is_outdated = true;
            self.cache.record(api, Write::Stored(&answer));
        }
        Outcome::Done(answer.into())
    }
}

fn digest_of(object: &DynamicObject) -> &str {
    object.annotation(DIGEST).unwrap_or_default()
}

/// Adds advice to a refusal of an unknown field. The server names only the field, but the cause may as well be a CRD
/// that an older release left behind.
fn blame_crd(ApiResource { plural, group, .. }: &ApiResource, failure: Failure) -> Failure {
    let is_custom = group.contains('.') && !group.ends_with(".k8s.io");
    match failure.refusal {
        Some(Refusal::UnknownField) if is_custom => {
            failure.context(format_args!("upgrade the CRD {plural}.{group}, or correct the field that it lacks"))
        }
        _ => failure,
    }
}

fn awaiting_deletion(key: &ObjectKey) -> Outcome {
    Outcome::Waiting(format!("{key} is being deleted, and will be made anew"))
}
