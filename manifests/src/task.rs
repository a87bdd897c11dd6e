//! Work in the background whose result controllers read, such as a render or a download.

use std::{sync::Arc, time::Duration};

use dsc_operator_engine::cache::{Observable, View};
use tokio::{task::JoinSet, time::Instant};

/// Work that is tried until it succeeds, as long as someone reads it. Dropping it stops the work.
pub struct Task<T, E> {
    pub created: Instant,
    attempts_started: u32,
    last_finished: Arc<Observable<Option<Attempt<T, E>>>>,
    running: JoinSet<()>,
}

#[derive(Clone)]
struct Attempt<T, E> {
    /// Counted from 1.
    number: u32,
    result: Result<T, E>,
    retry_at: Option<Instant>,
}

/// An error that says how soon to try again.
pub trait Retry: Clone + Send + 'static {
    fn retry_after(&self, earlier_failures: u32) -> Duration;
}

impl<T, E> Default for Task<T, E> {
    fn default() -> Self {
        Self { created: Instant::now(), attempts_started: 0, last_finished: Arc::default(), running: JoinSet::new() }
    }
}

impl<T: Clone + Send + 'static, E: Retry> Task<T, E> {
    /// The latest result. The reader is woken by the next one. `work` is run only if an attempt is due.
    pub fn read(
        &mut self,
        view: &View,
        work: impl Future<Output = Result<T, E>> + Send + 'static,
    ) -> Option<Result<T, E>> {
        self.start_if_due(work);
        let last = self.last_finished.read(view)?;
        self.next_attempt_at().inspect(|&time| view.requeue_at(time));
        Some(last.result)
    }

    pub fn start_if_due(&mut self, work: impl Future<Output = Result<T, E>> + Send + 'static) {
        if self.attempts_started > 0 && self.next_attempt_at().is_none_or(|time| time > Instant::now()) {
            return;
        }
        self.attempts_started += 1;
        let number = self.attempts_started;
        let last_finished = self.last_finished.clone();
        self.running = JoinSet::new();
        self.running.spawn(async move {
            let result = work.await;
            let retry_at = result.as_ref().err().map(|error| Instant::now() + error.retry_after(number - 1));
            last_finished.set(Some(Attempt { number, result, retry_at }));
        });
    }

    pub fn value(&self) -> Option<T> {
        self.last_finished.get()?.result.ok()
    }

    /// `None` during an attempt, and after success.
    fn next_attempt_at(&self) -> Option<Instant> {
        self.last_finished.get().filter(|last| last.number == self.attempts_started)?.retry_at
    }
}
