//! Connections: Secrets that a workload names in an annotation, and that admission wires into its spec.

pub mod model;
pub mod notebook;

mod parts;
mod secrets;

const CONNECTIONS: &str = "opendatahub.io/connections";
/// The field manager of what the hooks create for a user. It differs from the platform's own managers, so that those
/// objects do not count as the platform's.
const MANAGER: &str = "dsc-operator-admission";
