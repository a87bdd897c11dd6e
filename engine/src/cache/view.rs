//! How a controller reads the cluster. Reading a thing is what watches it, so no decision can miss a change.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    sync::Arc,
    time::Duration,
};

use futures::FutureExt;
use kube::{
    api::{ApiResource, DynamicObject, GroupVersionKind},
    core::discovery::Scope,
};
use tokio::{sync::Notify, time::Instant};

use super::{Cache, LIST_TIMEOUT, Query, Snapshot, store, waiters::ANY, watches::Watch};
use crate::{
    Backoff, Class, Fact, Failure, WriteFence,
    object::{DynamicExt, Kind, ObjectKey, gvk},
};

/// A safety net, and the clock for renewing certificates. Otherwise every reader is woken by its watches.
pub const RESYNC_PERIOD: Duration = Duration::from_secs(600);
/// The least time between two wake-ups by [`Query::rate_limited`] watches.
const RATE_LIMIT_PERIOD: Duration = Duration::from_secs(1);

type Watches = HashMap<(GroupVersionKind, Query), Arc<Watch>>;

/// One controller's access to the cache. It keeps open the watches that the controller reads, and wakes it on a change.
pub struct Observer {
    cache: Arc<Cache>,
    changed: Arc<Notify>,
    /// Rate-limited watches notify this in place of `changed`. It wakes the controller no sooner than
    /// `rate_limited_until`.
    churned: Arc<Notify>,
    rate_limited_until: Instant,
    /// The watches read since the last [`Observer::release_unread`].
    read: RefCell<Watches>,
    /// The watches read before that call. Holding them keeps them open until the next call.
    _read_earlier: Watches,
    overlay: Vec<DynamicObject>,
    requeue_at: Cell<Option<Instant>>,
    /// Set by [`Observer::waiting_for_every_list`].
    patience: Option<Duration>,
    /// The first list that did not come within `patience`.
    missed: Option<Failure>,
}

impl Observer {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            changed: Arc::default(),
            churned: Arc::default(),
            rate_limited_until: Instant::now(),
            read: RefCell::default(),
            _read_earlier: Watches::new(),
            overlay: Vec::new(),
            requeue_at: Cell::new(None),
            patience: None,
            missed: None,
        }
    }

    /// For a CLI command, which reads only once. It waits up to `patience` for each list, even for one that a
    /// controller would read `without_waiting`.
    pub fn waiting_for_every_list(self, patience: Duration) -> Self {
        Self { patience: Some(patience), ..self }
    }

    /// Fails if a reading has gone on without a list. Its result may then have taken the list for empty.
    pub fn require_every_list(&self) -> Fact<()> {
        self.missed.clone().map_or(Ok(()), Err)
    }

    /// Runs `read` until all the watches that it needs have listed. Those that one run starts list in parallel.
    pub async fn observe<T>(&mut self, read: impl Fn(&View) -> T) -> T {
        // A command fails once it has missed a list, so it waits for no other.
        let timeout = if self.missed.is_some() { Duration::ZERO } else { self.patience.unwrap_or(LIST_TIMEOUT) };
        self.observe_within(timeout, read).await
    }

    pub(crate) async fn observe_within<T>(&mut self, list_timeout: Duration, read: impl Fn(&View) -> T) -> T {
        let mut was_woken = false;
        loop {
            let deadline = {
                let view = View {
                    observer: self,
                    list_timeout,
                    incomplete_until: Cell::new(None),
                    is_double_checking: Cell::new(false),
                    missed: RefCell::new(None),
                    seen: RefCell::default(),
                };
                let result = read(&view);
                let Some(deadline) = view.incomplete_until.get() else {
                    let missed = view.missed.take().filter(|_| self.patience.is_some());
                    self.missed = self.missed.take().or(missed);
                    // The notification that we consumed while waiting may concern an earlier reading, so it is put back
                    // for the next `changed`.
                    if was_woken {
                        self.changed.notify_one();
                    }
                    return result;
                };
                deadline
            };
            was_woken |= tokio::time::timeout_at(deadline, self.changed.notified()).await.is_ok();
        }
    }

    /// Tells what `read` gives, and again whenever something that it read has changed. Never ends.
    pub async fn follow<T>(mut self, read: impl Fn(&View) -> T, mut tell: impl FnMut(T)) {
        loop {
            tell(self.observe(&read).await);
            self.release_unread();
            self.changed(Instant::now() + RESYNC_PERIOD).await;
        }
    }

    /// While `fence` is open, acts on what `read` gives, and again after a change or a failure. Never ends.
    pub async fn keep_acting<T, Act: Future<Output = Fact<()>>>(
        mut self,
        fence: &WriteFence,
        read: impl Fn(&View) -> T,
        act: impl Fn(T) -> Act,
    ) {
        let mut backoff = Backoff::default();
        loop {
            fence.opened().await;
            let delay = match act(self.observe(&read).await).await {
                Ok(()) => {
                    backoff = Backoff::default();
                    self.release_unread();
                    RESYNC_PERIOD
                }
                Err(failure) => {
                    tracing::warn!(%failure, "a step failed, and will be repeated");
                    backoff.after(&failure)
                }
            };
            self.changed(Instant::now() + delay).await;
        }
    }

    /// Waits for a change to anything that was read, or for `deadline`.
    pub async fn changed(&mut self, deadline: Instant) {
        let deadline = self.requeue_at.take().map_or(deadline, |asked| asked.min(deadline));
        let churned = &self.churned;
        let not_before = self.rate_limited_until;
        tokio::select! {
            _ = tokio::time::timeout_at(deadline, self.changed.notified()) => {}
            () = tokio::time::sleep_until(not_before).then(|()| churned.notified()) => {
                self.rate_limited_until = Instant::now() + RATE_LIMIT_PERIOD;
            }
        }
    }

    /// Notifying it ends [`Self::changed`].
    pub(crate) fn waker(&self) -> Arc<Notify> {
        self.changed.clone()
    }

    /// For a dry run: makes all later reads return a cluster-scoped `object`, whatever the cluster holds.
    pub fn overlay(&mut self, object: DynamicObject) {
        self.overlay.retain(|earlier| earlier.key() != object.key());
        self.overlay.push(object);
    }

    /// Lets go of the watches that were not read since the last call, such as those of a kind that has gone.
    pub fn release_unread(&mut self) {
        self._read_earlier = self.read.take();
    }
}

