//! The custom resources of dsc-operator: their types, defaults and validation rules.
//!
//! Each kind is a kube resource, so `kube::Api<DataScienceCluster>` reads and writes it.
//!
//! A field's doc comment is its description in the CRD, so it speaks to an admin. A type's `Default` is also the
//! source of the schema's defaults, so the two cannot differ.

pub mod components;
pub mod crds;
pub mod dsc;
pub mod dsci;
pub mod images;
pub mod infrastructure;
pub mod names;
pub mod patches;
pub mod placement;
pub mod services;
pub mod status;

mod definition;
mod limits;
mod quantity;
mod reason;
mod schema;
mod state;

pub use quantity::Quantity;
pub use reason::{Advice, Reason};
pub use state::ManagementState;
