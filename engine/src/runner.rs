//! Runs kube's controller loop over the objects of a store, for work that is no plan of one resource.
//!
//! kube schedules the reconciles. This adds what it leaves to its user: back-off, standing by, and sweeps.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    convert::Infallible,
    sync::Arc,
    time::Duration,
};

use futures::{FutureExt, StreamExt, channel::mpsc};
use kube::{
    Resource,
    runtime::{
        applier,
        controller::{Action, Config, Error},
        reflector::{ObjectRef, Store},
    },
};
use parking_lot::Mutex;
use tokio::{sync::watch, time::Instant};

use crate::{
    Backoff, Class, Fact, Failure, WriteFence,
    apply::{Competitor, Conflicts},
    cache::RESYNC_PERIOD,
    object::ObjectKey,
};

/// A sweep queues no more than this, so that a new object is not behind thousands. kube takes 1 KiB for each.
const SWEEP_WINDOW: usize = 64;
/// So many transient failures in a row are more than bad luck.
const FAILURES_TO_REPORT: u32 = 6;
/// Retries of all objects together are this far apart, so that thousands of failures make no flood.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);
/// When a retry succeeds and the others would take longer than this, a sweep tries them all at once.
const MAX_RETRY_BACKLOG: Duration = Duration::from_secs(15);

pub struct Runner<K: Resource<DynamicType = ()> + 'static> {
    pub conflicts: Mutex<Conflicts>,
    store: Store<K>,
    fence: WriteFence,
    state: watch::Sender<State<K>>,
}

struct State<K: Resource<DynamicType = ()>> {
    /// Leads to kube's queue while the runner runs.
    triggers: Option<mpsc::UnboundedSender<ObjectRef<K>>>,
    /// Triggered, and not yet reconciled.
    queued: HashSet<ObjectRef<K>>,
    sweep: Sweep,
    retries: HashMap<ObjectRef<K>, Retry>,
    /// The latest turn that a retry was given.
    last_turn: Instant,
    /// Set by a `Retry-After`, which holds for every object.
    paused_until: Instant,
}

#[derive(PartialEq)]
enum Sweep {
    Due,
    Running,
    Done,
}

struct Retry {
    failure: Failure,
    count: u32,
    backoff: Backoff,
    /// The earliest time of this retry, given that the retries of all objects are [`RETRY_INTERVAL`] apart.
    turn: Instant,
}

impl<K: Resource<DynamicType = ()> + Clone + Send + Sync> Runner<K> {
    pub fn new(store: Store<K>, fence: WriteFence) -> Self {
        let now = Instant::now();
        let state = State {
            triggers: None,
            queued: HashSet::new(),
            sweep: Sweep::Due,
            retries: HashMap::new(),
            last_turn: now,
            paused_until: now,
        };
        Self { conflicts: Mutex::default(), store, fence, state: watch::Sender::new(state) }
    }

    /// Asks for one reconcile, whatever the object's back-off. A standby only notes that it will have to sweep.
    pub fn trigger(&self, key: ObjectRef<K>) {
        self.state.send_modify(|state| match &state.triggers {
            _ if self.store.get(&key).is_none() => drop(state.retries.remove(&key)),
            Some(triggers) if self.fence.is_open() => {
                state.queued.insert(key.clone());
                triggers.unbounded_send(key).ok();
            }
            _ => state.sweep = Sweep::Due,
        });
    }

    /// Asks for a reconcile of every object.
    pub fn sweep(&self) {
        self.state.send_modify(|state| state.sweep = Sweep::Due);
    }

    /// Whether the object's last reconcile ended in this very failure.
    pub fn has_failed(&self, key: &ObjectRef<K>, failure: &Failure) -> bool {
        self.state.borrow().retries.get(key).is_some_and(|retry| retry.failure == *failure)
    }

    /// Never ends.
    pub async fn run<F: Future<Output = Fact<()>> + Send>(
        &self,
        concurrency: u16,
        reconcile: impl Fn(Arc<K>) -> F + Send,
    ) {
        let (sender, triggers) = mpsc::unbounded();
        self.state.send_modify(|state| state.triggers = Some(sender));
        let results = applier(
            move |object, _| self.attempt(ObjectRef::from_obj(&*object), reconcile(object)).map(Ok).boxed(),
            |_, never: &Infallible, _| match *never {},
            Arc::new(()),
            self.store.clone(),
            triggers.map(Ok::<_, Infallible>),
            Config::default().concurrency(concurrency),
        );
        let mut results = results.boxed();
        let forget_vanished = async {
            while let Some(result) = results.next().await {
                if let Err(Error::ObjectNotFound(key)) = result {
                    self.state.send_modify(|state| _ = state.finish(key.into_kind_unchecked(()), Ok(())));
                }
            }
        };
        tokio::join!(forget_vanished, self.run_sweeps());
    }

