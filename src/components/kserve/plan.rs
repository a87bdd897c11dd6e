//! KServe's plan, put together from its parts.

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed, Unmanaged},
    components::{KserveSettings, KserveState, ServingSettings},
};
use dsc_operator_engine::prelude::*;

use super::{
    Facts, adoption, authorization, config,
    definitions::{KNATIVE, SERVING},
    network, runtimes,
};
use crate::platform::{Manifests, overrides};

pub fn plan(spec: &KserveSettings, facts: &Facts, manifests: &Manifests) -> Result<Plan<KserveState>, Condition> {
    let (serving, mesh) = (spec.serving.management_state, facts.mesh_state);
    let mut objects = facts.installation.objects(spec, manifests, facts.config.downloads.is_uid_assigned)?;
    let mode = config::mode(spec)?;
    require_mesh(&spec.serving, mesh)?;

    let (mut plan, is_knative_ready) = match &facts.network {
        Some(network) => network::plan(&spec.serving, network),
        None => without_own_knative(serving, facts.users_knative.as_ref()),
    };
    if let Some(mirrored) = &facts.mirrored_knative {
        network::mirror::apply(&mut plan.objects, &spec.serving, mirrored, manifests);
    }
    if let Some(authorization) = &facts.authorization {
        plan.merge(authorization::plan(authorization, network::needs_mesh(&spec.serving)));
    }
    plan.orphan.extend(facts.knative_goes_with_mesh.then_some(network::OBJECTS));
    plan.orphan.extend((mesh == Unmanaged).then_some(authorization::OBJECTS));
    plan.orphan.extend(network::handed_over(&spec.serving, &facts.inventory));

    plan.conditions.extend(runtimes::apply(&mut objects, &spec.runtimes, &facts.inventory));
    let conditions = config::configure(&mut objects, spec, mode, &facts.config)?;
    let may_start = is_knative_ready && !conditions.iter().any(Condition::blocks_ready);
    plan.conditions.extend(conditions);
    plan.conditions.extend(facts.unauthenticated_models.clone().into_iter().chain(unsupported_pair(facts)));
    plan.merge(facts.installation.complete(&mut objects, spec));
    let gate = Gate::new(if serving == Removed { Gate::NONE.name } else { "Knative ready" }, may_start);
    plan.merge(manifests.deploy_behind(gate, objects));
    plan.keep.extend(facts.yet_to_be_adopted.clone());
    overrides::apply(&mut plan, &spec.common.deployments);
    overrides::report_unknown(&mut plan, &spec.common.deployments, &facts.model_controller_deployments);
    if let Some(adoption) = &facts.installation.adoption {
        adoption::complete(&mut plan, adoption, spec, manifests)?;
    }

    let has_network = mesh != Removed || serving == Managed || facts.config.knative.is_off_istio;
    let mut state = facts.installation.state(manifests);
    // The live ConfigMap decides, as the user may have taken it over.
    state.default_deployment_mode = facts.config.live_mode.clone().or(Some(format!("{mode:?}")));
    state.serverless_mode = Some(if serving == Removed || !has_network { Removed } else { Managed }.to_string());
    Ok(plan.with_details(state))
}

pub fn require_mesh(serving: &ServingSettings, mesh: ManagementState) -> Result<(), Condition> {
    if network::needs_mesh(serving) && mesh == Removed {
        let message = "serving is Managed, which needs a service mesh: set the DSCInitialization's \
                       spec.serviceMesh.managementState to Managed, serving.network to Kourier, or \
                       serving's state to Removed";
        return Err(Condition::stalled(Reason::ServiceMeshNotConfigured, message).with_type(SERVING));
    }
    Ok(())
}

/// Open Data Hub's model controller has the names of Service Mesh 2 built in.
fn unsupported_pair(facts: &Facts) -> Option<Condition> {
    let message = "Open Data Hub's model controller works only with Service Mesh 2. Here its Routes lead to a Service \
                   istio-ingressgateway that does not exist, and its NetworkPolicies shut the gateway and Knative out \
                   of each model's namespace: use RawDeployment, or add that Service and a policy that admits both";
    let is_unsupported = facts.installation.source.has_model_controller && facts.network.as_ref()?.is_off_maistra();
    is_unsupported.then(|| Condition::warning("NetworkSupported", Reason::NotSupported, message))
}

/// Also says whether Knative is as ready as it need be.
fn without_own_knative(serving: ManagementState, users_knative: Option<&Readiness>) -> (Plan, bool) {
    let reason = if serving == Removed { Reason::Removed } else { Reason::Unmanaged };
    let mut conditions = vec![Condition::info(SERVING, reason, format!("serving is {serving}"))];
    conditions.extend(users_knative.map(|knative| knative.condition(KNATIVE)));
    (Plan { conditions, ..Plan::default() }, users_knative.is_none_or(Readiness::is_ready))
}
