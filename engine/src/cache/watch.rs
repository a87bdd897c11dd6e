//! One watch, with a back-off of its own, so that its failures hold up no other.

use std::time::{Duration, Instant};

use futures::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use kube::{
    Api, Resource,
    api::{ApiResource, DynamicObject, PartialObjectMeta},
    core::DynamicResourceScope,
    runtime::watcher::{self, Event},
};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Query;
use crate::{
    Backoff, Class, Client, Fact, Failure,
    client::{REQUEST_TIMEOUT, type_meta},
    metrics,
};

/// A watch that lasted this long was healthy, so its next failure starts a new series of delays.
const BACKOFF_RESET_AFTER: Duration = Duration::from_secs(10);
/// So many failed lists in a row are more than bad luck, and are reported.
const FAILURES_TO_REPORT: u32 = 6;

pub type Events = BoxStream<'static, Fact<Event<DynamicObject>>>;

/// Follows `query` for ever. An error says that the objects cannot be read, which holds until the next `InitDone`.
/// Unlike kube's own watcher it lists again after any failure, as only a list shows that reading works once more.
pub fn watch(client: &Client, api: &ApiResource, query: &Query) -> Events {
    let watch = Watch {
        client: client.kube(),
        api: api.clone(),
        query: query.clone(),
        attempt: None,
        backoff: Backoff::default(),
        delay: Duration::ZERO,
        failed_lists: 0,
    };
    stream::unfold(watch, |mut watch| async move { Some((watch.next().await, watch)) }).boxed()
}

struct Watch {
    client: kube::Client,
    api: ApiResource,
    query: Query,
    attempt: Option<Attempt>,
    backoff: Backoff,
    /// Before the next attempt.
    delay: Duration,
    failed_lists: u32,
}

struct Attempt {
    events: Events,
    started: Instant,
    is_listing: bool,
}

impl Watch {
    async fn next(&mut self) -> Fact<Event<DynamicObject>> {
        loop {
            let mut attempt = match self.attempt.take() {
                Some(attempt) => attempt,
                None => self.start().await,
            };
            // kube puts no timeout on a list.
            let timeout = if attempt.is_listing { REQUEST_TIMEOUT } else { Duration::MAX };
            let next = tokio::time::timeout(timeout, attempt.events.next()).await.ok().flatten();
            match next.unwrap_or_else(|| Err(Failure::timeout())) {
                Ok(event) => {
                    if matches!(event, Event::InitDone) {
                        metrics::requested("list", None);
                        (attempt.is_listing, self.failed_lists) = (false, 0);
                    }
                    self.attempt = Some(attempt);
                    return Ok(event);
                }
                Err(failure) => self.note_failure(&attempt, failure)?,
            }
        }
    }

    async fn start(&mut self) -> Attempt {
        if !self.delay.is_zero() {
            tokio::time::sleep(self.delay).await;
        }
        let events = match self.query.needs_only_metadata() {
            true => self.events(|partial: PartialObjectMeta<DynamicObject>| DynamicObject {
                types: None,
                metadata: partial.metadata,
                data: json!({}),
            }),
            false => self.events(|whole: DynamicObject| whole),
        };
        Attempt { events, started: Instant::now(), is_listing: true }
    }

    /// Fails if the failure is to be reported.
    fn note_failure(&mut self, attempt: &Attempt, failure: Failure) -> Fact<()> {
        let watched = self.query.describe(&self.api.kind);
        metrics::requested(if attempt.is_listing { "list" } else { "watch" }, Some(&failure));
        tracing::debug!(query = watched, %failure, "watch interrupted");
        if !attempt.is_listing && attempt.started.elapsed() > BACKOFF_RESET_AFTER {
            self.backoff = Backoff::default();
        }
        self.delay = self.backoff.after(&failure);
        self.failed_lists = self.failed_lists.saturating_add(attempt.is_listing.into());
        if attempt.is_listing && (failure.class == Class::Forbidden || self.failed_lists >= FAILURES_TO_REPORT) {
            return Err(failure.context(format_args!("cannot read {watched}")));
        }
        Ok(())
    }

    fn events<K>(&self, to_dynamic: fn(K) -> DynamicObject) -> Events
    where
        K: Resource<DynamicType = ApiResource, Scope = DynamicResourceScope>,
        K: Clone + DeserializeOwned + std::fmt::Debug + Send + 'static,
    {
        let Query { namespace, name, labels, .. } = &self.query;
        let api: Api<K> = match namespace {
            None => Api::all_with(self.client.clone(), &self.api),
            Some(namespace) => Api::namespaced_with(self.client.clone(), namespace, &self.api),
        };
        let escaped = |name: &String| name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=");
        let config = watcher::Config {
            label_selector: (!labels.selects_all()).then(|| labels.to_string()),
            field_selector: name.as_ref().map(|name| format!("metadata.name={}", escaped(name))),
            page_size: Some(self.query.page_size()),
            ..watcher::Config::default()
        };
        let types = type_meta(&self.api);
        let typed = move |object| DynamicObject { types: Some(types.clone()), ..to_dynamic(object) };
        let translate = move |event| match event {
            Event::Init => Event::Init,
            Event::InitApply(object) => Event::InitApply(typed(object)),
            Event::InitDone => Event::InitDone,
            Event::Apply(object) => Event::Apply(typed(object)),
            Event::Delete(object) => Event::Delete(typed(object)),
        };
        watcher::watcher(api, config).map_ok(translate).map_err(classify).boxed()
    }
}

fn classify(error: watcher::Error) -> Failure {
    use watcher::Error::{InitialListFailed, NoResourceVersion, WatchError, WatchFailed, WatchStartFailed};
    match error {
        InitialListFailed(error) | WatchStartFailed(error) | WatchFailed(error) => error.into(),
        WatchError(status) => status.as_ref().into(),
        NoResourceVersion => Failure::transient(error.to_string()),
    }
}
