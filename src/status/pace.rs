//! When a status is written. News goes out at once; the steps of one and the same wait are gathered.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::RECONCILING;
use crate::object::Object;

/// One step often sets off the next, and a write between them would only delay that.
const GATHERING: Duration = Duration::from_millis(200);
const BETWEEN_WRITES: Duration = Duration::from_secs(1);

/// Of one resource.
#[derive(Default)]
pub struct Pace {
    written_at: Option<Instant>,
    behind_since: Option<Instant>,
}

impl Pace {
    /// The time at which `status` is to replace the owner's. `None` if it says the same.
    pub fn due(&mut self, owner: &Object, status: &Value, now: Instant) -> Option<Instant> {
        if status == owner.at("/status") {
            self.behind_since = None;
            return None;
        }
        if !is_progress(owner, status) {
            return Some(now);
        }
        let gathered = *self.behind_since.get_or_insert(now) + GATHERING;
        Some(self.written_at.map_or(gathered, |at| gathered.max(at + BETWEEN_WRITES)))
    }

    pub fn wrote(&mut self, now: Instant) {
        *self = Self { written_at: Some(now), behind_since: None };
    }
}

/// Whether both statuses are of a wait, and differ only in how far it has come.
fn is_progress(owner: &Object, status: &Value) -> bool {
    let gist = |mut object: Object| {
        let is_waiting = object.is_true(RECONCILING);
        object.remove(&["status", "conditions"]);
        // The DSC only repeats there what its components say.
        object.remove(&["status", "components"]);
        for entry in object.items_mut("/status/inventory").iter_mut().filter_map(Value::as_object_mut) {
            entry.remove("pending");
        }
        is_waiting.then_some(object)
    };
    let [before, after] = [owner.at("/status"), status].map(|it| gist(Object::default().with("status", it.clone())));
    before.is_some() && before == after
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn status(state: &str, message: &str) -> Value {
        json!({
            "observedGeneration": 1,
            "conditions": [{"type": state, "status": "True", "message": message}],
            "inventory": [{"name": "a", "pending": true}],
        })
    }

    fn owner(status: Value) -> Object {
        Object::default().with("status", status)
    }

    #[test]
    fn the_steps_of_a_wait_are_gathered_and_later_ones_do_not_put_off_the_first() {
        let (mut pace, waiting, start) = (Pace::default(), owner(status(RECONCILING, "mesh")), Instant::now());
        let (second, third) = (status(RECONCILING, "member"), status(RECONCILING, "Knative"));
        assert_eq!(pace.due(&waiting, &second, start), Some(start + GATHERING));
        assert_eq!(pace.due(&waiting, &third, start + GATHERING / 2), Some(start + GATHERING));
        pace.wrote(start);
        assert_eq!(pace.due(&waiting, &third, start), Some(start + BETWEEN_WRITES));
        assert_eq!(pace.due(&waiting, waiting.at("/status"), start), None);
    }

    #[test]
    fn news_is_never_put_off() {
        let (waiting, now) = (status(RECONCILING, "mesh"), Instant::now());
        let changed = |field: &str, value: Value| Object(waiting.clone()).with(field, value).0;
        let news = [
            status("Ready", "done"),
            status("Stalled", "bad spec"),
            changed("observedGeneration", 2.into()),
            changed("inventory", json!([{"name": "a"}, {"name": "b", "pending": true}])),
            changed("provider", "Sail".into()),
        ];
        for other in news {
            let mut pace = Pace::default();
            pace.wrote(now);
            assert_eq!(pace.due(&owner(waiting.clone()), &other, now), Some(now), "{other}");
            assert_eq!(pace.due(&owner(other.clone()), &waiting, now), Some(now), "{other}");
        }
    }
}
