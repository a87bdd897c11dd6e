//! The services that the DSCInitialization sets up for all components.

mod auth;
mod mesh;
mod monitoring;

pub use self::{auth::*, mesh::*, monitoring::*};

pub const GROUP: &str = "services.platform.opendatahub.io";
