//! What the platform needs of other projects: how each is detected, and when it is ready.

pub mod authorino;
pub mod knative;
pub mod managed;
pub mod mesh;
pub mod olm;
pub mod operator;
