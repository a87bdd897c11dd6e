//! How a controller reads the cluster. Reading a thing is what watches it, so no verdict can miss a change.

use std::{cell::RefCell, collections::HashMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::{sync::Notify, time::Instant};

use super::{
    Cache, Fact, Query,
    cache::{self, Watch},
    waiters::ANY,
};
use crate::{
    cluster::Endpoint,
    object::{Id, Kind, Object},
    retry::{Class, Failure},
};

/// How long a reading waits for a new watch's first list before it goes on without.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// A safety net, and the clock for renewing certificates. Otherwise every reader is woken by its watches.
pub const RESYNC: Duration = Duration::from_secs(600);

/// One controller's hold on the cache.
pub struct Observer {
    cache: Arc<Cache>,
    changed: Arc<Notify>,
    /// The watches read since the last [`Observer::release_unread`], and those read before it.
    read: HashMap<Query, Arc<Watch>>,
    unread: HashMap<Query, Arc<Watch>>,
    /// Answers to our own writes that not every watch has delivered yet.
    written: HashMap<Id, (Object, Delivery)>,
    /// Objects that `plan` takes the cluster to hold.
    imagined: Vec<Object>,
    look_again_at: Option<Instant>,
}

/// What the reads since the last [`Observer::release_unread`] found of a write. Several watches may hold one object,
/// so the first to deliver it says nothing of the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Delivery {
    Unread,
    Delivered,
    Lagging,
}

impl Observer {
    pub fn new(cache: Arc<Cache>) -> Self {
        let (changed, read, unread, written, imagined) = Default::default();
        Self { cache, changed, read, unread, written, imagined, look_again_at: None }
    }

    /// Runs `read` until all the watches that it needs have answered. Those that one run starts, list in parallel.
    pub async fn observe<T>(&mut self, read: impl Fn(&View) -> T) -> T {
        self.observe_within(PATIENCE, read).await
    }

    pub async fn observe_within<T>(&mut self, patience: Duration, read: impl Fn(&View) -> T) -> T {
        let mut missed_change = false;
        loop {
            let incomplete_until = {
                let view = View { observer: RefCell::new(self), patience, incomplete_until: RefCell::default() };
                let result = read(&view);
                match view.incomplete_until.into_inner() {
                    Some(deadline) => deadline,
                    None => {
                        // What woke us may concern an earlier reading of this pass.
                        if missed_change {
                            self.changed.notify_one();
                        }
                        return result;
                    }
                }
            };
            missed_change |= tokio::time::timeout_at(incomplete_until, self.changed.notified()).await.is_ok();
        }
    }

    /// Tells what `read` gives, and again whenever something that it read has changed. Never ends.
    pub async fn keep_reading<T>(mut self, read: impl Fn(&View) -> T, mut tell: impl FnMut(T)) {
        loop {
            tell(self.observe(&read).await);
            self.release_unread();
            self.changed(Instant::now() + RESYNC).await;
        }
    }

    /// Waits for a change to anything that was read, or for `deadline`.
    pub async fn changed(&mut self, deadline: Instant) {
        let deadline = self.look_again_at.take().map_or(deadline, |asked| asked.min(deadline));
        tokio::time::timeout_at(deadline, self.changed.notified()).await.ok();
    }

    /// Notifying it ends [`Self::changed`].
    pub fn waker(&self) -> Arc<Notify> {
        self.changed.clone()
    }

    /// Makes later reads return `object` until the cache has caught up with it.
    pub fn wrote(&mut self, object: Object) {
        if self.written.get(&object.id()).is_none_or(|(known, _)| recency(known) <= recency(&object)) {
            self.written.insert(object.id(), (object, Delivery::Unread));
        }
    }

    /// Makes later reads show `object` as being deleted until the cache has caught up with that.
    pub fn deleted(&mut self, mut object: Object) {
        object.set(&["metadata", "deletionTimestamp"], Timestamp::now().to_string());
        // It is kept until it is read again, which may be never.
        object.remove(&["metadata", "managedFields"]);
        self.wrote(object.kind().object("", "").with("metadata", object.at("/metadata").clone()));
    }

    /// Makes all later reads return a cluster-scoped `object`, whatever the cluster holds.
    pub fn imagine(&mut self, object: Object) {
        self.imagined.retain(|earlier| earlier.id() != object.id());
        self.imagined.push(object);
    }

    /// Lets go of the watches that were not read since the last call, such as those of a kind that has gone, and of
    /// the writes that all the others have delivered.
    pub fn release_unread(&mut self) {
        self.unread = std::mem::take(&mut self.read);
        self.written.retain(|_, (_, delivery)| std::mem::replace(delivery, Delivery::Unread) != Delivery::Delivered);
    }

