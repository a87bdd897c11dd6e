//! What the commands can tell of KServe without a cluster.

pub mod check;
pub mod images;
pub mod knative_schema;
pub mod schemas;
