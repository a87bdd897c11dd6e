//! The admission hooks for users' workloads, such as models and Notebooks. Several components need them, so they live
//! outside `components`.

mod additions;
mod amounts;
pub mod cel;
pub mod connections;
pub mod hardware_profile;
mod runtimes;
mod workload;

use kube::api::ApiResource;

pub use self::{
    runtimes::ServingRuntime,
    workload::{InferenceService, LLMInferenceService, Notebook, QUEUE, Workload, parse},
};
use crate::admission::Rule;

pub fn rules_for_models() -> Vec<Rule> {
    let llm = ApiResource::erase::<LLMInferenceService>(&());
    // Open Data Hub 2.35 has only the older version.
    let older = ApiResource { version: "v1alpha1".into(), ..llm.clone() };
    let kinds = vec![ApiResource::erase::<InferenceService>(&()), llm, older];
    let [named, dropped] = hardware_profile::rules("inferenceservice", &kinds);
    vec![connections::model::rule(kinds), named, dropped]
}

pub fn rules_for_notebooks() -> Vec<Rule> {
    let [named, dropped] = hardware_profile::rules("notebook", &[ApiResource::erase::<Notebook>(&())]);
    vec![connections::notebook::rule(), named, dropped]
}