    /// Sends `write`, unless it is put off because another writer keeps undoing writes with the same `hash`.
    pub async fn write<T>(
        &self,
        key: &ObjectKey,
        hash: &str,
        competitor: Competitor,
        write: impl Future<Output = Fact<T>>,
    ) -> Fact<T> {
        if self.conflicts.lock().paused_until(key, hash).is_some_and(|until| Instant::now() < until) {
            return Err(Failure::new(Class::NotFound, "the repair is put off, as another writer keeps undoing it"));
        }
        let written = write.await?;
        // Remembering the thousands of writes of a sweep would take megabytes.
        if self.state.borrow().sweep == Sweep::Done {
            self.conflicts.lock().wrote(key, hash, competitor, Instant::now());
        }
        Ok(written)
    }

    /// Calls `tell` with the failures that persist, followed by the conflicts with other writers. It does so whenever
    /// nothing but retries is left to do, and at most once in `interval`. Never ends, and is silent on a standby.
    pub async fn report(&self, interval: Duration, tell: impl Fn(Vec<String>)) {
        let mut changes = self.state.subscribe();
        loop {
            changes.wait_for(|state| state.sweep == Sweep::Done && state.queued.is_empty()).await.ok();
            let failures = self.state.borrow().persistent_failures();
            let conflicts = self.conflicts.lock().active(Instant::now());
            tell(failures.into_iter().chain(conflicts.iter().map(ToString::to_string)).collect());
            tokio::time::sleep(interval).await;
            let first_end = conflicts.iter().map(|conflict| conflict.until).min();
            tokio::time::timeout_at(first_end.unwrap_or(Instant::now() + RESYNC_PERIOD), changes.changed()).await.ok();
        }
    }

    async fn attempt(&self, key: ObjectRef<K>, reconcile: impl Future<Output = Fact<()>>) -> Action {
        let paused_until = self.state.borrow().paused_until;
        if Instant::now() < paused_until {
            tokio::time::sleep_until(paused_until).await;
        }
        let result = if self.fence.is_open() {
            reconcile.await
        } else {
            self.sweep();
            Ok(())
        };
        let mut action = Action::await_change();
        self.state.send_modify(|state| action = state.finish(key, result));
        action
    }

    async fn run_sweeps(&self) {
        let mut changes = self.state.subscribe();
        loop {
            changes.wait_for(|state| state.sweep == Sweep::Due).await.ok();
            self.fence.opened().await;
            self.state.send_modify(|state| {
                state.sweep = Sweep::Running;
                state.retries.retain(|key, _| self.store.get(key).is_some());
            });
            for object in self.store.state() {
                changes.wait_for(|state| state.queued.len() < SWEEP_WINDOW).await.ok();
                self.trigger(ObjectRef::from_obj(&*object));
            }
            self.state.send_modify(|state| {
                if state.sweep == Sweep::Running {
                    state.sweep = Sweep::Done;
                }
            });
        }
    }
}

impl<K: Resource<DynamicType = ()>> State<K> {
    /// Notes how a reconcile ended, and says when the next is due.
    fn finish(&mut self, key: ObjectRef<K>, result: Fact<()>) -> Action {
        self.queued.remove(&key);
        let now = Instant::now();
        let earlier = self.retries.remove(&key);
        let Err(failure) = result else {
            if earlier.is_some() && self.last_turn > now + MAX_RETRY_BACKLOG {
                (self.last_turn, self.sweep) = (now, Sweep::Due);
            }
            return Action::await_change();
        };
        let was_reported = earlier.as_ref().is_some_and(Retry::persists);
        let mut retry = match earlier {
            Some(earlier) => Retry { failure, count: earlier.count.saturating_add(1), ..earlier },
            None => Retry { failure, count: 1, backoff: Backoff::default(), turn: now },
        };
        if retry.persists() && !was_reported {
            tracing::warn!(failure = %retry.failure, "keeps failing");
        }
        // A refusal without an HTTP status is our own, and depends only on watched objects. Their change triggers a
        // reconcile, so quick retries are of no use.
        let is_own_refusal = retry.failure.class == Class::Terminal && retry.failure.code.is_none();
        let delay = if is_own_refusal { RESYNC_PERIOD } else { self.retry_delay(&mut retry, now) };
        self.retries.insert(key, retry);
        Action::requeue(delay)
    }

    fn retry_delay(&mut self, retry: &mut Retry, now: Instant) -> Duration {
        let delay = retry.backoff.after(&retry.failure);
        if retry.failure.retry_after.is_some() {
            self.paused_until = self.paused_until.max(now + delay);
        }
        if retry.turn <= now {
            self.last_turn = self.last_turn.max(now) + RETRY_INTERVAL;
            retry.turn = self.last_turn;
        }
        delay.max(retry.turn - now)
    }

    fn persistent_failures(&self) -> BTreeSet<String> {
        let persistent = self.retries.values().filter(|retry| retry.persists());
        persistent.map(|retry| retry.failure.to_string()).collect()
    }
}

