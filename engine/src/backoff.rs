//! How soon a failed request is tried again.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

use crate::{Class, Failure, metrics};

const FIRST_DELAY: Duration = Duration::from_millis(20);
const MAX_TRANSIENT_DELAY: Duration = Duration::from_secs(5);
/// Nothing tells when a permission is granted or a policy is lifted, so this bounds how late that is noticed.
const MAX_DELAY: Duration = Duration::from_secs(10);
/// A server that asks for more is not allowed to stop the operator.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);

/// Jittered, exponential delays that never run out.
pub struct Backoff(ExponentialBackoff);

impl Default for Backoff {
    fn default() -> Self {
        let series = ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_delay(MAX_DELAY);
        Self(series.with_jitter().without_max_times().build())
    }
}

impl Backoff {
    /// The next delay for something that is merely late.
    pub fn next_delay(&mut self) -> Duration {
        self.next_up_to(MAX_TRANSIENT_DELAY)
    }

    /// How long to wait after `failure`. It counts the retry in the metrics.
    pub fn after(&mut self, failure: &Failure) -> Duration {
        metrics::retried(failure.class);
        let delay = match failure.class {
            Class::NotFound | Class::Transient => self.next_delay(),
            Class::Forbidden => self.next_up_to(MAX_DELAY),
            Class::Terminal => MAX_DELAY,
        };
        delay.max(failure.retry_after.unwrap_or_default().min(MAX_RETRY_AFTER))
    }

    fn next_up_to(&mut self, limit: Duration) -> Duration {
        self.0.next().map_or(limit, |delay| delay.min(limit))
    }
}

#[cfg(test)]
mod tests {
    use kube::core::Status;
    use serde_json::json;

    use super::*;

    fn answer(code: u16, message: &str) -> Failure {
        (&Status::failure(message, "").with_code(code)).into()
    }

    #[test]
    fn delays_start_short_and_level_off_by_class() {
        for (code, limit) in [(503, MAX_TRANSIENT_DELAY), (403, MAX_DELAY)] {
            let mut backoff = Backoff::default();
            let delays: Vec<_> = (0..100).map(|_| backoff.after(&answer(code, ""))).collect();
            assert!(delays[0] <= 2 * FIRST_DELAY);
            assert_eq!(delays.iter().max(), Some(&limit));
            assert_eq!(delays.last(), Some(&limit));
        }
    }

    #[test]
    fn the_servers_own_delay_is_honoured() {
        let status: Status = serde_json::from_value(json!({"code": 429, "details": {"retryAfterSeconds": 7}})).unwrap();
        assert_eq!(Backoff::default().after(&(&status).into()), Duration::from_secs(7));
    }
}
