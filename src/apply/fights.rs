//! Objects that another writer keeps undoing. Having to make the same write again and again is what gives it away,
//! whether the other edits the object, replaces it or deletes it.

use std::{collections::HashMap, fmt, time::Duration};

use tokio::time::Instant;

use crate::{
    marks,
    object::{Id, Object},
};

/// The write itself and five repairs, within the window.
const WRITES_OF_A_FIGHT: usize = 6;
const WINDOW: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rival {
    /// With the name of its field manager, if that is known.
    Edits(Option<String>),
    Deletes,
}

impl Rival {
    /// Whoever last wrote `live` under another name than `ours`.
    pub fn editor_of(live: &Object, ours: &str) -> Self {
        Self::Edits(marks::managers(live).into_iter().rfind(|name| *name != ours).map(Into::into))
    }
}

#[derive(Default)]
pub struct Fights {
    writes: HashMap<Id, Writes>,
    expired_at: Option<Instant>,
}

/// The latest writes of one object, as far back as they had the same aim.
struct Writes {
    aim: Box<str>,
    times: Vec<Instant>,
    rival: Rival,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fight {
    id: Id,
    rival: Rival,
    /// It cannot be over any sooner.
    pub until: Instant,
}

impl Fights {
    /// Notes a write that changed the object, and says whether it repeats the last. `aim` tells one write from another.
    pub fn wrote(&mut self, id: &Id, aim: &str, rival: Rival, now: Instant) -> bool {
        if self.expired_at.is_none_or(|at| at + WINDOW <= now) {
            self.expire(now);
        }
        let mut times = self.writes.remove(id).filter(|it| *it.aim == *aim).map(|it| it.times).unwrap_or_default();
        times.retain(|&time| now < time + WINDOW);
        let is_repeat = !times.is_empty();
        times.push(now);
        self.writes.insert(id.clone(), Writes { aim: aim.into(), times, rival });
        is_repeat
    }

    /// Until when this write is to be put off. Each round of a fight doubles the pause.
    pub fn pause(&self, id: &Id, aim: &str) -> Option<Instant> {
        let Writes { times, .. } = self.writes.get(id).filter(|it| *it.aim == *aim)?;
        let rounds = times.len().checked_sub(WRITES_OF_A_FIGHT)?.min(8);
        Some(*times.last()? + (FIRST_PAUSE * (1 << rounds)).min(LONGEST_PAUSE))
    }

    /// For an object that we have removed ourselves, so that making it again is no repair.
    pub fn forget(&mut self, id: &Id) {
        self.writes.remove(id);
    }

    pub fn raging(&mut self, now: Instant) -> Vec<Fight> {
        self.expire(now);
        let fight = |(id, writes): (&Id, &Writes)| {
            let decisive = writes.times.iter().nth_back(WRITES_OF_A_FIGHT - 1)?;
            Some(Fight { id: id.clone(), rival: writes.rival.clone(), until: *decisive + WINDOW })
        };
        let mut fights: Vec<_> = self.writes.iter().filter_map(fight).collect();
        fights.sort();
        fights
    }

    fn expire(&mut self, now: Instant) {
        self.expired_at = Some(now);
        self.writes.retain(|_, writes| {
            writes.times.retain(|&time| now < time + WINDOW);
            !writes.times.is_empty()
        });
    }
}

impl fmt::Display for Fight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = &self.id;
        match &self.rival {
            Rival::Deletes => write!(f, "another writer keeps deleting {id}: the API server's audit log names it"),
            Rival::Edits(name) => {
                let name = name.as_deref().unwrap_or("another writer");
                write!(f, "{name} keeps changing {id}: stop it, or annotate the object {}=false", marks::MANAGED)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::CONFIG_MAP;

    #[test]
    fn against_a_tireless_rival_writes_slow_down_and_the_fight_ends_when_it_does() {
        let (mut fights, id, start) = (Fights::default(), CONFIG_MAP.id("a", "b"), Instant::now());
        let (mut now, mut writes) = (start, 0);
        while now < start + 10 * WINDOW {
            fights.wrote(&id, "same", Rival::Deletes, now);
            writes += 1;
            assert_eq!(fights.raging(now).len(), usize::from(writes >= WRITES_OF_A_FIGHT));
            now = fights.pause(&id, "same").unwrap_or(now);
            assert!(writes < 150, "over 15 writes a minute");
        }
        assert_eq!(fights.pause(&id, "a new spec"), None);
        let until = fights.raging(now)[0].until;
        assert_eq!(fights.raging(until), []);
    }

    #[test]
    fn changes_of_our_own_are_no_fight() {
        let (mut fights, id, now) = (Fights::default(), CONFIG_MAP.id("a", "b"), Instant::now());
        for _ in 0..WRITES_OF_A_FIGHT {
            assert!(!fights.wrote(&id, "one", Rival::Deletes, now));
            assert!(!fights.wrote(&id, "other", Rival::Edits(None), now));
            fights.forget(&id);
            assert!(!fights.wrote(&id, "other", Rival::Deletes, now));
        }
        assert_eq!(fights.raging(now), []);
    }
}