impl Retry {
    fn persists(&self) -> bool {
        match self.failure.class {
            Class::NotFound => false,
            Class::Transient => self.count >= FAILURES_TO_REPORT,
            Class::Forbidden | Class::Terminal => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Namespace;
    use kube::{
        ResourceExt,
        runtime::{reflector, watcher::Event},
    };

    use super::*;
    use crate::object::cluster_scoped;

    /// Over namespaces that are named by numbers.
    fn runner(count: usize, fence: WriteFence) -> Runner<Namespace> {
        let (store, mut writer) = reflector::store();
        let namespace =
            |number: usize| Namespace { metadata: cluster_scoped(&number.to_string()), ..Default::default() };
        let listed = (0..count).map(namespace).map(Event::InitApply);
        listed.chain([Event::InitDone]).for_each(|event| writer.apply_watcher_event(&event));
        Runner::new(store, fence)
    }

    fn finish(runner: &Runner<Namespace>, name: &str, result: Fact<()>) -> Action {
        let mut action = Action::await_change();
        runner.state.send_modify(|state| action = state.finish(ObjectRef::new(name), result));
        action
    }

    #[tokio::test]
    async fn a_sweep_reaches_every_object_through_a_short_queue_before_anything_is_reported() {
        let runner = runner(1000, WriteFence::open());
        let seen = Mutex::new(HashSet::new());
        let reconcile = |namespace: Arc<Namespace>| {
            assert!(runner.state.borrow().queued.len() <= SWEEP_WINDOW);
            seen.lock().insert(namespace.name_any());
            std::future::ready(if namespace.name_any() == "7" {
                Err(Failure::new(Class::Terminal, "422"))
            } else {
                Ok(())
            })
        };
        let (sender, mut reports) = mpsc::unbounded();
        tokio::select! {
            () = runner.run(4, reconcile) => unreachable!(),
            () = runner.report(Duration::ZERO, |causes| sender.unbounded_send(causes).unwrap()) => unreachable!(),
            causes = reports.next() => assert_eq!(causes.unwrap(), ["422"]),
        }
        assert_eq!(seen.lock().len(), 1000);
    }

    #[tokio::test]
    async fn a_standby_queues_nothing_and_does_not_call_that_done() {
        let runner = runner(1, WriteFence::closed());
        assert!(runner.run(1, async |_| panic!("reconciled")).now_or_never().is_none());
        runner.trigger(ObjectRef::new("0"));
        assert!(runner.state.borrow().queued.is_empty());
        assert!(runner.report(Duration::ZERO, |_| panic!("reported")).now_or_never().is_none());
    }

    #[test]
    fn a_transient_failure_is_reported_when_it_persists_and_a_terminal_one_at_once() {
        let runner = runner(2, WriteFence::open());
        for _ in 0..FAILURES_TO_REPORT {
            assert!(runner.state.borrow().persistent_failures().is_empty());
            assert_ne!(finish(&runner, "0", Err(Failure::transient("503"))), Action::await_change());
        }
        let refusal = Failure { code: Some(422), ..Failure::new(Class::Terminal, "422") };
        assert_eq!(finish(&runner, "1", Err(refusal.clone())), Action::requeue(Backoff::default().after(&refusal)));
        assert_eq!(Vec::from_iter(runner.state.borrow().persistent_failures()), ["422", "503"]);
    }

    #[test]
    fn many_retries_are_spread_out_until_one_succeeds() {
        let runner = runner(0, WriteFence::open());
        let start = Instant::now();
        runner.state.send_modify(|state| state.sweep = Sweep::Done);
        (0..1000).for_each(|number| _ = finish(&runner, &number.to_string(), Err(Failure::transient("503"))));
        assert!(runner.state.borrow().last_turn >= start + 1000 * RETRY_INTERVAL);
        assert_eq!(finish(&runner, "0", Ok(())), Action::await_change());
        assert!(runner.state.borrow().sweep == Sweep::Due);
    }

    #[test]
    fn a_pause_that_the_server_asks_for_holds_for_every_object() {
        let runner = runner(1, WriteFence::open());
        let start = Instant::now();
        let pause = Duration::from_secs(3);
        finish(&runner, "0", Err(Failure { retry_after: Some(pause), ..Failure::transient("429") }));
        assert!(runner.state.borrow().paused_until >= start + pause);
    }

    #[tokio::test]
    async fn a_write_that_keeps_being_undone_is_put_off() {
        let runner = runner(0, WriteFence::open());
        let key = ObjectKey::new::<Namespace>(None, "a");
        runner.state.send_modify(|state| state.sweep = Sweep::Done);
        let mut sent = 0;
        while runner.write(&key, "same", Competitor::Deletes, async { Ok(()) }).await.is_ok() {
            sent += 1;
            assert!(sent < 20);
        }
        assert_eq!(runner.write(&key, "another", Competitor::Deletes, async { Ok(()) }).await, Ok(()));
    }
}
