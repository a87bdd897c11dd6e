//! The one list of components and services.

use std::sync::Arc;

use dsc_operator_engine::{Client, Controller, cache::Cache};

use crate::{
    admission::Hook,
    components::{
        dashboard::Dashboard,
        kserve,
        kserve::{Kserve, ModelController, ModelMesh},
        kueue::{Kueue, admission::QueueLabels},
        model_registry::ModelRegistry,
        pipelines::Pipelines,
        plain,
        trustyai::TrustyAi,
        workbenches::Workbenches,
    },
    platform::{
        Components, Context, Definition, Services,
        dsc::DscController,
        dsci::{DsciController, ServiceWarning},
        patches, register,
    },
    prerequisites::{install::Prerequisites, mesh::service::ServiceMesh},
    services::{auth::Auth, monitoring::Monitoring},
    workloads::{
        connections::{model::ModelConnections, notebook::NotebookConnections},
        hardware_profile::HardwareProfiles,
    },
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
    vec![
        register(ServiceMesh),
        register(Monitoring::of(components())),
        register(Auth),
        register(Prerequisites(kserve::needs::NEEDS)),
    ]
}

/// All are served, whichever components are enabled.
pub fn admission_hooks() -> Vec<Arc<dyn Hook>> {
    let of_workloads: [Arc<dyn Hook>; 4] = [
        Arc::new(ModelConnections),
        Arc::new(NotebookConnections),
        Arc::new(HardwareProfiles),
        Arc::new(QueueLabels::default()),
    ];
    kserve::admission_hooks().chain(of_workloads).collect()
}

/// The components' work in the users' namespaces. Never ends.
pub async fn upkeep(client: Client, cache: Arc<Cache>, own_namespace: String, has_webhook: bool) {
    kserve::upkeep::run(client, cache, own_namespace, has_webhook).await;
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
    patches::apply_to_plans_of(all)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{
        admission::registration::{self, Access},
        platform::snapshots::assert_plan,
    };

    #[test]
    fn every_admission_rule_leads_to_a_hook() {
        let rules =
            Vec::from_iter(super::components().iter().flat_map(|component| component.admission_rules(&json!({}))));
        let paths = Vec::from_iter(super::admission_hooks().iter().map(|hook| hook.path()));
        assert!(rules.iter().all(|rule| paths.contains(&rule.path)));
        let certificate = json!({"metadata": {"name": "cert", "namespace": "own"}, "data": {"ca.crt": "cGVt"}});
        assert_plan!(registration::plan(&rules, &Ok(Access::Own(serde_json::from_value(certificate).unwrap()))));
    }

    #[test]
    fn the_manual_lists_each_image_variable() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images.md")).unwrap();
        for (_, variable) in super::definitions().into_iter().flat_map(|(_, definition)| definition.image_variables()) {
            assert!(manual.contains(&format!("`{variable}`")), "docs/images.md lacks {variable}");
        }
    }
}
