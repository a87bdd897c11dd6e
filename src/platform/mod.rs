//! The DataScienceCluster, the DSCInitialization, and what every component and service is built on.
//!
//! Nothing here names a component: `registry` holds the list, and hands it to the two parents.

pub mod capabilities;
pub mod cluster_domain;
pub mod dsc;
pub mod dsci;
pub mod images;
pub mod overrides;
pub mod patches;
pub mod placement;
pub mod rbac;
pub mod release;
pub mod selectors;
pub mod service_ca;
#[cfg(test)]
pub mod snapshots;
pub mod unsupported;

mod children;
mod component;
mod context;
mod definition;
mod initialization;
mod manifests;
mod offline;
mod registered;
mod resources;
mod settings;

pub use dsc_operator_api::dsci::OdhRelease;

pub use self::{
    component::{Component, Hold, Removal, Request},
    context::Context,
    definition::{Definition, ModuleNames, ReleaseFolders, Source},
    initialization::{
        all_initializations, dsci_in_force, initialization, initialization_digest, or_default_name,
        with_default_mesh_names,
    },
    manifests::Manifests,
    offline::{Offline, OfflineInput, Remark},
    registered::{Components, OF_MODULE, Registered, Services, all_definitions, for_release, register},
    resources::{active_spec, status, yaml_in_config_map},
    settings::{LOCK, OPERATOR_IMAGE, Product, Settings, pinned_tags},
};
use self::{
    initialization::{active_initialization_digest, missing_initialization, with_default_names},
    resources::{decode, decode_own},
};
