//! Detects objects whose repair another writer keeps undoing. The sign is that we have to make the same write again and
//! again, whether the other writer edits the object, replaces it or deletes it.

use std::{collections::HashMap, fmt, time::Duration};

use kube::Resource;
use tokio::time::Instant;

use crate::{object::ObjectKey, ownership};

/// So many equal writes within [`WINDOW`] are a conflict: the first write, and five repairs.
const WRITES_OF_A_CONFLICT: usize = 6;
const WINDOW: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const MAX_PAUSE: Duration = Duration::from_secs(10);

/// What the other writer does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Competitor {
    /// With the name of its field manager, if that is known.
    Edits(Option<String>),
    Deletes,
}

impl Competitor {
    /// Whoever last wrote `live` under another name than `ours`.
    pub fn editor_of(live: &impl Resource, ours: &str) -> Self {
        Self::Edits(ownership::managers(live).into_iter().rfind(|name| *name != ours).map(Into::into))
    }
}

#[derive(Default)]
pub struct Conflicts {
    writes: HashMap<ObjectKey, Writes>,
    expired_at: Option<Instant>,
}

/// The latest writes of one object, as far back as they had the same content.
struct Writes {
    hash: Box<str>,
    times: Vec<Instant>,
    competitor: Competitor,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Conflict {
    key: ObjectKey,
    competitor: Competitor,
    /// The earliest time at which the conflict can count as over.
    pub until: Instant,
}

impl Conflicts {
    /// Notes a write that changed the object, and says whether it repeats the last. `hash` tells one write from another.
    pub fn wrote(&mut self, key: &ObjectKey, hash: &str, competitor: Competitor, now: Instant) -> bool {
        if self.expired_at.is_none_or(|at| at + WINDOW <= now) {
            self.expire(now);
        }
        let mut times = self
            .writes
            .remove(key)
            .filter(|writes| *writes.hash == *hash)
            .map(|writes| writes.times)
            .unwrap_or_default();
        times.retain(|&time| now < time + WINDOW);
        let is_repeat = !times.is_empty();
        times.push(now);
        self.writes.insert(key.clone(), Writes { hash: hash.into(), times, competitor });
        is_repeat
    }

    /// Until when this write is to be put off. Each round of a conflict doubles the pause.
    pub fn paused_until(&self, key: &ObjectKey, hash: &str) -> Option<Instant> {
        let Writes { times, .. } = self.writes.get(key).filter(|writes| *writes.hash == *hash)?;
        let rounds = times.len().checked_sub(WRITES_OF_A_CONFLICT)?.min(8);
        Some(*times.last()? + (FIRST_PAUSE * (1 << rounds)).min(MAX_PAUSE))
    }

    /// Forgets the writes of an object that we have removed ourselves, so that making it again does not count as a
    /// repair.
    pub fn forget(&mut self, key: &ObjectKey) {
        self.writes.remove(key);
    }

    pub fn active(&mut self, now: Instant) -> Vec<Conflict> {
        self.expire(now);
        let conflict = |(key, writes): (&ObjectKey, &Writes)| {
            let decisive = writes.times.iter().nth_back(WRITES_OF_A_CONFLICT - 1)?;
            Some(Conflict { key: key.clone(), competitor: writes.competitor.clone(), until: *decisive + WINDOW })
        };
        let mut conflicts: Vec<_> = self.writes.iter().filter_map(conflict).collect();
        conflicts.sort();
        conflicts
    }

    fn expire(&mut self, now: Instant) {
        self.expired_at = Some(now);
        self.writes.retain(|_, writes| {
            writes.times.retain(|&time| now < time + WINDOW);
            !writes.times.is_empty()
        });
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        match &self.competitor {
            Competitor::Deletes => {
                write!(f, "another writer keeps deleting {key}: the API server's audit log names it")
            }
            Competitor::Edits(name) => {
                let name = name.as_deref().unwrap_or("another writer");
                write!(f, "{name} keeps changing {key}: stop it, or annotate the object {}=false", ownership::MANAGED)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::ConfigMap;

    use super::*;

    #[test]
    fn against_a_tireless_competitor_writes_slow_down_and_the_conflict_ends_when_it_does() {
        let mut conflicts = Conflicts::default();
        let key = ObjectKey::new::<ConfigMap>(Some("a"), "b");
        let start = Instant::now();
        let mut now = start;
        let mut writes = 0;
        while now < start + 10 * WINDOW {
            conflicts.wrote(&key, "same", Competitor::Deletes, now);
            writes += 1;
            assert_eq!(conflicts.active(now).len(), usize::from(writes >= WRITES_OF_A_CONFLICT));
            now = conflicts.paused_until(&key, "same").unwrap_or(now);
            assert!(writes < 150, "over 15 writes a minute");
        }
        assert_eq!(conflicts.paused_until(&key, "a new spec"), None);
        let until = conflicts.active(now)[0].until;
        assert_eq!(conflicts.active(until), []);
    }

    #[test]
    fn changes_of_our_own_are_no_conflict() {
        let mut conflicts = Conflicts::default();
        let key = ObjectKey::new::<ConfigMap>(Some("a"), "b");
        let now = Instant::now();
        for _ in 0..WRITES_OF_A_CONFLICT {
            assert!(!conflicts.wrote(&key, "one", Competitor::Deletes, now));
            assert!(!conflicts.wrote(&key, "other", Competitor::Edits(None), now));
            conflicts.forget(&key);
            assert!(!conflicts.wrote(&key, "other", Competitor::Deletes, now));
        }
        assert_eq!(conflicts.active(now), []);
    }
}
