//! Sends what `decide` and `dismiss` ask for. One failed object stops only those that follow it.

use futures::future::join_all;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::Semaphore;

use super::{
    Ledger, Leftover, Outcome, Outcomes, Owner, Step, Survey, Target, compare, decide, dismiss,
    order::{self, Wave},
};
use crate::{
    cluster::{Cluster, Endpoint},
    digest,
    kinds::{CLUSTER_ROLE_BINDING, DEPLOYMENT, MESH_MEMBER, NAMESPACE, ROLE_BINDING, SECRET},
    marks::{self, DIGEST},
    object::{Id, Object},
    observe::Query,
    plan::Plan,
    retry::{Class, Failure},
};

/// Large CRDs are bound by the API server's processors. More of them at once only cost memory, and delay all else.
static LARGE_WRITES: Semaphore = Semaphore::const_new(3);

pub struct Applier<'a> {
    cluster: &'a Cluster,
    owner: Owner<'a>,
    plan: &'a Plan,
    ledger: Mutex<&'a mut Ledger>,
    /// Part of every request's input, so that news of the spec or of a prerequisite ends any back-off.
    news: String,
    answers: Mutex<Vec<Object>>,
}

impl<'a> Applier<'a> {
    pub fn new(cluster: &'a Cluster, owner: Owner<'a>, plan: &'a Plan, ledger: &'a mut Ledger) -> Self {
        let news = digest::of(format!("{}{:?}", owner.object.generation(), plan.findings));
        Self { cluster, owner, plan, ledger: Mutex::new(ledger), news, answers: Mutex::default() }
    }

    /// Returns what became of each object, and the objects that are now newer than the survey's.
    pub async fn run(self, survey: &Survey) -> (Outcomes, Vec<Object>) {
        let mut outcomes = Outcomes::new();
        for wave in Wave::ALL {
            let targets = survey.targets.iter().filter(|target| Wave::of(&target.id) == wave);
            let attempts = targets.map(|it| async { (it.id.clone(), self.converge(it, survey, &outcomes).await) });
            let finished = join_all(attempts).await;
            outcomes.extend(finished);
        }
        let amendments = survey.amendments.iter().map(|(at, amendment)| async {
            let (live, id) = (&amendment.live, amendment.live.id());
            let patch = self.patch(at, live, amendment.patch.clone());
            (id.clone(), self.attempt(&id, live.version(), patch).await)
        });
        outcomes.extend(join_all(amendments).await.into_iter().filter(|(_, outcome)| !outcome.is_settled()));
        for wave in Wave::ALL.into_iter().rev() {
            let leftovers = survey.leftovers.iter().filter(|leftover| Wave::of(&leftover.id) == wave);
            let finished = join_all(leftovers.map(|it| async { (it.id.clone(), self.prune(it).await) })).await;
            let webhook_stays = wave == Wave::Webhooks && finished.iter().any(|(_, outcome)| !outcome.is_settled());
            outcomes.extend(finished);
            if webhook_stays {
                break;
            }
        }
        (outcomes, self.answers.into_inner())
    }

    async fn converge(&self, target: &Target, survey: &Survey, outcomes: &Outcomes) -> Outcome {
        let Target { id, desired, .. } = target;
        let (at, cached) = match (&target.at, &target.cached) {
            (Ok(None), _) if desired.optional => return Outcome::Skipped,
            (Ok(None), _) | (_, Ok(None)) if !target.may_create => return Outcome::Held,
            (Ok(None), _) => {
                return Outcome::Waiting(format!(
                    "the cluster does not serve {} {} yet",
                    desired.object.kind().api_version,
                    id.kind
                ));
            }
            (Err(failure), _) | (_, Err(failure)) => return Outcome::Failed(failure.clone()),
            (Ok(Some(at)), Ok(cached)) => (at, cached.as_ref()),
        };
        let is_open = |id: &Id| outcomes.get(id).is_some_and(|outcome| !outcome.is_settled());
        let is_early = || survey.targets.iter().any(|other| is_open(&other.id) && order::follows(target, other));
        let step = decide(&self.owner, desired, cached);
        if matches!(step, Step::Apply(_)) && (desired.after.iter().any(is_open) || cached.is_none() && is_early()) {
            return Outcome::Held;
        }
        let is_just_made = matches!(outcomes.get(&NAMESPACE.id("", &id.namespace)), Some(Outcome::Done(_)));
        if cached.is_none() && !target.has_room && !is_just_made {
            return Outcome::Waiting(format!("the namespace {} does not exist yet, or is being deleted", id.namespace));
        }
        let outcome = match (step, cached) {
            (Step::Leave, Some(live)) => Outcome::Done(live.clone()),
            (step, _) => {
                let input = format!("{}{}", digest_of(&step), cached.map_or("", Object::version));
                self.attempt(id, &input, self.write(target, at, cached, step)).await
            }
        };
        match outcome {
            Outcome::Done(_) if !target.is_served => Outcome::Waiting("new CRDs are not served yet".into()),
            outcome => outcome,
        }
    }

    async fn write(
        &self,
        target: &Target,
        at: &Endpoint,
        cached: Option<&Object>,
        step: Step,
    ) -> Result<Outcome, Failure> {
        let fetched = match cached {
            None => self.fetch(at, &target.id).await?,
            Some(_) => None,
        };
        let step = if fetched.is_some() { decide(&self.owner, &target.desired, fetched.as_ref()) } else { step };
        match (step, cached.or(fetched.as_ref())) {
            (Step::Apply(form), Some(live)) => self.update(target, at, form, live).await,
            (Step::Apply(form), None) => self.apply(target, at, &form).await.map(|made| self.answered(made)),
            (Step::Patch(patch), Some(live)) => self.patch(at, live, patch).await,
            (Step::Conflict(maker), _) => Ok(Outcome::Foreign(maker)),
            (Step::Leave, Some(live)) => Ok(Outcome::Done(live.clone())),
            _ => Ok(Outcome::Waiting(format!("{} is being deleted, and will be made anew", target.id))),
        }
    }

