//! What the platform needs of other projects. Each module detects one of them, and configures it where that is ours to do.
//!
//! [`table`] describes their operators, and [`install`] is the service that installs those that are missing.

pub mod authorino;
pub mod evidence;
pub mod gateway_api;
pub mod install;
pub mod kinds;
pub mod knative;
pub mod managed;
pub mod mesh;
pub mod olm;
pub mod operator;
pub mod settings;
pub mod table;