    fn newest(&mut self, cached: Object) -> Object {
        let Some(of_cached) = recency(&cached).filter(|_| !self.written.is_empty()) else { return cached };
        let Some((written, delivery)) = self.written.get_mut(&cached.id()) else { return cached };
        let lags = recency(written) > Some(of_cached);
        *delivery = Delivery::max(*delivery, if lags { Delivery::Lagging } else { Delivery::Delivered });
        if lags { written.clone() } else { cached }
    }
}

/// Sorts later states of an object last. A deletion has no version of its own, and follows the one that it named.
fn recency(object: &Object) -> Option<(u128, bool)> {
    Some((object.version().parse().ok()?, object.is_terminating()))
}

/// The cluster as the caches have it. Reads return at once, and a kind that is not served has no objects.
pub struct View<'a> {
    observer: RefCell<&'a mut Observer>,
    patience: Duration,
    incomplete_until: RefCell<Option<Instant>>,
}

impl View<'_> {
    /// Every served version of `kind`, the preferred one first.
    pub fn versions(&self, kind: &Kind) -> Fact<Vec<Endpoint>> {
        let observer = self.observer.borrow();
        observer.cache.discovery.versions(kind, &observer.changed)
    }

    pub fn endpoint(&self, kind: &Kind) -> Fact<Option<Endpoint>> {
        Ok(self.versions(kind)?.into_iter().find(|at| at.kind == *kind))
    }

    pub fn serves(&self, kind: &Kind) -> Fact<bool> {
        Ok(self.endpoint(kind)?.is_some())
    }

    pub fn list(&self, query: &Query) -> Fact<Vec<Object>> {
        self.read(query, ANY)
    }

    /// One object, through a watch of its own. `namespace` is empty for a cluster-scoped kind.
    pub fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Fact<Option<Object>> {
        if name.is_empty() {
            return Ok(None);
        }
        self.find(&Query::all(kind).within(namespace).named(name), namespace, name)
    }

    /// One of the objects that `query` follows. Changes to the others do not wake the reader.
    pub fn find(&self, query: &Query, namespace: &str, name: &str) -> Fact<Option<Object>> {
        Ok(self.read(query, &cache::key(namespace, name))?.pop())
    }

    /// An object that the platform made, or any namespace or CRD.
    pub fn own(&self, kind: &Kind, namespace: &str, name: &str) -> Fact<Option<Object>> {
        self.find(&Query::platform(kind), namespace, name)
    }

    /// Whether a watch that is already open, and that selects on no label, has no such object.
    pub fn is_surely_absent(&self, kind: &Kind, id: &Id) -> bool {
        let queries = [Query::all(kind).within(&id.namespace).named(&id.name), Query::platform(kind)];
        let is_open = |query: &&Query| query.labels.is_empty() && self.observer.borrow().read.contains_key(query);
        let is_missing = |query| matches!(self.find(query, &id.namespace, &id.name), Ok(None));
        // One that we have just made may not have arrived.
        !self.observer.borrow().written.contains_key(id) && queries.iter().find(is_open).is_some_and(is_missing)
    }

    /// What to notify when something outside the cache, which this reading used, has changed.
    pub fn reader(&self) -> Arc<Notify> {
        self.observer.borrow().waker()
    }

    /// Asks for this reading to be repeated, rather than used, once the reader is notified or `deadline` has come.
    pub fn incomplete_until(&self, deadline: Instant) {
        if deadline > Instant::now() {
            self.incomplete_until.replace_with(|earlier| Some(earlier.map_or(deadline, |e| e.min(deadline))));
        }
    }

    /// Asks for another pass at `time`, even if nothing changes.
    pub fn look_again_at(&self, time: Instant) {
        let asked = &mut self.observer.borrow_mut().look_again_at;
        *asked = Some(asked.map_or(time, |earlier| earlier.min(time)));
    }

    fn read(&self, query: &Query, key: &str) -> Fact<Vec<Object>> {
        let Some(at) = self.endpoint(&query.kind)? else { return Ok(Vec::new()) };
        let mut observer = self.observer.borrow_mut();
        let Observer { cache, read, changed, .. } = &mut **observer;
        let watch = read.entry(query.clone()).or_insert_with(|| cache.watch(&at, query)).clone();
        let Some(objects) = watch.read(key, changed) else {
            self.incomplete_until(watch.awaited_until(self.patience));
            return Err(Failure::new(Class::NotYet, format!("the API server has not listed {query} yet")));
        };
        let mut objects: Vec<_> = objects?.into_iter().map(|object| observer.newest(object)).collect();
        let is_asked_for =
            |it: &&Object| it.is(&query.kind) && (key == ANY || key == cache::key(it.namespace(), it.name()));
        for imagined in observer.imagined.iter().filter(is_asked_for) {
            objects.retain(|live| live.id() != imagined.id());
            objects.push(query.reduce(imagined.clone()));
        }
        Ok(objects)
    }
}
