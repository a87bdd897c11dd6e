//! Takes a diff through its waves. An object that fails holds up only those that follow it.

use std::{collections::HashSet, sync::Arc};

use futures::future::join_all;
use k8s_openapi::api::core::v1::Namespace;
use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject},
};
use tokio::sync::Notify;

use super::{
    Action, ApplyState, Diff, Outcome, Outcomes, Stale, Target, Writer,
    agenda::{Agenda, Fetched, is_indispensable},
    decide::decide,
    order::{self, Wave},
    outline,
    removal::Step,
};
use crate::{
    Class, Fact, digest,
    object::{DynamicExt, ObjectKey},
    plan::{Patch, Plan},
};

pub struct Applier<'a> {
    writer: Arc<Writer>,
    plan: &'a Plan,
    diff: &'a Diff,
    /// Notified when a write in the background ends.
    reconciler: Arc<Notify>,
    /// A digest of the owner's generation and of the plan's conditions. It is part of what a failed request is
    /// remembered by, so a change of the spec or of a prerequisite ends the request's back-off.
    context_hash: String,
}

impl<'a> Applier<'a> {
    pub fn new(writer: Writer, plan: &'a Plan, diff: &'a Diff, reconciler: Arc<Notify>) -> Self {
        let owner = &writer.owner.object.metadata;
        let context_hash = digest::of(format!("{:?}", (&owner.uid, owner.generation, &plan.conditions)));
        Self { writer: Arc::new(writer), plan, diff, reconciler, context_hash }
    }

    pub async fn run(&self) -> Outcomes {
        let fetched = self.fetch_indispensable().await;
        let agenda = Agenda::new(&self.writer.owner, self.plan, self.diff, &fetched);
        let mut outcomes = agenda.blockers.clone();

        let awaited = HashSet::<_>::from_iter(self.diff.targets.iter().flat_map(|target| &target.desired.depends_on));
        let comes_first = |patch: &Patch| awaited.contains(&patch.live.key());
        let mut unsettled = self.patch_all(&agenda, comes_first).await;
        outcomes.extend(unsettled.clone());
        if agenda.is_blocked() {
            self.stand_aside(&agenda, &mut outcomes).await;
        } else {
            for wave in Wave::ALL {
                let targets = self.diff.targets.iter().filter(|target| Wave::of(&target.key) == wave);
                let applies = targets.map(|target| async { (target.key.clone(), self.apply(target, &outcomes).await) });
                outcomes.extend(join_all(applies).await);
            }
        }
        unsettled.extend(self.patch_all(&agenda, |patch| !comes_first(patch)).await);
        outcomes.extend(unsettled.clone());

        for step in Step::all() {
            let prunes = agenda.prunes(step, &outcomes, &unsettled).into_iter().map(|(stale, hold)| async move {
                let outcome = match hold {
                    Some(held) => held,
                    None => self.prune(stale, step).await,
                };
                (stale.key.clone(), outcome)
            });
            outcomes.extend(join_all(prunes).await);
        }
        outcomes
    }

    /// The caches hold only objects with our label, so they cannot show that someone else has taken one of our names.
    async fn fetch_indispensable(&self) -> Fetched {
        let targets = self.diff.targets.iter().filter(|target| is_indispensable(&self.writer.owner, target));
        let lookups = targets.map(|target| async { Some((target.key.clone(), self.look_up(target).await?)) });
        join_all(lookups).await.into_iter().flatten().collect()
    }

    /// Asks the API server, once, whether an object exists that we have not made. An error is ignored here, because
    /// writing the object will report it.
    async fn look_up(&self, target: &Target) -> Option<DynamicObject> {
        let api = target.api.as_ref().ok()?.as_ref()?;
        let is_known = target.live().is_some() || target.is_known_absent || target.missing_namespace.is_some();
        let was_asked = |state: &ApplyState| state.absent.contains(&target.key) || state.is_failing(&target.key);
        if is_known || target.was_created || was_asked(&self.writer.state.lock()) {
            return None;
        }
        self.writer.fetch(api, &target.key).await.ok()?
    }

    /// For a blocked resource: sends only what the agenda still allows, and reports the other objects as they are.
    async fn stand_aside(&self, agenda: &Agenda<'_>, outcomes: &mut Outcomes) {
        for target in &self.diff.targets {
            let outcome = match target.live() {
                live if agenda.may_write(target, live) => self.apply(target, outcomes).await,
                Some(live) => Outcome::done(live),
                None => Outcome::Held,
            };
            outcomes.entry(target.key.clone()).or_insert(outcome);
        }
    }

    /// Sends the patches that `is_due` selects, and returns the outcomes of those that did not succeed.
    async fn patch_all(&self, agenda: &Agenda<'_>, is_due: impl Fn(&Patch) -> bool) -> Outcomes {
        let due = agenda.patches().filter(|(_, patch)| is_due(patch));
        let patches = due.map(|(api, patch)| async move { (patch.live.key(), self.patch(api, patch).await) });
        join_all(patches).await.into_iter().filter(|(_, outcome)| !outcome.is_settled()).collect()
    }

