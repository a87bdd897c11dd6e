//! Single requests to the API server, each with a timeout and a classified error. Retrying is the caller's job.

use std::{sync::Arc, time::Duration};

use http::{
    HeaderValue, Response, StatusCode,
    header::{ACCEPT, ETAG, IF_NONE_MATCH, RETRY_AFTER},
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api, Config, Resource as _,
    api::{
        ApiResource, DeleteParams, DynamicObject, GetParams, ListParams, ObjectMeta, Patch, PatchParams, PostParams,
        Preconditions, TypeMeta,
    },
    client::Body,
    core::{
        Request, Status,
        discovery::v2::{ACCEPT_AGGREGATED_DISCOVERY_V2, APIGroupDiscoveryList},
    },
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::{Class, Fact, Failure, WriteFence, json::JsonExt, metrics, object::MetaExt};

/// A little over the API server's own limit, so that its answer comes first.
pub(crate) const REQUEST_TIMEOUT: Duration = Duration::from_secs(65);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// More than this only queues in the API server, and each request holds a connection.
const MAX_CONCURRENT_REQUESTS: usize = 12;
const MAX_NAME_LENGTH: usize = 253;

#[derive(Clone)]
pub struct Client {
    kube: kube::Client,
    slots: Arc<Semaphore>,
    fence: WriteFence,
    metadata_only: bool,
    dry_run: bool,
}

type Built = Result<http::Request<Vec<u8>>, kube::core::request::Error>;

impl Client {
    /// No object has this resource version, so an apply that names it creates the object or fails with a conflict.
    pub const ONLY_IF_NEW: &str = "1";

    pub fn new(mut config: Config) -> Result<Self, kube::Error> {
        // kube's own retries would hide minutes inside one call, and know nothing of our classes of error.
        config.default_retry = false;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        let slots = Arc::new(Semaphore::new(MAX_CONCURRENT_REQUESTS));
        Ok(Self { kube: config.try_into()?, slots, fence: WriteFence::open(), metadata_only: false, dry_run: false })
    }

    /// The same connection with a queue of its own, for requests that must neither wait behind others nor delay them.
    pub fn with_own_queue(&self, concurrency: usize) -> Self {
        Self { slots: Arc::new(Semaphore::new(concurrency)), ..self.clone() }
    }

    pub fn with_fence(&self, fence: WriteFence) -> Self {
        Self { fence, ..self.clone() }
    }

    /// The same, but `get`, `apply` and `merge_patch` are answered with the object's metadata alone.
    pub fn metadata_only(&self) -> Self {
        Self { metadata_only: true, ..self.clone() }
    }

    /// The same, but the server only says what it would answer to `create` and `merge_patch`.
    pub(crate) fn dry_run(&self) -> Self {
        Self { dry_run: true, ..self.clone() }
    }

    pub fn fence(&self) -> &WriteFence {
        &self.fence
    }

    /// For reads. It has no fence and no timeout.
    pub fn kube(&self) -> kube::Client {
        self.kube.clone()
    }

    pub async fn get(&self, api: &ApiResource, namespace: Option<&str>, name: &str) -> Fact<Option<DynamicObject>> {
        // No object has a name that cannot stand in a path. Asking would fail, and a typo could then never be pruned.
        if namespace.into_iter().chain([name]).any(|part| !is_path_segment(part)) {
            return Ok(None);
        }
        let get = if self.wants_metadata(api) { Request::get_metadata } else { Request::get };
        let request = Request::new(DynamicObject::url_path(api, namespace));
        found(self.send("get", api, get(&request, name, &GetParams::default())).await)
    }

    /// The metadata of the objects that `labels` selects, in all namespaces.
    pub(crate) async fn list_metadata(&self, api: &ApiResource, labels: &str) -> Fact<Vec<DynamicObject>> {
        let _slot = self.slots.acquire().await;
        let all = Api::<DynamicObject>::all_with(self.kube(), api);
        let list = with_timeout("list", all.list_metadata(&ListParams::default().labels(labels))).await?;
        let typed = |metadata| DynamicObject { types: Some(type_meta(api)), metadata, data: json!({}) };
        Ok(list.into_iter().map(|partial| typed(partial.metadata)).collect())
    }

    pub async fn create(&self, api: &ApiResource, object: &DynamicObject, manager: &str) -> Fact<DynamicObject> {
        let params = PostParams { field_manager: Some(manager.into()), dry_run: self.dry_run };
        self.send("create", api, request(api, &object.metadata).create(&params, json!(object).to_string().into())).await
    }

    /// A forced server-side apply of `body`, whose metadata is `meta`. That must name a resource version.
    pub async fn apply(
        &self,
        api: &ApiResource,
        meta: &ObjectMeta,
        body: &(impl Serialize + Sync),
        manager: &str,
    ) -> Fact<DynamicObject> {
        // An apply refuses unknown fields in any case. Asking for more makes the server parse the body a second time.
        let params = PatchParams::apply(manager).force().validation_ignore();
        let patch = if self.wants_metadata(api) { Request::patch_metadata } else { Request::patch };
        self.send("apply", api, patch(&request(api, meta), name(meta), &params, &Patch::Apply(body))).await
    }

    /// Fails if the object has changed since `live`.
    pub async fn merge_patch(
        &self,
        api: &ApiResource,
        live: &ObjectMeta,
        mut patch: Value,
        manager: &str,
    ) -> Fact<DynamicObject> {
        patch.set("/metadata/resourceVersion", live.resource_version.clone());
        let params = PatchParams { dry_run: self.dry_run, ..managed_by(manager) };
        let send = if self.wants_metadata(api) { Request::patch_metadata } else { Request::patch };
        self.send("patch", api, send(&request(api, live), name(live), &params, &Patch::Merge(patch))).await
    }

    /// Fails if the object has changed since `live`.
    pub(crate) async fn replace_status(
        &self,
        api: &ApiResource,
        live: &ObjectMeta,
        status: &impl Serialize,
        manager: &str,
    ) -> Fact<DynamicObject> {
        let steps = json!([
            {"op": "replace", "path": "/metadata/resourceVersion", "value": live.resource_version},
            {"op": "add", "path": "/status", "value": status},
        ]);
        let patch = Patch::<()>::Json(serde_json::from_value(steps).map_err(terminal)?);
        let request = request(api, live).patch_subresource("status", name(live), &managed_by(manager), &patch);
        self.send("status", api, request).await
    }

    /// Deletes exactly the version `live`. Returns the object if a finalizer still holds it.
    pub async fn delete(&self, api: &ApiResource, live: &ObjectMeta) -> Fact<Option<DynamicObject>> {
        let exactly = Preconditions { uid: live.uid.clone(), resource_version: live.resource_version.clone() };
        let request = request(api, live).delete(name(live), &DeleteParams::background().preconditions(exactly));
        Ok(found(self.send("delete", api, request).await)?.filter(MetaExt::is_terminating))
    }

    /// The discovery document at `path` with its ETag, unless that is still `known`.
    pub(crate) async fn discover(
        &self,
        path: &str,
        known: Option<&HeaderValue>,
    ) -> Fact<Option<(APIGroupDiscoveryList, Option<HeaderValue>)>> {
        let request = http::Request::get(path).header(ACCEPT, ACCEPT_AGGREGATED_DISCOVERY_V2);
        let request = known.into_iter().fold(request, |request, tag| request.header(IF_NONE_MATCH, tag));
        let answer = with_timeout("discover", self.exchange(request.body(Vec::new()).map_err(terminal)?)).await?;
        let (head, list) = answer.into_parts();
        Ok(list.map(|list| (list, head.headers.get(ETAG).cloned())))
    }

    /// A CRD's schema can be megabytes, and is never read.
    fn wants_metadata(&self, api: &ApiResource) -> bool {
        self.metadata_only || *api == ApiResource::erase::<CustomResourceDefinition>(&())
    }

    async fn send(&self, verb: &'static str, api: &ApiResource, request: Built) -> Fact<DynamicObject> {
        let _slot = self.slots.acquire().await;
        let not_leader = || Failure::transient("this replica does not hold the lease");
        let _permit = (verb != "get").then(|| self.fence.permit().ok_or_else(not_leader)).transpose()?;
        let answer = with_timeout(verb, self.exchange(request.map_err(terminal)?)).await?;
        let answer: DynamicObject = answer.into_body().ok_or_else(|| Failure::transient("the answer is empty"))?;
        Ok(DynamicObject { types: Some(type_meta(api)), ..answer })
    }

    /// The answer has no body if it is "not modified".
    async fn exchange<T: DeserializeOwned>(&self, request: http::Request<Vec<u8>>) -> Fact<Response<Option<T>>> {
        let (head, body) = self.kube.send(request.map(Body::from)).await?.into_parts();
        let body = body.collect_bytes().await?;
        if head.status == StatusCode::NOT_MODIFIED {
            return Ok(Response::from_parts(head, None));
        }
        if head.status.is_success() {
            let unreadable = |error| Failure::transient(format!("unreadable answer: {error}"));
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

/// Runs one request under the timeout, and counts it in the metrics.
pub async fn with_timeout<T, E: Into<Failure>>(
    verb: &'static str,
    request: impl Future<Output = Result<T, E>>,
) -> Fact<T> {
    let result = match tokio::time::timeout(REQUEST_TIMEOUT, request).await {
        Ok(result) => result.map_err(Into::into),
        Err(_) => Err(Failure::timeout()),
    };
    metrics::requested(verb, result.as_ref().err());
    result
}

/// Lists, and answers that hold only metadata, do not name the object's own kind.
pub(crate) fn type_meta(api: &ApiResource) -> TypeMeta {
    TypeMeta { api_version: api.api_version.clone(), kind: api.kind.clone() }
}

/// kube puts a name into a URL as it is, where `a?b` would ask for the object `a`.
fn is_path_segment(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._~!$&'()*+,;=:@".contains(letter);
    (1..=MAX_NAME_LENGTH).contains(&name.len()) && !matches!(name, "." | "..") && name.chars().all(is_plain)
}

fn request(api: &ApiResource, meta: &ObjectMeta) -> Request {
    Request::new(DynamicObject::url_path(api, meta.namespace.as_deref()))
}

fn name(meta: &ObjectMeta) -> &str {
    meta.name.as_deref().unwrap_or_default()
}

fn managed_by(manager: &str) -> PatchParams {
    PatchParams { field_manager: Some(manager.into()), ..PatchParams::default() }
}

fn terminal(error: impl ToString) -> Failure {
    Failure::new(Class::Terminal, error.to_string())
}

fn found(result: Fact<DynamicObject>) -> Fact<Option<DynamicObject>> {
    match result {
        Err(failure) if failure.code == Some(404) => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_a_url_keeps_whole_is_asked_for() {
        assert!(["a", "a.b-c", "system:auth-delegator", &"a".repeat(253)].into_iter().all(is_path_segment));
        for name in ["", "..", "a/b", "a%2Fb", "a?b", "a#b", "a b", "ä", &"a".repeat(254)] {
            assert!(!is_path_segment(name), "{name}");
        }
    }
}
