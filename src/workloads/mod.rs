//! The admission hooks for users' workloads, such as models and Notebooks. Several components need them, so they live
//! outside `components`.

mod amounts;
pub mod cel;
pub mod connections;
pub mod hardware_profile;
mod runtimes;
mod workload;

use kube::api::ApiResource;

pub use self::workload::{InferenceService, Notebook, QUEUE, Workload, parse};
use crate::admission::Rule;

pub fn rules_for_models() -> Vec<Rule> {
    vec![connections::model::rule(), hardware_profile::rule(ApiResource::erase::<InferenceService>(&()))]
}

pub fn rules_for_notebooks() -> Vec<Rule> {
    vec![connections::notebook::rule(), hardware_profile::rule(ApiResource::erase::<Notebook>(&()))]
}
