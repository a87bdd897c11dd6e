//! The services that the DSCInitialization sets up for all components.

mod auth;
mod gateway;
mod mesh;
mod monitoring;
mod prerequisites;

pub use self::{auth::*, gateway::*, mesh::*, monitoring::*, prerequisites::*};

pub const GROUP: &str = "services.platform.opendatahub.io";
