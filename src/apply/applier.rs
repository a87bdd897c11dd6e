//! Takes a survey through its waves. One failed or slow object holds up only those that follow it.

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, future::join_all};
use tokio::sync::{Notify, oneshot};

use super::{
    Leftover, Outcome, Outcomes, Step, Survey, Target, Writer, decide,
    order::{self, Wave},
};
use crate::{
    digest,
    kinds::NAMESPACE,
    marks::DIGEST,
    object::{Id, Object},
    plan::Plan,
    retry::{Class, Failure},
    status::READY,
};

/// A request that takes longer, as a large CRD does, goes on in the background. The pass ends, so that the next one can
/// answer a prerequisite that became ready meanwhile.
const PATIENCE: Duration = Duration::from_millis(50);
/// A resource that is Ready awaits nothing, and a repair that ends within the pass leaves its status as it is.
const PATIENCE_WHILE_READY: Duration = Duration::from_secs(1);

pub struct Applier<'a> {
    writer: Arc<Writer>,
    plan: &'a Plan,
    survey: &'a Survey,
    /// Notified when a request ends that the pass did not wait for.
    worker: Arc<Notify>,
    /// Part of every request's input, so that news of the spec or of a prerequisite ends any back-off.
    news: String,
}

impl<'a> Applier<'a> {
    pub fn new(writer: Writer, plan: &'a Plan, survey: &'a Survey, worker: Arc<Notify>) -> Self {
        let owner = &writer.owner.object;
        let news = digest::of(format!("{}{}{:?}", owner.uid(), owner.generation(), plan.findings));
        Self { writer: Arc::new(writer), plan, survey, worker, news }
    }

    pub async fn run(&self) -> Outcomes {
        let mut outcomes = Outcomes::new();
        for wave in Wave::ALL {
            let targets = self.survey.targets.iter().filter(|target| Wave::of(&target.id) == wave);
            let finished =
                join_all(targets.map(|it| async { (it.id.clone(), self.converge(it, &outcomes).await) })).await;
            outcomes.extend(finished);
        }
        let amendments = self.survey.amendments.iter().map(|(at, amendment)| async {
            let (writer, at, owned, id) = (self.writer.clone(), at.clone(), amendment.clone(), amendment.live.id());
            let patch = async move { writer.patch(&at, &owned.live, owned.patch).await };
            (id.clone(), self.attempt(&id, amendment.live.version(), patch).await)
        });
        let amended = join_all(amendments).await;
        // An amendment may take back a mention of a leftover, and only the inventory tells which mention is ours.
        let must_wait =
            amended.iter().any(|(_, outcome)| outcome.is_unfinished() || matches!(outcome, Outcome::Waiting(_)));
        outcomes.extend(amended.into_iter().filter(|(_, outcome)| !outcome.is_settled()));
        if must_wait {
            return outcomes;
        }
        for wave in Wave::ALL.into_iter().rev() {
            let leftovers = self.survey.leftovers.iter().filter(|leftover| Wave::of(&leftover.id) == wave);
            let finished = join_all(leftovers.map(|it| async { (it.id.clone(), self.prune(it).await) })).await;
            let webhook_stays = wave == Wave::Webhooks && finished.iter().any(|(_, outcome)| !outcome.is_settled());
            outcomes.extend(finished);
            if webhook_stays {
                break;
            }
        }
        outcomes
    }

