//! Work in the background whose result passes read, such as a render or a download.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{task::JoinSet, time::Instant};

use super::{
    View,
    waiters::{ANY, Waiters},
};

/// Dropping it stops the work.
pub struct Job<T, E> {
    pub created: Instant,
    state: Arc<Mutex<State<T, E>>>,
    task: JoinSet<()>,
}

struct State<T, E> {
    result: Option<Result<T, E>>,
    failures: u32,
    /// When the next try is due: `None` during one, and after success.
    due: Option<Instant>,
    waiters: Waiters,
}

/// An error that says how soon to try again.
pub trait Setback: Clone + Send + 'static {
    fn retry_after(&self, earlier_failures: u32) -> Duration;
}

impl<T, E> Default for Job<T, E> {
    fn default() -> Self {
        let created = Instant::now();
        let state = State { result: None, failures: 0, due: Some(created), waiters: Waiters::default() };
        Self { created, state: Arc::new(state.into()), task: JoinSet::new() }
    }
}

impl<T: Clone + Send + 'static, E: Setback> Job<T, E> {
    /// The latest result, with a wake-up for the next. `work` is run only if a try is due.
    pub fn read(
        &mut self,
        view: &View,
        work: impl Future<Output = Result<T, E>> + Send + 'static,
    ) -> Option<Result<T, E>> {
        self.start_if_due(work);
        let mut state = self.state.lock();
        state.waiters.add(ANY, &view.reader());
        state.due.inspect(|&time| view.look_again_at(time));
        state.result.clone()
    }

    pub fn start_if_due(&mut self, work: impl Future<Output = Result<T, E>> + Send + 'static) {
        if self.state.lock().due.take_if(|time| *time <= Instant::now()).is_none() {
            return;
        }
        let state = self.state.clone();
        self.task = JoinSet::new();
        self.task.spawn(async move {
            let result = work.await;
            let mut state = state.lock();
            if let Err(error) = &result {
                state.due = Some(Instant::now() + error.retry_after(state.failures));
                state.failures += 1;
            }
            state.result = Some(result);
            state.waiters.wake_all();
        });
    }

    pub fn value(&self) -> Option<T> {
        self.state.lock().result.clone()?.ok()
    }
}