    /// Asks the server about an object that the caches lack. It may be someone else's, or the cache may be behind.
    async fn fetch(&self, at: &Endpoint, id: &Id) -> Result<Option<Object>, Failure> {
        let live = self.cluster.get(at, &id.namespace, &id.name).await?;
        let is_selected =
            |live: &Object| Query::platform(&at.kind).labels.is_empty() || live.label(marks::PART_OF).is_some();
        if let Some(live) = live.as_ref().filter(|live| !is_selected(live))
            && self.ledger.lock().unlabelled.insert(id.clone())
        {
            self.answers.lock().push(live.clone());
        }
        Ok(live)
    }

    async fn update(&self, target: &Target, at: &Endpoint, form: Object, live: &Object) -> Result<Outcome, Failure> {
        let id = &target.id;
        let input = format!("{:?}{}", form.annotation(DIGEST), live.version());
        if self.ledger.lock().is_needless(id, &input) {
            return Ok(Outcome::Done(live.clone()));
        }
        let is_repair = form.annotation(DIGEST) == live.annotation(DIGEST);
        if is_repair && self.ledger.lock().is_pausing(id) {
            return Ok(Outcome::Waiting(format!("the repair of {id} is put off, as another writer keeps undoing it")));
        }
        match self.apply(target, at, &form).await {
            Ok(answer) if answer.version() == live.version() => {
                tracing::debug!(object = %id, "an apply changed nothing");
                self.ledger.lock().proved_needless(id, &input);
                Ok(Outcome::Done(answer))
            }
            Ok(answer) => {
                if is_repair {
                    let rival = marks::managers(live).into_iter().rfind(|name| *name != self.owner.manager_of(live));
                    tracing::info!(object = %id, editor = rival, "repaired");
                    self.ledger.lock().repaired(id, rival.unwrap_or("another writer"));
                }
                Ok(self.answered(answer))
            }
            Err(refusal) if needs_replacing(&form, live, &refusal) => {
                tracing::info!(object = %id, "replacing, as a field that cannot be changed has changed");
                self.cluster.delete(at, live).await?;
                let mut anew = form;
                anew.remove(&["metadata", "resourceVersion"]);
                self.apply(target, at, &anew).await.map(|made| self.answered(made))
            }
            Err(failure) => Err(failure),
        }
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
        self.cluster.apply(at, form, &Beside { rest: &head.0, added: [("spec", spec)].into() }, manager).await
    }

    async fn patch(&self, at: &Endpoint, live: &Object, patch: serde_json::Value) -> Result<Outcome, Failure> {
        let answer = self.cluster.merge(at, live, patch, self.owner.resource.manager).await?;
        Ok(if answer.version() == live.version() { Outcome::Done(answer) } else { self.answered(answer) })
    }

    async fn prune(&self, leftover: &Leftover) -> Outcome {
        let Leftover { id, .. } = leftover;
        let (at, cached) = match &leftover.at {
            Err(failure) => return Outcome::Failed(failure.clone()),
            Ok(None) => return Outcome::Gone,
            Ok(Some(at)) => (at, leftover.cached.clone().ok().flatten()),
        };
        let input = format!("prune{}", cached.as_ref().map_or("", Object::version));
        let removal = async {
            let live = if cached.is_some() { cached } else { self.cluster.get(at, &id.namespace, &id.name).await? };
            let Some(live) = live else { return Ok(Outcome::Gone) };
            let lingers = match dismiss(&self.owner, &self.plan.released, &live) {
                Step::Delete => self.cluster.delete(at, &live).await?,
                Step::Patch(patch) => self.patch(at, &live, patch).await.map(|_| false)?,
                step => step == Step::AwaitDeletion,
            };
            // Another operator's finalizer may never be run, so only our own resources are waited for.
            Ok(match lingers && marks::is_platform_group(&id.group) {
                true => Outcome::Waiting(format!("{id} is being removed")),
                false => Outcome::Gone,
            })
        };
        self.attempt(id, &input, removal).await
    }

    /// Runs `requests`, unless they failed for the same input and are not due again.
    async fn attempt(&self, id: &Id, input: &str, requests: impl Future<Output = Result<Outcome, Failure>>) -> Outcome {
        let input = format!("{}{input}", self.news);
        let standing = self.ledger.lock().standing_failure(id, &input);
        if let Some(failure) = standing {
            return Outcome::Failed(failure);
        }
        match requests.await.map_err(|failure| failure.during(id)) {
            Ok(outcome) => {
                self.ledger.lock().succeeded(id);
                outcome
            }
            Err(failure) => {
                tracing::debug!(%failure, class = failure.class.label(), "request failed");
                self.ledger.lock().failed(id, &input, &failure);
                Outcome::Failed(failure)
            }
        }
    }

    fn answered(&self, object: Object) -> Outcome {
        tracing::debug!(object = %object.id(), "written");
        self.answers.lock().push(object.clone());
        Outcome::Done(object)
    }
}

fn digest_of(step: &Step) -> &str {
    match step {
        Step::Apply(form) => form.annotation(DIGEST).unwrap_or_default(),
        _ => "",
    }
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
