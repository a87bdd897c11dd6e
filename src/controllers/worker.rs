//! The loop that runs one controller: observe, plan, apply, report, and wait for a change.

use std::{collections::HashMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::json;
use tokio::time::Instant;

use super::{Context, Controller};
use crate::{
    apply::{Applier, Ledger, Outcome, Outcomes, Owner, Resource, Survey, Target, Writer},
    cluster::{Cluster, Endpoint},
    metrics,
    object::Object,
    observe::{Fact, Observer, PATIENCE, Query, RESYNC, View, platform},
    plan::{self, Finding, Plan},
    retry::{Backoff, Failure},
    status::{self, READY, STALLED, announce::Announcer, pace::Pace},
};

/// A pass that wrote is repeated, or else reports "Applying", so that Ready never rests on facts that it outdated.
const ROUNDS_BEFORE_REPORTING: usize = 4;

/// The first list of a new kind can take seconds. Its objects are held meanwhile, and all others go on.
const SURVEY_PATIENCE: Duration = Duration::from_millis(200);
/// Each slow request that ends would cost a pass, so passes are this far apart until the last one has ended.
const BETWEEN_BUSY_PASSES: Duration = Duration::from_millis(250);
const OWN_REQUESTS_AT_ONCE: usize = 6;

enum Role {
    Acting,
    /// Another of its kind, named here, is older.
    Ignored(String),
    Leaving,
}

pub struct Worker {
    controller: Box<dyn Controller>,
    resource: Resource,
    context: Arc<Context>,
    cluster: Cluster,
    observer: Observer,
    ledger: Arc<Mutex<Ledger>>,
    /// By the resource's UID.
    paces: HashMap<String, Pace>,
    announcer: Announcer,
}

impl Worker {
    pub fn new(controller: Box<dyn Controller>, context: Arc<Context>) -> Self {
        let resource = controller.resource();
        // Everything waits for the few writes of the DSC, the DSCI and the services, so they do not queue behind the
        // components' hundreds.
        let is_component = resource.kind.group() == dsc_operator_api::components::GROUP;
        let cluster =
            if is_component { context.cluster.clone() } else { context.cluster.with_own_queue(OWN_REQUESTS_AT_ONCE) };
        let (observer, announcer) =
            (Observer::new(context.cache.clone()), Announcer::new(resource.key, context.cluster.clone()));
        Self {
            controller,
            resource,
            context,
            cluster,
            observer,
            ledger: Arc::default(),
            paces: HashMap::new(),
            announcer,
        }
    }

    /// Fills the caches that a pass would read, and writes nothing.
    pub async fn warm(&mut self) {
        let kind = self.resource.kind.clone();
        if let Ok(Some(object)) = self.observer.observe(|view| platform::acting(view, &kind)).await {
            self.prepare(&self.owner(object), &Role::Acting, PATIENCE).await;
        }
        self.observer.release_unread();
    }

    pub async fn run(mut self) {
        let (mut backoff, mut resync_at) = (Backoff::default(), Instant::now() + RESYNC);
        loop {
            self.stand_by().await;
            if resync_at <= Instant::now() {
                self.ledger.lock().forgive();
                resync_at = Instant::now() + RESYNC;
            }
            let result = self.pass().await;
            let mut next_pass = self.ledger.lock().take_next_due().map_or(resync_at, |due| due.min(resync_at));
            match result {
                Ok(()) => {
                    backoff = Backoff::default();
                    self.observer.release_unread();
                }
                Err(failure) => {
                    // These only say that the resource has changed or gone, and its watch is about to say so too.
                    if !matches!(failure.code, Some(404 | 409)) {
                        tracing::warn!(kind = %self.resource.kind.name, %failure, "pass failed, and will be repeated");
                    }
                    metrics::pass_failed(self.resource.key);
                    let retry_at = Instant::now() + backoff.after(&failure);
                    if failure.retry_after.is_some() {
                        tokio::time::sleep_until(retry_at).await;
                    }
                    next_pass = next_pass.min(retry_at);
                }
            }
            self.rest_until(next_pass).await;
        }
    }

    async fn rest_until(&mut self, next_pass: Instant) {
        let earliest = next_pass.min(Instant::now() + BETWEEN_BUSY_PASSES);
        self.observer.changed(next_pass).await;
        while self.ledger.lock().is_busy() && Instant::now() < earliest {
            self.observer.changed(earliest).await;
        }
    }

    /// Only keeps the caches warm for as long as this replica is not the leader.
    async fn stand_by(&mut self) {
        let mandate = self.cluster.mandate();
        while !mandate.holds() {
            metrics::forget(self.resource.key);
            self.ledger.lock().start_over();
            tokio::select! {
                () = mandate.granted() => {}
                () = self.observer.changed(Instant::now() + RESYNC) => self.warm().await,
            }
        }
    }

    async fn pass(&mut self) -> Result<(), Failure> {
        let kind = self.resource.kind.clone();
        let read = |view: &View| -> Fact<_> { Ok((view.endpoint(&kind)?, view.list(&Query::platform(&kind))?)) };
        let (at, mut objects) = self.observer.observe(read).await?;
        let Some(at) = at.filter(|_| !objects.is_empty()) else {
            metrics::forget(self.resource.key);
            self.ledger.lock().start_over();
            return Ok(());
        };
        self.paces.retain(|uid, _| objects.iter().any(|it| it.uid() == uid));
        objects.sort_by_key(platform::seniority);
        let eldest = objects[0].name().to_owned();
        let mut has_taken_over = true;
        for object in objects {
            // A successor adopts what it wants first, so that the one that leaves deletes only the rest.
            if object.is_terminating() {
                if has_taken_over {
                    self.reconcile(&at, object, Role::Leaving).await?;
                }
            } else if object.name() == eldest {
                has_taken_over = self.reconcile(&at, object, Role::Acting).await?;
            } else {
                self.reconcile(&at, object, Role::Ignored(eldest.clone())).await?;
            }
        }
        Ok(())
    }

    /// Says whether it has all that it wants of the existing objects, or never will.
    async fn reconcile(&mut self, at: &Endpoint, mut object: Object, role: Role) -> Result<bool, Failure> {
        let is_held = object.items("/metadata/finalizers").contains(&self.resource.finalizer.into());
        match role {
            Role::Acting if !is_held && !self.resource.finalizer.is_empty() => {
                object = self.hold(at, &object, true).await?
            }
            Role::Leaving if !is_held => return Ok(true),
            _ => {}
        }
        let mut owner = self.owner(object);
        let mut round = 0;
        let (mut plan, survey, outcomes) = loop {
            round += 1;
            let (mut plan, survey) = self.prepare(&owner, &role, SURVEY_PATIENCE).await;
            if survey.has_unrecorded(&owner) {
                let outlook = Plan { findings: [&plan.findings[..], &[status::applying()]].concat(), ..plan.clone() };
                owner.object = self.report(at, &owner, &outlook, &survey, &survey.outlook()).await?;
            }
            let writer = Writer { cluster: self.cluster.clone(), owner: owner.clone(), ledger: self.ledger.clone() };
            let outcomes = Applier::new(writer, &plan, &survey, self.observer.waker()).run().await;
            let is_stale = self.ledger.lock().outdates(&survey);
            if !is_stale || round == ROUNDS_BEFORE_REPORTING || self.ledger.lock().is_busy() {
                plan.findings.extend(is_stale.then(status::applying));
                is_stale.then(|| self.observer.waker().notify_one());
                break (plan, survey, outcomes);
            }
        };
        let went_through = !outcomes.values().any(Outcome::is_unfinished);
        if matches!(role, Role::Leaving)
            && went_through
            && (orphans_its_objects(&owner.object) || survey.inventory(&owner, &outcomes).is_empty())
        {
            self.hold(at, &owner.object, false).await?;
            tracing::info!(kind = %self.resource.kind.name, name = owner.object.name(), "removed");
            return Ok(true);
        }
        plan.findings.extend(self.ledger.lock().fights().iter().map(status::contested));
        let reported = self.report(at, &owner, &plan, &survey, &outcomes).await?;
        if matches!(role, Role::Acting) {
            metrics::reconciled(self.resource.key, reported.is_true(READY), reported.is_true(STALLED));
        }
        let is_unread = |target: &Arc<Target>| target.cached.is_err();
        let has_no_plan_yet = plan.partial && plan.stages.is_empty() && !reported.is_true(STALLED);
        Ok(went_through && !has_no_plan_yet && !survey.targets.iter().any(is_unread))
    }

    fn owner(&self, object: Object) -> Owner {
        Owner { resource: self.resource.clone(), object, release: self.context.settings.release.clone() }
    }

    async fn prepare(&mut self, owner: &Owner, role: &Role, patience: Duration) -> (Plan, Survey) {
        {
            let mut ledger = self.ledger.lock();
            ledger.deleted.drain(..).for_each(|it| self.observer.deleted(it));
            ledger.answers.drain(..).for_each(|it| self.observer.wrote(it));
        }
        let object = &owner.object;
        let Self { controller, context, resource, ledger, .. } = self;
        let plan = |view: &View| match role {
            Role::Acting => controller.plan(view, context, object).unwrap_or_else(Plan::halted),
            Role::Ignored(first) => Plan::halted(plan::ignored(&resource.kind, first)),
            Role::Leaving => {
                let removing = Finding::waiting("Removing", "its objects are being removed");
                if orphans_its_objects(object) {
                    return Plan::halted(removing);
                }
                let mut farewell = controller.farewell(view, context, object);
                farewell.findings.insert(0, removing);
                farewell
            }
        };
        let plan = self.observer.observe(plan).await;
        let survey = self
            .observer
            .observe_within(patience, |view| Survey::new(view, owner, &plan, &ledger.lock().unlabelled))
            .await;
        (plan, survey)
    }

    /// Writes the status if it has changed, and that is due.
    async fn report(
        &mut self,
        at: &Endpoint,
        owner: &Owner,
        plan: &Plan,
        survey: &Survey,
        outcomes: &Outcomes,
    ) -> Result<Object, Failure> {
        let before = &owner.object;
        let status = status::report(before, plan, outcomes, &survey.inventory(owner, outcomes), Timestamp::now());
        let pace = self.paces.entry(before.uid().into()).or_default();
        let Some(due) = pace.due(before, &status, Instant::now()) else { return Ok(before.clone()) };
        self.announcer.time_waits(&self.resource.kind.object("", before.name()).with("status", status.clone()));
        if self.ledger.lock().is_ahead(due) {
            return Ok(before.clone());
        }
        let written = self.cluster.set_status(at, before, &status, self.resource.manager).await;
        let after =
            written.map_err(|failure| failure.during(format_args!("cannot write the status of {}", before.id())))?;
        pace.wrote(Instant::now());
        self.announcer.changed(before, &after);
        self.observer.wrote(after.clone());
        Ok(after)
    }

    /// Adds or removes our finalizer.
    async fn hold(&mut self, at: &Endpoint, object: &Object, held: bool) -> Result<Object, Failure> {
        let ours = json!(self.resource.finalizer);
        let others = object.items("/metadata/finalizers").iter().filter(|it| **it != ours);
        let patch = json!({"metadata": {"finalizers": others.chain(held.then_some(&ours)).collect::<Vec<_>>()}});
        let written = self.cluster.merge(at, object, patch, self.resource.manager).await;
        let after = written
            .map_err(|failure| failure.during(format_args!("cannot change the finalizers of {}", object.id())))?;
        self.observer.wrote(after.clone());
        Ok(after)
    }
}

/// `kubectl delete --cascade=orphan` asks that the objects stay.
fn orphans_its_objects(resource: &Object) -> bool {
    resource.items("/metadata/finalizers").contains(&"orphan".into())
}
