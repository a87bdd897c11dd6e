//! The DSCInitialization's `patches`. They are applied to each controller's finished plan, so no controller knows of them.

mod controller;
mod merge;
mod objects;

pub use self::{
    controller::apply_to_plans_of,
    merge::DIRECTIVE,
    objects::{apply, read},
};
