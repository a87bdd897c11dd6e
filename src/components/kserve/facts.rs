//! What KServe's plan depends on.

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed, Unmanaged},
    components::{Kserve, KserveDetails, KserveSpec, ServingSpec},
    dsci::DSCInitializationSpec,
    services::ServiceMeshSpec,
    status,
    status::InventoryEntry,
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::{
    admissionregistration::v1::{
        MutatingWebhookConfiguration, ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding,
        ValidatingWebhookConfiguration,
    },
    apps::v1::Deployment,
    core::v1::{ConfigMap, Secret, Service, ServiceAccount},
    networking::v1::NetworkPolicy,
    rbac::v1::{ClusterRole, ClusterRoleBinding, Role, RoleBinding},
};

use super::{
    auth::{authentication::Protection, authorization, report},
    census::Census,
    config,
    config::exposure::Tenants,
    definitions::{self, AUTOSCALER, KSERVE},
    distribution::{choice::Choice, controllers::MODELS, installation::Installation},
    kinds::ClusterServingRuntime,
    lifecycle::{foreign, holds},
    model_controller, models, network,
    network::{
        Facts::{Istio, Meshless},
        istio, knative_name, meshless,
    },
};
use crate::{
    admission::registration,
    platform::{self, Context, Manifests, Source, capabilities, status, unsupported::is_managed},
    prerequisites::{authorino, knative, mesh, mesh::Mesh},
};

pub struct Facts {
    pub installation: Installation,
    pub mesh_state: ManagementState,
    /// The DSCI says that the mesh is Removed, but it is still there, for example because models need it.
    pub is_mesh_going: bool,
    /// The Secret and the configuration of the operator's own webhook, where an earlier release made them as part of
    /// KServe. They are not pruned before the DataScienceCluster has adopted them.
    pub yet_to_be_adopted: Vec<Selection>,
    pub config: config::Facts,
    /// Present while the mesh is Managed.
    pub authorization: Option<authorization::Facts>,
    /// Present while serving is Managed, and has the mesh that its network may need.
    pub network: Option<network::Facts>,
    /// Present while serving is Unmanaged.
    pub users_knative: Option<Readiness>,
    /// Serving is Removed, on a mesh that the operator made and that is Unmanaged now.
    pub knative_goes_with_mesh: bool,
    /// Present while the DSCI has image settings, such as mirrors, and Knative is not run by OpenShift's operator.
    pub mirrored_knative: Option<network::mirror::Facts>,
    /// Present if `serving.knative` names manifests at a URL that is not allowed.
    pub forbidden_download: Option<Condition>,
    /// Takes the finalizers of a Removed Knative off the models' routes, or deletes the outdated Jobs of a Managed one.
    pub knative_leftovers: Plan,
    pub protection: Protection,
    /// Conditions about the models that need a token, or are to be private.
    pub open_models: Vec<Condition>,
    /// What the status has recorded.
    pub recorded: KserveDetails,
    /// Runtimes and policies that are not pruned while models use them, even if the plan no longer has them.
    pub still_needed: Vec<Selection>,
    pub inventory: Vec<InventoryEntry>,
    pub model_controller_deployments: Vec<String>,
}

