//! Who is to be woken by a change.

use std::{collections::HashMap, sync::Arc};

use tokio::sync::Notify;

/// The key of a reader that cares about every change.
pub const ANY: &str = "";

/// Readers by the key that they read. Waking one also removes it: its next pass registers what it reads then.
#[derive(Default)]
pub struct Waiters(HashMap<Box<str>, Vec<Arc<Notify>>>);

impl Waiters {
    pub fn add(&mut self, key: &str, reader: &Arc<Notify>) {
        let readers = self.0.entry(key.into()).or_default();
        if !readers.iter().any(|known| Arc::ptr_eq(known, reader)) {
            readers.push(reader.clone());
        }
    }

    pub fn wake(&mut self, key: &str) {
        [key, ANY].iter().filter_map(|key| self.0.remove(*key)).flatten().for_each(|reader| reader.notify_one());
    }

    pub fn wake_all(&mut self) {
        self.0.drain().flat_map(|(_, readers)| readers).for_each(|reader| reader.notify_one());
    }
}
