//! What earlier passes learnt about each object. Losing it in a restart costs only a few requests.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use tokio::{sync::oneshot, time::Instant};

use super::{Fight, Fights, Outcome, Survey};
use crate::{
    object::{Id, Object},
    retry::{Backoff, Failure},
};

/// An object that is deleted as soon as it is made may never show in a cache, so waiting for it has an end.
const TRUST_IN_AN_ANSWER: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Ledger {
    /// Objects that exist without our label.
    pub unlabelled: HashSet<Id>,
    /// Objects that are newer than the caches may be, for the next round to read.
    pub answers: Vec<Object>,
    /// Objects that we have deleted, each as it last was. The caches may still hold them.
    pub deleted: Vec<Object>,
    pub(super) fights: Fights,
    /// Ends with the write of the last large CRD that was begun.
    last_large_write: Option<oneshot::Receiver<()>>,
    under_way: HashSet<Id>,
    /// Outcomes that no pass waited for, and that no cache will show, each with its input.
    late: HashMap<Id, (String, Outcome)>,
    /// Objects that the server has just shown to be right and a cache may lack, each with the time until which that holds.
    uncached: HashMap<Id, (Object, Instant)>,
    /// When each repair that was put off is due.
    put_off: HashMap<Id, Instant>,
    setbacks: HashMap<Id, Setback>,
    /// The input for which a write proved to change nothing.
    needless: HashMap<Id, String>,
    next_due: Option<Instant>,
}

struct Setback {
    input: String,
    failure: Failure,
    /// `None` for a request that can never succeed.
    retry_at: Option<Instant>,
    backoff: Backoff,
}

impl Ledger {
    /// The outcome, if it is known without a request. Otherwise the object counts as under way until [`Self::end`].
    /// A changed input is tried at once, unless the server asked for a pause.
    pub fn begin(&mut self, id: &Id, input: &str) -> Option<Outcome> {
        let put_off = self.put_off.remove(id);
        if let Some((_, outcome)) = self.late.remove(id).filter(|(known, _)| known == input) {
            // The pass that was asked for then may be this one.
            put_off.inspect(|&until| self.due(until));
            return Some(outcome);
        }
        let standing = self.setbacks.get(id).filter(|it| it.input == input || it.failure.retry_after.is_some());
        if let Some((retry_at, failure)) = standing.map(|it| (it.retry_at, it.failure.clone()))
            && retry_at.is_none_or(|at| self.is_ahead(at))
        {
            return Some(Outcome::Failed(failure));
        }
        // A request ended after the survey was made, which is out of date for this object.
        let has_answer = self.answers.iter().any(|answer| answer.name() == id.name && answer.id() == *id);
        (has_answer || !self.under_way.insert(id.clone())).then_some(Outcome::UnderWay)
    }

    pub fn end(&mut self, id: &Id, input: &str, outcome: &Outcome) {
        self.under_way.remove(id);
        let earlier = self.setbacks.remove(id);
        match outcome {
            Outcome::Done(live) => {
                self.uncached.insert(id.clone(), (live.clone(), Instant::now() + TRUST_IN_AN_ANSWER))
            }
            _ => self.uncached.remove(id),
        };
        if matches!(outcome, Outcome::Gone) {
            self.fights.forget(id);
        }
        let Outcome::Failed(failure) = outcome else { return };
        tracing::debug!(%failure, class = failure.class.label(), "request failed");
        let mut backoff = earlier.map(|earlier| earlier.backoff).unwrap_or_default();
        let retry_at = failure.is_worth_retrying().then(|| Instant::now() + backoff.after(failure));
        retry_at.inspect(|&at| self.due(at));
        self.setbacks.insert(id.clone(), Setback { input: input.into(), failure: failure.clone(), retry_at, backoff });
    }

    pub fn ended_late(&mut self, id: Id, input: String, outcome: Outcome) {
        if matches!(outcome, Outcome::Gone | Outcome::Waiting(_)) {
            self.late.insert(id, (input, outcome));
        }
    }

    /// The object as the server has just shown it, for as long as the cache has not had it since.
    pub fn awaited_in_cache(&mut self, id: &Id, cached: Option<&Object>) -> Option<Object> {
        let (live, until) = self.uncached.remove(id).filter(|(_, until)| cached.is_none() && self.is_ahead(*until))?;
        self.uncached.insert(id.clone(), (live.clone(), until));
        Some(live)
    }

    /// Whether a write has ended since `survey` was made, and changed what it says of a planned object.
    pub fn outdates(&self, survey: &Survey) -> bool {
        let is_planned = |id: Id| survey.targets.iter().any(|target| target.id == id);
        !self.answers.is_empty() || self.deleted.iter().map(Object::id).any(is_planned)
    }

