//! The one list of components and services.

use std::sync::Arc;

use dsc_operator_engine::Controller;

use crate::{
    components::{
        dashboard::Dashboard,
        kserve::{Kserve, ModelController, ModelMesh},
        kueue::Kueue,
        model_registry::ModelRegistry,
        pipelines::Pipelines,
        plain,
        trustyai::TrustyAi,
        workbenches::Workbenches,
    },
    platform::{
        Context, Definition,
        dsc::{Components, DscController},
        dsci::{DsciController, ServiceWarning, Services},
        register,
    },
    services::{auth::Auth, mesh::ServiceMesh, monitoring::Monitoring, prerequisites::Prerequisites},
};

/// In the order in which their manifests are rendered, and in which messages name them.
pub fn components() -> Components {
    vec![
        register(Kserve),
        register(plain::CODEFLARE),
        register(Dashboard),
        register(Pipelines),
        register(plain::FEAST),
        register(Kueue),
        register(plain::LLAMA_STACK),
        register(ModelController),
        register(ModelMesh),
        register(ModelRegistry),
        register(plain::RAY),
        register(plain::TRAINING),
        register(TrustyAi),
        register(Workbenches),
    ]
}

pub fn services() -> Services {
    vec![register(ServiceMesh), register(Monitoring::of(components())), register(Auth), register(Prerequisites)]
}

/// Each component's and service's kind, with its definition.
pub fn definitions() -> Vec<(String, Definition)> {
    let services = services().into_iter().map(|service| (service.gvk().kind, service.definition()));
    services.chain(components().into_iter().map(|component| (component.gvk().kind, component.definition()))).collect()
}

/// Parents come before their children.
pub fn controllers(context: &Arc<Context>, warnings: Vec<Arc<ServiceWarning>>) -> Vec<Box<dyn Controller>> {
    let mut all: Vec<Box<dyn Controller>> = vec![Box::new(DsciController {
        services: services(),
        components: components(),
        warnings,
        context: context.clone(),
    })];
    all.extend(services().into_iter().rev().map(|service| service.controller(context.clone())));
    all.push(Box::new(DscController { components: components(), context: context.clone() }));
    all.extend(components().into_iter().map(|component| component.controller(context.clone())));
    all
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_each_image_variable() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images.md")).unwrap();
        for (_, variable) in super::definitions().into_iter().flat_map(|(_, definition)| definition.image_variables()) {
            assert!(manual.contains(&format!("`{variable}`")), "docs/images.md lacks {variable}");
        }
    }
}
