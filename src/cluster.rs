//! Single requests to the API server, each with a deadline and a classified error. Retrying is the caller's job.

use std::{sync::Arc, time::Duration};

use http::{
    HeaderValue, Response, StatusCode,
    header::{ACCEPT, ETAG, IF_NONE_MATCH, RETRY_AFTER},
};
use kube::{
    Client, Config, Resource as _,
    api::{ApiResource, DeleteParams, DynamicObject, GetParams, Patch, PatchParams, PostParams, Preconditions},
    client::Body,
    core::{
        Request, Status,
        discovery::v2::{ACCEPT_AGGREGATED_DISCOVERY_V2, APIGroupDiscoveryList},
    },
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::{
    kinds::CRD,
    leader::Mandate,
    metrics,
    object::{Kind, Object},
    retry::{Class, Failure},
};

/// A little over the API server's own limit, so that its answer comes first.
pub const DEADLINE: Duration = Duration::from_secs(65);
/// More than this only queues in the API server, and each request holds a connection.
const REQUESTS_AT_ONCE: usize = 12;
/// No object has this resource version, so an apply that names it creates one or fails.
pub const ONLY_IF_NEW: &str = "1";

/// Where the API server serves a kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub kind: Kind,
    pub plural: String,
    pub namespaced: bool,
}

impl Endpoint {
    pub fn resource(&self) -> ApiResource {
        ApiResource {
            group: self.kind.group().into(),
            version: self.kind.api_version.rsplit('/').next().unwrap_or_default().into(),
            api_version: self.kind.api_version.to_string(),
            kind: self.kind.name.to_string(),
            plural: self.plural.clone(),
        }
    }

    fn request(&self, namespace: &str) -> Request {
        Request::new(DynamicObject::url_path(&self.resource(), self.namespaced.then_some(namespace)))
    }
}

#[derive(Clone)]
pub struct Cluster {
    client: Client,
    slots: Arc<Semaphore>,
    mandate: Mandate,
    answers_in_metadata: bool,
}

type Built = Result<http::Request<Vec<u8>>, kube::core::request::Error>;

