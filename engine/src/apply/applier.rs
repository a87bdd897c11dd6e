//! Takes a diff through its waves. An object that fails holds up only those that follow it.

use std::sync::Arc;

use futures::future::join_all;
use k8s_openapi::api::core::v1::Namespace;
use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject},
};
use tokio::sync::Notify;

use super::{
    Action, Diff, Outcome, Outcomes, Stale, Target, Writer, decide,
    order::{self, Wave},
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
    /// Part of every request's input, so that a change of the spec or of a prerequisite ends any back-off.
    context_hash: String,
}

impl<'a> Applier<'a> {
    pub fn new(writer: Writer, plan: &'a Plan, diff: &'a Diff, reconciler: Arc<Notify>) -> Self {
        let owner = &writer.owner.object.metadata;
        let context_hash = digest::of(format!("{:?}", (&owner.uid, owner.generation, &plan.conditions)));
        Self { writer: Arc::new(writer), plan, diff, reconciler, context_hash }
    }

    pub async fn run(&self) -> Outcomes {
        let mut outcomes = Outcomes::new();
        for wave in Wave::ALL {
            let targets = self.diff.targets.iter().filter(|target| Wave::of(&target.key) == wave);
            let applies = targets.map(|target| async { (target.key.clone(), self.apply(target, &outcomes).await) });
            outcomes.extend(join_all(applies).await);
        }

        let patches = self.diff.patches.iter().map(|(api, patch)| async move { (patch, self.patch(api, patch).await) });
        let mut may_prune = true;
        for (patch, outcome) in join_all(patches).await.into_iter().filter(|(_, outcome)| !outcome.is_settled()) {
            may_prune &= !(patch.before_prune && (outcome.is_unfinished() || matches!(outcome, Outcome::Waiting(_))));
            outcomes.insert(patch.live.key(), outcome);
        }

        for wave in Wave::ALL.into_iter().rev() {
            let stale = self.diff.stale.iter().filter(|stale| may_prune && Wave::of(&stale.key) == wave);
            let pruned = join_all(stale.map(|stale| async { (stale.key.clone(), self.prune(stale).await) })).await;
            // A webhook that stays would refuse requests once its pod has gone.
            may_prune &= wave != Wave::Webhooks || pruned.iter().all(|(_, outcome)| outcome.is_settled());
            outcomes.extend(pruned);
        }
        outcomes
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
            // Its watch has not listed yet.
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
        let (key, hash) = (&target.key, action.hash());
        let input = self.input(&hash, cached);
        if let Some(known) = self.writer.state.lock().known_outcome(key, &hash, &input, cached) {
            return known;
        }
        let (writer, owned, api) = (self.writer.clone(), target.clone(), api.clone());
        let write = async move { writer.finish(&owned.key, input, writer.write(&owned, &api, action).await) };
        if target.desired.crd_versions.is_none() {
            return write.await;
        }
        // A large CRD takes the API server seconds, in which a prerequisite that becomes ready must still be answered.
        let (state, reconciler, key) = (self.writer.state.clone(), self.reconciler.clone(), key.clone());
        state.lock().start_in_background(&key);
        tokio::spawn(async move {
            write.await;
            state.lock().finish_in_background(&key);
            reconciler.notify_one();
        });
        Outcome::InFlight
    }

    async fn patch(&self, api: &ApiResource, Patch { live, patch, .. }: &Patch) -> Outcome {
        let hash = Action::Patch(patch.clone()).hash();
        self.send(&live.key(), &hash, Some(live), self.writer.patch(api, live, patch.clone())).await
    }

    async fn prune(&self, Stale { key, api, cached, .. }: &Stale) -> Outcome {
        let cached = cached.as_ref().ok().and_then(Option::as_ref);
        match api {
            Err(failure) => Outcome::Failed(failure.clone()),
            Ok(None) => Outcome::Gone,
            Ok(Some(api)) => {
                self.send(key, "prune", cached, self.writer.prune(api, key, cached, &self.plan.orphan)).await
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

    /// All that a request's outcome may depend on.
    fn input(&self, hash: &str, live: Option<&DynamicObject>) -> String {
        format!("{}{hash}{}", self.context_hash, live.and_then(ResourceExt::resource_version).unwrap_or_default())
    }
}
