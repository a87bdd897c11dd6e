//! What the DSCInitialization sets up for all components.

pub mod auth;
pub mod ca_bundle;
pub mod gateway;
pub mod monitoring;
pub mod namespace_defaults;
pub mod profiles;
pub mod secret_generator;