    async fn apply(&self, target: &Arc<Target>, outcomes: &Outcomes) -> Outcome {
        let (api, cached) = match self.locate(target) {
            Ok(located) => located,
            Err(outcome) => return outcome,
        };
        let action = decide(&self.writer.owner, &target.desired, cached);
        if matches!(action, Action::Apply(_)) && order::is_too_early(target, &self.diff.targets, outcomes) {
            return Outcome::Held;
        }
        if let Some(namespace) = &target.missing_namespace {
            match outcomes.get(&ObjectKey::new::<Namespace>(None, namespace)) {
                Some(Outcome::Done(_)) => {}
                Some(_) => return Outcome::Held,
                None => {
                    return Outcome::Waiting(format!(
                        "the namespace {namespace} does not exist yet, or is being deleted"
                    ));
                }
            }
        }
        let outcome = match (&action, cached) {
            (Action::Leave, Some(live)) => Outcome::done(live),
            _ => self.write(target, api, action, cached).await,
        };
        match outcome {
            Outcome::Done(_) if !target.is_established => Outcome::Held,
            outcome => outcome,
        }
    }

    /// Where the object is served and what the cache has of it, or else the outcome of not being able to write it.
    fn locate<'t>(&self, target: &'t Target) -> Result<(&'t ApiResource, Option<&'t DynamicObject>), Outcome> {
        let api = match target.api.as_ref().map_err(|failure| Outcome::Failed(failure.clone()))? {
            Some(api) => api,
            None if target.desired.optional => return Err(Outcome::Skipped),
            None if target.has_own_crd || !target.may_create => return Err(Outcome::Held),
            None => {
                let gvk = target.desired.object.gvk();
                return Err(Outcome::Waiting(format!("the cluster does not serve {} {}", gvk.api_version(), gvk.kind)));
            }
        };
        match &target.cached {
            _ if self.writer.state.lock().is_in_flight(&target.key) => Err(Outcome::InFlight),
            Ok(None) if !target.may_create => Err(Outcome::Held),
            Ok(cached) => Ok((api, cached.as_ref())),
            // The watch of the object's kind has not finished its first list.
            Err(failure) if failure.class == Class::NotFound => Err(Outcome::Held),
            Err(failure) => Err(Outcome::Failed(failure.clone())),
        }
    }

    async fn write(
        &self,
        target: &Arc<Target>,
        api: &ApiResource,
        action: Action,
        cached: Option<&DynamicObject>,
    ) -> Outcome {
        let key = &target.key;
        let hash = action.hash();
        let input = self.input(&hash, cached);
        if let Some(known) = self.writer.state.lock().known_outcome(key, &hash, &input, cached) {
            return known;
        }
        let writer = self.writer.clone();
        let owned = target.clone();
        let api = api.clone();
        let write = async move { writer.finish(&owned.key, input, writer.write(&owned, &api, action).await) };
        if target.desired.crd_versions.is_none() || cached.is_none() && outline::is_worthwhile(&target.desired) {
            return write.await;
        }
        // A large CRD takes the API server seconds, in which a prerequisite that becomes ready must still be answered.
        let state = self.writer.state.clone();
        let reconciler = self.reconciler.clone();
        let key = key.clone();
        state.lock().start_in_background(&key);
        tokio::spawn(async move {
            write.await;
            state.lock().finish_in_background(&key);
            reconciler.notify_one();
        });
        Outcome::InFlight
    }

    async fn patch(&self, api: &ApiResource, Patch { live, patch, deletes, .. }: &Patch) -> Outcome {
        if *deletes {
            let deletion = async { self.writer.delete(api, live).await.map(|_| Outcome::Gone) };
            return self.send(&live.key(), "delete", Some(live), deletion).await;
        }
        let hash = Action::Patch(patch.clone()).hash();
        self.send(&live.key(), &hash, Some(live), self.writer.patch(api, live, patch.clone())).await
    }

    async fn prune(&self, stale: &Stale, step: Step) -> Outcome {
        match &stale.api {
            Err(failure) => Outcome::Failed(failure.clone()),
            Ok(None) => Outcome::Gone,
            Ok(Some(api)) => {
                let requests = self.writer.prune(api, stale, &self.plan.orphan, step == Step::Finalized);
                self.send(&stale.key, "prune", stale.live(), requests).await
            }
        }
    }

    /// Runs `requests`, unless their outcome is known from an earlier try.
    async fn send(
        &self,
        key: &ObjectKey,
        hash: &str,
        live: Option<&DynamicObject>,
        requests: impl Future<Output = Fact<Outcome>>,
    ) -> Outcome {
        let input = self.input(hash, live);
        if let Some(known) = self.writer.state.lock().known_outcome(key, hash, &input, live) {
            return known;
        }
        self.writer.finish(key, input, requests.await)
    }

    /// All that a request's outcome may depend on. A failed request is repeated at once when this text changes.
    fn input(&self, hash: &str, live: Option<&DynamicObject>) -> String {
        format!("{}{hash}{}", self.context_hash, live.and_then(ResourceExt::resource_version).unwrap_or_default())
    }
}