pub fn observe(view: &View, context: &Context, resource: &Kserve) -> Result<(Facts, Source), Condition> {
    let spec = &resource.spec;
    let status = status(resource);
    let (dsci, is_mesh_going) = initialization(view)?;
    let choice = Choice::observe(view, context, spec, &status.details)?;
    let serving = spec.serving.management_state;
    let mesh_state = dsci.service_mesh.management_state;
    let namespace = &dsci.applications_namespace;

    // Most results are unwrapped only further down, so that their watches start together.
    let installation = Installation::observe(view, context, resource, choice, namespace);
    let yet_to_be_adopted = |endpoint| registration::yet_to_be_adopted(view, endpoint, KSERVE.name);
    let yet_to_be_adopted = context.settings.webhook.iter().flat_map(yet_to_be_adopted).collect();
    let mesh = (mesh_state != Removed).then(|| mesh::observe_recorded(view, &dsci.service_mesh));
    let network = observe_network(view, context, spec, mesh.clone(), mesh_state)?;
    let users_knative =
        (serving == Unmanaged).then(|| knative::unmanaged(view, &knative_name(&spec.serving))).transpose();
    let users_namespace = users_knative.as_ref().map(|found| found.as_ref().map(|found| found.namespace.clone()));
    let knative = observe_knative(view, spec, &dsci, choice, network.as_ref(), users_namespace);
    let mirrored_knative = network::mirror::observe(view, &spec.serving, &dsci, network.as_ref());
    let live_mode = config::live_default_mode(view, namespace).ok().flatten();
    let protection = observe_protection(view, context, resource, choice, network.as_ref(), live_mode.clone())?;
    let lacks_local_gateway = network.as_ref().is_some_and(network::Facts::lacks_local_gateway);
    let (open_models, tenants) = observe_models(view, resource, namespace, &protection, lacks_local_gateway);
    let config = knative.and_then(|knative| observe_config(view, resource, &dsci, choice, knative, live_mode, tenants));
    let authorization = mesh
        .filter(|_| mesh_state == Managed)
        .map(|mesh| authorization::observe(view, &dsci, mesh, choice, &status.inventory));

    let installation = installation?;
    let mut source = choice.manifests(&spec.common, installation.release.as_ref());
    if installation.of_3_5.is_some() && is_managed(&spec.v3.wva) {
        source.release = Some((AUTOSCALER.0.into(), vec![AUTOSCALER.1]));
    }
    let manifests =
        Manifests::load(view, context, definitions::kserve(dsci.release.unwrap_or_default()), &dsci, source.clone())?;
    let facts = Facts {
        still_needed: still_needed(view, resource, &manifests, authorization.as_ref()),
        installation,
        mesh_state,
        config: config?,
        mirrored_knative: mirrored_knative?,
        yet_to_be_adopted,
        authorization,
        network,
        users_knative: users_knative?.map(|found| found.readiness),
        knative_goes_with_mesh: serving == Removed && mesh_state == Unmanaged && mesh::has_own_control_plane(view)?,
        is_mesh_going,
        forbidden_download: network::forbidden_download(&spec.serving, &context.manifests)
            .filter(|_| serving == Managed),
        knative_leftovers: match serving {
            Removed => network::finalizers::release(view, None).unwrap_or_default(),
            Managed => {
                let patches = view.without_waiting(|| network::jobs::outdated(view, &spec.serving)).unwrap_or_default();
                Plan { patches, ..Plan::default() }
            }
            _ => Plan::default(),
        },
        protection,
        open_models,
        recorded: status.details,
        inventory: status.inventory,
        model_controller_deployments: model_controller::deployments(view, &spec.common),
    };
    Ok((facts, source))
}

/// The DSCI's spec, and whether its mesh is Removed but still there. The spec then has the settings of that mesh.
fn initialization(view: &View) -> Result<(DSCInitializationSpec, bool), Condition> {
    let mut dsci = platform::initialization(view)?;
    let remaining_mesh = if dsci.service_mesh.management_state == Removed { mesh::remaining(view)? } else { None };
    let is_mesh_going = remaining_mesh.is_some();
    dsci.service_mesh = remaining_mesh.unwrap_or(dsci.service_mesh);
    Ok((dsci, is_mesh_going))
}

fn observe_network(
    view: &View,
    context: &Context,
    spec: &KserveSpec,
    mesh: Option<Mesh>,
    mesh_state: ManagementState,
) -> Fact<Option<network::Facts>> {
    if spec.serving.management_state != Managed {
        return Ok(None);
    }
    if !network::needs_mesh(&spec.serving) {
        return Ok(Some(Meshless(meshless::observe(view, &context.issuer, spec)?.into())));
    }
    let Some(mesh) = mesh else { return Ok(None) };
    Ok(Some(Istio(istio::observe(view, &context.issuer, &spec.serving, mesh, mesh_state)?.into())))
}

/// What KServe's configuration must say about Knative. `users_namespace` is where an Unmanaged Knative runs.
fn observe_knative(
    view: &View,
    spec: &KserveSpec,
    dsci: &DSCInitializationSpec,
    choice: Choice,
    network: Option<&network::Facts>,
    users_namespace: Result<Option<String>, &Failure>,
) -> Fact<config::Knative> {
    let mesh = &dsci.service_mesh;
    let mesh_namespace = (mesh.management_state != Removed).then(|| mesh.control_plane.namespace.clone());
    let gateway_namespace = match network {
        Some(Istio(facts)) if facts.gateway.is_ok() => facts.gateway.clone().ok().map(|gateway| gateway.namespace),
        _ if spec.serving.management_state == Removed => mesh_namespace,
        _ => {
            let namespace = users_namespace.as_ref().ok().and_then(Option::as_deref).unwrap_or(knative::NAMESPACE);
            knative::local_gateway_namespace(view, namespace, mesh_namespace)?
        }
    };
    Ok(config::Knative {
        is_served: knative::is_served(view)?,
        is_off_istio: network::is_off_istio(view, &spec.serving)?,
        has_only_own_routes: choice.is_plain() && network.is_some_and(network::Facts::is_openshifts),
        serves_https: network.is_some_and(network::Facts::serves_https),
        namespace: users_namespace.map_err(Clone::clone)?,
        gateway_namespace,
        gateway_hosts: network.and_then(network::Facts::gateway_hosts),
        users_gateway: network.and_then(network::Facts::users_gateway),
    })
}

