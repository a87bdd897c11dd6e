//! The loop that runs one controller: observe, plan, apply, report, and wait for a change.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use serde_json::json;
use tokio::time::Instant;

use super::{Context, Controller};
use crate::{
    apply::{Applier, Ledger, Outcome, Outcomes, Owner, Resource, Survey},
    cluster::Endpoint,
    metrics,
    object::Object,
    observe::{Fact, Observer, Query, View, platform},
    plan::{Finding, Level, Plan},
    retry::{Backoff, Failure},
    status::{self, READY, STALLED, announce::Announcer},
};

/// Only a safety net, and the clock for renewing certificates: a pass with nothing to do sends no request.
const RESYNC: Duration = Duration::from_secs(600);
/// A pass that wrote is repeated before it reports, so that the status never rests on facts that the writes outdated.
const ROUNDS_BEFORE_REPORTING: usize = 4;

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
    observer: Observer,
    ledger: Ledger,
    announcer: Announcer,
}

impl Worker {
    pub fn new(controller: Box<dyn Controller>, context: Arc<Context>) -> Self {
        let resource = controller.resource();
        let (observer, announcer) =
            (Observer::new(context.cache.clone()), Announcer::new(resource.key, context.cluster.clone()));
        Self { controller, resource, context, observer, ledger: Ledger::default(), announcer }
    }

    /// Fills the caches that a pass would read, and writes nothing.
    pub async fn warm(&mut self) {
        let kind = self.resource.kind.clone();
        if let Ok(Some(object)) = self.observer.observe(|view| platform::acting(view, &kind)).await {
            self.prepare(&object, &Role::Acting).await;
        }
        self.observer.release_unread();
    }

    pub async fn run(mut self) {
        let mandate = self.context.cluster.mandate();
        while !mandate.holds() {
            tokio::select! {
                () = mandate.granted() => break,
                () = self.observer.changed(Instant::now() + RESYNC) => self.warm().await,
            }
        }
        let (mut backoff, mut resync_at) = (Backoff::default(), Instant::now() + RESYNC);
        loop {
            if resync_at <= Instant::now() {
                self.ledger.forgive();
                resync_at = Instant::now() + RESYNC;
            }
            let result = self.pass().await;
            let mut next_pass = self.ledger.take_next_due().map_or(resync_at, |due| due.min(resync_at));
            match result {
                Ok(()) => {
                    backoff = Backoff::default();
                    self.observer.release_unread();
                }
                Err(failure) => {
                    // A conflict only says that the resource changed, and its watch is about to say so too.
                    if failure.code != Some(409) {
                        tracing::warn!(kind = %self.resource.kind.name, %failure, "pass failed, and will be repeated");
                    }
                    metrics::pass_failed(self.resource.key);
                    next_pass = next_pass.min(Instant::now() + backoff.after(&failure));
                    if failure.retry_after.is_some() {
                        tokio::time::sleep_until(next_pass).await;
                    }
                }
            }
            self.observer.changed(next_pass).await;
        }
    }