impl Cluster {
    pub fn new(mut config: Config) -> Result<Self, kube::Error> {
        // kube's own retries would hide minutes inside one call, and know nothing of our classes of error.
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(5));
        Ok(Self {
            client: config.try_into()?,
            slots: Arc::new(Semaphore::new(REQUESTS_AT_ONCE)),
            mandate: Mandate::unlimited(),
            answers_in_metadata: false,
        })
    }

    /// The same connection with a queue of its own, for requests that must neither wait behind others nor delay them.
    pub fn with_own_queue(&self, at_once: usize) -> Self {
        Self { slots: Arc::new(Semaphore::new(at_once)), ..self.clone() }
    }

    /// The same, but writing only while `mandate` holds.
    pub fn under(&self, mandate: Mandate) -> Self {
        Self { mandate, ..self.clone() }
    }

    /// The same, but `get` and `apply` are answered with the object's metadata alone.
    pub fn metadata_only(&self) -> Self {
        Self { answers_in_metadata: true, ..self.clone() }
    }

    pub fn mandate(&self) -> Mandate {
        self.mandate.clone()
    }

    pub fn client(&self) -> Client {
        self.client.clone()
    }

    pub async fn get(&self, at: &Endpoint, namespace: &str, name: &str) -> Result<Option<Object>, Failure> {
        // No object has a name that cannot stand in a path. Asking would fail, and a typo could then never be pruned.
        if [namespace, name].iter().any(|it| matches!(*it, "." | "..") || it.contains(['/', '%'])) {
            return Ok(None);
        }
        let get = if self.wants_metadata(at) { Request::get_metadata } else { Request::get };
        found(self.send("get", at, get(&at.request(namespace), name, &GetParams::default())).await)
    }

    pub async fn create(&self, at: &Endpoint, object: &Object, manager: &str) -> Result<Object, Failure> {
        let params = PostParams { field_manager: Some(manager.into()), dry_run: false };
        self.send("create", at, at.request(object.namespace()).create(&params, object.0.to_string().into())).await
    }

    /// Server-side apply of `body`, which is `object` or a fuller form of it. An object without a resource version is
    /// meant to be new, so it forces nothing on one that appeared meanwhile.
    pub async fn apply(
        &self,
        at: &Endpoint,
        object: &Object,
        body: &(impl Serialize + Sync),
        manager: &str,
    ) -> Result<Object, Failure> {
        // An apply refuses unknown fields in any case. Asking for more makes the server parse the body a second time.
        let params =
            PatchParams { force: !object.version().is_empty(), ..PatchParams::apply(manager) }.validation_ignore();
        let patch = if self.wants_metadata(at) { Request::patch_metadata } else { Request::patch };
        self.send("apply", at, patch(&at.request(object.namespace()), object.name(), &params, &Patch::Apply(body)))
            .await
    }

    /// A merge patch that fails if the object has changed since `live`.
    pub async fn merge(&self, at: &Endpoint, live: &Object, patch: Value, manager: &str) -> Result<Object, Failure> {
        let mut patch = Object(patch);
        patch.set(&["metadata", "resourceVersion"], live.version());
        let request = at.request(live.namespace()).patch(live.name(), &managed_by(manager), &Patch::Merge(patch));
        self.send("patch", at, request).await
    }

    /// Replaces the status, unless the object has changed since `live`.
    pub async fn set_status(
        &self,
        at: &Endpoint,
        live: &Object,
        status: &Value,
        manager: &str,
    ) -> Result<Object, Failure> {
        let steps = json!([
            {"op": "replace", "path": "/metadata/resourceVersion", "value": live.version()},
            {"op": "add", "path": "/status", "value": status},
        ]);
        let patch = Patch::<()>::Json(serde_json::from_value(steps).map_err(impossible)?);
        let request =
            at.request(live.namespace()).patch_subresource("status", live.name(), &managed_by(manager), &patch);
        self.send("status", at, request).await
    }

    /// Deletes exactly the version `live`. Says whether a finalizer still holds the object.
    pub async fn delete(&self, at: &Endpoint, live: &Object) -> Result<bool, Failure> {
        let exactly = Preconditions { uid: Some(live.uid().into()), resource_version: Some(live.version().into()) };
        let request =
            at.request(live.namespace()).delete(live.name(), &DeleteParams::background().preconditions(exactly));
        Ok(found(self.send("delete", at, request).await)?.is_some_and(|answer| answer.is_terminating()))
    }

    /// The discovery document at `path` with its tag, unless that is still `known`.
    pub async fn discover(
        &self,
        path: &str,
        known: Option<&HeaderValue>,
    ) -> Result<Option<(APIGroupDiscoveryList, Option<HeaderValue>)>, Failure> {
        let request = http::Request::get(path).header(ACCEPT, ACCEPT_AGGREGATED_DISCOVERY_V2);
        let request = known.into_iter().fold(request, |request, tag| request.header(IF_NONE_MATCH, tag));
        let answer = within_deadline("discover", self.exchange(request.body(Vec::new()).map_err(impossible)?)).await?;
        let (head, list) = answer.into_parts();
        Ok(list.map(|list| (list, head.headers.get(ETAG).cloned())))
    }

    /// A CRD's schema can be megabytes, and is never read.
    fn wants_metadata(&self, at: &Endpoint) -> bool {
        self.answers_in_metadata || at.kind == CRD
    }

    async fn send(&self, verb: &'static str, at: &Endpoint, request: Built) -> Result<Object, Failure> {
        let _slot = self.slots.acquire().await;
        let no_mandate = || Failure::passing("this replica does not hold the lease");
        let _permit = (verb != "get").then(|| self.mandate.permit().ok_or_else(no_mandate)).transpose()?;
        let answer = within_deadline(verb, self.exchange(request.map_err(impossible)?)).await?;
        let answer: Object = answer.into_body().unwrap_or_default();
        Ok(answer.with("apiVersion", &*at.kind.api_version).with("kind", &*at.kind.name))
    }

    /// The answer has no body if it is "not modified".
    async fn exchange<T: DeserializeOwned>(
        &self,
        request: http::Request<Vec<u8>>,
    ) -> Result<Response<Option<T>>, Failure> {
        let (head, body) = self.client.send(request.map(Body::from)).await?.into_parts();
        let body = body.collect_bytes().await?;
        if head.status == StatusCode::NOT_MODIFIED {
            return Ok(Response::from_parts(head, None));
        }
        if head.status.is_success() {
            let unreadable = |error| Failure::passing(format!("unreadable answer: {error}"));
            return Ok(Response::from_parts(head, Some(serde_json::from_slice(&body).map_err(unreadable)?)));
        }
        let status: Status = serde_json::from_slice(&body)
            .unwrap_or_else(|_| Status::failure(String::from_utf8_lossy(&body).trim(), ""));
        let mut failure = Failure::from(&status.with_code(head.status.as_u16()));
        let asked = head.headers.get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        failure.retry_after = asked.map(Duration::from_secs).or(failure.retry_after);
        Err(failure)
    }
}

/// Runs one request under the deadline, and counts it.
pub async fn within_deadline<T, E: Into<Failure>>(
    verb: &'static str,
    request: impl Future<Output = Result<T, E>>,
) -> Result<T, Failure> {
    let result = match tokio::time::timeout(DEADLINE, request).await {
        Ok(result) => result.map_err(Into::into),
        Err(_) => Err(Failure::passing("the API server did not answer in time")),
    };
    metrics::requested(verb, result.as_ref().err());
    result
}

fn managed_by(manager: &str) -> PatchParams {
    PatchParams { field_manager: Some(manager.into()), ..PatchParams::default() }
}

fn impossible(error: impl ToString) -> Failure {
    Failure::new(Class::Impossible, error.to_string())
}

fn found(result: Result<Object, Failure>) -> Result<Option<Object>, Failure> {
    match result {
        Err(failure) if failure.code == Some(404) => Ok(None),
        other => other.map(Some),
    }
}
