//! What answers the reviews at one path, and how a review reaches it.

use dsc_operator_engine::{Client, prelude::*};
use futures::future::BoxFuture;
use json_patch::PatchOperation;
use k8s_openapi::ByteString;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

const MAX_UID_BYTES: usize = 1024;

pub trait Hook: Send + Sync {
    fn path(&self) -> String;

    /// Lets the hook copy the cluster state that it needs to answer without a request. It is called again when that
    /// state changes.
    fn refresh(&self, _view: &View, _own_namespace: &str) {}

    /// An error says that the request is malformed.
    fn review(&self, request: &Request) -> anyhow::Result<Answer>;
}

/// kube's type would refuse a request that lacks fields which no hook reads, and would parse all of both objects.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    uid: String,
    pub operation: String,
    pub namespace: Option<String>,
    pub dry_run: Option<bool>,
    #[serde(borrow)]
    pub user_info: Option<&'a RawValue>,
    #[serde(borrow)]
    pub object: Option<&'a RawValue>,
    #[serde(borrow)]
    pub old_object: Option<&'a RawValue>,
}

/// An error denies the request, and is what the user reads.
pub type Verdict = anyhow::Result<Admitted>;

#[derive(Debug, Default)]
pub struct Admitted {
    pub patch: Vec<PatchOperation>,
    pub warnings: Vec<String>,
}

pub enum Answer {
    Now(Verdict),
    /// It needs the API server.
    Later(Box<dyn FnOnce(Client) -> BoxFuture<'static, Verdict> + Send>),
}

impl Answer {
    pub fn unchanged() -> Self {
        Self::Now(Ok(Admitted::default()))
    }

    pub fn later<F>(decide: impl FnOnce(Client) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Verdict> + Send + 'static,
    {
        Self::Later(Box::new(|client| Box::pin(decide(client))))
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an AdmissionReview")]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

/// The request's UID, and its answer. It fails only on a malformed review.
pub fn answer(hook: &dyn Hook, review: &[u8]) -> anyhow::Result<(String, Answer)> {
    let request = serde_json::from_slice::<Review>(review)?.request;
    // The UID is echoed in the answer. Without a limit, a client that reads no answers could make large ones pile up in
    // memory.
    anyhow::ensure!(request.uid.len() <= MAX_UID_BYTES, "request.uid is longer than {MAX_UID_BYTES} bytes");
    let answer = hook.review(&request)?;
    Ok((request.uid, answer))
}

/// Not kube's type, which writes a patch as a list of numbers, where the protocol has base64.
pub(super) fn response(uid: &str, verdict: Verdict) -> Value {
    let mut response = json!({"uid": uid, "allowed": verdict.is_ok()});
    match verdict {
        Ok(Admitted { patch, warnings }) => {
            if !patch.is_empty() {
                response["patchType"] = "JSONPatch".into();
                response["patch"] = json!(ByteString(json!(patch).to_string().into()));
            }
            if !warnings.is_empty() {
                response["warnings"] = warnings.into();
            }
        }
        Err(why) => {
            // Clients retry a server's error, and not a refusal.
            let code = if why.is::<Failure>() { 500 } else { 403 };
            response["status"] = json!({"code": code, "message": format!("{why:#}")});
        }
    }
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})
}

#[cfg(test)]
mod tests {
    use anyhow::{Context, anyhow};

    use super::*;

    struct Allow;

    impl Hook for Allow {
        fn path(&self) -> String {
            "/".into()
        }

        fn review(&self, _: &Request) -> anyhow::Result<Answer> {
            Ok(Answer::unchanged())
        }
    }

    #[test]
    fn a_denial_says_why_and_whether_to_try_again() {
        let unread = Err(Failure::transient("it is down")).context("cannot read it");
        for (verdict, code, why) in [(Err(anyhow!("no")), 403, "no"), (unread, 500, "cannot read it: it is down")] {
            let wanted = json!({"uid": "a\"b", "allowed": false, "status": {"code": code, "message": why}});
            assert_eq!(response("a\"b", verdict)["response"], wanted);
        }
    }

    #[test]
    fn a_patch_is_sent_in_base64() {
        let patch = serde_json::from_value(json!([{"op": "remove", "path": "/a"}])).unwrap();
        let sent = response("1", Ok(Admitted { patch, warnings: Vec::new() }));
        assert_eq!(sent["response"]["patch"], "W3sib3AiOiJyZW1vdmUiLCJwYXRoIjoiL2EifV0=");
    }

    #[test]
    fn what_is_no_review_is_an_error() {
        for text in ["", "{", "7", "{}", r#"{"request": null}"#, r#"{"request": {"uid": 1}}"#, &"[".repeat(100_000)] {
            assert!(answer(&Allow, text.as_bytes()).is_err(), "{text}");
        }
    }
}
