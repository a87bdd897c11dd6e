//! Blocking requests, several at a time.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use anyhow::{Result, anyhow};

/// Runs `work` for each number below `count`, in order, on `threads` threads.
pub fn for_each(threads: usize, count: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicUsize::new(0);
    let share = || std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|n| *n < count).try_for_each(&work);
    thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|_| scope.spawn(share)).collect();
        running.into_iter().try_for_each(|thread| thread.join().map_err(|_| anyhow!("a thread panicked"))?)
    })
}
