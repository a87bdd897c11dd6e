//! Puts the guard of `src/guard` into the models that need one, and keeps it there.
//!
//! It goes into the template of a model's Deployment, so that a pod starts without the operator. KServe and Knative
//! keep writing their own version of that Deployment, and the hook wires each of those writes again.

pub mod hook;
pub mod parts;
pub mod policies;
pub mod rollout;
pub mod settings;
mod wiring;

/// Label of a Deployment, a pod, a Service, an InferencePool or a NetworkPolicy that is wired to the guard.
pub const GUARDED: &str = "dsc-operator.opendatahub.io/guarded";