/// The cluster as the caches have it. Reads return at once, the same read gives the same answer, and a kind that is not
/// served has no objects.
pub struct View<'a> {
    observer: &'a Observer,
    list_timeout: Duration,
    incomplete_until: Cell<Option<Instant>>,
    is_double_checking: Cell<bool>,
    /// The first list that has not come.
    missed: RefCell<Option<Failure>>,
    /// The answer to each read so far, by its watch and key. Watches go on meanwhile, and without this a reader could
    /// judge one version of an object, and then write over the next.
    seen: RefCell<HashMap<(usize, String), Fact<Snapshot>>>,
}

impl View<'_> {
    pub fn serves<K: Kind>(&self) -> Fact<bool> {
        Ok(self.api_resource(&gvk::<K>())?.is_some())
    }

    pub fn list<K: Kind>(&self, query: Query) -> Fact<Vec<K>> {
        self.list_dynamic(&gvk::<K>(), query)?.iter().map(DynamicExt::parse).collect()
    }

    /// One object, through a watch of its own.
    pub fn get<K: Kind>(&self, namespace: Option<&str>, name: &str) -> Fact<Option<K>> {
        self.find(Query::all().within(namespace).named(name), namespace, name)
    }

    /// An object that the platform made, or the metadata of any namespace or CRD. All of a kind share one watch.
    pub fn get_managed<K: Kind>(&self, namespace: Option<&str>, name: &str) -> Fact<Option<K>> {
        self.find(Query::managed(&gvk::<K>()), namespace, name)
    }

    pub fn list_managed<K: Kind>(&self) -> Fact<Vec<K>> {
        self.list(Query::managed(&gvk::<K>()))
    }

    /// One of the objects that `query` follows. Changes to the others do not wake the reader.
    pub fn find<K: Kind>(&self, query: Query, namespace: Option<&str>, name: &str) -> Fact<Option<K>> {
        self.find_dynamic(&gvk::<K>(), query, namespace, name)?.map(|object| object.parse()).transpose()
    }

    /// Keeps the watch of the platform's objects of a kind open. Its changes wake nobody.
    pub fn prewarm<K: Kind>(&self) {
        self.find_dynamic(&gvk::<K>(), Query::managed(&gvk::<K>()), None, "").ok();
    }

    pub fn list_dynamic(&self, gvk: &GroupVersionKind, query: Query) -> Fact<Vec<DynamicObject>> {
        self.read(gvk, query, ANY)
    }

    /// For a namespaced kind of which there may be very many.
    pub fn snapshot(&self, gvk: &GroupVersionKind, query: Query) -> Fact<Snapshot> {
        self.read_text(gvk, query, ANY)
    }

    pub fn find_dynamic(
        &self,
        gvk: &GroupVersionKind,
        query: Query,
        namespace: Option<&str>,
        name: &str,
    ) -> Fact<Option<DynamicObject>> {
        Ok(self.read(gvk, query, &store::key(namespace, name))?.pop())
    }

    pub fn api_resource(&self, gvk: &GroupVersionKind) -> Fact<Option<ApiResource>> {
        Ok(self.versions(gvk)?.into_iter().map(|(api, _)| api).find(|api| api.version == gvk.version))
    }

    /// Every served version of the kind, the preferred one first.
    pub fn versions(&self, gvk: &GroupVersionKind) -> Fact<Vec<(ApiResource, Scope)>> {
        self.observer.cache.discovery.versions(gvk, &self.observer.changed)
    }

    /// Whether a watch that is already open, and that selects on no label, has no such object.
    pub(crate) fn is_known_absent(&self, gvk: &GroupVersionKind, key: &ObjectKey) -> bool {
        let namespace = key.namespace.as_deref();
        let is_open = |query: &Query| self.observer.read.borrow().contains_key(&(gvk.clone(), query.clone()));
        let queries = [Query::all().within(namespace).named(&key.name), Query::managed(gvk)];
        let open = queries.into_iter().find(|query| query.labels.selects_all() && is_open(query));
        open.is_some_and(|query| self.find_dynamic(gvk, query, namespace, &key.name) == Ok(None))
    }

    /// Asks for this reading to be repeated, rather than used, once something has changed or `deadline` has come.
    pub fn incomplete_until(&self, deadline: Instant) {
        if deadline > Instant::now() {
            bring_forward(&self.incomplete_until, deadline);
        }
    }

    /// Runs `read` without waiting for new watches. One that has not listed yet gives an error, and its list later
    /// wakes the reader.
    pub fn without_waiting<T>(&self, read: impl FnOnce() -> T) -> T {
        let before = self.incomplete_until.get();
        let result = read();
        if self.observer.patience.is_none() {
            self.incomplete_until.set(before);
        }
        result
    }

    /// For a search whose empty result lets a removal go ahead, such as "is any model left?". A watch may lag, so an
    /// empty result is confirmed on new watches, whose lists are current. Those stay open as long as each reconcile
    /// repeats the search, so call this only once the removal is due.
    pub fn double_checked<T>(&self, search: impl Fn() -> Fact<T>) -> Fact<T>
    where
        for<'a> &'a T: IntoIterator,
    {
        let found = search()?;
        if found.into_iter().next().is_some() {
            return Ok(found);
        }
        let before = self.is_double_checking.replace(true);
        let result = search();
        self.is_double_checking.set(before);
        result
    }

    /// Asks for another reconcile at `time`, even if nothing changes.
    pub fn requeue_at(&self, time: Instant) {
        bring_forward(&self.observer.requeue_at, time);
    }

    pub(super) fn reader(&self) -> Arc<Notify> {
        self.observer.waker()
    }

    fn read(&self, gvk: &GroupVersionKind, query: Query, key: &str) -> Fact<Vec<DynamicObject>> {
        let mut objects = Vec::from_iter(self.read_text(gvk, query.clone(), key)?.objects());
        for object in self.observer.overlay.iter().filter(|object| object.gvk() == *gvk) {
            if key == ANY || *key == *store::key(None, &object.key().name) {
                objects.retain(|live| live.metadata.name != object.metadata.name);
                objects.extend(serde_json::from_value(query.project(object.clone())).ok());
            }
        }
        Ok(objects)
    }

    fn read_text(&self, gvk: &GroupVersionKind, query: Query, key: &str) -> Fact<Snapshot> {
        let Some(api) = self.api_resource(gvk)? else { return Ok(Snapshot::default()) };
        let Observer { cache, read, changed, churned, .. } = self.observer;
        let mut read = read.borrow_mut();
        let query = Query { is_double_check: self.is_double_checking.get(), ..query };
        let watch = read.entry((gvk.clone(), query.clone())).or_insert_with(|| cache.watch(&api, &query));
        let question = (Arc::as_ptr(watch).addr(), key.to_owned());
        if let Some(answer) = self.seen.borrow().get(&question) {
            return answer.clone();
        }
        let is_rate_limited = query.is_rate_limited && watch.shared.store.lock().has_listed_any();
        let Some(objects) = watch.read(key, if is_rate_limited { churned } else { changed }) else {
            self.incomplete_until(watch.list_deadline(self.list_timeout));
            let message = format!("the API server has not listed {} yet", query.describe(&gvk.kind));
            let failure = Failure::new(Class::NotFound, message);
            self.missed.borrow_mut().get_or_insert_with(|| failure.clone());
            return Err(failure);
        };
        self.seen.borrow_mut().insert(question, objects.clone());
        objects
    }
}

fn bring_forward(time: &Cell<Option<Instant>>, to: Instant) {
    time.set(Some(time.get().map_or(to, |earlier| earlier.min(to))));
}
