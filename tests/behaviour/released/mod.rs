//! What the last release promised, checked against its binary.
//!
//! `hack/build-released` says how to run these.

mod command_line;
mod compare;
mod crds;
mod metrics;
mod reports;
mod samples;
mod upgrade;

use std::path::PathBuf;

use crate::support::*;

const PACKAGES: &[Package] = &[Package::ServiceMesh, Package::Serverless, Package::Authorino];

/// The released binary, and today's.
fn binaries() -> Result<[PathBuf; 2]> {
    Ok([program_in("RELEASED")?, BINARY.into()])
}
