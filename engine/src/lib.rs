//! Makes a cluster match a plan, and says how far it has come. It knows no component.
//!
//! ```text
//! cache ─▶ Controller ─▶ plan ─▶ apply ─▶ status
//! ```
//!
//! A [`Reconciler`] runs those steps for one [`Controller`], whenever something that it read has changed.

pub mod apply;
pub mod cache;
pub mod digest;
pub mod json;
pub mod leader;
pub mod metrics;
pub mod object;
pub mod ownership;
pub mod plan;
pub mod quantity;
pub mod readiness;
pub mod status;
pub mod workload;

mod anchor;
mod backoff;
mod client;
mod condition;
mod controller;
mod failure;
mod fence;
mod reconciler;
mod recovery;
mod role;
mod runner;

pub use backoff::Backoff;
pub use client::{Client, with_timeout};
pub use condition::{Condition, Severity};
pub use controller::{Controller, Descriptor, Prerequisite};
pub use failure::{Class, Fact, Failure, Refusal};
pub use fence::WriteFence;
pub use reconciler::Reconciler;
pub use recovery::OwnableKinds;
pub use role::Role;
pub use runner::Runner;

/// What nearly every controller needs.
pub mod prelude {
    pub use dsc_operator_api::Reason;
    pub use kube::{ResourceExt, api::DynamicObject};

    pub use crate::{
        Condition, Fact, Failure, Severity,
        cache::{Query, View},
        json::JsonExt,
        object::{DynamicExt, MetaExt, ObjectKey, cluster_scoped, external::External, namespaced},
        plan::{Desired, Gate, Patch, Plan, Policy, Selection},
        readiness::Readiness,
    };
}
