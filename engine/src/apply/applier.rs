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
    decide::{decide, decide_prune, is_foreign, must_let_go},
    order::{self, Wave},
    outline,
    removal::{self, Step},
};
use crate::{
    Class, Fact, digest,
    object::{DynamicExt, ObjectKey},
    ownership,
    plan::{Patch, Plan, Policy},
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
        let mut outcomes = self.find_foreign().await;
        if outcomes.is_empty() {
            let awaited =
                HashSet::<_>::from_iter(self.diff.targets.iter().flat_map(|target| &target.desired.depends_on));
            let comes_first = |patch: &Patch| awaited.contains(&patch.live.key());
            let mut unsettled = self.patch_all(comes_first).await;
            outcomes.extend(unsettled.clone());
            for wave in Wave::ALL {
                let targets = self.diff.targets.iter().filter(|target| Wave::of(&target.key) == wave);
                let applies = targets.map(|target| async { (target.key.clone(), self.apply(target, &outcomes).await) });
                outcomes.extend(join_all(applies).await);
            }
            unsettled.extend(self.patch_all(|patch| !comes_first(patch)).await);
            let may_delete = !self
                .plan
                .patches
                .iter()
                .any(|patch| patch.warns_as.is_none() && unsettled.contains_key(&patch.live.key()));
            outcomes.extend(unsettled);
            self.prune_all(may_delete, &mut outcomes).await;
        } else {
            self.stand_aside(&mut outcomes).await;
        }
        outcomes
    }

    /// The objects that someone else made, for a resource that is installed whole or not at all.
    async fn find_foreign(&self) -> Outcomes {
        let owner = &self.writer.owner;
        let is_needed = |target: &&Arc<Target>| {
            owner.descriptor.is_indivisible && target.desired.policy == Policy::Owned && target.is_essential()
        };
        let lookups = self.diff.targets.iter().filter(is_needed).map(|target| async {
            let fetched = self.look_up(target).await;
            let live = target.live().or(fetched.as_ref())?;
            is_foreign(owner, &target.desired, live)
                .then(|| (target.key.clone(), Outcome::Foreign(ownership::creator(live))))
        });
        join_all(lookups).await.into_iter().flatten().collect()
    }

    /// Asks the server, once, for an object that we have not made. A failure shows when the object is written.
    async fn look_up(&self, target: &Target) -> Option<DynamicObject> {
        let api = target.api.as_ref().ok()?.as_ref()?;
        let is_known = target.live().is_some() || target.is_known_absent || target.missing_namespace.is_some();
        let was_asked = |state: &ApplyState| state.absent.contains(&target.key) || state.is_failing(&target.key);
        if is_known || target.was_created || was_asked(&self.writer.state.lock()) {
            return None;
        }
        self.writer.fetch(api, &target.key).await.ok()?
    }

    /// Writes nothing, but to let go of what is no longer ours.
    async fn stand_aside(&self, outcomes: &mut Outcomes) {
        let owner = &self.writer.owner;
        for target in &self.diff.targets {
            let is_let_go =
                target.live().is_some_and(|live| owner.owns(live) && must_let_go(owner, &target.desired, live));
            let outcome = match target.live() {
                _ if is_let_go => self.apply(target, outcomes).await,
                Some(live) => Outcome::done(live),
                None => Outcome::Held,
            };
            outcomes.entry(target.key.clone()).or_insert(outcome);
        }
        self.prune_all(false, outcomes).await;
    }

    /// Returns the outcomes of those that are not done.
    async fn patch_all(&self, is_due: impl Fn(&Patch) -> bool) -> Outcomes {
        let due = self.diff.patches.iter().filter(|(_, patch)| is_due(patch));
        let patches = due.map(|(api, patch)| async move { (patch.live.key(), self.patch(api, patch).await) });
        join_all(patches).await.into_iter().filter(|(_, outcome)| !outcome.is_settled()).collect()
    }

    async fn prune_all(&self, may_delete: bool, outcomes: &mut Outcomes) {
        let Diff { stale: all, targets, .. } = self.diff;
        let mut may_delete = may_delete && removal::is_order_known(all);
        for step in Step::all() {
            let prunes = all.iter().filter(|stale| Step::of(stale, all) == step).map(|stale| async {
                let action = stale.live().map(|live| decide_prune(&self.writer.owner, &self.plan.orphan, live));
                let outcome = match removal::missing_successor(stale, targets, outcomes) {
                    // Handing an object to the user breaks nothing, and must not wait.
                    _ if matches!(action, Some(Action::Patch(_))) => self.prune(stale, step).await,
                    Some(successor) if successor.key.kind == stale.key.kind => {
                        Outcome::Waiting(format!("{} is kept until {} is in place", stale.key, successor.key))
                    }
                    None if may_delete => self.prune(stale, step).await,
                    _ => Outcome::Held,
                };
                (stale.key.clone(), outcome)
            });
            let pruned = join_all(prunes).await;
            may_delete &= pruned.iter().all(|(_, outcome)| outcome.is_settled());
            outcomes.extend(pruned);
        }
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
        if target.desired.crd_versions.is_none() || cached.is_none() && outline::is_worthwhile(&target.desired) {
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

    /// All that a request's outcome may depend on.
    fn input(&self, hash: &str, live: Option<&DynamicObject>) -> String {
        format!("{}{hash}{}", self.context_hash, live.and_then(ResourceExt::resource_version).unwrap_or_default())
    }
}
