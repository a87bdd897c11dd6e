use parking_lot::Mutex;

use super::{
    View,
    waiters::{ANY, Waiters},
};

/// A value from outside the cluster that controllers read, such as the result of work in the background.
#[derive(Default)]
pub struct Observable<T>(Mutex<(T, Waiters)>);

impl<T: Clone> Observable<T> {
    /// The reader is woken by the next [`Self::set`], as it is by a change in the cluster.
    pub fn read(&self, view: &View) -> T {
        let (value, waiters) = &mut *self.0.lock();
        waiters.add(ANY, &view.reader());
        value.clone()
    }

    pub fn get(&self) -> T {
        self.0.lock().0.clone()
    }

    pub fn set(&self, new: T) {
        let (value, waiters) = &mut *self.0.lock();
        *value = new;
        waiters.wake_all();
    }
}