    async fn pass(&mut self) -> Result<(), Failure> {
        let kind = self.resource.kind.clone();
        let read = |view: &View| -> Fact<_> { Ok((view.endpoint(&kind)?, view.list(&Query::platform(&kind))?)) };
        let (at, mut objects) = self.observer.observe(read).await?;
        let Some(at) = at.filter(|_| !objects.is_empty()) else {
            metrics::forget(self.resource.key);
            return Ok(());
        };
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

    /// Says whether every write went through.
    async fn reconcile(&mut self, at: &Endpoint, mut object: Object, role: Role) -> Result<bool, Failure> {
        let is_held = object.items("/metadata/finalizers").contains(&self.resource.finalizer.into());
        match role {
            Role::Acting if !is_held => object = self.hold(at, &object, true).await?,
            Role::Leaving if !is_held => return Ok(true),
            _ => {}
        }
        let (context, resource) = (self.context.clone(), self.resource.clone());
        let mut round = 0;
        loop {
            round += 1;
            let (mut plan, survey) = self.prepare(&object, &role).await;
            let unchanged = object.clone();
            let owner = Owner { resource: &resource, object: &unchanged, release: &context.settings.release };
            let applying = Finding::waiting("Applying", "some objects are still to be applied");
            if survey.has_unrecorded(&owner) {
                let mut outlook = plan.clone();
                outlook.findings.push(applying.clone());
                object = self.report(at, owner, &outlook, &survey, &survey.outlook()).await?;
            }
            let (outcomes, written) = Applier::new(&context.cluster, owner, &plan, &mut self.ledger).run(&survey).await;
            let is_stale = !written.is_empty();
            written.into_iter().for_each(|it| self.observer.wrote(it));
            if is_stale && round < ROUNDS_BEFORE_REPORTING {
                continue;
            }
            let went_through = !outcomes.values().any(|it| matches!(it, Outcome::Failed(it) if it.is_worth_retrying()));
            let owner = Owner { object: &object, ..owner };
            if matches!(role, Role::Leaving)
                && went_through
                && (plan.partial || survey.inventory(&owner, &outcomes).is_empty())
            {
                tracing::info!(kind = %resource.kind.name, name = object.name(), "removed");
                return self.hold(at, &object, false).await.map(|_| true);
            }
            plan.findings.extend(is_stale.then_some(applying));
            plan.findings.extend(self.ledger.fights().into_iter().map(|(id, rival)| {
                let message = format!(
                    "{rival} keeps changing {id}: stop it, or annotate the object opendatahub.io/managed=false"
                );
                Finding::new(Level::Warning, "Uncontested", "AnotherWriter", message)
            }));
            let reported = self.report(at, owner, &plan, &survey, &outcomes).await?;
            if matches!(role, Role::Acting) {
                metrics::reconciled(resource.key, reported.is_true(READY), reported.is_true(STALLED));
            }
            return Ok(went_through);
        }
    }

    async fn prepare(&mut self, object: &Object, role: &Role) -> (Plan, Survey) {
        let Self { controller, context, resource, ledger, .. } = self;
        let plan = |view: &View| match role {
            Role::Acting => controller.plan(view, context, object).unwrap_or_else(Plan::halted),
            Role::Ignored(first) => {
                let kind = &resource.kind.name;
                Plan::halted(Finding::stalled(
                    "Duplicate",
                    format!("ignored, as a cluster has one {kind} and {first} is older"),
                ))
            }
            Role::Leaving => {
                let removing = Finding::waiting("Removing", "its objects are being removed");
                // `kubectl delete --cascade=orphan` asks that the objects stay.
                match object.items("/metadata/finalizers").contains(&"orphan".into()) {
                    true => Plan::halted(removing),
                    false => Plan { findings: vec![removing], ..controller.farewell(view, context, object) },
                }
            }
        };
        let plan = self.observer.observe(plan).await;
        let owner = Owner { resource, object, release: &context.settings.release };
        let survey = self.observer.observe(|view| Survey::new(view, &owner, &plan, &ledger.unlabelled)).await;
        (plan, survey)
    }

    /// Writes the status if it has changed.
    async fn report(
        &mut self,
        at: &Endpoint,
        owner: Owner<'_>,
        plan: &Plan,
        survey: &Survey,
        outcomes: &Outcomes,
    ) -> Result<Object, Failure> {
        let before = owner.object;
        let status = status::report(before, plan, outcomes, &survey.inventory(&owner, outcomes), Timestamp::now());
        if status == *before.at("/status") {
            return Ok(before.clone());
        }
        let written = self.context.cluster.set_status(at, before, &status, self.resource.manager).await;
        let after =
            written.map_err(|failure| failure.during(format_args!("cannot write the status of {}", before.id())))?;
        self.announcer.changed(before, &after);
        self.observer.wrote(after.clone());
        Ok(after)
    }

    /// Adds or removes our finalizer.
    async fn hold(&mut self, at: &Endpoint, object: &Object, held: bool) -> Result<Object, Failure> {
        let ours = json!(self.resource.finalizer);
        let others = object.items("/metadata/finalizers").iter().filter(|it| **it != ours);
        let patch = json!({"metadata": {"finalizers": others.chain(held.then_some(&ours)).collect::<Vec<_>>()}});
        let written = self.context.cluster.merge(at, object, patch, self.resource.manager).await;
        let after = written
            .map_err(|failure| failure.during(format_args!("cannot change the finalizers of {}", object.id())))?;
        self.observer.wrote(after.clone());
        Ok(after)
    }
}
