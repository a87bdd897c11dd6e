//! What earlier passes learnt about each object. Losing it in a restart costs only a few requests.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    time::Duration,
};

use tokio::time::Instant;

use super::Outcome;
use crate::{
    object::{Id, Object},
    retry::{Backoff, Failure},
};

/// An object repaired this often within the window has another writer.
const REPAIRS_OF_A_FIGHT: usize = 5;
const FIGHT_WINDOW: Duration = Duration::from_secs(60);
const LONGEST_PAUSE_IN_A_FIGHT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Ledger {
    /// Objects that exist without our label.
    pub unlabelled: HashSet<Id>,
    /// Objects that are newer than the caches may be, for the next round to read.
    pub answers: Vec<Object>,
    under_way: HashSet<Id>,
    /// Outcomes that no pass waited for, and that no cache will show, each with its input.
    late: HashMap<Id, (String, Outcome)>,
    setbacks: HashMap<Id, Setback>,
    /// The input for which a write proved to change nothing.
    needless: HashMap<Id, String>,
    fights: HashMap<Id, Fight>,
    next_due: Option<Instant>,
}

struct Setback {
    input: String,
    failure: Failure,
    /// `None` for a request that can never succeed.
    retry_at: Option<Instant>,
    backoff: Backoff,
}

#[derive(Default)]
struct Fight {
    repairs: VecDeque<Instant>,
    rival: String,
}

impl Ledger {
    /// The outcome, if it is known without a request. Otherwise the object counts as under way until [`Self::end`].
    /// A changed input is tried at once, unless the server asked for a pause.
    pub fn begin(&mut self, id: &Id, input: &str) -> Option<Outcome> {
        if let Some((_, outcome)) = self.late.remove(id).filter(|(known, _)| known == input) {
            return Some(outcome);
        }
        let standing = self.setbacks.get(id).filter(|it| it.input == input || it.failure.retry_after.is_some());
        if let Some((retry_at, failure)) = standing.map(|it| (it.retry_at, it.failure.clone()))
            && retry_at.is_none_or(|at| self.is_ahead(at))
        {
            return Some(Outcome::Failed(failure));
        }
        (!self.under_way.insert(id.clone())).then_some(Outcome::UnderWay)
    }

    pub fn end(&mut self, id: &Id, input: &str, outcome: &Outcome) {
        self.under_way.remove(id);
        let earlier = self.setbacks.remove(id);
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

    pub fn is_under_way(&self, id: &Id) -> bool {
        self.under_way.contains(id)
    }

    pub fn is_needless(&self, id: &Id, input: &str) -> bool {
        self.needless.get(id).is_some_and(|known| known == input)
    }

    pub fn proved_needless(&mut self, id: &Id, input: &str) {
        self.needless.insert(id.clone(), input.into());
    }

    pub fn repaired(&mut self, id: &Id, rival: &str) {
        let fight = self.fights.entry(id.clone()).or_default();
        fight.repairs.push_back(Instant::now());
        fight.rival = rival.into();
    }

    /// Whether to put off a repair. Each round of a fight doubles the pause.
    pub fn is_pausing(&mut self, id: &Id) -> bool {
        let resume_at = self.fights.get(id).and_then(|fight| {
            let rounds = fight.repairs.len().checked_sub(REPAIRS_OF_A_FIGHT)?.min(8);
            Some(*fight.repairs.back()? + (Duration::from_millis(500) * (1 << rounds)).min(LONGEST_PAUSE_IN_A_FIGHT))
        });
        resume_at.is_some_and(|at| self.is_ahead(at))
    }

    /// The objects that another writer keeps changing, each with that writer.
    pub fn fights(&mut self) -> Vec<(Id, String)> {
        self.fights.retain(|_, fight| {
            fight.repairs.retain(|repair| repair.elapsed() < FIGHT_WINDOW);
            !fight.repairs.is_empty()
        });
        let raging = self.fights.iter().filter(|(_, fight)| fight.repairs.len() >= REPAIRS_OF_A_FIGHT);
        let mut raging: Vec<_> =
            raging.map(|(id, fight)| (id.clone(), fight.rival.clone(), fight.repairs[0])).collect();
        raging.sort();
        raging.iter().for_each(|&(_, _, oldest)| self.due(oldest + FIGHT_WINDOW));
        raging.into_iter().map(|(id, rival, _)| (id, rival)).collect()
    }

    /// When the passes since the last call want the next one.
    pub fn take_next_due(&mut self) -> Option<Instant> {
        self.next_due.take()
    }

    /// Gives every failed request, impossible ones too, another try.
    pub fn forgive(&mut self) {
        self.setbacks.clear();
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