/// What this reconcile has found counts, where the status may not have it yet.
fn observe_protection(
    view: &View,
    context: &Context,
    resource: &Kserve,
    choice: Choice,
    network: Option<&network::Facts>,
    live_mode: Option<String>,
) -> Fact<Protection> {
    let planned_mode = config::mode(&resource.spec).ok().map(|mode| format!("{mode:?}"));
    let mut protection = Protection::recorded(view, resource)?;
    protection.has_guard = context.settings.webhook.is_some();
    protection.has_model_controller = choice.has_model_controller;
    protection.is_on_maistra = network.is_some_and(|network| !network.is_off_maistra());
    protection.default_mode = live_mode.or(planned_mode).unwrap_or_default();
    Ok(protection)
}

fn observe_config(
    view: &View,
    resource: &Kserve,
    dsci: &DSCInitializationSpec,
    choice: Choice,
    knative: config::Knative,
    live_mode: Option<String>,
    tenants: Tenants,
) -> Fact<config::Facts> {
    let status = status(resource);
    let live_ingress = config::live_ingress(view, &dsci.applications_namespace)?;
    let routing = config::exposure::observe(view, &resource.spec, &live_ingress.clone().unwrap_or_default(), tenants)?;
    let downloads = config::downloads::Facts {
        ca_bundle: config::downloads::ca_bundle(dsci, &status.inventory),
        is_uid_assigned: choice.is_plain() && capabilities::is_openshift(view)?,
    };
    Ok(config::Facts { live_mode, live_ingress, named_type: status.details.ingress_type, knative, routing, downloads })
}

fn still_needed(
    view: &View,
    resource: &Kserve,
    manifests: &Manifests,
    authorization: Option<&authorization::Facts>,
) -> Vec<Selection> {
    // Manifests that cannot be read halt the plan, so nothing is pruned and nothing needs keeping.
    let Ok(shipped) = manifests.names_of::<ClusterServingRuntime>() else { return Vec::new() };
    let has_policies = authorization.is_some_and(|facts| facts.has_policies == Ok(true));
    holds::still_needed(view, resource, &shipped, has_policies)
}

/// The conditions about models that are open to anyone, and the models' routes and namespaces.
///
/// A reconcile does not normally wait for the first list of models. It does if the status has a word on them, which would
/// otherwise vanish for a moment after the operator restarts.
fn observe_models(
    view: &View,
    resource: &Kserve,
    namespace: &str,
    protection: &Protection,
    lacks_local_gateway: bool,
) -> (Vec<Condition>, Tenants) {
    let is_complaint = |stored: &status::Condition| {
        Severity::of(stored) == Severity::Warning
            || stored.reason == Reason::StillExposed.to_string()
            || stored.type_ == report::CONDITION
    };
    let has_complaints = status(resource).conditions.iter().any(is_complaint);
    // The first list of so large a kind costs the API server up to a second, which is best spent while the pod starts.
    let controller = view.get_managed::<Deployment>(Some(namespace), MODELS.name);
    let is_list_due = has_complaints || controller.is_ok_and(|found| found.is_some());
    let read = || {
        // LLMs cannot be listed while their controller starts, which must not hide the other models.
        let list = || models::list_all(view, Ok(models::list_llms(view, resource).unwrap_or_default())).ok();
        let census = Census::take(view, protection, &is_list_due.then(list).flatten().unwrap_or_default());
        let Census { notable: all, namespaces } = census;
        let public =
            lacks_local_gateway.then(|| network::gateway_api::public_models(&all, &protection.default_mode)).flatten();
        let tenants = config::exposure::tenants(view, &resource.spec, &all, namespaces);
        (all, public, tenants)
    };
    let (all, public, tenants) = if has_complaints { read() } else { view.without_waiting(read) };
    (report::condition(view, protection, &all).into_iter().chain(public).collect(), tenants)
}

/// Reads what a Serverless install with the default names would read.
pub fn prewarm(view: &View) {
    let dsci = DSCInitializationSpec::default();
    let mesh =
        mesh::observe_recorded(view, &ServiceMeshSpec { management_state: Managed, ..ServiceMeshSpec::default() });
    authorino::observe(view, &dsci, &mesh);
    istio::prewarm(view, &ServingSpec::default(), &mesh);
    foreign::refuse(view, false).ok();
    let kinds = [
        View::prewarm::<ClusterRole>,
        View::prewarm::<ClusterRoleBinding>,
        View::prewarm::<ConfigMap>,
        View::prewarm::<Deployment>,
        View::prewarm::<MutatingWebhookConfiguration>,
        View::prewarm::<NetworkPolicy>,
        View::prewarm::<Role>,
        View::prewarm::<RoleBinding>,
        View::prewarm::<Secret>,
        View::prewarm::<Service>,
        View::prewarm::<ServiceAccount>,
        View::prewarm::<ValidatingAdmissionPolicy>,
        View::prewarm::<ValidatingAdmissionPolicyBinding>,
        View::prewarm::<ValidatingWebhookConfiguration>,
    ];
    kinds.iter().for_each(|prewarm| prewarm(view));
}
