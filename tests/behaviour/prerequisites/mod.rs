//! The operators and CRDs that the platform installs for itself.

mod charts;
mod init;
mod olm;
mod real_charts;
