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
        modules,
        pipelines::Pipelines,
        plain,
        trustyai::TrustyAi,
        workbenches::Workbenches,
    },
    platform::{
        Components, Context, Definition, OdhRelease, Services,
        dsc::DscController,
        dsci::{DsciController, ServiceWarning},
        patches, register,
    },
    prerequisites::{install::Prerequisites, mesh::service::ServiceMesh},
    services::{auth::Auth, gateway::Gateway, monitoring::Monitoring, profiles},
    workloads::{
        connections::{model::ModelConnections, notebook::NotebookConnections},
        hardware_profile::HardwareProfiles,
    },
};

/// In the order in which their manifests are rendered, and in which messages name them.
pub fn components() -> Components {
    let built_in = [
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
        register(plain::OGX),
        register(plain::RAY),
        register(plain::SPARK),
        register(plain::TRAINER),
        register(plain::TRAINING),
        register(TrustyAi),
        register(Workbenches),
    ];
    built_in.into_iter().chain(modules::ALL.map(register)).collect()
}

pub fn services() -> Services {
    vec![
        register(ServiceMesh),
        register(Monitoring::of(components())),
        register(Auth),
        register(Gateway),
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

/// The kind of each component and service of this release, with its definition.
pub fn definitions(release: OdhRelease) -> Vec<(String, Definition)> {
    let services = services().into_iter().map(|service| (service.gvk().kind, service.definition(release)));
    let components = components().into_iter().map(|component| (component.gvk().kind, component.definition(release)));
    services.chain(components).filter(|(_, definition)| definition.is_in(release)).collect()
}

pub fn definitions_of_both() -> Vec<(String, Definition)> {
    [OdhRelease::V2_35, OdhRelease::V3_5].map(definitions).concat()
}

/// Parents come before their children.
pub fn controllers(context: &Arc<Context>, warnings: Vec<Arc<ServiceWarning>>) -> Vec<Box<dyn Controller>> {
    let mut all: Vec<Box<dyn Controller>> = vec![Box::new(DsciController {
        services: services(),
        components: components(),
        warnings,
        for_3_5: profiles::plan,
        context: context.clone(),
    })];
    all.extend(services().into_iter().rev().map(|service| service.controller(context.clone())));
    all.push(Box::new(DscController { components: components(), services: services(), context: context.clone() }));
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
        let rules = Vec::from_iter(
            super::components().iter().flat_map(|component| component.admission_rules(&json!({}), Default::default())),
        );
        let paths = Vec::from_iter(super::admission_hooks().iter().map(|hook| hook.path()));
        assert!(rules.iter().all(|rule| paths.contains(&rule.path)));
        let certificate = json!({"metadata": {"name": "cert", "namespace": "own"}, "data": {"ca.crt": "cGVt"}});
        assert_plan!(registration::plan(&rules, &Ok(Access::Own(serde_json::from_value(certificate).unwrap()))));
    }

    #[test]
    fn the_manual_lists_each_image_variable() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images.md")).unwrap();
        for (_, variable) in
            super::definitions_of_both().into_iter().flat_map(|(_, definition)| definition.image_variables())
        {
            let name = variable.trim_start_matches("RELATED_IMAGE_").trim_end_matches("_IMAGE");
            assert!(manual.contains(&format!("`{name}`")), "docs/images.md lacks {variable}");
        }
    }
}
