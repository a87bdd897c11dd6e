//! The first step of a pass: caches and API discovery, turned into plain facts.

mod cache;
mod discovery;
mod job;
mod listing;
mod query;
mod view;
mod waiters;
pub mod watch;

pub mod anticipate;
pub mod components;
pub mod ingress;
pub mod issuer;
pub mod knative;
pub mod kserve;
pub mod library;
pub mod mesh;
pub mod monitoring;
pub mod operators;
pub mod platform;
pub mod routing;
pub mod verdict;

pub use cache::Cache;
pub use query::{Detail, Query};
pub use verdict::Verdict;
pub use view::{Observer, PATIENCE, RESYNC, View};

/// Something known about the cluster, or the error that hides it. Unknown never means absent.
pub type Fact<T> = Result<T, crate::retry::Failure>;
