//! When a status is written. Most changes go out at once; the steps of one and the same wait are gathered.

use std::time::Duration;

use dsc_operator_api::status::{InventoryEntry, RECONCILING, Status};
use tokio::time::Instant;

use crate::plan::Details;

/// One step often sets off the next, and a write between them would only delay that.
const DELAY: Duration = Duration::from_millis(200);
const MIN_INTERVAL: Duration = Duration::from_secs(1);

/// The timing of one resource's status writes.
#[derive(Default)]
pub struct Debounce {
    written_at: Option<Instant>,
    behind_since: Option<Instant>,
}

impl Debounce {
    /// The time at which `new` is to replace `old`, or `None` if it says the same. With `details_can_wait`, a change
    /// in the details is a step like any other.
    pub fn due(
        &mut self,
        old: &Status<Details>,
        new: &Status<Details>,
        details_can_wait: bool,
        now: Instant,
    ) -> Option<Instant> {
        if new == old {
            self.behind_since = None;
            return None;
        }
        if !is_same_wait(old, new) || old.details != new.details && !details_can_wait {
            return Some(now);
        }
        let gathered = *self.behind_since.get_or_insert(now) + DELAY;
        Some(self.written_at.map_or(gathered, |at| gathered.max(at + MIN_INTERVAL)))
    }

    pub fn wrote(&mut self, now: Instant) {
        *self = Self { written_at: Some(now), behind_since: None };
    }
}

/// Whether both statuses are of a wait, for the same spec and the same objects.
fn is_same_wait(old: &Status<Details>, new: &Status<Details>) -> bool {
    let created = |entry: &InventoryEntry| InventoryEntry { pending: false, ..entry.clone() };
    old.is_true(RECONCILING)
        && new.is_true(RECONCILING)
        && (old.observed_generation, &old.phase, &old.skipped) == (new.observed_generation, &new.phase, &new.skipped)
        && old.initialization_digest == new.initialization_digest
        && old.inventory.iter().map(created).eq(new.inventory.iter().map(created))
}

#[cfg(test)]
mod tests {
    use dsc_operator_api::Reason;

    use super::*;
    use crate::status::stored;

    fn status(state: &str, message: &str) -> Status<Details> {
        let conditions = vec![stored(state, true, &Reason::NotReady, message)];
        Status { conditions, inventory: vec![InventoryEntry::default()], ..Status::default() }
    }

    #[test]
    fn the_steps_of_a_wait_are_gathered_and_later_ones_do_not_put_off_the_first() {
        let mut debounce = Debounce::default();
        let start = Instant::now();
        let [first, second, third] = ["one", "two", "three"].map(|step| status(RECONCILING, step));
        assert_eq!(debounce.due(&first, &second, false, start), Some(start + DELAY));
        assert_eq!(debounce.due(&first, &third, false, start + DELAY / 2), Some(start + DELAY));
        debounce.wrote(start);
        assert_eq!(debounce.due(&first, &third, false, start), Some(start + MIN_INTERVAL));
        assert_eq!(debounce.due(&first, &first, false, start), None);
    }

    #[test]
    fn other_changes_are_never_put_off() {
        let waiting = status(RECONCILING, "one");
        let now = Instant::now();
        let others = [
            status("Ready", "done"),
            status("Stalled", "bad spec"),
            Status { observed_generation: 2, ..waiting.clone() },
            Status { inventory: Vec::new(), ..waiting.clone() },
            Status { details: Details::from_iter([("choice".into(), "made".into())]), ..waiting.clone() },
        ];
        for other in others {
            let mut debounce = Debounce::default();
            debounce.wrote(now);
            assert_eq!(debounce.due(&waiting, &other, false, now), Some(now), "{other:?}");
            assert_eq!(debounce.due(&other, &waiting, false, now), Some(now), "{other:?}");
        }
    }
}
