//! A blocking, untyped client for the API server.

use std::{collections::HashMap, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use futures::StreamExt;
use http::{Method, header::CONTENT_TYPE};
use kube::{
    Client, Config,
    api::{ApiResource, DynamicObject},
    config::{KubeConfigOptions, Kubeconfig},
    core::GroupVersion,
    runtime::{watcher, watcher::Event},
};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::{
    Id, Kind, Object, Task,
    background::block_on,
    kinds::{CRD, NAMESPACE, SERVICE_ACCOUNT},
    until,
};

const WATCH_RETRY: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Api {
    pub(crate) client: Client,
    resources: Arc<Mutex<HashMap<String, Resource>>>,
}

#[derive(Clone)]
struct Resource {
    plural: String,
    namespaced: bool,
}

pub enum Change {
    Applied(Object),
    Deleted(Object),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cascade {
    Background,
    Foreground,
    Orphan,
}

/// The HTTP status with which the API server refused a call.
pub fn status_code(error: &anyhow::Error) -> Option<u16> {
    match error.downcast_ref()? {
        kube::Error::Api(status) => Some(status.code),
        _ => None,
    }
}

fn unless_missing<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if status_code(&error) == Some(404) => Ok(None),
        other => other.map(Some),
    }
}

fn root(kind: Kind) -> String {
    format!("/{}/{}", if kind.api_version.contains('/') { "apis" } else { "api" }, kind.api_version)
}

/// The items of a list of built-in objects come without their kind.
fn typed(kind: Kind, mut object: Value) -> Object {
    object["apiVersion"] = kind.api_version.into();
    object["kind"] = kind.name.into();
    Object(object)
}

impl Api {
    pub fn connect(kubeconfig: &Path) -> Result<Self> {
        let file = Kubeconfig::read_from(kubeconfig)?;
        Self::with(block_on(Config::from_custom_kubeconfig(file, &KubeConfigOptions::default()))?)
    }

    pub(crate) fn with(mut config: Config) -> Result<Self> {
        (config.default_retry, config.proxy_url) = (false, None);
        Ok(Self { client: block_on(async { Client::try_from(config) })?, resources: Arc::default() })
    }

    /// Any request, answered as text.
    pub fn call(&self, method: Method, path: &str, content_type: &str, body: Option<&Value>) -> Result<String> {
        let body = body.map(serde_json::to_vec).transpose()?.unwrap_or_default();
        let request = http::Request::builder().method(&method).uri(path).header(CONTENT_TYPE, content_type);
        block_on(self.client.request_text(request.body(body)?)).with_context(|| format!("{method} {path}"))
    }

    pub fn read(&self, path: &str) -> Result<String> {
        self.call(Method::GET, path, "application/json", None)
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Object> {
        Ok(serde_json::from_str(&self.call(Method::POST, path, "application/json", Some(body))?)?)
    }

    /// What is at `path`, if anything.
    pub fn find_path(&self, path: &str) -> Result<Option<Object>> {
        Ok(unless_missing(self.read(path))?.map(|text| serde_json::from_str(&text)).transpose()?)
    }

    /// The object, if it and its kind exist.
    pub fn find(&self, id: Id) -> Result<Option<Object>> {
        if self.resource(id.kind)?.is_none() {
            return Ok(None);
        }
        self.find_path(&self.path(id)?)
    }

    pub fn get(&self, id: Id) -> Result<Object> {
        self.find(id)?.with_context(|| format!("there is no {id}"))
    }

    pub fn has(&self, id: Id) -> Result<bool> {
        Ok(self.find(id)?.is_some())
    }

    /// The objects of a kind in all namespaces; none if the kind is not served.
    pub fn list(&self, kind: Kind) -> Result<Vec<Object>> {
        let Some(resource) = self.resource(kind)? else { return Ok(Vec::new()) };
        let list = self.find_path(&format!("{}/{}", root(kind), resource.plural))?.unwrap_or_default();
        Ok(list.items("/items").iter().map(|item| typed(kind, item.clone())).collect())
    }

    pub fn create(&self, object: &Object) -> Result<Object> {
        self.create_as("sandbox", object)
    }

    pub fn create_as(&self, manager: &str, object: &Object) -> Result<Object> {
        self.post(&format!("{}?fieldManager={manager}", self.collection(object.id())?), object)
    }

    /// A forced server-side apply. Like kubectl, it refuses unknown fields.
    pub fn apply(&self, object: &Object) -> Result<Object> {
        self.apply_as("sandbox", object)
    }

    pub fn apply_as(&self, manager: &str, object: &Object) -> Result<Object> {
        let query = format!("?fieldManager={manager}&force=true&fieldValidation=Strict");
        self.patch(object.id(), &query, "apply-patch+yaml", object)
    }

    pub fn apply_all(&self, objects: &[Object]) -> Result<()> {
        objects.iter().try_for_each(|object| self.apply(object).map(drop))
    }

    /// A JSON merge patch: null removes a field, and a list replaces the whole list.
    pub fn merge(&self, id: Id, patch: Value) -> Result<Object> {
        self.patch(id, "?fieldManager=sandbox-edit", "merge-patch+json", &patch)
    }

    /// Sets the value at a JSON pointer, which can reach into a list.
    pub fn set(&self, id: Id, pointer: &str, value: Value) -> Result<Object> {
        let patch = json!([{"op": "add", "path": pointer, "value": value}]);
        self.patch(id, "?fieldManager=sandbox-edit", "json-patch+json", &patch)
    }

    /// Replaces the whole status, unless the object has been made anew since it was read.
    pub fn set_status(&self, object: &Object, status: Value) -> Result<Object> {
        let patch = json!([
            {"op": "test", "path": "/metadata/uid", "value": object.uid()},
            {"op": "add", "path": "/status", "value": status},
        ]);
        self.patch(object.id(), "/status?fieldManager=sandbox", "json-patch+json", &patch)
    }

    /// Asks for deletion and does not wait for it. An object that is gone already is no error.
    pub fn delete(&self, id: Id) -> Result<()> {
        unless_missing(self.call(Method::DELETE, &self.path(id)?, "application/json", None)).map(drop)
    }

    /// [`Api::delete`] as with kubectl's `--cascade`. All but `Background` need the garbage collector.
    pub fn delete_with(&self, id: Id, cascade: Cascade) -> Result<()> {
        let options = json!({"propagationPolicy": format!("{cascade:?}")});
        unless_missing(self.call(Method::DELETE, &self.path(id)?, "application/json", Some(&options))).map(drop)
    }

    pub fn create_namespaces(&self, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| self.apply(&NAMESPACE.named(name).empty()).map(drop))
    }

