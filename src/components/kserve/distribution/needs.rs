//! What KServe's spec needs of other projects.

use dsc_operator_api::{
    ManagementState::Managed,
    components::{KserveDetails, KserveSpec, Network, RoutingType},
    dsc::DataScienceCluster,
};
use dsc_operator_engine::prelude::*;
use serde_json::json;

use super::{choice::Choice, community::AddOns};
use crate::{
    components::kserve::{definitions::KSERVE, network},
    platform::Context,
    prerequisites::install::Needs,
};

pub const NEEDS: Needs = Needs { knative_operator, gateway_api, service_mesh_2, leader_worker_set };

/// LLMs on several nodes need it. Open Data Hub's KServe leaves it to OpenShift's own operator.
fn leader_worker_set(dsc: Option<&DataScienceCluster>) -> bool {
    managed(dsc).is_some_and(|spec| AddOns::asked(spec).llm)
}

fn managed(dsc: Option<&DataScienceCluster>) -> Option<&KserveSpec> {
    dsc?.spec.components.kserve.as_ref().filter(|block| block.is_managed()).map(|block| &block.spec)
}

fn knative_operator(dsc: Option<&DataScienceCluster>) -> bool {
    managed(dsc).is_some_and(|spec| spec.serving.management_state == Managed)
}

fn gateway_api(dsc: Option<&DataScienceCluster>) -> bool {
    managed(dsc).is_some_and(|spec| {
        spec.ingress.as_ref().is_some_and(|ingress| ingress.type_ == Some(RoutingType::GatewayApi))
            || json!(spec.config).at("/ingress/enableGatewayApi") == true
            || knative_operator(dsc) && spec.serving.network == Some(Network::GatewayApi)
            || AddOns::asked(spec).llm
    })
}

/// Whether the mesh must be Service Mesh 2, the only one that Open Data Hub's model controller works with. `None` while
/// there is no DataScienceCluster yet and Open Data Hub's KServe could still be chosen.
fn service_mesh_2(view: &View, context: &Context, dsc: Option<&DataScienceCluster>) -> Fact<Option<bool>> {
    Ok(match managed(dsc).filter(|spec| network::needs_mesh(&spec.serving)) {
        Some(spec) => Some(Choice::observe(view, context, spec, &KserveDetails::default())?.has_model_controller),
        None => (dsc.is_some() || !context.manifests.ships(KSERVE.name)).then_some(false),
    })
}
