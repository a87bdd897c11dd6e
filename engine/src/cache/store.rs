//! What one watch holds: the objects that it has delivered, and over them our own writes that it has yet to deliver.
//!
//! Resource versions are only ever compared for equality. A watch delivers every version in order, so a write is
//! pending until its own version comes by, or until a list that began after it has ended.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
    time::Duration,
};

use kube::{
    api::{DynamicObject, ObjectMeta},
    runtime::watcher::Event,
};
use tokio::time::Instant;

use super::{
    Query,
    waiters::{ANY, Waiters},
};
use crate::Fact;

/// A watch that has not delivered a write of ours for this long is taken to hang, and lists again.
const DELIVERY_TIMEOUT: Duration = Duration::from_secs(15);
/// A watch may deliver a write before its answer arrives, so the latest deliveries are remembered.
const REMEMBERED_DELIVERIES: usize = 64;

/// Any tenant can put our label on their objects. So a watch holds only this much of what no reader has asked for.
const MAX_UNASKED_BYTES: usize = 1 << 20;

type Key = Box<str>;

pub fn key(namespace: Option<&str>, name: &str) -> Key {
    format!("{}/{name}", namespace.unwrap_or_default()).into()
}

fn key_of(meta: &ObjectMeta) -> Key {
    key(meta.namespace.as_deref(), meta.name.as_deref().unwrap_or_default())
}

