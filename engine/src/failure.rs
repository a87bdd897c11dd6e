//! Failed requests, and the four classes of them.

use std::{error::Error as _, fmt, time::Duration};

use kube::core::Status;

/// Something known about the cluster, or the error that hides it. Unknown never means absent.
pub type Fact<T> = Result<T, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Something that the request needs does not exist so far. No error: a watch reports its arrival.
    NotFound,
    /// The same request may well succeed in a moment.
    Transient,
    /// The operator lacks a permission.
    Forbidden,
    /// The same request will never succeed.
    Terminal,
}

impl Class {
    /// Its value in metrics. These were released, and stay.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::NotFound => "not_yet",
            Self::Transient => "passing",
            Self::Forbidden => "denied",
            Self::Terminal => "impossible",
        }
    }

    fn of(status: &Status) -> Self {
        let says = |words: &str| status.message.contains(words);
        match status.code {
            404 => Self::NotFound,
            403 if says("because it is being terminated") => Self::NotFound,
            403 | 405 if says("custom resource definition is terminating") => Self::NotFound,
            401 | 403 => Self::Forbidden,
            400 | 405 | 413 | 415 | 422 => Self::Terminal,
            // An apply with an unknown or mistyped field is answered with a 500.
            500 if says("failed to create typed patch object") => Self::Terminal,
            _ => Self::Transient,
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

    pub fn transient(message: impl Into<String>) -> Self {
        Self::new(Class::Transient, message)
    }

    pub(crate) fn timeout() -> Self {
        Self::transient("the API server did not answer in time")
    }

    /// Whether the object had changed since it was read.
    pub fn is_conflict(&self) -> bool {
        self.code == Some(409)
    }

    pub fn is_retriable(&self) -> bool {
        self.class != Class::Terminal
    }

    /// Puts what was attempted in front of the message.
    pub fn context(mut self, attempt: impl fmt::Display) -> Self {
        self.message = format!("{attempt}: {}", self.message);
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::Forbidden => write!(f, "{} (access denied: the request is forbidden to the operator)", self.message),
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
            kube::Error::BuildRequest(_) | kube::Error::HttpError(_) => Self::new(Class::Terminal, error.to_string()),
            _ => {
                let root_cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
                Self::transient(root_cause.map_or_else(|| error.to_string(), ToString::to_string))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(code: u16, message: &str) -> Failure {
        (&Status::failure(message, "").with_code(code)).into()
    }

    #[test]
    fn each_answer_has_its_class() {
        for (code, message, class) in [
            (404, "the server could not find the requested resource", Class::NotFound),
            (403, "unable to create new content in namespace a because it is being terminated", Class::NotFound),
            (429, "too many requests", Class::Transient),
            (409, "the object has been modified", Class::Transient),
            (500, "failed calling webhook \"a.b.c\": connection refused", Class::Transient),
            (503, "", Class::Transient),
            (401, "Unauthorized", Class::Forbidden),
            (403, "configmaps is forbidden", Class::Forbidden),
            (400, "bad request", Class::Terminal),
            (422, "Deployment is invalid", Class::Terminal),
            (500, "failed to create typed patch object: .spec.x: field not declared in schema", Class::Terminal),
        ] {
            assert_eq!(answer(code, message).class, class, "{code} {message}");
        }
    }
}
