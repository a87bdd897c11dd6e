//! KServe's plan, put together from its parts.

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed, Unmanaged},
    components::{DeploymentMode, KserveDetails, KserveSpec, ServingSpec},
};
use dsc_operator_engine::prelude::*;

use super::{
    Facts,
    auth::{authorization, refusals},
    config,
    definitions::{KNATIVE, SERVING},
    distribution::runtimes,
    lifecycle::adoption,
    network,
};
use crate::{
    platform::{Manifests, overrides},
    prerequisites::knative::KnativeServing,
};

pub fn plan(spec: &KserveSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<KserveDetails>, Condition> {
    let (serving, mesh) = (spec.serving.management_state, facts.mesh_state);
    let mut objects = facts.installation.objects(spec, manifests, facts.config.downloads.is_uid_assigned)?;
    let mode = config::mode(spec)?;
    require_mesh(&spec.serving, mesh)?;

    let (mut plan, is_knative_ready) = match &facts.network {
        Some(network) => network::plan(spec, network),
        None => without_own_knative(serving, facts.users_knative.as_ref()),
    };
    if let Some(mirrored) = &facts.mirrored_knative {
        network::mirror::apply(&mut plan.objects, &spec.serving, mirrored, manifests);
    }
    if let Some(refusal) = &facts.forbidden_download {
        plan.objects.retain(|desired| !desired.object.is::<KnativeServing>());
        plan.keep_all(refusal.clone());
    }
    plan.conditions.extend(require_mesh(&spec.serving, Removed).err().filter(|_| facts.is_mesh_going));
    plan.patches.extend(
        facts
            .knative_leftovers
            .patches
            .iter()
            .map(|patch| Patch { warns_as: Some("KnativeReleased"), ..patch.clone() }),
    );
    if let Some(authorization) = &facts.authorization {
        plan.merge(authorization::plan(authorization, network::needs_mesh(&spec.serving)));
    }
    plan.orphan.extend(facts.knative_goes_with_mesh.then_some(network::OBJECTS));
    plan.orphan.extend((mesh == Unmanaged).then_some(authorization::OBJECTS));
    plan.orphan.extend(network::handed_over(&spec.serving, &facts.inventory));

    plan.conditions.extend(runtimes::apply(&mut objects, &spec.runtimes, &facts.inventory));
    let configured = config::configure(&mut objects, spec, mode, &facts.config)?;
    let may_start = is_knative_ready && !configured.is_fatal;
    plan.merge(configured.plan);
    plan.conditions.extend(facts.open_models.iter().cloned().chain(unsupported_pair(facts, mode)));
    let mut refused = facts.protection.refusals();
    refused.extend(
        facts
            .network
            .iter()
            .filter(|it| it.lacks_local_gateway())
            .map(|_| network::gateway_api::refusal_of_private_models()),
    );
    plan.add(refusals::objects(&refused, &facts.protection.default_mode));
    plan.merge(facts.installation.complete(&mut objects, spec));
    let gate = Gate::new(if serving == Removed { Gate::NONE.name } else { "Knative ready" }, may_start);
    plan.merge(manifests.deploy_behind(gate, objects));
    plan.keep.extend(facts.yet_to_be_adopted.iter().chain(&facts.still_needed).cloned());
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
    state.ingress_type = configured.named_type;
    let certificate = facts.network.as_ref().map(network::Facts::certificate);
    state.gateway_namespace =
        certificate.and_then(|found| found.map(|it| it.namespace.clone()).or(facts.gateway_namespace.clone()));
    Ok(plan.with_details(state))
}

pub fn require_mesh(serving: &ServingSpec, mesh: ManagementState) -> Result<(), Condition> {
    if network::needs_mesh(serving) && mesh == Removed {
        let message = "serving is Managed, which needs a service mesh: set the DSCInitialization's \
                       spec.serviceMesh.managementState to Managed, serving.network to Kourier, or \
                       serving's state to Removed";
        return Err(Condition::stalled(Reason::ServiceMeshNotConfigured, message).with_type(SERVING));
    }
    Ok(())
}

/// Open Data Hub's model controller has the names of Service Mesh 2 built in.
fn unsupported_pair(facts: &Facts, mode: DeploymentMode) -> Option<Condition> {
    let message = "Open Data Hub's model controller works only with Service Mesh 2. Here its Routes lead to a Service \
                   istio-ingressgateway that does not exist, and its NetworkPolicies shut the gateway and Knative out \
                   of each model's namespace: set distribution to Community, or use RawDeployment";
    let is_unsupported = facts.installation.source.has_model_controller && facts.network.as_ref()?.is_off_maistra();
    let severity = if mode == DeploymentMode::Serverless { Severity::Stalled } else { Severity::Warning };
    is_unsupported.then(|| Condition::new(severity, "NetworkSupported", Reason::NotSupported, message))
}

/// Also says whether Knative is as ready as it need be.
fn without_own_knative(serving: ManagementState, users_knative: Option<&Readiness>) -> (Plan, bool) {
    let reason = if serving == Removed { Reason::Removed } else { Reason::Unmanaged };
    let mut conditions = vec![Condition::info(SERVING, reason, format!("serving is {serving}"))];
    conditions.extend(users_knative.map(|knative| knative.condition(KNATIVE)));
    (Plan { conditions, ..Plan::default() }, users_knative.is_none_or(Readiness::is_ready))
}
