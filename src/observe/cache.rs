//! The watches that all controllers share. One starts when it is first read, and stops when its last reader lets go.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::Notify, task::JoinSet, time::Instant};

use super::{
    Fact, PATIENCE, Query,
    discovery::Discovery,
    waiters::{ANY, Waiters},
    watch::{self, Change},
};
use crate::{
    cluster::{Cluster, Endpoint},
    object::Object,
    retry::Failure,
};

pub struct Cache {
    pub(super) cluster: Cluster,
    pub(super) discovery: Discovery,
    watches: Mutex<HashMap<Query, Weak<Watch>>>,
}

impl Cache {
    pub fn new(cluster: Cluster) -> Arc<Self> {
        Arc::new(Self { cluster, discovery: Discovery::default(), watches: Mutex::default() })
    }

    /// Answers no more from what it holds, until it has listed it all again.
    pub fn distrust(&self) {
        for watch in self.watches.lock().values().filter_map(Weak::upgrade) {
            let mut store = watch.store.lock();
            (store.health, store.distrusted_at) = (None, Some(Instant::now()));
            watch.start_over.notify_one();
        }
    }

    pub(super) fn watch(&self, at: &Endpoint, query: &Query) -> Arc<Watch> {
        let mut watches = self.watches.lock();
        if let Some(running) = watches.get(query).and_then(Weak::upgrade) {
            return running;
        }
        watches.retain(|_, watch| watch.strong_count() > 0);
        let store = Arc::new(Mutex::new(Store::default()));
        let (start_over, mut task) = (Arc::new(Notify::new()), JoinSet::new());
        let (client, at, followed) = (self.cluster.client(), at.clone(), query.clone());
        let (filled, asked) = (store.clone(), start_over.clone());
        task.spawn(async move {
            loop {
                let fill = |change| filled.lock().take(change);
                tokio::select! {
                    biased;
                    () = asked.notified() => {}
                    () = watch::follow(client.clone(), at.clone(), followed.clone(), fill) => {}
                }
            }
        });
        let watch = Arc::new(Watch { store, started: Instant::now(), start_over, _task: task });
        watches.insert(query.clone(), Arc::downgrade(&watch));
        watch
    }
}

pub(super) struct Watch {
    store: Arc<Mutex<Store>>,
    started: Instant,
    start_over: Arc<Notify>,
    /// Dropping it ends the watch.
    _task: JoinSet<()>,
}

impl Watch {
    /// How long to wait for the list. A second one gets the most, as going on would take Ready from a healthy platform.
    pub fn awaited_until(&self, patience: Duration) -> Instant {
        self.store.lock().distrusted_at.map_or(self.started + patience, |since| since + PATIENCE)
    }

    /// The object under `key`, or all for [`ANY`]; `None` before the first answer. `reader` is woken when that changes.
    pub fn read(&self, key: &str, reader: &Arc<Notify>) -> Option<Fact<Vec<Object>>> {
        let mut store = self.store.lock();
        store.waiters.add(key, reader);
        let parse = |json: &str| serde_json::from_str(json).ok();
        Some(store.health.clone()?.map(|()| match key {
            ANY => store.objects.values().filter_map(|json| parse(json)).collect(),
            _ => store.objects.get(key).and_then(|json| parse(json)).into_iter().collect(),
        }))
    }

    /// The keys of all objects, without the cost of parsing them.
    pub fn keys(&self, reader: &Arc<Notify>) -> Option<Vec<Box<str>>> {
        let mut store = self.store.lock();
        store.waiters.add(ANY, reader);
        matches!(store.health, Some(Ok(()))).then(|| store.objects.keys().cloned().collect())
    }
}

pub(super) fn key(namespace: &str, name: &str) -> String {
    format!("{namespace}/{name}")
}

/// Objects are kept as JSON text, which takes a tenth of the memory of a parsed value.
type Objects = BTreeMap<Box<str>, Box<str>>;

#[derive(Default)]
struct Store {
    objects: Objects,
    listed: Objects,
    health: Option<Result<(), Failure>>,
    distrusted_at: Option<Instant>,
    waiters: Waiters,
}

impl Store {
    fn take(&mut self, change: Change) {
        let entry = |object: &Object| (key(object.namespace(), object.name()).into(), object.0.to_string().into());
        match change {
            Change::ListStarted => self.listed.clear(),
            Change::Listed(object) => self.listed.extend([entry(&object)]),
            Change::ListDone => {
                if self.objects != self.listed {
                    self.waiters.wake_all();
                }
                self.objects = std::mem::take(&mut self.listed);
                self.set_health(Ok(()));
            }
            Change::Updated(object) => {
                let (key, json): (Box<str>, Box<str>) = entry(&object);
                if self.objects.get(&key) != Some(&json) {
                    self.waiters.wake(&key);
                    self.objects.insert(key, json);
                }
            }
            Change::Deleted(object) => {
                let key = key(object.namespace(), object.name());
                self.objects.remove(key.as_str());
                self.waiters.wake(&key);
            }
            Change::Unreadable(failure) => self.set_health(Err(failure)),
        }
    }

    fn set_health(&mut self, health: Result<(), Failure>) {
        if self.health.as_ref() != Some(&health) {
            self.health = Some(health);
            self.waiters.wake_all();
        }
    }
}
