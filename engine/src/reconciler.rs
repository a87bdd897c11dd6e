//! The loop that runs one controller: plan, apply, report, and wait for a change.

use std::{collections::HashMap, sync::Arc, time::Duration};

use dsc_operator_api::{
    Reason,
    status::{PlatformRelease, READY, STALLED, Status},
};
use jiff::Timestamp;
use kube::{
    ResourceExt,
    api::{ApiResource, DynamicObject},
    core::FinalizerExt,
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::{
    Backoff, Client, Controller, Descriptor, Fact, OwnableKinds, Role, anchor,
    apply::{Applier, ApplyState, Diff, Outcome, Outcomes, Owner, Writer},
    cache::{Cache, LIST_TIMEOUT, Observer, RESYNC_PERIOD, View, Write},
    metrics,
    object::{DynamicExt, MetaExt},
    ownership::HELD,
    plan::{Details, Plan, Selection},
    recovery::Recovery,
    role::orphans_its_objects,
    status::{self, Debounce, Recorder},
};

/// A round of planning and applying that wrote something is repeated, so that Ready never rests on facts that its own
/// writes have outdated. After this many rounds the status says "Applying", and the next reconcile goes on.
const MAX_ROUNDS: usize = 4;
/// The first list of a new kind can take seconds. After this long its objects are held, and all others go on.
const DIFF_LIST_TIMEOUT: Duration = Duration::from_millis(200);
const PRIORITY_CONCURRENCY: usize = 6;

pub struct Reconciler {
    controller: Box<dyn Controller>,
    descriptor: Descriptor,
    release: PlatformRelease,
    recovery: Recovery,
    client: Client,
    cache: Arc<Cache>,
    observer: Observer,
    state: Arc<Mutex<ApplyState>>,
    /// By the resource's UID.
    debounces: HashMap<Option<String>, Debounce>,
    recorder: Recorder,
}

impl Reconciler {
    pub fn new(
        controller: Box<dyn Controller>,
        client: &Client,
        cache: &Arc<Cache>,
        release: PlatformRelease,
        ownable: OwnableKinds,
    ) -> Self {
        let descriptor = controller.descriptor();
        let client = if descriptor.has_priority { client.with_own_queue(PRIORITY_CONCURRENCY) } else { client.clone() };
        Self {
            controller,
            descriptor,
            release,
            recovery: Recovery::new(ownable),
            client,
            cache: cache.clone(),
            observer: Observer::new(cache.clone()),
            state: Arc::default(),
            debounces: HashMap::new(),
            recorder: Recorder::default(),
        }
    }

    /// Fills the caches that a reconcile would read, and writes nothing.
    pub async fn prewarm(&mut self) {
        if let Ok(Some((_, resources))) = self.resources().await
            && let Some(active) = Role::active(resources)
        {
            self.plan(&self.owner(active), &Role::Active, LIST_TIMEOUT).await;
        }
        self.observer.release_unread();
    }

    pub async fn run(mut self) {
        let mut backoff = Backoff::default();
        let mut resync_at = Instant::now() + RESYNC_PERIOD;
        loop {
            self.stand_by().await;
            if resync_at <= Instant::now() {
                self.state.lock().forget_old_failures();
                resync_at = Instant::now() + RESYNC_PERIOD;
            }
            let result = self.reconcile_all().await;
            let mut requeue_at = self.state.lock().take_requeue().map_or(resync_at, |due| due.min(resync_at));
            match result {
                Ok(()) => {
                    backoff = Backoff::default();
                    self.observer.release_unread();
                }
                Err(failure) => {
                    // These only say that the resource has changed or gone, and its watch is about to say so too.
                    if !matches!(failure.code, Some(404 | 409)) {
                        tracing::warn!(kind = self.descriptor.gvk.kind, %failure, "reconcile failed, and will be repeated");
                    }
                    metrics::reconcile_failed(self.descriptor.name);
                    let retry_at = Instant::now() + backoff.after(&failure);
                    if failure.retry_after.is_some() {
                        tokio::time::sleep_until(retry_at).await;
                    }
                    requeue_at = requeue_at.min(retry_at);
                }
            }
            self.observer.changed(requeue_at).await;
        }
    }

    /// Only keeps the caches warm for as long as this replica is not the leader.
    async fn stand_by(&mut self) {
        let fence = self.client.fence().clone();
        while !fence.is_open() {
            self.forget();
            tokio::select! {
                () = fence.opened() => {}
                () = self.observer.changed(Instant::now() + RESYNC_PERIOD) => self.prewarm().await,
            }
        }
    }

    fn forget(&self) {
        metrics::forget(self.descriptor.name);
        self.state.lock().reset();
    }

    /// The controller's resources, if there are any.
    async fn resources(&mut self) -> Fact<Option<(ApiResource, Vec<DynamicObject>)>> {
        let gvk = &self.descriptor.gvk;
        let read = |view: &View| {
            let resources = self.controller.resources(view)?;
            Ok(view.api_resource(gvk)?.zip((!resources.is_empty()).then_some(resources)))
        };
        self.observer.observe(read).await
    }

    async fn reconcile_all(&mut self) -> Fact<()> {
        let Some((api, resources)) = self.resources().await? else {
            self.forget();
            return Ok(());
        };
        self.debounces.retain(|uid, _| resources.iter().any(|resource| resource.metadata.uid == *uid));
        // When a resource is being deleted and another of its kind is active, the active one adopts the objects that it
        // wants first. The deleted one then prunes only the rest.
        let mut may_finalize = true;
        for (role, resource) in Role::assign(resources) {
            match role {
                Role::Active => may_finalize = self.reconcile(&api, resource, &role).await?,
                Role::Deleting if !may_finalize => {}
                _ => drop(self.reconcile(&api, resource, &role).await?),
            }
        }
        Ok(())
    }

    /// Returns whether the resource has finished adopting existing objects: it has a plan, could read each of its
    /// objects, and has no write under way or about to be retried. Only then may a deleted resource of the same kind
    /// prune.
    async fn reconcile(&mut self, api: &ApiResource, mut resource: DynamicObject, role: &Role) -> Fact<bool> {
        let finalizer = self.descriptor.finalizer;
        if *role == Role::Active && finalizer.is_some_and(|ours| resource.add_finalizer(ours)) {
            resource = self.write_finalizers(api, &resource).await?;
        }
        if *role == Role::Deleting && finalizer.is_none_or(|ours| !resource.has_finalizer(ours)) {
            return Ok(true);
        }
        let mut owner = self.owner(resource);
        let (mut plan, diff, outcomes) = self.apply(api, &mut owner, role).await?;
        let is_finished = !outcomes.values().any(Outcome::is_unfinished);
        let is_orphaning =
            *role == Role::Deleting && self.observer.observe(|view| orphans_its_objects(view, &owner.object)).await;
        let is_empty = || self.recovery.failure().is_none() && diff.inventory(&owner, &outcomes).is_empty();
        let is_removed = *role == Role::Deleting
            && outcomes.values().all(Outcome::is_settled)
            && !plan.conditions.iter().any(|awaited| awaited.blocks_ready() && awaited.reason != Reason::Removing)
            && (is_orphaning || is_empty());
        if let Some(ours) = finalizer.filter(|_| is_removed) {
            owner.object.remove_finalizer(ours);
            self.write_finalizers(api, &owner.object).await?;
            tracing::info!(kind = api.kind, name = owner.object.name_any(), "removed");
            return Ok(true);
        }

        // The status does not wait for the pods' first list, whose end brings another reconcile.
        let causes = |view: &View| view.without_waiting(|| status::pods::conditions(view, &outcomes));
        plan.conditions.extend(self.observer.observe(causes).await);
        plan.conditions.extend(self.state.lock().active_conflicts().iter().map(status::contested));
        self.report(api, &mut owner, &plan, &diff, &outcomes).await?;
        if *role == Role::Active && !plan.objects.is_empty() {
            let is_needed = self.descriptor.needs_ordered_removal
                || diff.needs_ordered_removal
                || owner.object.annotation(HELD).is_some();
            let anchor = |view: &View| anchor::patch(view, api, &owner.object, is_needed);
            if let Some(patch) = self.observer.observe(anchor).await {
                self.patch(api, &owner.object, patch, "owners").await?;
            }
        }
        let is_stalled = owner.status.is_true(STALLED);
        if *role == Role::Active {
            metrics::reconciled(self.descriptor.name, owner.status.is_true(READY), is_stalled);
        }
        let has_no_plan_yet = plan.objects.is_empty() && plan.keep.contains(&Selection::All) && !is_stalled;
        Ok(is_finished && !has_no_plan_yet && diff.targets.iter().all(|target| target.cached.is_ok()))
    }

    /// Plans and applies until a round writes nothing.
    async fn apply(&mut self, api: &ApiResource, owner: &mut Owner, role: &Role) -> Fact<(Plan, Diff, Outcomes)> {
        let mut round = 1;
        loop {
            self.state.lock().begin_round();
            let (mut plan, mut diff) = self.plan(owner, role, DIFF_LIST_TIMEOUT).await;
            let has_recovered = self.recovery.run(&self.writer(api, owner), role, &mut diff).await;
            plan.conditions.extend(self.recovery.failure().map(Into::into));
            // The inventory is written before the objects, so that a crash between the two leaks nothing.
            let must_record = diff.has_unrecorded(owner);
            let stays_ready = || owner.status.is_true(READY) && !diff.has_unrecorded_essential(owner);
            if has_recovered || must_record && !stays_ready() {
                plan.conditions.push(status::applying());
                self.report(api, owner, &plan, &diff, &diff.current_outcomes()).await?;
                plan.conditions.pop();
            } else if must_record {
                // A tenant's first model or new namespace brings such an object, and must not take Ready away.
                let mut status = owner.status.clone();
                status.inventory = diff.inventory(owner, &diff.current_outcomes());
                self.write_status(api, owner, &status).await?;
            }
            if has_recovered {
                self.recovery.recorded();
                continue;
            }
            let outcomes = Applier::new(self.writer(api, owner), &plan, &diff, self.observer.waker()).run().await;
            if !self.state.lock().is_outdated {
                return Ok((plan, diff, outcomes));
            }
            if round == MAX_ROUNDS {
                plan.conditions.push(status::applying());
                self.observer.waker().notify_one();
                return Ok((plan, diff, outcomes));
            }
            round += 1;
        }
    }

    fn writer(&self, api: &ApiResource, owner: &Owner) -> Writer {
        Writer {
            client: self.client.clone(),
            cache: self.cache.clone(),
            owner: owner.clone(),
            owner_api: api.clone(),
            state: self.state.clone(),
        }
    }

    fn owner(&self, resource: DynamicObject) -> Owner {
        Owner::new(self.descriptor.clone(), resource, self.release.clone())
    }

    async fn plan(&mut self, owner: &Owner, role: &Role, list_timeout: Duration) -> (Plan, Diff) {
        let Self { controller, state, observer, .. } = self;
        let plan = observer.observe(|view| role.plan(&**controller, view, &owner.object)).await;
        let diff = |view: &View| Diff::new(view, owner, &plan, &state.lock().unlabelled);
        let diff = observer.observe_within(list_timeout, diff).await;
        (plan, diff)
    }

    /// Writes the status if it has changed, and that is due.
    async fn report(
        &mut self,
        api: &ApiResource,
        owner: &mut Owner,
        plan: &Plan,
        diff: &Diff,
        outcomes: &Outcomes,
    ) -> Fact<()> {
        let inventory = diff.inventory(owner, outcomes);
        let status = status::compute(&*self.controller, owner, plan, outcomes, inventory, Timestamp::now());
        self.recorder.announce_warnings(&self.client, owner, &status);
        let debounce = self.debounces.entry(owner.object.uid()).or_default();
        let due = debounce.due(&owner.status, &status, self.descriptor.mirrors_children, Instant::now());
        let Some(due) = due else { return Ok(()) };
        self.recorder.time_waits(&self.descriptor, &status);
        if self.state.lock().wait_for(due) {
            return Ok(());
        }
        self.write_status(api, owner, &status).await
    }

    async fn write_status(&mut self, api: &ApiResource, owner: &mut Owner, status: &Status<Details>) -> Fact<()> {
        let write = self.client.replace_status(api, &owner.object.metadata, status, self.descriptor.field_manager);
        let failed = format!("cannot write the status of {}", owner.object.key());
        let written = write.await.map_err(|failure| failure.context(failed))?;
        self.debounces.entry(owner.object.uid()).or_default().wrote(Instant::now());
        self.recorder.written(&self.client, owner, status);
        self.cache.record(api, Write::Stored(&written));
        *owner = self.owner(written);
        Ok(())
    }

    async fn write_finalizers(&mut self, api: &ApiResource, resource: &DynamicObject) -> Fact<DynamicObject> {
        self.patch(api, resource, json!({"metadata": {"finalizers": resource.finalizers()}}), "finalizers").await
    }

    async fn patch(
        &mut self,
        api: &ApiResource,
        live: &DynamicObject,
        patch: Value,
        what: &str,
    ) -> Fact<DynamicObject> {
        let write = self.client.merge_patch(api, &live.metadata, patch, self.descriptor.field_manager);
        let failed = format!("cannot change the {what} of {}", live.key());
        let written = write.await.map_err(|failure| failure.context(failed))?;
        self.cache.record(api, Write::Stored(&written));
        Ok(written)
    }
}
