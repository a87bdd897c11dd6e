//! What earlier reconciles learnt about each object. Losing it in a restart costs only a few requests.

use std::collections::{HashMap, HashSet};

use kube::{ResourceExt, api::DynamicObject};
use tokio::time::Instant;

use super::{Conflict, Conflicts, Outcome};
use crate::{Backoff, Failure, object::ObjectKey};

#[derive(Default)]
pub struct ApplyState {
    /// Objects that exist without our label, so that the cache of our own objects lacks them.
    pub unlabelled: HashSet<ObjectKey>,
    /// Whether the cluster, or what is known of it, has changed since this round's plan was made.
    pub is_outdated: bool,
    pub(super) conflicts: Conflicts,
    /// Objects that the server did not have when it was last asked.
    pub(super) absent: HashSet<ObjectKey>,
    /// Objects that exist although the inventory does not list them as made, but that call for no search: we have just
    /// created them, or they have caused a search already.
    explained: HashSet<ObjectKey>,
    /// The writes in the background, and whether each has ended.
    in_flight: HashMap<ObjectKey, bool>,
    retries: HashMap<ObjectKey, Retry>,
    /// The desired hash and the resource version with which an apply proved to change nothing.
    no_ops: HashMap<ObjectKey, (String, Option<String>)>,
    requeue_at: Option<Instant>,
}

struct Retry {
    input: String,
    failure: Failure,
    due: Instant,
    backoff: Backoff,
}

impl ApplyState {
    /// Call this before the cache is read. A background write that ends after the call still counts as in flight for
    /// this round, as the round's diff may not show its result.
    pub fn begin_round(&mut self) {
        self.in_flight.retain(|_, has_ended| !*has_ended);
        self.is_outdated = false;
    }

    /// The outcome of a write, if it is known without a request. `hash` tells one write from another.
    pub(super) fn known_outcome(
        &mut self,
        key: &ObjectKey,
        hash: &str,
        input: &str,
        live: Option<&DynamicObject>,
    ) -> Option<Outcome> {
        // A changed input is tried at once, unless the server asked for a pause.
        let retry = self.retries.get(key).filter(|retry| retry.input == input || retry.failure.retry_after.is_some());
        if let Some((due, failure)) = retry.map(|retry| (retry.due, retry.failure.clone()))
            && self.wait_for(due)
        {
            return Some(Outcome::Failed(failure));
        }
        if let Some(live) = live.filter(|live| self.no_ops.get(key) == Some(&(hash.into(), live.resource_version()))) {
            return Some(Outcome::done(live));
        }
        let is_paused = self.conflicts.paused_until(key, hash).is_some_and(|until| self.wait_for(until));
        is_paused
            .then(|| Outcome::Waiting(format!("the repair of {key} is put off, as another writer keeps undoing it")))
    }

    pub(super) fn finish(&mut self, key: &ObjectKey, input: String, outcome: &Outcome) {
        let earlier = self.retries.remove(key);
        match outcome {
            Outcome::Gone => self.conflicts.forget(key),
            Outcome::Failed(failure) => {
                tracing::debug!(%failure, class = failure.class.label(), "request failed");
                let mut backoff = earlier.map(|earlier| earlier.backoff).unwrap_or_default();
                let due = Instant::now() + backoff.after(failure);
                self.requeue(due);
                self.retries.insert(key.clone(), Retry { input, failure: failure.clone(), due, backoff });
            }
            _ => {}
        }
    }

    pub(super) fn note_creation(&mut self, key: ObjectKey) {
        self.absent.remove(&key);
        self.explained.insert(key);
    }

    pub(super) fn is_failing(&self, key: &ObjectKey) -> bool {
        self.retries.contains_key(key)
    }

    /// `signs` are the objects which suggest that the inventory was lost, such as one with our label that it does not
    /// list. Returns whether any is new: not passed to the last call, and not created by this process since.
    pub fn note_signs(&mut self, signs: HashSet<ObjectKey>) -> bool {
        let has_news = !signs.is_subset(&self.explained);
        self.explained = signs;
        has_news
    }

    pub(super) fn note_no_op(&mut self, key: &ObjectKey, hash: &str, live: &DynamicObject) {
        self.no_ops.insert(key.clone(), (hash.into(), live.resource_version()));
    }

    pub(super) fn is_in_flight(&self, key: &ObjectKey) -> bool {
        self.in_flight.contains_key(key)
    }

    pub(super) fn start_in_background(&mut self, key: &ObjectKey) {
        self.in_flight.insert(key.clone(), false);
    }

    pub(super) fn finish_in_background(&mut self, key: &ObjectKey) {
        self.in_flight.insert(key.clone(), true);
    }

    /// The conflicts that go on. A reconcile is due when one may be over.
    pub fn active_conflicts(&mut self) -> Vec<Conflict> {
        let conflicts = self.conflicts.active(Instant::now());
        conflicts.iter().for_each(|conflict| self.requeue(conflict.until));
        conflicts
    }

    /// When the reconciles since the last call want the next one.
    pub fn take_requeue(&mut self) -> Option<Instant> {
        self.requeue_at.take()
    }

    /// Forgets the failures of objects that are no longer tried.
    pub fn forget_old_failures(&mut self) {
        self.retries.retain(|_, retry| retry.due > Instant::now());
    }

    /// Forgets failures and conflicts, which must not delay the next resource of this kind, or our next term as leader.
    pub fn reset(&mut self) {
        self.retries = HashMap::new();
        self.no_ops = HashMap::new();
        self.conflicts = Conflicts::default();
        self.absent = HashSet::new();
        self.explained = HashSet::new();
    }

    /// Whether `time` is still to come. If so, a reconcile is due then.
    pub fn wait_for(&mut self, time: Instant) -> bool {
        let is_ahead = time > Instant::now();
        if is_ahead {
            self.requeue(time);
        }
        is_ahead
    }

    fn requeue(&mut self, time: Instant) {
        self.requeue_at = Some(self.requeue_at.map_or(time, |earlier| earlier.min(time)));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use k8s_openapi::api::core::v1::Secret;

    use super::*;
    use crate::apply::Competitor;

    fn key() -> ObjectKey {
        ObjectKey::new::<Secret>(Some("a"), "b")
    }

    #[test]
    fn a_write_that_ends_during_a_round_is_not_sent_again_from_that_rounds_diff() {
        let mut state = ApplyState::default();
        state.start_in_background(&key());
        state.begin_round();
        state.finish_in_background(&key());
        assert!(state.is_in_flight(&key()));
        state.begin_round();
        assert!(!state.is_in_flight(&key()));
    }

    #[test]
    fn a_repair_that_is_put_off_asks_for_a_reconcile() {
        let mut state = ApplyState::default();
        (0..20).for_each(|_| _ = state.conflicts.wrote(&key(), "hash", Competitor::Deletes, Instant::now()));
        assert!(matches!(state.known_outcome(&key(), "hash", "input", None), Some(Outcome::Waiting(_))));
        assert_eq!(state.take_requeue(), state.conflicts.paused_until(&key(), "hash"));
    }

    #[test]
    fn a_new_input_ends_a_back_off_but_not_a_pause_that_the_server_asked_for() {
        for retry_after in [None, Some(Duration::from_secs(60))] {
            let mut state = ApplyState::default();
            let failure = Failure { retry_after, ..Failure::transient("busy") };
            state.finish(&key(), "old".into(), &Outcome::Failed(failure));
            assert_eq!(state.known_outcome(&key(), "hash", "new", None).is_some(), retry_after.is_some());
        }
    }
}
