//! Downloads, renders and caches manifests. It knows no component.
//!
//! ```text
//! Tree ─▶ RenderKey ─▶ kustomize or Helm ─▶ render cache ─▶ Rendered ─▶ objects ─▶ place
//! ```
//!
//! A [`Tree`] is rendered once, with placeholders for what the spec or the environment decides, and those are filled
//! in on every reconcile. The [`Store`] does the slow steps in the background.

pub mod dev_flags;
pub mod download;
pub mod yaml;

mod object;
mod params;
mod place;
mod placeholder;
mod releases;
mod render;
mod rendered;
mod store;
mod task;
mod tree;
mod version;

pub use place::{component_label, component_labels, place};
pub use render::{Program, RenderError, Renderer};
pub use rendered::Rendered;
pub use store::{Store, Trees};
pub use tree::{Chart, Params, RenderKey, Tree};
pub use version::Version;
