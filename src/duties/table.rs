//! A watch over very many objects that keeps only a few bytes of each, and nothing of those that do not matter.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::queue::{Key, Queue};
use crate::{
    cluster::{Cluster, Endpoint},
    object::Object,
    observe::{
        Detail, Fact, Query,
        watch::{self, Change},
    },
};

pub struct Table<Row> {
    at: Endpoint,
    state: Mutex<State<Row>>,
}

struct State<Row> {
    rows: HashMap<Key, Row>,
    /// `None` before the first list.
    health: Option<Fact<()>>,
}

impl<Row: Clone> Table<Row> {
    pub fn new(at: Endpoint) -> Self {
        Self { at, state: Mutex::new(State { rows: HashMap::new(), health: None }) }
    }

    pub fn at(&self) -> &Endpoint {
        &self.at
    }

    pub fn health(&self) -> Option<Fact<()>> {
        self.state.lock().health.clone()
    }

    pub fn is_current(&self) -> bool {
        self.health() == Some(Ok(()))
    }

    pub fn get(&self, key: &str) -> Option<Row> {
        self.state.lock().rows.get(key).cloned()
    }

    pub fn map<T, All: FromIterator<T>>(&self, each: impl Fn(&Key, &Row) -> T) -> All {
        self.state.lock().rows.iter().map(|(key, row)| each(key, row)).collect()
    }

    pub fn keys(&self) -> Vec<Key> {
        self.map(|key, _| key.clone())
    }

    /// Follows the metadata of the objects called `name`, or of all, for ever. `reduce` gives an object's key and what
    /// to keep of it. A row that changes is added to `queue`, and `listed` is called when any may have.
    pub async fn follow(
        &self,
        cluster: &Cluster,
        name: &str,
        reduce: impl Fn(&Object) -> (Key, Option<Row>),
        queue: &Queue,
        listed: impl Fn(),
    ) where
        Row: PartialEq,
    {
        let query = Query::all(&self.at.kind).named(name).keeping(Detail::Metadata);
        let mut incoming = HashMap::new();
        let put = |key: Key, row: Option<Row>| {
            let earlier = match row.clone() {
                Some(row) => self.state.lock().rows.insert(key.clone(), row),
                None => self.state.lock().rows.remove(&key),
            };
            if earlier != row {
                queue.add(key);
            }
        };
        let take = |change| match change {
            Change::ListStarted => incoming.clear(),
            Change::Listed(object) => {
                let (key, row) = reduce(&object);
                incoming.extend(row.map(|row| (key, row)));
            }
            Change::ListDone => {
                let fresh = State { rows: std::mem::take(&mut incoming), health: Some(Ok(())) };
                let earlier = std::mem::replace(&mut *self.state.lock(), fresh);
                // Those that went unseen are among them.
                queue.add_all(earlier.rows.into_keys());
                listed();
            }
            Change::Updated(object) => {
                let (key, row) = reduce(&object);
                put(key, row);
            }
            Change::Deleted(object) => put(reduce(&object).0, None),
            Change::Unreadable(failure) => {
                self.state.lock().health = Some(Err(failure));
                listed();
            }
        };
        watch::follow(cluster.client(), self.at.clone(), query, take).await;
    }
}
