//! The four classes of error, and how soon each is tried again.

use std::{error::Error as _, fmt, time::Duration};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use kube::core::Status;

const FIRST_DELAY: Duration = Duration::from_millis(20);
const LONGEST_PASSING_DELAY: Duration = Duration::from_secs(5);
const LONGEST_DENIED_DELAY: Duration = Duration::from_secs(15);
/// A server that asks for more is not allowed to stop the operator.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Something that the request needs does not exist so far. No error: a watch reports its arrival.
    NotYet,
    /// The same request may well succeed in a moment.
    Passing,
    /// The operator lacks a permission.
    Denied,
    /// The same request will never succeed.
    Impossible,
}

impl Class {
    pub fn label(self) -> &'static str {
        match self {
            Self::NotYet => "not_yet",
            Self::Passing => "passing",
            Self::Denied => "denied",
            Self::Impossible => "impossible",
        }
    }

    fn of(status: &Status) -> Self {
        let says = |words: &str| status.message.contains(words);
        match status.code {
            404 => Self::NotYet,
            403 if says("because it is being terminated") => Self::NotYet,
            403 | 405 if says("custom resource definition is terminating") => Self::NotYet,
            401 | 403 => Self::Denied,
            400 | 405 | 413 | 415 | 422 => Self::Impossible,
            // An apply with an unknown or mistyped field is answered with a 500.
            500 if says("failed to create typed patch object") => Self::Impossible,
            _ => Self::Passing,
        }
    }
}

/// A failed request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub class: Class,
    pub message: String,
    /// The HTTP status, if the server answered.
    pub code: Option<u16>,
    pub retry_after: Option<Duration>,
    /// The only fault is a change to a field that cannot be changed.
    pub immutable: bool,
}

impl Failure {
    pub fn new(class: Class, message: impl Into<String>) -> Self {
        Self { class, message: message.into(), code: None, retry_after: None, immutable: false }
    }

    pub fn passing(message: impl Into<String>) -> Self {
        Self::new(Class::Passing, message)
    }

    pub fn is_worth_retrying(&self) -> bool {
        self.class != Class::Impossible
    }

    /// Puts what was attempted in front of the message.
    pub fn during(mut self, attempt: impl fmt::Display) -> Self {
        self.message = format!("{attempt}: {}", self.message);
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::Denied => write!(f, "{} (access denied: the request is forbidden to the operator)", self.message),
            _ => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Failure {}

impl From<&Status> for Failure {
    fn from(status: &Status) -> Self {
        let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
        let immutable = |message: &str| message.contains("is immutable") || message.contains("cannot change roleRef");
        let asked = status.details.as_ref().map_or(0, |details| details.retry_after_seconds);
        // A new kind's cache asks for a second, but is ready in milliseconds: that is no sign of overload.
        let warming_up = status.message.contains("storage is (re)initializing");
        Self {
            class: Class::of(status),
            message: format!("{} {}", status.code, status.message),
            code: Some(status.code),
            retry_after: (asked > 0 && !warming_up).then(|| Duration::from_secs(asked.into())),
            immutable: !causes.is_empty() && causes.iter().all(|cause| immutable(&cause.message)),
        }
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        match &error {
            kube::Error::Api(status) => status.as_ref().into(),
            kube::Error::BuildRequest(_) | kube::Error::HttpError(_) => Self::new(Class::Impossible, error.to_string()),
            _ => {
                let root_cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
                Self::passing(root_cause.map_or_else(|| error.to_string(), ToString::to_string))
            }
        }
    }
}

/// Jittered, exponential delays that never run out.
pub struct Backoff(ExponentialBackoff);

impl Default for Backoff {
    fn default() -> Self {
        let series = ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_delay(LONGEST_DENIED_DELAY);
        Self(series.with_jitter().without_max_times().build())
    }
}

impl Backoff {
    /// The next delay for something that is merely late.
    pub fn next_delay(&mut self) -> Duration {
        self.next_up_to(LONGEST_PASSING_DELAY)
    }

    /// How long to wait after `failure`.
    pub fn after(&mut self, failure: &Failure) -> Duration {
        crate::metrics::retried(failure.class);
        let delay = match failure.class {
            Class::NotYet | Class::Passing => self.next_delay(),
            Class::Denied | Class::Impossible => self.next_up_to(LONGEST_DENIED_DELAY),
        };
        delay.max(failure.retry_after.unwrap_or_default().min(LONGEST_RETRY_AFTER))
    }

    fn next_up_to(&mut self, limit: Duration) -> Duration {
        self.0.next().map_or(limit, |delay| delay.min(limit))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn answer(code: u16, message: &str) -> Failure {
        (&Status::failure(message, "").with_code(code)).into()
    }

    #[test]
    fn each_answer_has_its_class() {
        for (code, message, class) in [
            (404, "the server could not find the requested resource", Class::NotYet),
            (403, "unable to create new content in namespace a because it is being terminated", Class::NotYet),
            (429, "too many requests", Class::Passing),
            (409, "the object has been modified", Class::Passing),
            (500, "failed calling webhook \"a.b.c\": connection refused", Class::Passing),
            (503, "", Class::Passing),
            (401, "Unauthorized", Class::Denied),
            (403, "configmaps is forbidden", Class::Denied),
            (400, "bad request", Class::Impossible),
            (422, "Deployment is invalid", Class::Impossible),
            (500, "failed to create typed patch object: .spec.x: field not declared in schema", Class::Impossible),
        ] {
            assert_eq!(answer(code, message).class, class, "{code} {message}");
        }
    }

    #[test]
    fn delays_start_short_and_level_off_by_class() {
        for (code, limit) in [(503, LONGEST_PASSING_DELAY), (403, LONGEST_DENIED_DELAY)] {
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
