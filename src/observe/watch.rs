//! One watch, with a back-off of its own, so that its failures hold up no other.

use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt, stream::BoxStream};
use kube::{
    Api, Client, Resource,
    api::{ApiResource, DynamicObject, PartialObjectMeta},
    runtime::watcher::{self, Event},
};
use serde::{Serialize, de::DeserializeOwned};

use super::{Detail, Query};
use crate::{
    cluster::{DEADLINE, Endpoint},
    metrics,
    object::Object,
    retry::{Backoff, Class, Failure},
};

/// A watch that lasted this long was healthy, so its next failure starts a new series of delays.
const HEALTHY_AFTER: Duration = Duration::from_secs(10);
/// So many failed lists in a row are more than bad luck, and are reported.
const FAILURES_TO_REPORT: u32 = 6;

/// What a watch tells its follower. Objects are already cut down to the query's detail.
pub enum Change {
    /// A list begins. Everything that is not `Listed` before the next `ListDone` is gone.
    ListStarted,
    Listed(Object),
    ListDone,
    Updated(Object),
    Deleted(Object),
    /// The objects cannot be read. The next `ListDone` ends that.
    Unreadable(Failure),
}

/// Follows `query` for ever. After any error it lists again: only a list shows that reading works once more.
pub async fn follow(client: Client, at: Endpoint, query: Query, mut tell: impl FnMut(Change)) {
    let mut backoff = Backoff::default();
    let mut failed_lists = 0;
    loop {
        let (started, mut listing) = (Instant::now(), true);
        let mut events = match query.detail {
            Detail::Metadata => events::<PartialObjectMeta<DynamicObject>>(&client, &at, &query),
            _ => events::<DynamicObject>(&client, &at, &query),
        };
        let failure = loop {
            // kube puts no deadline on a list.
            let next = match listing {
                true => tokio::time::timeout(DEADLINE, events.next()).await.ok().flatten(),
                false => events.next().await,
            };
            match next {
                Some(Ok(change)) => {
                    if matches!(change, Change::ListDone) {
                        metrics::requested("list", None);
                        (listing, failed_lists) = (false, 0);
                    }
                    tell(change);
                }
                Some(Err(failure)) => break failure,
                None => break Failure::passing("the API server did not answer in time"),
            }
        };
        drop(events);
        metrics::requested(if listing { "list" } else { "watch" }, Some(&failure));
        tracing::debug!(%query, %failure, "watch interrupted");
        if listing {
            failed_lists += 1;
            if failure.class == Class::Denied || failed_lists >= FAILURES_TO_REPORT {
                tell(Change::Unreadable(failure.clone().during(format_args!("cannot read {query}"))));
            }
        } else if started.elapsed() > HEALTHY_AFTER {
            backoff = Backoff::default();
        }
        tokio::time::sleep(backoff.after(&failure)).await;
    }
}

fn events<K>(client: &Client, at: &Endpoint, query: &Query) -> BoxStream<'static, Result<Change, Failure>>
where
    K: Resource<DynamicType = ApiResource, Scope = kube::core::DynamicResourceScope>,
    K: Clone + DeserializeOwned + Serialize + std::fmt::Debug + Send + 'static,
{
    let api: Api<K> = match query.namespace.as_str() {
        "" => Api::all_with(client.clone(), &at.resource()),
        namespace => Api::namespaced_with(client.clone(), namespace, &at.resource()),
    };
    let config = watcher::Config {
        label_selector: (!query.labels.is_empty()).then(|| query.labels.clone()),
        field_selector: query.field_selector(),
        // A page is held whole, and the objects that are worth cutting down to a few fields are large.
        page_size: Some(if matches!(query.detail, Detail::Fields(_)) { 25 } else { 250 }),
        ..watcher::Config::default()
    };
    let query = query.clone();
    let reduce = move |object: K| query.reduce(Object(serde_json::to_value(object).unwrap_or_default()));
    let translate = move |event| match event {
        Event::Init => Change::ListStarted,
        Event::InitApply(object) => Change::Listed(reduce(object)),
        Event::InitDone => Change::ListDone,
        Event::Apply(object) => Change::Updated(reduce(object)),
        Event::Delete(object) => Change::Deleted(reduce(object)),
    };
    watcher::watcher(api, config).map_ok(translate).map_err(classify).boxed()
}

fn classify(error: watcher::Error) -> Failure {
    use watcher::Error::{InitialListFailed, NoResourceVersion, WatchError, WatchFailed, WatchStartFailed};
    match error {
        InitialListFailed(error) | WatchStartFailed(error) | WatchFailed(error) => error.into(),
        WatchError(status) => status.as_ref().into(),
        NoResourceVersion => Failure::passing(error.to_string()),
    }
}
