//! What Open Data Hub 3 added to the DSC. It is stored and has no effect, and the status says so.

use dsc_operator_api::{
    ManagementState::{self, Managed},
    components::Component,
    dsc::DataScienceCluster,
};
use dsc_operator_engine::prelude::*;

use super::Components;

/// Each component that only Open Data Hub 3 has: its name, its kind there, and its state.
pub(super) fn components(
    dsc: &DataScienceCluster,
) -> impl Iterator<Item = (&'static str, &'static str, ManagementState)> {
    let all = &dsc.spec.components.modules;
    let components = [
        ("aigateway", "AIGateway", state(&all.aigateway)),
        ("mcplifecycleoperator", "MCPLifecycleOperator", state(&all.mcplifecycleoperator)),
        ("mlflowoperator", "MLflowOperator", state(&all.mlflowoperator)),
        ("ogx", "OGX", state(&all.ogx)),
        ("sparkoperator", "SparkOperator", state(&all.sparkoperator)),
        ("trainer", "Trainer", state(&all.trainer)),
    ];
    components.into_iter()
}

pub fn managed_components(dsc: &DataScienceCluster) -> Vec<&'static str> {
    components(dsc).filter(|&(.., state)| state == Managed).map(|(name, ..)| name).collect()
}

pub fn is_managed<Spec: Default>(block: &Option<Component<Spec>>) -> bool {
    state(block) == Managed
}

fn state<Spec: Default>(block: &Option<Component<Spec>>) -> ManagementState {
    block.as_ref().and_then(|block| block.management_state).unwrap_or_default()
}

/// The paths of those settings that ask for something. One that only switches a feature off asks for nothing.
pub fn asked_for<const N: usize>(settings: [(&'static str, bool); N]) -> Vec<&'static str> {
    settings.into_iter().filter_map(|(path, asks)| asks.then_some(path)).collect()
}

/// The full path of each setting that asks for something we do not do.
pub fn settings(dsc: &DataScienceCluster, components: &Components) -> Vec<String> {
    let modules = &dsc.spec.components.modules;
    let gateway = modules.aigateway.clone().unwrap_or_default().spec;
    let mlflow = modules.mlflowoperator.clone().unwrap_or_default().spec;
    let of_modules = asked_for([
        ("aigateway.batchGateway", is_managed(&gateway.batch_gateway)),
        ("aigateway.modelsAsAService", is_managed(&gateway.models_as_a_service)),
        ("mlflowoperator.gateway", mlflow.gateway.is_some()),
        ("mlflowoperator.gatewayName", mlflow.gateway_name.is_some()),
        ("mlflowoperator.sectionTitle", mlflow.section_title.is_some()),
    ]);
    let mut paths: Vec<_> = of_modules.iter().map(|path| format!("spec.components.{path}")).collect();
    for component in components {
        let name = component.definition().name;
        paths.extend(component.unsupported_settings(dsc).iter().map(|path| format!("spec.components.{name}.{path}")));
    }
    paths.sort();
    paths
}

pub(super) fn conditions(dsc: &DataScienceCluster, settings: &[String]) -> Vec<Condition> {
    let stalled = components(dsc).filter(|&(.., state)| state == Managed).map(|(name, kind, _)| {
        let message = format!("{name} is not supported: it is a component of Open Data Hub 3, so set it to Removed");
        Condition::stalled(Reason::NotSupported, message).with_type(&format!("{kind}Ready"))
    });
    let warning = (!settings.is_empty()).then(|| {
        let message = format!("settings of Open Data Hub 3 that have no effect: {}", settings.join(", "));
        Condition::warning("SettingsSupported", Reason::NotSupported, message)
    });
    stalled.chain(warning).collect()
}
