//! Waiting for a condition.

use std::{
    env, thread,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};

/// What a probe returns: `true` or `Some` ends the wait.
pub trait Found {
    type Value;

    fn found(self) -> Option<Self::Value>;
}

impl Found for bool {
    type Value = ();

    fn found(self) -> Option<()> {
        self.then_some(())
    }
}

impl<T> Found for Option<T> {
    type Value = T;

    fn found(self) -> Self {
        self
    }
}

/// Only a failing wait takes this long, so it can allow for a loaded machine.
fn patience() -> Duration {
    Duration::from_secs(env::var("SANDBOX_PATIENCE").ok().and_then(|seconds| seconds.parse().ok()).unwrap_or(180))
}

/// Repeats `probe` until it finds something, for at most `SANDBOX_PATIENCE` seconds. An error counts as "not yet".
pub fn until<F: Found>(what: &str, mut probe: impl FnMut() -> Result<F>) -> Result<F::Value> {
    let (start, patience) = (Instant::now(), patience());
    loop {
        let last_error = match probe().map(Found::found) {
            Ok(Some(value)) => return Ok(value),
            Ok(None) => String::new(),
            Err(error) => format!(": {error:#}"),
        };
        if start.elapsed() > patience {
            bail!("waited {patience:?} for {what}{last_error}");
        }
        thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_millis(200)));
    }
}
