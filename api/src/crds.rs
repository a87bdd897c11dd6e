//! The CustomResourceDefinitions.
//!
//! kube derives each kind's names, scope and subresources. The schema is added here, as kube's own would make optional
//! fields nullable and fill in omitted blocks. So install what [`all`] returns, and not a kind's own `crd()`.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

pub use crate::definition::Definition;
use crate::{components, dsc, dsci, infrastructure, services};

/// The CRD of every kind that the operator defines.
pub fn all() -> Vec<CustomResourceDefinition> {
    definitions().map(Definition::crd).collect()
}

pub fn definitions() -> impl Iterator<Item = &'static Definition> {
    [&dsci::DEFINITION, &dsc::DEFINITION]
        .into_iter()
        .chain(components::DEFINITIONS)
        .chain([&components::MODEL_CONTROLLER, &components::MODULE])
        .chain([
            &services::AUTH,
            &services::GATEWAY_CONFIG,
            &services::MONITORING,
            &services::PREREQUISITES,
            &services::SERVICE_MESH,
        ])
        .chain([&infrastructure::HARDWARE_PROFILE])
}
