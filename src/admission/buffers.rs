//! Memory for reviews while they are read.
//!
//! An allocator keeps much of what is freed, in places where the next review does not fit. So large reviews take turns
//! in a few buffers, which are never freed.

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

/// The API server takes no object over 3 MiB, and etcd stores none over half of that.
pub const MAX_BYTES: usize = 4 << 20;
/// An ordinary review is smaller, and never waits.
const MAX_SMALL_BYTES: usize = 16 << 10;
const LARGE_BUFFERS: usize = 3;

static TURNS: Semaphore = Semaphore::const_new(LARGE_BUFFERS);
static IDLE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    turn: Option<SemaphorePermit<'static>>,
}

impl Buffer {
    /// Waits until it can hold `length` bytes in all, which must be within [`MAX_BYTES`].
    pub async fn make_room(&mut self, length: usize) {
        if length <= MAX_SMALL_BYTES {
            self.bytes.reserve_exact(length.saturating_sub(self.bytes.len()));
        } else if self.turn.is_none() {
            self.turn = TURNS.acquire().await.ok();
            let mut large = IDLE.lock().pop().unwrap_or_else(|| Vec::with_capacity(MAX_BYTES));
            large.clone_from(&self.bytes);
            self.bytes = large;
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.turn.is_some() {
            IDLE.lock().push(std::mem::take(&mut self.bytes));
        }
    }
}