fn hash(key: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

/// What became of an object that we wrote.
#[derive(Clone, Copy)]
pub enum Write<'a> {
    Stored(&'a DynamicObject),
    Deleted(&'a ObjectMeta),
}

#[derive(Default)]
pub struct Store {
    query: Query,
    delivered: BTreeMap<Key, Entry>,
    /// The list that is being read.
    listed: BTreeMap<Key, Entry>,
    pending: BTreeMap<Key, Pending>,
    /// The resource versions of the latest events, and the UIDs of the objects that they deleted.
    recent: VecDeque<String>,
    /// The keys that have been read.
    asked: HashSet<Key>,
    /// The size of the objects that were stored although no reader had asked for them, since the last list began.
    unasked_bytes: usize,
    /// The hashes of the keys of the objects that were dropped because of [`MAX_UNASKED_BYTES`].
    passed_over: HashSet<u64>,
    /// `None` until the first list has ended or failed.
    pub health: Option<Fact<()>>,
    pub waiters: Waiters,
}

struct Entry {
    resource_version: Option<String>,
    /// As text, which takes a tenth of the memory of a parsed value.
    json: Arc<str>,
}

struct Pending {
    /// `None` for an object that we deleted, or that the query no longer selects.
    json: Option<Arc<str>>,
    resource_version: Option<String>,
    uid: Option<String>,
    /// `None` once a list has begun, as that will show the write.
    deadline: Option<Instant>,
}

impl Store {
    pub fn new(query: Query) -> Self {
        Self { query, ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<&Arc<str>> {
        match self.pending.get(key) {
            Some(pending) => pending.json.as_ref(),
            None => self.delivered.get(key).map(|entry| &entry.json),
        }
    }

    /// Each object's key and JSON, in the order of the keys.
    pub fn all(&self) -> BTreeMap<&str, &Arc<str>> {
        self.delivered.keys().chain(self.pending.keys()).filter_map(|key| Some((&**key, self.get(key)?))).collect()
    }

    /// Notes that `key` is read. Says whether the watch must list again, as it has passed that object over.
    pub fn ask(&mut self, key: &str) -> bool {
        if self.asked.contains(key) {
            return false;
        }
        self.asked.insert(key.into());
        if key == ANY { !std::mem::take(&mut self.passed_over).is_empty() } else { self.passed_over.remove(&hash(key)) }
    }

    /// The object's entry, unless it is passed over.
    fn admit(&mut self, key: &str, object: DynamicObject) -> Option<Entry> {
        let is_unasked = object.metadata.namespace.is_some() && !self.asked.contains(ANY) && !self.asked.contains(key);
        let entry = self.entry(object);
        if is_unasked {
            if self.unasked_bytes + entry.json.len() > MAX_UNASKED_BYTES {
                self.passed_over.insert(hash(key));
                return None;
            }
            self.unasked_bytes += entry.json.len();
        }
        Some(entry)
    }

    pub fn has_listed_any(&self) -> bool {
        self.health == Some(Ok(())) && !self.delivered.is_empty()
    }

    /// When the watch is to list again, unless it delivers our writes first.
    pub fn relist_at(&self) -> Option<Instant> {
        self.pending.values().filter_map(|pending| pending.deadline).min()
    }

    pub fn record(&mut self, write: Write) {
        let (meta, stored) = match write {
            Write::Stored(object) => (&object.metadata, Some(object)),
            Write::Deleted(meta) => (meta, None),
        };
        let key = key_of(meta);
        let uid = meta.uid.clone();
        let resource_version = stored.and(meta.resource_version.clone());
        let selected = stored.filter(|object| self.query.selects(object));
        let is_delivered = [&resource_version, &uid].into_iter().flatten().any(|mark| self.recent.contains(mark))
            || self.delivered.get(&key).is_some_and(|entry| entry.resource_version == resource_version);
        if !is_delivered && (selected.is_some() || self.get(&key).is_some()) {
            let json = selected.map(|object| self.entry(object.clone()).json);
            let pending = Pending { json, resource_version, uid, deadline: Some(Instant::now() + DELIVERY_TIMEOUT) };
            self.change(&key, |store| drop(store.pending.insert(key.clone(), pending)));
        }
    }

    pub fn take(&mut self, event: Fact<Event<DynamicObject>>) {
        match event {
            Ok(Event::Init) => {
                self.listed.clear();
                self.unasked_bytes = 0;
                self.pending.values_mut().for_each(|pending| pending.deadline = None);
            }
            Ok(Event::InitApply(object)) => {
                let key = key_of(&object.metadata);
                if let Some(entry) = self.admit(&key, object) {
                    self.listed.insert(key, entry);
                }
            }
            Ok(Event::InitDone) => self.finish_list(),
            Ok(Event::Apply(object)) => {
                let key = key_of(&object.metadata);
                let resource_version = object.metadata.resource_version.clone();
                let entry = self.admit(&key, object);
                self.change(&key, |store| {
                    store.note_delivery(&key, resource_version);
                    match entry {
                        Some(entry) => store.delivered.insert(key.clone(), entry),
                        None => store.delivered.remove(&key),
                    };
                });
            }
            Ok(Event::Delete(DynamicObject { metadata, .. })) => {
                let key = key_of(&metadata);
                self.change(&key, |store| {
                    store.note_delivery(&key, metadata.uid);
                    store.passed_over.remove(&hash(&key));
                    store.delivered.remove(&key);
                });
            }
            Err(failure) => self.set_health(Err(failure)),
        }
    }

    fn entry(&self, object: DynamicObject) -> Entry {
        let resource_version = object.metadata.resource_version.clone();
        Entry { resource_version, json: self.query.project(object).to_string().into() }
    }

    /// Wakes the readers of `key` if `edit` changes what they would read.
    fn change(&mut self, key: &str, edit: impl FnOnce(&mut Self)) {
        let before = self.get(key).cloned();
        edit(self);
        if before.as_ref() != self.get(key) {
            self.waiters.wake(key);
        }
    }

    /// `mark` is the event's resource version, or the UID of the object that it deletes.
    fn note_delivery(&mut self, key: &str, mark: Option<String>) {
        if self.pending.get(key).is_some_and(|pending| [&pending.resource_version, &pending.uid].contains(&&mark)) {
            self.pending.remove(key);
        }
        self.recent.truncate(REMEMBERED_DELIVERIES - 1);
        self.recent.push_front(mark.unwrap_or_default());
    }

    fn finish_list(&mut self) {
        let listed = std::mem::take(&mut self.listed);
        if !self.all().into_iter().eq(listed.iter().map(|(key, entry)| (&**key, &entry.json))) {
            self.waiters.wake_all();
        }
        self.pending.retain(|key, pending| {
            let is_listed = match listed.get(key) {
                Some(entry) => entry.resource_version == pending.resource_version,
                None => pending.json.is_none(),
            };
            pending.deadline.is_some() && !is_listed
        });
        // After a restore of etcd, the same versions and UIDs may come again.
        self.recent.clear();
        self.delivered = listed;
        self.set_health(Ok(()));
    }

    fn set_health(&mut self, health: Fact<()>) {
        if self.health.as_ref() != Some(&health) {
            self.health = Some(health);
            self.waiters.wake_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::object::MetaExt;

    /// The versions are out of numeric order on purpose.
    fn object(version: &str) -> DynamicObject {
        let metadata = json!({"name": "a", "uid": "u", "resourceVersion": version, "labels": {"ours": "yes"}});
        serde_json::from_value(json!({"metadata": metadata})).unwrap()
    }

    fn list(store: &mut Store, versions: &[&str]) {
        let objects = versions.iter().map(|version| Event::InitApply(object(version)));
        [Event::Init].into_iter().chain(objects).chain([Event::InitDone]).for_each(|event| store.take(Ok(event)));
    }

    fn holding(versions: &[&str]) -> Store {
        let mut store = Store::new(Query::all().labelled("ours", "yes"));
        list(&mut store, versions);
        store
    }

    fn version(store: &Store) -> Option<String> {
        let object: Value = serde_json::from_str(store.get("/a")?).unwrap();
        object["metadata"]["resourceVersion"].as_str().map(Into::into)
    }

    #[test]
    fn a_write_hides_earlier_versions_until_it_is_delivered() {
        let mut store = holding(&["9"]);
        store.record(Write::Stored(&object("3")));
        for (delivered, read) in [("8", "3"), ("3", "3"), ("1", "1")] {
            assert_eq!(store.relist_at().is_some(), read == "3");
            store.take(Ok(Event::Apply(object(delivered))));
            assert_eq!(version(&store).unwrap(), read);
        }
    }

    #[test]
    fn an_answer_that_comes_after_its_event_hides_nothing() {
        let mut store = holding(&[]);
        store.take(Ok(Event::Apply(object("3"))));
        store.take(Ok(Event::Apply(object("2"))));
        store.record(Write::Stored(&object("3")));
        assert_eq!((version(&store).unwrap(), store.relist_at()), ("2".into(), None));
        store.take(Ok(Event::Delete(object("1"))));
        store.record(Write::Stored(&object("0")));
        assert_eq!((version(&store), store.relist_at()), (None, None));
    }

    #[test]
    fn what_we_deleted_or_unlabelled_is_gone_at_once() {
        let deleted = object("9").metadata;
        let unlabelled = object("3").with_label("ours", "no");
        for write in [Write::Deleted(&deleted), Write::Stored(&unlabelled)] {
            let mut store = holding(&["9"]);
            store.record(write);
            assert!(store.all().is_empty());
            store.take(Ok(Event::Delete(object("3"))));
            assert_eq!(store.relist_at(), None);
        }
    }

    #[test]
    fn a_later_list_is_the_truth_and_an_earlier_one_is_not() {
        let mut store = holding(&["9"]);
        store.take(Ok(Event::Init));
        store.record(Write::Stored(&object("3")));
        store.take(Ok(Event::InitApply(object("9"))));
        store.take(Ok(Event::InitDone));
        assert_eq!(version(&store).unwrap(), "3");
        list(&mut store, &["9"]);
        assert_eq!((version(&store).unwrap(), store.relist_at()), ("9".into(), None));
    }

    #[test]
    fn what_nobody_reads_takes_bounded_memory_and_is_listed_again_when_it_is_read() {
        let large = |number: usize| {
            let metadata = crate::object::namespaced("team", &number.to_string());
            DynamicObject { types: None, metadata, data: serde_json::json!({"data": "x".repeat(100_000)}) }
        };
        let list = |store: &mut Store| {
            let objects = (0..100).map(|number| Event::InitApply(large(number)));
            [Event::Init].into_iter().chain(objects).chain([Event::InitDone]).for_each(|event| store.take(Ok(event)));
        };
        let mut store = Store::default();
        assert!(!store.ask("team/98"));
        list(&mut store);
        assert!(store.all().values().map(|json| json.len()).sum::<usize>() < 2 * MAX_UNASKED_BYTES);
        assert!(store.get("team/98").is_some() && store.get("team/99").is_none());
        assert_eq!(
            ["team/0", "team/absent", "team/99", "team/99"].map(|key| store.ask(key)),
            [false, false, true, false]
        );
        list(&mut store);
        assert!(store.get("team/99").is_some());
    }
}
