//! Connections: Secrets that a workload names in an annotation, and that admission wires into its spec.

pub mod model;
pub mod notebook;

mod parts;
mod secrets;

const CONNECTIONS: &str = "opendatahub.io/connections";
/// None of the platform's own field managers, which would mark what is made for a user as ours.
const MANAGER: &str = "dsc-operator-admission";
