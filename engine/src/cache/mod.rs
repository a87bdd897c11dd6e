//! The watches that all controllers share. One starts when it is first read, and stops when its last reader lets go.

mod discovery;
mod listing;
mod observable;
mod query;
mod rediscovery;
mod reflector;
mod snapshot;
mod store;
mod view;
mod waiters;
mod watch;
mod watches;

pub use self::{
    observable::Observable,
    query::Query,
    reflector::{Reflector, Summary},
    snapshot::Snapshot,
    view::{Observer, RESYNC_PERIOD, View},
    watch::{Events, watch},
    watches::Cache,
};
pub(crate) use self::{store::Write, watches::LIST_TIMEOUT};
