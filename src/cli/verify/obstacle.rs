//! Why a hop of `verify` has failed.

use dsc_operator_engine::Failure;

use crate::cli::connect::is_silence;

pub const SERVER_IS_SILENT: &str = "Check the API server, and run this again.";
pub const UNREADABLE: &str = "Run this as a user who may read that, and forward ports to the gateway's pods.";

/// Why a hop has not been passed, and what to do if that lasts.
#[derive(Debug)]
pub struct Obstacle {
    pub message: String,
    pub cure: &'static str,
}

impl From<Failure> for Obstacle {
    fn from(failure: Failure) -> Self {
        let cure = if is_silence(&failure.message) { SERVER_IS_SILENT } else { UNREADABLE };
        Self { message: failure.message, cure }
    }
}
