//! What earlier passes learnt about each object. Losing it in a restart costs only a few requests.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    time::Duration,
};

use tokio::time::Instant;

use crate::{
    object::Id,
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
    /// The failure that still stands for `input`. A changed input is tried at once, unless the server asked for a pause.
    pub fn standing_failure(&mut self, id: &Id, input: &str) -> Option<Failure> {
        let setback = self.setbacks.get(id)?;
        let applies = setback.input == input || setback.failure.retry_after.is_some();
        let (retry_at, failure) = (setback.retry_at, setback.failure.clone());
        (applies && retry_at.is_none_or(|at| self.is_ahead(at))).then_some(failure)
    }

    pub fn failed(&mut self, id: &Id, input: &str, failure: &Failure) {
        let mut backoff = self.setbacks.remove(id).map(|earlier| earlier.backoff).unwrap_or_default();
        let retry_at = failure.is_worth_retrying().then(|| Instant::now() + backoff.after(failure));
        retry_at.inspect(|&at| self.due(at));
        self.setbacks.insert(id.clone(), Setback { input: input.into(), failure: failure.clone(), retry_at, backoff });
    }

    pub fn succeeded(&mut self, id: &Id) {
        self.setbacks.remove(id);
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

    fn is_ahead(&mut self, time: Instant) -> bool {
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
