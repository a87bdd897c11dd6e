//! Keys that need work: a few at a time, none twice at once, and each with a back-off of its own.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use futures::{StreamExt, stream::FuturesUnordered};
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

use super::RESYNC;
use crate::{
    apply::{Fight, Fights, Rival},
    leader::Mandate,
    object::Id,
    retry::{Backoff, Class, Failure},
};

pub type Key = Arc<str>;

/// So many passing failures in a row are more than bad luck.
const FAILURES_TO_REPORT: u32 = 6;
/// No retry starts this soon after any failure, so that thousands of failing keys make no flood.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    fights: Mutex<Fights>,
    added: Notify,
    drained: Notify,
}

#[derive(Default)]
struct State {
    order: VecDeque<Key>,
    waiting: HashSet<Key>,
    running: HashSet<Key>,
    setbacks: BTreeMap<Key, Setback>,
    retries: BTreeSet<(Instant, Key)>,
    retries_from: Option<Instant>,
    /// The server has asked for a pause.
    all_from: Option<Instant>,
}

struct Setback {
    failure: Failure,
    count: u32,
    backoff: Backoff,
    due: Instant,
}

impl Queue {
    /// Puts news ahead of the key's own back-off, and of a sweep that does not hold it already.
    pub fn add(&self, key: Key) {
        let mut state = self.state.lock();
        if state.waiting.insert(key.clone()) {
            state.order.push_front(key);
        }
        self.added.notify_one();
    }

    pub fn add_all(&self, keys: impl IntoIterator<Item = Key>) {
        let State { order, waiting, .. } = &mut *self.state.lock();
        order.extend(keys.into_iter().filter(|key| waiting.insert(key.clone())));
        self.added.notify_one();
    }

    /// Waits until some work has ended and only retries are left.
    pub async fn drained(&self) {
        loop {
            self.drained.notified().await;
            if self.state.lock().is_drained() {
                return;
            }
        }
    }

    /// The first few failures that persist, and how many do.
    pub fn troubles(&self, most: usize) -> (Vec<Failure>, usize) {
        let state = self.state.lock();
        let lasting = state.setbacks.values().filter(|setback| setback.persists());
        (lasting.clone().take(most).map(|setback| setback.failure.clone()).collect(), lasting.count())
    }

    /// Sends `write`, unless it is put off because another writer keeps undoing writes of the same `aim`.
    pub async fn insist<T>(
        &self,
        id: &Id,
        aim: &str,
        rival: Rival,
        write: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        if self.fights.lock().pause(id, aim).is_some_and(|until| Instant::now() < until) {
            return Err(Failure::new(Class::NotYet, "the repair is put off, as another writer keeps undoing it"));
        }
        write.await.inspect(|_| {
            self.fights.lock().wrote(id, aim, rival, Instant::now());
        })
    }

    /// See [`Fights::forget`].
    pub fn removed(&self, id: &Id) {
        self.fights.lock().forget(id);
    }

    pub fn fights(&self) -> Vec<Fight> {
        self.fights.lock().raging(Instant::now())
    }

    /// Runs `reconcile` on the keys for ever, while `mandate` holds. A standby would only pile keys up, so it drops
    /// them, and `sweep` adds all that matter when it comes to lead.
    pub async fn work<F>(&self, mandate: Mandate, at_once: usize, sweep: impl Fn(), reconcile: impl Fn(Key) -> F)
    where
        F: Future<Output = Result<(), Failure>>,
    {
        let (mut running, mut may_start) = (FuturesUnordered::new(), true);
        loop {
            let stood_by = !std::mem::replace(&mut may_start, mandate.holds());
            if !may_start {
                let State { order, waiting, .. } = &mut *self.state.lock();
                (*order, *waiting) = Default::default();
            } else if stood_by {
                sweep();
            }
            while may_start && running.len() < at_once {
                let Some(key) = self.state.lock().next(Instant::now()) else { break };
                let work = reconcile(key.clone());
                running.push(async { (key, work.await) });
            }
            if may_start && self.state.lock().is_drained() {
                self.drained.notify_one();
            }
            let due = self.state.lock().next_due().filter(|_| may_start && running.len() < at_once);
            tokio::select! {
                Some((key, result)) = running.next() => self.state.lock().finish(key, result, Instant::now()),
                () = self.added.notified() => {}
                () = mandate.granted(), if !may_start => {}
                () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
            }
            // Most keys need no request, and a long run of them must not hold the thread.
            tokio::task::consume_budget().await;
        }
    }
}

impl State {
    fn is_drained(&self) -> bool {
        self.waiting.is_empty() && self.running.is_empty()
    }

    fn next_due(&self) -> Option<Instant> {
        let retry = self.retries.first().map(|(due, _)| self.retries_from.map_or(*due, |from| from.max(*due)));
        self.all_from.or(retry)
    }

