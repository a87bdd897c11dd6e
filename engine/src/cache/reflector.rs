//! kube's reflector store for very many objects. It keeps a summary of each, and nothing of those that do not matter.

use futures::StreamExt;
use kube::{
    api::DynamicObject,
    runtime::{
        reflector::{Lookup, ObjectRef, Store, store::Writer},
        watcher::Event,
    },
};
use parking_lot::Mutex;

use super::Events;
use crate::Fact;

/// What is kept of an object.
pub trait Summary: Lookup<DynamicType = ()> + Clone + PartialEq + 'static {
    fn of(object: &DynamicObject) -> Self;

    fn is_kept(_object: &DynamicObject) -> bool {
        true
    }
}

pub struct Reflector<K: Summary> {
    pub store: Store<K>,
    writer: Mutex<Writer<K>>,
    health: Mutex<Option<Fact<()>>>,
}

impl<K: Summary> Default for Reflector<K> {
    fn default() -> Self {
        let (store, writer) = kube::runtime::reflector::store();
        Self { store, writer: writer.into(), health: None.into() }
    }
}

impl<K: Summary> Reflector<K> {
    /// Whether the store is current. `None` before the first list.
    pub fn health(&self) -> Option<Fact<()>> {
        self.health.lock().clone()
    }

    /// Never ends. `changed` hears of each summary that comes, changes or goes, and `listed` that any may have.
    pub async fn run(&self, mut events: Events, changed: impl Fn(ObjectRef<K>), listed: impl Fn()) {
        let write = |event| self.writer.lock().apply_watcher_event(&event);
        let conclude = |health| {
            *self.health.lock() = Some(health);
            listed();
        };
        let update = |object: &DynamicObject, is_kept: bool| {
            let summary = K::of(object);
            let key = ObjectRef::from_obj(&summary);
            if self.store.get(&key).as_deref() != is_kept.then_some(&summary) {
                write(if is_kept { Event::Apply(summary) } else { Event::Delete(summary) });
                changed(key);
            }
        };
        while let Some(event) = events.next().await {
            match event {
                Ok(Event::Init) => write(Event::Init),
                Ok(Event::InitApply(object)) if K::is_kept(&object) => write(Event::InitApply(K::of(&object))),
                Ok(Event::InitApply(_)) => {}
                Ok(Event::InitDone) => {
                    write(Event::InitDone);
                    conclude(Ok(()));
                }
                Ok(Event::Apply(object)) => update(&object, K::is_kept(&object)),
                Ok(Event::Delete(object)) => update(&object, false),
                Err(failure) => conclude(Err(failure)),
            }
        }
    }
}