    /// The API server establishes CRDs one by one. Sent one by one, each is established while the next is stored.
    /// Runs `write` after the large writes that were given before it.
    pub fn in_turn<F: Future>(&mut self, write: F) -> impl Future<Output = F::Output> + use<F> {
        let (done, ends) = oneshot::channel();
        let earlier = self.last_large_write.replace(ends);
        async move {
            let _done = done;
            if let Some(earlier) = earlier {
                earlier.await.ok();
            }
            write.await
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.under_way.is_empty()
    }

    pub fn is_under_way(&self, id: &Id) -> bool {
        self.under_way.contains(id)
    }

    pub fn is_needless(&self, id: &Id, input: &str) -> bool {
        self.needless.get(id).is_some_and(|known| known == input)
    }

    pub fn proved_needless(&mut self, id: &Id, input: &str) {
        self.needless.insert(id.clone(), input.into());
    }

    /// Whether to put off a write, because another writer keeps undoing it.
    pub fn is_pausing(&mut self, id: &Id, aim: &str) -> bool {
        let until = self.fights.pause(id, aim).filter(|&until| self.is_ahead(until));
        self.put_off.extend(until.map(|until| (id.clone(), until)));
        until.is_some()
    }

    /// The fights that go on. A pass is due when one may be over.
    pub fn fights(&mut self) -> Vec<Fight> {
        let fights = self.fights.raging(Instant::now());
        fights.iter().for_each(|fight| self.due(fight.until));
        fights
    }

    /// When the passes since the last call want the next one.
    pub fn take_next_due(&mut self) -> Option<Instant> {
        // No pass asks again for an object that was only amended.
        self.uncached.retain(|_, (_, until)| Instant::now() < *until);
        self.next_due.take()
    }

    /// Gives every failed request, impossible ones too, another try.
    pub fn forgive(&mut self) {
        self.setbacks.clear();
    }

    /// Drops what would be held against another resource, or against a later term as leader.
    pub fn start_over(&mut self) {
        (self.setbacks, self.late, self.uncached, self.put_off, self.needless, self.fights) = Default::default();
    }

    /// Whether `time` is still to come. If so, a pass is due then.
    pub fn is_ahead(&mut self, time: Instant) -> bool {
        let ahead = time > Instant::now();
        if ahead {
            self.due(time);
        }
        ahead
    }

    fn due(&mut self, time: Instant) {
        self.next_due = Some(self.next_due.map_or(time, |earlier| earlier.min(time)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{apply::Rival, kinds::SECRET};

    /// A ledger that has seen the creation of the object that it returns.
    fn after_a_creation() -> (Ledger, Object) {
        let (mut ledger, made) = (Ledger::default(), SECRET.object("a", "b"));
        assert!(ledger.begin(&made.id(), "form").is_none());
        ledger.answers.push(made.clone());
        ledger.end(&made.id(), "form", &Outcome::Done(made.clone()));
        (ledger, made)
    }

    #[test]
    fn a_survey_from_before_a_write_ended_does_not_cause_it_again() {
        let (mut ledger, made) = after_a_creation();
        assert!(matches!(ledger.begin(&made.id(), "form"), Some(Outcome::UnderWay)));
        assert!(!ledger.is_busy());
        ledger.answers.clear();
        assert!(ledger.begin(&made.id(), "form").is_none());
    }

    #[test]
    fn an_answer_stands_in_only_until_the_cache_has_had_the_object() {
        let (mut ledger, made) = after_a_creation();
        assert_eq!(ledger.awaited_in_cache(&made.id(), None), Some(made.clone()));
        assert!(ledger.take_next_due().is_some(), "nothing would notice that it never arrives");
        assert_eq!(ledger.awaited_in_cache(&made.id(), Some(&made)), None);
        assert_eq!(ledger.awaited_in_cache(&made.id(), None), None);
    }

    #[test]
    fn a_repair_that_was_put_off_after_its_pass_had_ended_is_still_due() {
        let (mut ledger, id) = (Ledger::default(), SECRET.id("a", "b"));
        (0..20).for_each(|_| _ = ledger.fights.wrote(&id, "form", Rival::Deletes, Instant::now()));
        assert!(ledger.is_pausing(&id, "form"));
        let due = ledger.take_next_due();
        ledger.ended_late(id.clone(), "form".into(), Outcome::Waiting("put off".into()));
        assert!(matches!(ledger.begin(&id, "form"), Some(Outcome::Waiting(_))));
        assert_eq!(ledger.take_next_due(), due);
    }

    #[test]
    fn an_answer_does_not_outlast_our_own_deletion() {
        let (mut ledger, made) = after_a_creation();
        ledger.end(&made.id(), "prune", &Outcome::Gone);
        assert_eq!(ledger.awaited_in_cache(&made.id(), None), None);
    }
}
