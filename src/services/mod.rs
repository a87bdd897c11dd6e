//! What the DSCInitialization sets up for all components.

pub mod auth;
pub mod ca_bundle;
pub mod mesh;
pub mod monitoring;
pub mod prerequisites;
pub mod secret_generator;
