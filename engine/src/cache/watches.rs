//! The running watches, each with the task that fills its store.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Weak},
    time::Duration,
};

use futures::StreamExt;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::ApiResource;
use parking_lot::Mutex;
use tokio::{sync::Notify, task::JoinSet, time::Instant};

use super::{Query, Snapshot, Write, discovery::Discovery, query::Projection, store::Store, waiters::ANY, watch};
use crate::{Client, Fact};

/// How long a reading waits for a new watch's first list before it goes on without.
pub(crate) const LIST_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Cache {
    pub(super) client: Client,
    pub(super) discovery: Discovery,
    watches: Mutex<HashMap<ApiResource, HashMap<Query, Weak<Watch>>>>,
}

impl Cache {
    pub fn new(client: Client) -> Arc<Self> {
        Arc::new(Self { client, discovery: Discovery::default(), watches: Mutex::default() })
    }

    pub(crate) fn api_resource(&self, group: &str, plural: &str) -> Option<ApiResource> {
        self.discovery.api_resource(group, plural)
    }

    /// Makes every read show a write of ours from now on, however far its watch lags.
    pub(crate) fn record(&self, api: &ApiResource, write: Write) {
        // The answer to a CRD's write has only its metadata.
        let is_partial = *api == ApiResource::erase::<CustomResourceDefinition>(&());
        let watches = self.watches.lock();
        let fitting = watches.get(api).into_iter().flatten();
        let fitting = fitting.filter(|(query, _)| !is_partial || query.projection == Projection::Metadata);
        for watch in fitting.filter_map(|(_, watch)| watch.upgrade()) {
            watch.shared.store.lock().record(write);
            watch.shared.recorded.notify_one();
        }
    }

    /// Makes every watch list again. Until a watch has done so, it answers no reads.
    pub(crate) fn invalidate(&self) {
        for watch in self.watches.lock().values().flat_map(HashMap::values).filter_map(Weak::upgrade) {
            watch.invalidate();
        }
    }

    pub(super) fn watch(&self, api: &ApiResource, query: &Query) -> Arc<Watch> {
        let mut watches = self.watches.lock();
        let of_kind = watches.entry(api.clone()).or_default();
        if let Some(running) = of_kind.get(query).and_then(Weak::upgrade) {
            return running;
        }
        of_kind.retain(|_, watch| watch.strong_count() > 0);
        let shared = Arc::new(Shared { store: Store::new(query.clone()).into(), ..Shared::default() });
        let mut task = JoinSet::new();
        task.spawn(shared.clone().fill(self.client.clone(), api.clone(), query.clone()));
        let watch = Arc::new(Watch { shared, started: Instant::now(), invalidated_at: None.into(), _task: task });
        of_kind.insert(query.clone(), Arc::downgrade(&watch));
        watch
    }
}

pub(super) struct Watch {
    pub(super) shared: Arc<Shared>,
    started: Instant,
    invalidated_at: Mutex<Option<Instant>>,
    /// Dropping it ends the watch.
    _task: JoinSet<()>,
}

/// What a watch's task and its readers share.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) store: Mutex<Store>,
    recorded: Notify,
    invalidated: Notify,
}

impl Shared {
    async fn fill(self: Arc<Self>, client: Client, api: ApiResource, query: Query) {
        let mut events = watch(&client, &api, &query);
        loop {
            let relist_at = self.store.lock().relist_at();
            tokio::select! {
                biased;
                () = self.invalidated.notified() => events = watch(&client, &api, &query),
                Some(event) = events.next() => self.store.lock().take(event),
                () = self.recorded.notified() => {}
                () = tokio::time::sleep_until(relist_at.unwrap_or_else(Instant::now)), if relist_at.is_some() => {
                    events = watch(&client, &api, &query);
                }
            }
        }
    }
}

impl Watch {
    fn invalidate(&self) {
        *self.invalidated_at.lock() = Some(Instant::now());
        self.shared.store.lock().health = None;
        self.shared.invalidated.notify_one();
    }

    /// Until when a reader waits for the watch's list. After an invalidation that is always [`LIST_TIMEOUT`], as going
    /// on without the list would make a healthy platform not Ready.
    pub(super) fn list_deadline(&self, timeout: Duration) -> Instant {
        self.invalidated_at.lock().map_or(self.started + timeout, |since| since + LIST_TIMEOUT)
    }

    /// The object under `key`, or all for [`ANY`]; `None` before the first answer. `reader` is woken when that changes.
    pub(super) fn read(&self, key: &str, reader: &Arc<Notify>) -> Option<Fact<Snapshot>> {
        let must_list = self.shared.store.lock().ask(key);
        if must_list {
            self.invalidate();
        }
        let mut store = self.shared.store.lock();
        store.waiters.add(key, reader);
        let texts = if key == ANY { store.all().into_values().collect() } else { Vec::from_iter(store.get(key)) };
        Some(store.health.clone()?.map(|()| Snapshot(texts.into_iter().cloned().collect())))
    }

    /// The names of all objects of a cluster-scoped kind, without the cost of parsing them.
    pub(super) fn names(&self, reader: &Arc<Notify>) -> Option<Fact<BTreeSet<String>>> {
        let mut store = self.shared.store.lock();
        store.waiters.add(ANY, reader);
        Some(store.health.clone()?.map(|()| store.all().keys().map(|key| key.trim_start_matches('/').into()).collect()))
    }
}
