//! KServe's plan, put together from its parts.

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed, Unmanaged},
    components::{DeploymentMode, KserveDetails, KserveSpec},
};
use dsc_operator_engine::prelude::*;

use super::{
    auth::{authorization, refusals},
    config,
    definitions::{KNATIVE, SERVING},
    distribution::{choice::Choice, installation::Planned, mirrors, runtimes},
    facts::Facts,
    guard,
    lifecycle::adoption,
    network,
};
use crate::{
    platform::{Manifests, overrides, rbac},
    prerequisites::{
        knative::{KnativeServing, NAMESPACE as KNATIVE_NAMESPACE},
        settings,
    },
};

pub fn plan(spec: &KserveSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<KserveDetails>, Condition> {
    let Planned { choice, mut objects, config, plan: of_installation, details, adoption } =
        facts.installation.plan(spec, manifests, facts.config.downloads.is_uid_assigned)?;
    let mode = config::mode(spec)?;
    network::require_mesh(&spec.serving, facts.mesh_state)?;

    // What KServe runs on.
    let (mut plan, is_knative_ready) = knative(spec, facts, manifests);
    if let Some(authorization) = &facts.authorization {
        plan.merge(authorization::plan(authorization, network::needs_mesh(&spec.serving)));
    }
    plan.orphan.extend(handed_over(spec, facts));

    // KServe itself.
    plan.conditions.extend(runtimes::apply(&mut objects, &spec.runtimes, &facts.inventory));
    let configured = config::configure(&mut objects, config, spec, mode, &facts.config)?;
    plan.merge(configured.plan);
    plan.conditions.extend(facts.open_models.iter().cloned().chain(unsupported_pair(choice, facts, mode)));
    plan.add(admission_policy(facts));
    plan.add(guard::policies::of_admission());
    plan.add(owners_of_models(&objects, facts));
    plan.merge(of_installation);
    let (gate, is_open) = start(spec, facts, is_knative_ready);
    plan.merge(manifests.deploy_behind(Gate::new(gate, is_open && !configured.is_fatal), objects));
    plan.keep.extend(facts.yet_to_be_adopted.iter().chain(&facts.still_needed).cloned());

    // The steps that need the finished objects.
    overrides::apply(&mut plan, &spec.common.deployments);
    overrides::report_unknown(&mut plan, &spec.common.deployments, &facts.model_controller_deployments);
    if let Some(adoption) = adoption {
        adoption::complete(&mut plan, adoption, spec, manifests)?;
    }
    let pulled_mirrors = mirrors::hold_until_pulled(&mut plan, &manifests.images, &facts.installation, &facts.recorded);
    let (gateway_namespace, gateway_secret) = gateway_secret(facts);
    Ok(plan.with_details(KserveDetails {
        // The live ConfigMap decides, as the user may have taken it over.
        default_deployment_mode: facts.config.live_mode.clone().or(Some(format!("{mode:?}"))),
        serverless_mode: Some(serverless_mode(spec, facts).to_string()),
        has_mesh: Some(
            !facts.config.knative.is_off_istio
                && (spec.serving.management_state != Removed || facts.mesh_state != Removed),
        ),
        ingress_type: configured.named_type,
        gateway_namespace,
        gateway_secret,
        pulled_mirrors: Some(pulled_mirrors),
        ..details
    }))
}

/// The name of what KServe's controller waits for, and whether that has come. It needs no more than Knative's kinds. The
/// community's operator makes them once it has begun on our KnativeServing. OpenShift's come with its package, long before.
fn start(spec: &KserveSpec, facts: &Facts, is_knative_ready: bool) -> (&'static str, bool) {
    match facts.network.as_ref().map(network::Facts::knative).filter(|knative| knative.is_community == Ok(true)) {
        Some(knative) => ("Knative begun", is_knative_ready || knative.exists && facts.config.knative.is_served),
        None if spec.serving.management_state == Removed => (Gate::NONE.name, is_knative_ready),
        None => ("Knative ready", is_knative_ready),
    }
}

/// The accounts that make objects for a model, each with the model or a part of it as the owner.
fn owners_of_models(objects: &[Desired], facts: &Facts) -> [Desired; 2] {
    let has_knative = facts.network.as_ref().is_some_and(|network| !network.is_openshifts());
    let of_knative = has_knative.then(|| rbac::service_account(KNATIVE_NAMESPACE, "controller"));
    rbac::for_new_owners("kserve", rbac::accounts_of(objects).chain(of_knative).collect())
}

/// The plan for Knative and its network, and whether Knative is ready.
fn knative(spec: &KserveSpec, facts: &Facts, manifests: &Manifests) -> (Plan, bool) {
    let (mut plan, is_ready) = match &facts.network {
        Some(network) => network::plan(spec, network),
        None => without_own_knative(spec.serving.management_state, facts.users_knative.as_ref()),
    };
    if let Some(mirrored) = &facts.mirrored_knative {
        network::mirror::apply(&mut plan.objects, &spec.serving, mirrored, manifests);
    }
    if facts.network.as_ref().is_some_and(|network| !network.is_openshifts()) {
        network::mirror::skip_tag_resolution(&mut plan.objects, &manifests.images);
    }
    settings::pass_on(&mut plan.objects, manifests);
    if let Some(refusal) = &facts.forbidden_download {
        plan.objects.retain(|desired| !desired.object.is::<KnativeServing>());
        plan.keep_all(refusal.clone());
    }
    plan.conditions.extend(network::require_mesh(&spec.serving, Removed).err().filter(|_| facts.is_mesh_going));
    let only_warning = |patch: &Patch| Patch { warns_as: Some("KnativeReleased"), ..patch.clone() };
    plan.patches.extend(facts.knative_leftovers.patches.iter().map(only_warning));
    (plan, is_ready)
}

/// The objects that the operator made and that are the user's from now on.
fn handed_over(spec: &KserveSpec, facts: &Facts) -> impl Iterator<Item = Selection> {
    let with_mesh = [
        facts.knative_goes_with_mesh.then_some(network::OBJECTS),
        (facts.mesh_state == Unmanaged).then_some(authorization::OBJECTS),
    ];
    with_mesh.into_iter().flatten().chain(network::handed_over(&spec.serving, &facts.inventory))
}

/// Refuses the models that ask for authentication, or to be private, where the platform cannot provide that.
fn admission_policy(facts: &Facts) -> [Desired; 2] {
    let mut refused = facts.protection.refusals();
    refused.push(refusals::of_private_llms());
    if facts.network.as_ref().is_some_and(network::Facts::lacks_local_gateway) {
        refused.push(network::gateway_api::refusal_of_private_models());
    }
    refusals::objects(&refused, &facts.protection.default_mode)
}

/// Managed if there is a Knative, whoever runs it, and a network for it.
fn serverless_mode(spec: &KserveSpec, facts: &Facts) -> ManagementState {
    let serving = spec.serving.management_state;
    let has_network = facts.mesh_state != Removed || serving == Managed || facts.config.knative.is_off_istio;
    if serving == Removed || !has_network { Removed } else { Managed }
}

/// The namespace and the name of the certificate of a Managed Knative's gateway. While no gateway is found, the recorded
/// ones stay.
fn gateway_secret(facts: &Facts) -> (Option<String>, Option<String>) {
    match facts.network.as_ref().map(network::Facts::certificate) {
        None => (None, None),
        Some(None) => (facts.recorded.gateway_namespace.clone(), facts.recorded.gateway_secret.clone()),
        Some(Some(certificate)) => (Some(certificate.namespace.clone()), Some(certificate.name.clone())),
    }
}

/// Open Data Hub's model controller has the names of Service Mesh 2 built in.
fn unsupported_pair(choice: Choice, facts: &Facts, mode: DeploymentMode) -> Option<Condition> {
    let message = "Open Data Hub's model controller works only with Service Mesh 2. Here its Routes lead to a Service \
                   istio-ingressgateway that does not exist, and its NetworkPolicies shut the gateway and Knative out \
                   of each model's namespace: set distribution to Community, or use RawDeployment";
    let is_unsupported = choice.has_model_controller && facts.network.as_ref()?.is_off_maistra();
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
