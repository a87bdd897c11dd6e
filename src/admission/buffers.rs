//! Bounds the memory that reviews take while they are read and parsed.

use tokio::{
    sync::{Semaphore, SemaphorePermit},
    task::spawn_blocking,
};

/// The API server takes no object over 3 MiB, and etcd stores none over half of that.
pub const MAX_BYTES: usize = 4 << 20;
/// An ordinary review is smaller. It takes no permits here, so it does not queue behind large ones.
const MAX_SMALL_BYTES: usize = 16 << 10;
/// What even the tiniest JSON value can take once it is parsed.
const BYTES_PER_VALUE: usize = 200;

/// A permit for each byte of the large reviews that are in memory. Two of the largest fit.
static LARGE_BYTES: Semaphore = Semaphore::const_new(2 * MAX_BYTES);
/// Large reviews are parsed one at a time, because the allocator keeps freed memory for each thread that has parsed one.
static LARGE_PARSES: Semaphore = Semaphore::const_new(1);

pub struct Buffer {
    bytes: Vec<u8>,
    /// The most that the review can grow to.
    capacity: usize,
    /// `None` while the review is small.
    permits: Option<SemaphorePermit<'static>>,
}

impl Buffer {
    /// `announced` is the request's `Content-Length`. A review without one counts as one of the largest.
    pub fn new(announced: Option<u64>) -> Self {
        let capacity = announced.map_or(MAX_BYTES, |length| length.min(MAX_BYTES as u64) as usize);
        Self { bytes: Vec::new(), capacity, permits: None }
    }

    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    /// Waits for memory when the review becomes large. Bytes that would take it beyond its capacity are dropped.
    pub async fn append(&mut self, more: &[u8]) {
        let length = self.bytes.len() + more.len();
        if length > self.capacity {
            return;
        }
        if length <= MAX_SMALL_BYTES {
            self.bytes.reserve_exact(more.len());
        } else if self.permits.is_none() {
            // All permits are taken at once. Taken chunk by chunk, half-read reviews could hold them all and deadlock.
            self.permits = LARGE_BYTES.acquire_many(self.capacity as u32).await.ok();
            self.bytes.reserve_exact(self.capacity - self.bytes.len());
        }
        self.bytes.extend_from_slice(more);
    }

    /// About the most memory that the review takes once it is parsed.
    pub fn parsed_size(&self) -> usize {
        let values = self.bytes.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        self.bytes.len() + values * BYTES_PER_VALUE
    }

    /// Frees the bytes and their permits, so that neither is held while a hook waits for the API server. A large review
    /// is parsed off the runtime's threads, where it would delay small ones. `None` if that task panics or is cancelled.
    pub async fn parse<T: Send + 'static>(self, parse: impl FnOnce(&[u8]) -> T + Send + 'static) -> Option<T> {
        if self.permits.is_none() {
            return Some(parse(&self.bytes));
        }
        let turn = LARGE_PARSES.acquire().await;
        // The task owns the permits, as it goes on even if the client hangs up.
        let task = spawn_blocking(move || {
            let parsed = parse(&self.bytes);
            drop((self, turn));
            parsed
        });
        task.await.ok()
    }
}