    /// A token of an existing service account.
    pub fn token_for(&self, namespace: &str, account: &str) -> Result<String> {
        let path = self.path(SERVICE_ACCOUNT.at(namespace, account))? + "/token";
        let request = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {}});
        Ok(self.post(&path, &request)?.text("/status/token").into())
    }

    /// Applies CRDs and waits until their kinds are served.
    pub fn install_crds(&self, crds: &[Object]) -> Result<()> {
        self.apply_all(crds)?;
        crds.iter().try_for_each(|crd| self.until_served(crd))
    }

    pub(crate) fn serves(&self, kind: Kind) -> Result<bool> {
        Ok(self.discover(kind)?.is_some())
    }

    pub fn until_served(&self, crd: &Object) -> Result<()> {
        let stored = crd.items("/spec/versions").iter().find(|version| version["storage"] == true);
        let version = stored.and_then(|version| version["name"].as_str()).unwrap_or_default();
        let api_version = format!("{}/{version}", crd.text("/spec/group"));
        let kind = Kind::new(&api_version, crd.text("/spec/names/kind"));
        until(&CRD.named(crd.name()).to_string(), || self.discover(kind)).map(drop)
    }

    /// Reports each object of a served kind, then each change, across restarts of the server.
    /// `on_change` runs on the async runtime, so it must not call the blocking methods.
    pub fn watch(&self, kind: Kind<'static>, on_change: impl FnMut(Change) + Send + 'static) -> Result<Task> {
        self.list_and_watch(kind, on_change, || ())
    }

    pub(crate) fn list_and_watch(
        &self,
        kind: Kind<'static>,
        mut on_change: impl FnMut(Change) + Send + 'static,
        on_listed: impl Fn() + Send + 'static,
    ) -> Result<Task> {
        let gvk = kind.api_version.parse::<GroupVersion>()?.with_kind(kind.name);
        let resource = ApiResource::from_gvk_with_plural(&gvk, &self.served(kind)?.plural);
        let objects = kube::Api::<DynamicObject>::all_with(self.client.clone(), &resource);
        Ok(Task::spawn(async move {
            let mut events = watcher(objects, watcher::Config::default()).boxed();
            while let Some(event) = events.next().await {
                match event {
                    Ok(Event::Apply(new) | Event::InitApply(new)) => {
                        on_change(Change::Applied(typed(kind, json!(new))))
                    }
                    Ok(Event::Delete(old)) => on_change(Change::Deleted(typed(kind, json!(old)))),
                    Ok(Event::Init) => {}
                    Ok(Event::InitDone) => on_listed(),
                    Err(_) => tokio::time::sleep(WATCH_RETRY).await,
                }
            }
        }))
    }

    pub fn path(&self, id: Id) -> Result<String> {
        Ok(format!("{}/{}", self.collection(id)?, id.name))
    }

    fn collection(&self, id: Id) -> Result<String> {
        let Resource { plural, namespaced } = self.served(id.kind)?;
        let namespace = if id.namespace.is_empty() { "default" } else { id.namespace };
        let scope = if namespaced { format!("/namespaces/{namespace}") } else { String::new() };
        Ok(format!("{}{scope}/{plural}", root(id.kind)))
    }

    fn patch(&self, id: Id, suffix: &str, format: &str, patch: &Value) -> Result<Object> {
        let (path, content_type) = (self.path(id)? + suffix, format!("application/{format}"));
        Ok(serde_json::from_str(&self.call(Method::PATCH, &path, &content_type, Some(patch))?)?)
    }

    fn served(&self, kind: Kind) -> Result<Resource> {
        self.resource(kind)?
            .with_context(|| format!("the cluster has no kind {:?} in {:?}", kind.name, kind.api_version))
    }

    fn resource(&self, kind: Kind) -> Result<Option<Resource>> {
        let key = format!("{}/{}", kind.api_version, kind.name);
        if let Some(known) = self.resources.lock().get(&key) {
            return Ok(Some(known.clone()));
        }
        let found = self.discover(kind)?;
        self.resources.lock().extend(found.clone().map(|resource| (key, resource)));
        Ok(found)
    }

    fn discover(&self, kind: Kind) -> Result<Option<Resource>> {
        let listing = self.find_path(&root(kind))?.unwrap_or_default();
        Ok(listing.items("/resources").iter().filter(|entry| entry["kind"] == kind.name).find_map(|entry| {
            let plural = entry["name"].as_str().filter(|name| !name.contains('/'))?;
            Some(Resource { plural: plural.into(), namespaced: entry["namespaced"] == true })
        }))
    }
}
