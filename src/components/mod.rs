//! The components of the DataScienceCluster. Each has a row in `plain`, or else a file or a folder of its own.

pub mod dashboard;
mod entrance;
pub mod kserve;
pub mod kueue;
pub mod model_registry;
pub mod modules;
pub mod pipelines;
pub mod plain;
pub mod trustyai;
pub mod workbenches;