    fn next(&mut self, now: Instant) -> Option<Key> {
        self.all_from.take_if(|from| *from <= now);
        if self.all_from.is_some() {
            return None;
        }
        let key = match self.order.iter().position(|key| !self.running.contains(key)) {
            Some(place) => self.order.remove(place)?,
            None if self.next_due()? <= now => self.retries.first()?.1.clone(),
            None => return None,
        };
        if let Some(setback) = self.setbacks.get(&key) {
            self.retries.remove(&(setback.due, key.clone()));
        }
        self.waiting.remove(&key);
        self.running.insert(key.clone());
        Some(key)
    }

    fn finish(&mut self, key: Key, result: Result<(), Failure>, now: Instant) {
        self.running.remove(&key);
        let earlier = self.setbacks.remove(&key);
        let Err(failure) = result else { return };
        let was_reported = earlier.as_ref().is_some_and(Setback::persists);
        let (count, mut backoff) = earlier.map(|it| (it.count, it.backoff)).unwrap_or_default();
        let due = now + if failure.is_worth_retrying() { backoff.after(&failure) } else { RESYNC };
        self.retries_from = Some(now + PAUSE_AFTER_FAILURE);
        if failure.retry_after.is_some() && failure.is_worth_retrying() {
            self.all_from = self.all_from.max(Some(due));
        }
        let setback = Setback { failure, count: count.saturating_add(1), backoff, due };
        if setback.persists() && !was_reported {
            tracing::warn!(failure = %setback.failure, "keeps failing");
        }
        self.retries.insert((due, key.clone()));
        self.setbacks.insert(key, setback);
    }
}

impl Setback {
    fn persists(&self) -> bool {
        match self.failure.class {
            Class::NotYet => false,
            Class::Passing => self.count >= FAILURES_TO_REPORT,
            Class::Denied | Class::Impossible => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn holding(keys: &[&str]) -> Queue {
        let queue = Queue::default();
        queue.add_all(keys.iter().map(|&key| key.into()));
        queue
    }

    fn next(queue: &Queue, now: Instant) -> Option<String> {
        queue.state.lock().next(now).map(|key| key.to_string())
    }

    fn fail(queue: &Queue, key: &str, failure: Failure, now: Instant) {
        queue.state.lock().finish(key.into(), Err(failure), now);
    }

    #[test]
    fn news_goes_first_and_no_key_runs_twice_at_once() {
        let (queue, now) = (holding(&["a", "b", "a"]), Instant::now());
        assert_eq!(next(&queue, now).unwrap(), "a");
        ["new", "a"].into_iter().for_each(|key| queue.add(key.into()));
        assert_eq!([(); 3].map(|()| next(&queue, now)), [Some("new".into()), Some("b".into()), None]);
        queue.state.lock().finish("a".into(), Ok(()), now);
        assert_eq!(next(&queue, now).unwrap(), "a");
    }

    #[test]
    fn a_failing_key_holds_up_no_other_and_is_reported_when_it_persists() {
        let (queue, mut now) = (holding(&["bad", "good"]), Instant::now());
        for round in 0..FAILURES_TO_REPORT {
            assert_eq!((next(&queue, now).unwrap().as_str(), queue.troubles(1).1), ("bad", 0));
            fail(&queue, "bad", Failure::passing("503"), now);
            assert_eq!(next(&queue, now), (round == 0).then(|| "good".into()));
            now = queue.state.lock().next_due().unwrap();
        }
        assert_eq!(queue.troubles(1), (vec![Failure::passing("503")], 1));
    }

    #[tokio::test]
    async fn a_write_that_keeps_being_undone_is_put_off_and_named() {
        let (queue, id) = (Queue::default(), crate::kinds::SECRET.id("a", "b"));
        let mut sent = 0;
        while queue.insist(&id, "same", Rival::Deletes, async { Ok(()) }).await.is_ok() {
            sent += 1;
            assert!(sent < 20);
        }
        assert_eq!(queue.fights().len(), 1);
        assert_eq!(queue.insist(&id, "news", Rival::Deletes, async { Ok(()) }).await, Ok(()));
    }

    #[tokio::test]
    async fn a_standby_keeps_no_key_and_does_not_call_that_done() {
        let queue = holding(&["a"]);
        let work = queue.work(Mandate::none(), 1, || panic!("swept"), async |_| panic!("worked"));
        assert!(work.now_or_never().is_none());
        assert!(queue.state.lock().is_drained() && queue.drained().now_or_never().is_none());
    }

    #[test]
    fn what_is_impossible_waits_for_news() {
        let (queue, now) = (holding(&["a"]), Instant::now());
        next(&queue, now);
        fail(&queue, "a", Failure::new(Class::Impossible, "422"), now);
        assert_eq!(next(&queue, now + RESYNC / 2), None);
        queue.add("a".into());
        assert_eq!(next(&queue, now).unwrap(), "a");
    }

    #[test]
    fn a_pause_that_the_server_asks_for_holds_for_every_key() {
        let (queue, now, pause) = (holding(&["a", "b"]), Instant::now(), Duration::from_secs(3));
        next(&queue, now);
        fail(&queue, "a", Failure { retry_after: Some(pause), ..Failure::passing("429") }, now);
        assert_eq!((next(&queue, now + pause / 2), next(&queue, now + pause)), (None, Some("b".into())));
    }
}
