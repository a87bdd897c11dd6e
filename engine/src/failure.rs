//! Failed requests, and the four classes of them.

use std::{error::Error as _, fmt, time::Duration};

use kube::core::{Status, response::StatusCause};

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
    /// The request was refused, and will be until it, a policy, a quota or a CRD changes.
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
            // The quota's controller has yet to count what is in use.
            403 if says("status unknown for quota") => Self::Transient,
            403 if is_denied_by_policy(status) || is_over_quota(status) => Self::Terminal,
            401 | 403 => Self::Forbidden,
            400 | 405 | 413 | 415 | 422 => Self::Terminal,
            // An apply with an unknown or mistyped field is answered with a 500.
            500 if says("failed to create typed patch object") => Self::Terminal,
            _ => Self::Transient,
        }
    }
}

/// A policy or webhook chooses its own status code and message, so a denial is known only by the words that the API
/// server wraps around it.
fn is_denied_by_policy(status: &Status) -> bool {
    ["denied request", "denied the request"].iter().any(|words| status.message.contains(words))
}

fn is_over_quota(status: &Status) -> bool {
    status.code == 403 && ["exceeded quota: ", "failed quota: "].iter().any(|words| status.message.contains(words))
}

/// A cause of refusal that the operator handles or reports in a special way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The server's own validation found no fault but changes to fields that cannot be changed.
    ImmutableField,
    Quota,
    /// The kind's schema lacks one of the object's fields.
    UnknownField,
}

impl Refusal {
    fn of(status: &Status) -> Option<Self> {
        let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
        let is_immutable = |cause: &StatusCause| {
            let says = |words: &&str| cause.message.contains(words);
            !cause.field.is_empty() && ["is immutable", "cannot change roleRef"].iter().any(says)
        };
        match status {
            _ if is_denied_by_policy(status) => None,
            _ if is_over_quota(status) => Some(Self::Quota),
            _ if status.message.contains("field not declared in schema") => Some(Self::UnknownField),
            _ => (!causes.is_empty() && causes.iter().all(is_immutable)).then_some(Self::ImmutableField),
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
    pub refusal: Option<Refusal>,
}

impl Failure {
    pub fn new(class: Class, message: impl Into<String>) -> Self {
        Self { class, message: message.into(), code: None, retry_after: None, refusal: None }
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
        let asked = status.details.as_ref().map_or(0, |details| details.retry_after_seconds);
        // While the API server fills its cache of a new kind, it asks clients to wait a second. It is ready within
        // milliseconds, so that request is ignored.
        let warming_up = status.message.contains("storage is (re)initializing");
        Self {
            class: Class::of(status),
            message: format!("{} {}", status.code, status.message),
            code: Some(status.code),
            retry_after: (asked > 0 && !warming_up).then(|| Duration::from_secs(asked.into())),
            refusal: Refusal::of(status),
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
    use serde_json::json;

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
            (403, "secrets \"a\" is forbidden: exceeded quota: q, requested: secrets=1", Class::Terminal),
            (403, "secrets \"a\" is forbidden: status unknown for quota: q", Class::Transient),
            (403, "admission webhook \"a.b.c\" denied the request: no", Class::Terminal),
            (400, "bad request", Class::Terminal),
            (422, "Deployment is invalid", Class::Terminal),
            (500, "failed to create typed patch object: .spec.x: field not declared in schema", Class::Terminal),
        ] {
            assert_eq!(answer(code, message).class, class, "{code} {message}");
        }
    }

    #[test]
    fn only_the_servers_own_validation_can_call_a_field_immutable() {
        for (message, field, refusal) in [
            ("Deployment.apps \"a\" is invalid", "spec.selector", Some(Refusal::ImmutableField)),
            ("ValidatingAdmissionPolicy 'a' with binding 'b' denied request", "", None),
            ("admission webhook \"a.b.c\" denied the request", "spec.selector", None),
        ] {
            let details = json!({"causes": [{"field": field, "message": "field is immutable"}]});
            let status = serde_json::from_value(json!({"code": 422, "message": message, "details": details})).unwrap();
            assert_eq!(Refusal::of(&status), refusal, "{message}");
        }
    }
}
