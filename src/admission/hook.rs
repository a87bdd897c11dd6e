//! What a component implements to take part in admission, and how a review reaches it.

use dsc_operator_engine::prelude::*;
use kube::{
    api::ApiResource,
    core::{
        Status,
        admission::{AdmissionResponse, AdmissionReview},
    },
};
use serde::Deserialize;
use serde_json::value::RawValue;

const MAX_UID_BYTES: usize = 1024;

/// A mutating webhook for one kind. It answers from memory, so that a review costs no API request.
pub trait Hook: Send + Sync {
    fn rule(&self) -> Rule;

    /// Reads what its answers depend on, and is called again when that changes. What cannot be read stays as it was.
    fn refresh(&self, view: &View);

    /// Returns `allowed` as it is, with a patch, or denied. `object` is JSON, and an error says that it is malformed.
    fn review(&self, object: &str, allowed: AdmissionResponse) -> anyhow::Result<AdmissionResponse>;
}

/// When the API server calls a hook, in the terms of a MutatingWebhookConfiguration.
pub struct Rule {
    pub resource: ApiResource,
    pub operations: &'static [&'static str],
    pub failure_policy: &'static str,
}

impl Rule {
    pub(super) fn path(&self) -> String {
        let ApiResource { group, version, kind, .. } = &self.resource;
        format!("/mutate-{}-{version}-{}", group.replace('.', "-"), kind.to_lowercase())
    }
}

/// kube's type for a request would refuse one that lacks fields which no hook reads.
#[derive(Deserialize)]
#[serde(expecting = "an AdmissionReview")]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
struct Request<'a> {
    uid: String,
    operation: String,
    #[serde(borrow)]
    object: Option<&'a RawValue>,
}

/// An operation that the hook did not ask for is allowed. It fails only on a malformed review.
pub fn answer(hook: &dyn Hook, review: &[u8]) -> anyhow::Result<AdmissionReview<DynamicObject>> {
    let Request { uid, operation, object } = serde_json::from_slice::<Review>(review)?.request;
    // It is sent back, and a client that reads no answers would have them pile up.
    anyhow::ensure!(uid.len() <= MAX_UID_BYTES, "request.uid is longer than {MAX_UID_BYTES} bytes");
    // The only constructor that does not take kube's own request.
    let mut response = AdmissionResponse::invalid("");
    (response.uid, response.allowed, response.result) = (uid, true, Status::default());
    if let Some(object) = object.filter(|_| hook.rule().operations.contains(&&*operation)) {
        response = hook.review(object.get(), response)?;
    }
    Ok(response.into_review())
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Pod;
    use serde_json::{Value, json};

    use super::*;

    struct DenyNewPods;

    impl Hook for DenyNewPods {
        fn rule(&self) -> Rule {
            Rule { resource: ApiResource::erase::<Pod>(&()), operations: &["CREATE"], failure_policy: "Fail" }
        }

        fn refresh(&self, _: &View) {}

        fn review(&self, _: &str, allowed: AdmissionResponse) -> anyhow::Result<AdmissionResponse> {
            Ok(allowed.deny("no"))
        }
    }

    #[test]
    fn a_hook_sees_only_the_operations_that_it_asked_for() {
        for (operation, object, allowed) in
            [("CREATE", json!({}), false), ("UPDATE", json!({}), true), ("DELETE", Value::Null, true)]
        {
            let review = json!({"request": {"uid": "a\"b", "operation": operation, "object": object}});
            let response = answer(&DenyNewPods, review.to_string().as_bytes()).unwrap().response.unwrap();
            assert_eq!((&*response.uid, response.allowed), ("a\"b", allowed));
        }
    }

    #[test]
    fn what_is_no_review_is_an_error() {
        for text in ["", "{", "7", "{}", r#"{"request": null}"#, r#"{"request": {"uid": 1}}"#, &"[".repeat(100_000)] {
            assert!(answer(&DenyNewPods, text.as_bytes()).is_err(), "{text}");
        }
    }
}
