//! When things first happened.

use std::{sync::Arc, time::Instant};

use parking_lot::Mutex;

#[derive(Clone, Debug)]
pub struct Mark {
    pub name: String,
    pub at: Instant,
}

/// A stand-in marks `<subject> created` when it sees an object, and `<subject> ready` just before it says so.
///
/// The subjects are `mesh`, `member <namespace>`, `knative`, `authorino`, `deployment <name>` and
/// `certificate <service>`. `dsc ready` is marked when a DSC is first seen Ready for its current spec.
#[derive(Clone, Default)]
pub struct Marks(Arc<Mutex<Vec<Mark>>>);

impl Marks {
    /// Only the first mark of a name counts.
    pub fn mark(&self, name: &str) {
        let mut marks = self.0.lock();
        if marks.iter().all(|mark| mark.name != name) {
            marks.push(Mark { name: name.into(), at: Instant::now() });
        }
    }

    pub fn at(&self, name: &str) -> Option<Instant> {
        self.0.lock().iter().find(|mark| mark.name == name).map(|mark| mark.at)
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<Mark> {
        self.0.lock().clone()
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}
