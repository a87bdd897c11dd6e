//! The right to write, which a replica has only while it holds the leader's lease.

use std::sync::Arc;

use tokio::{
    sync::{OwnedRwLockReadGuard, RwLock, watch},
    time::Instant,
};

/// The fence is checked at each write, so a process that was frozen past the end of its lease finds it closed when it
/// wakes.
#[derive(Clone)]
pub struct WriteFence {
    state: watch::Sender<State>,
    /// Each write in flight holds it for reading.
    writes: Arc<RwLock<()>>,
}

#[derive(Clone, Copy)]
enum State {
    Closed,
    OpenUntil(Instant),
    Open,
}

impl WriteFence {
    /// For a process that takes part in no election.
    pub fn open() -> Self {
        Self { state: watch::Sender::new(State::Open), writes: Arc::default() }
    }

    pub fn closed() -> Self {
        Self { state: watch::Sender::new(State::Closed), writes: Arc::default() }
    }

    pub fn is_open(&self) -> bool {
        match *self.state.borrow() {
            State::Closed => false,
            State::OpenUntil(end) => Instant::now() < end,
            State::Open => true,
        }
    }

    pub async fn opened(&self) {
        let mut state = self.state.subscribe();
        while !self.is_open() && state.changed().await.is_ok() {}
    }

    /// Allows one write, and is to be kept until that has been answered.
    pub(crate) fn permit(&self) -> Option<OwnedRwLockReadGuard<()>> {
        self.writes.clone().try_read_owned().ok().filter(|_| self.is_open())
    }

    pub(crate) fn open_until(&self, end: Instant) {
        self.state.send_replace(State::OpenUntil(end));
    }

    pub(crate) fn close(&self) {
        self.state.send_replace(State::Closed);
    }

    /// Waits for the writes in flight to end.
    pub(crate) async fn drained(&self) {
        drop(self.writes.write().await);
    }
}
