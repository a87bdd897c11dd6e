//! The services that the DSCInitialization sets up for all components.

mod auth;
mod mesh;
mod monitoring;
mod prerequisites;

pub use self::{auth::*, mesh::*, monitoring::*, prerequisites::*};

pub const GROUP: &str = "services.platform.opendatahub.io";
