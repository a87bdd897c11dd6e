//! Memory for reviews while they are read.
//!
//! An allocator keeps much of what is freed, in places where the next review does not fit. So large reviews take turns
//! in a few buffers, which are never freed. It also keeps memory for each thread, so one thread parses them all.

use std::{
    sync::{LazyLock, mpsc},
    thread,
};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

/// The API server takes no object over 3 MiB, and etcd stores none over half of that.
pub const MAX_BYTES: usize = 4 << 20;
/// An ordinary review is smaller, and never waits.
const MAX_SMALL_BYTES: usize = 16 << 10;
const LARGE_BUFFERS: usize = 2;
/// What even the tiniest JSON value can take once it is parsed.
const BYTES_PER_VALUE: usize = 200;

static TURNS: Semaphore = Semaphore::const_new(LARGE_BUFFERS);
static IDLE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());
static PARSER: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = mpsc::channel::<Job>();
    thread::Builder::new().spawn(|| jobs.into_iter().for_each(|job| job())).ok();
    sender
});

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    turn: Option<SemaphorePermit<'static>>,
}

impl Buffer {
    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    /// Waits for a turn once the review has become large. Bytes that would take it beyond [`MAX_BYTES`] are dropped.
    pub async fn append(&mut self, more: &[u8]) {
        let length = self.bytes.len() + more.len();
        if length <= MAX_SMALL_BYTES {
            self.bytes.reserve_exact(more.len());
        } else if self.turn.is_none() {
            self.turn = TURNS.acquire().await.ok();
            let mut large = IDLE.lock().pop().unwrap_or_else(|| Vec::with_capacity(MAX_BYTES));
            large.clone_from(&self.bytes);
            self.bytes = large;
        }
        if length <= MAX_BYTES {
            self.bytes.extend_from_slice(more);
        }
    }

    /// About the most memory that the review takes once it is parsed.
    pub fn parsed_size(&self) -> usize {
        let values = self.bytes.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        self.bytes.len() + values * BYTES_PER_VALUE
    }

    /// Frees the buffer for the next review. `None` if the thread for large reviews could not be started.
    pub async fn parse<T: Send + 'static>(self, parse: impl FnOnce(&[u8]) -> T + Send + 'static) -> Option<T> {
        if self.turn.is_none() {
            return Some(parse(&self.bytes));
        }
        let (sender, parsed) = oneshot::channel();
        let job = move || {
            let result = parse(&self.bytes);
            drop(self);
            sender.send(result).ok();
        };
        PARSER.send(Box::new(job)).ok()?;
        parsed.await.ok()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.turn.is_some() {
            IDLE.lock().push(std::mem::take(&mut self.bytes));
        }
    }
}