    async fn converge(&self, target: &Arc<Target>, outcomes: &Outcomes) -> Outcome {
        let Target { id, desired, .. } = &**target;
        let (at, cached) = match (&target.at, &target.cached) {
            (Ok(None), _) if desired.optional => return Outcome::Skipped,
            (Ok(None), _) if target.has_own_crd => return Outcome::Held,
            (Ok(None), _) | (_, Ok(None)) if !target.may_create => return Outcome::Held,
            (_, Err(unanswered)) if unanswered.class == Class::NotYet => return Outcome::Held,
            (Ok(None), _) => {
                return Outcome::Waiting(format!(
                    "the cluster does not serve {} {}",
                    desired.object.kind().api_version,
                    id.kind
                ));
            }
            (Err(failure), _) | (_, Err(failure)) => return Outcome::Failed(failure.clone()),
            (Ok(Some(at)), Ok(cached)) => (at.clone(), cached.as_ref()),
        };
        if self.writer.ledger.lock().is_under_way(id) {
            return Outcome::UnderWay;
        }
        let just_made = self.writer.ledger.lock().awaited_in_cache(id, cached);
        let cached = cached.or(just_made.as_ref());
        let step = decide(&self.writer.owner, desired, cached);
        if matches!(step, Step::Apply(_)) && order::is_too_early(target, &self.survey.targets, outcomes) {
            return Outcome::Held;
        }
        if cached.is_none() && !target.has_room {
            match outcomes.get(&NAMESPACE.id("", &id.namespace)) {
                Some(Outcome::Done(_)) => {}
                Some(_) => return Outcome::Held,
                None => {
                    return Outcome::Waiting(format!(
                        "the namespace {} does not exist yet, or is being deleted",
                        id.namespace
                    ));
                }
            }
        }
        let outcome = match (step, cached) {
            (Step::Leave, Some(live)) => Outcome::Done(live.clone()),
            (step, _) => {
                let input = format!("{}{}", digest_of(&step), cached.map_or("", Object::version));
                let (writer, target) = (self.writer.clone(), target.clone());
                let write = async move { writer.write(&target, &at, step).await };
                let write = if desired.versions.is_some() {
                    self.writer.ledger.lock().in_turn(write).left_future()
                } else {
                    write.right_future()
                };
                self.attempt(id, &input, write).await
            }
        };
        match outcome {
            Outcome::Done(_) if !target.is_served => Outcome::Held,
            outcome => outcome,
        }
    }

    async fn prune(&self, leftover: &Leftover) -> Outcome {
        let (at, cached) = match &leftover.at {
            Err(failure) => return Outcome::Failed(failure.clone()),
            Ok(None) => return Outcome::Gone,
            Ok(Some(at)) => (at.clone(), leftover.cached.clone().ok().flatten()),
        };
        let input = format!("prune{}", cached.as_ref().map_or("", Object::version));
        let (writer, id, released) = (self.writer.clone(), leftover.id.clone(), self.plan.released.clone());
        self.attempt(&leftover.id, &input, async move { writer.remove(&at, &id, cached, &released).await }).await
    }

    /// Runs `requests`, unless some for the object are under way, or failed for the same input and are not due again.
    async fn attempt(
        &self,
        id: &Id,
        input: &str,
        requests: impl Future<Output = Result<Outcome, Failure>> + Send + 'static,
    ) -> Outcome {
        let input = format!("{}{input}", self.news);
        if let Some(known) = self.writer.ledger.lock().begin(id, &input) {
            return known;
        }
        let (ledger, worker, id) = (self.writer.ledger.clone(), self.worker.clone(), id.clone());
        let (tell, mut outcome) = oneshot::channel();
        tokio::spawn(async move {
            let outcome = requests.await.unwrap_or_else(|failure| Outcome::Failed(failure.during(&id)));
            let mut ledger = ledger.lock();
            ledger.end(&id, &input, &outcome);
            if let Err(outcome) = tell.send(outcome) {
                ledger.ended_late(id, input, outcome);
                worker.notify_one();
            }
        });
        let patience = if self.writer.owner.object.is_true(READY) { PATIENCE_WHILE_READY } else { PATIENCE };
        if let Ok(Ok(outcome)) = tokio::time::timeout(patience, &mut outcome).await {
            return outcome;
        }
        outcome.close();
        outcome.try_recv().unwrap_or(Outcome::UnderWay)
    }
}

fn digest_of(step: &Step) -> &str {
    match step {
        Step::Apply(form) => form.annotation(DIGEST).unwrap_or_default(),
        _ => "",
    }
}
