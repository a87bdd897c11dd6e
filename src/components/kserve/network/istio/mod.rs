//! Knative on the mesh: membership and gateways when the mesh is ready, then the KnativeServing.

mod gateways;
mod knative_serving;

use dsc_operator_api::{ManagementState, components::ServingSpec, services::MeshProvider::Maistra};
use dsc_operator_engine::{ownership, prelude::*};
use k8s_openapi::api::core::v1::Namespace;

use super::{
    certificate::{self, Certificate},
    conditions,
    domain::domain,
    knative_serving::name as knative_name,
};
use crate::{
    certificates::Issuer,
    components::kserve::definitions::{KNATIVE, MESH, SERVING},
    platform::capabilities,
    prerequisites::{
        knative::{self, Knative, KnativeServing, NAMESPACE},
        mesh::{
            Mesh,
            gateway::{self, Gateway},
            injection, maistra,
        },
    },
};

const GATEWAY_FIELD: &str = "spec.components.kserve.serving.ingressGateway.service";

pub struct Facts {
    pub mesh: Mesh,
    /// The error says why there is none.
    pub gateway: Result<Gateway, Readiness>,
    pub membership: Membership,
    pub knative: Knative,
    pub has_olm: bool,
    pub domain: Result<String, Condition>,
    /// `None` until the gateway is found, as the Secret goes into the gateway's namespace.
    pub certificate: Option<Certificate>,
}

/// How Knative's namespace joins the mesh.
pub enum Membership {
    /// Through a ServiceMeshMember, with this readiness.
    Member(Readiness),
    /// Through a label on this namespace.
    Label(Fact<Option<Box<Namespace>>>),
}

pub fn observe(
    view: &View,
    issuer: &Issuer,
    serving: &ServingSpec,
    mesh: Mesh,
    mesh_state: ManagementState,
) -> Fact<Facts> {
    let chosen = serving.ingress_gateway.service.as_deref().unwrap_or_default();
    let gateway = gateway::observe(view, &mesh, mesh_state, chosen, GATEWAY_FIELD);
    let domain = domain(view, serving);
    let certificate =
        gateway.as_ref().ok().map(|found| Certificate::observe(view, issuer, serving, &found.namespace, &domain));
    Ok(Facts {
        membership: match mesh.is(Maistra) {
            true => Membership::Member(maistra::membership(view, NAMESPACE)),
            false => Membership::Label(view.get_managed(None, NAMESPACE).map(|found| found.map(Box::new))),
        },
        knative: knative::managed(view, &knative_name(serving), mesh.is(Maistra)),
        has_olm: capabilities::has_olm(view).unwrap_or(true),
        certificate: certificate.transpose()?,
        mesh,
        gateway,
        domain,
    })
}

pub fn prewarm(view: &View, serving: &ServingSpec, mesh: &Mesh) {
    maistra::membership(view, NAMESPACE);
    knative::managed(view, &serving.name, mesh.is(Maistra));
    domain(view, serving).ok();
    view.prewarm::<gateways::Gateway>();
    view.prewarm::<KnativeServing>();
    view.prewarm::<maistra::ServiceMeshMember>();
}

/// Also says whether Knative is ready.
pub fn plan(serving: &ServingSpec, facts: &Facts, redirects: bool) -> (Plan, bool) {
    let gateway = || facts.gateway.clone().map_or_else(|missing| missing, |found| found.readiness);
    let mesh = facts.mesh.readiness.clone().and(gateway);
    let (mut plan, member) = join(facts, mesh.is_ready());
    // Any earlier, and Knative's pods would start without sidecars.
    let has_joined = mesh.is_ready() && member.is_ready();
    let awaits_member = mesh.is_ready() && facts.knative.operator.is_ready() && !has_joined;
    plan.conditions.extend(conditions::of_prerequisites(
        Some(if awaits_member { &member } else { &mesh }),
        &facts.knative.readiness,
    ));

    if let Err(missing) = &facts.domain {
        plan.keep_all(missing.clone().with_type(SERVING));
    }
    match (&facts.gateway, &facts.knative.is_community) {
        (Ok(gateway), Ok(is_community)) => {
            facts.certificate.iter().for_each(|it| plan.merge(it.plan(facts.mesh.operator_installed())));
            plan.merge(routes(serving, facts, gateway, *is_community, redirects, (mesh.is_ready(), has_joined)));
            plan.conditions.extend(ambiguity(gateway));
        }
        (_, Err(failure)) => plan.keep_all(Readiness::from(failure).condition(KNATIVE)),
        (Err(missing), _) => {
            plan.keep_all(if facts.mesh.operator.is_ready() { missing } else { &mesh }.condition(MESH))
        }
    }
    (plan, has_joined && facts.knative.readiness.is_ready())
}

/// What brings Knative's namespace into the mesh, and how far that has come.
fn join(facts: &Facts, is_mesh_ready: bool) -> (Plan, Readiness) {
    let mut plan = Plan::default();
    let Facts { mesh, knative, .. } = facts;
    // Only OLM's Serverless operator makes the namespace itself.
    if !facts.has_olm || knative.is_community == Ok(true) || mesh.provider.is_some_and(|provider| provider != Maistra) {
        plan.add([Desired::namespace(NAMESPACE, &[])]);
    }
    let readiness = match (&facts.membership, &mesh.revision) {
        (Membership::Member(readiness), _) => {
            let gate = Gate::new("mesh ready", is_mesh_ready && knative.operator.is_ready());
            plan.add_behind(gate, [maistra::member(mesh, NAMESPACE)]);
            readiness.clone()
        }
        (Membership::Label(Err(failure)), _) => failure.into(),
        (Membership::Label(Ok(Some(live))), Some(revision)) if !live.is_terminating() => {
            match injection::label_namespace(live, revision) {
                None => Readiness::Ready(format!("the namespace {NAMESPACE} is in the mesh")),
                Some(_) if ownership::is_opted_out(&**live) => Readiness::Progressing(format!(
                    "the namespace {NAMESPACE} is annotated {}=false: label it {} yourself",
                    ownership::MANAGED,
                    injection::namespace_label(revision),
                )),
                Some(patch) => {
                    plan.patches.extend(mesh.readiness.is_ready().then_some(patch));
                    Readiness::Progressing(format!(
                        "the namespace {NAMESPACE} is not labelled for the mesh's sidecars yet"
                    ))
                }
            }
        }
        _ => Readiness::Progressing(format!("the namespace {NAMESPACE} has not joined the mesh yet")),
    };
    (plan, readiness)
}

/// The Gateways, their Services and the KnativeServing. The community operator makes two of the Gateways itself.
fn routes(
    serving: &ServingSpec,
    facts: &Facts,
    gateway: &Gateway,
    is_community: bool,
    redirects: bool,
    (is_mesh_ready, has_joined): (bool, bool),
) -> Plan {
    let mut plan = Plan::default();
    let domain = facts.domain.as_deref().ok();
    let secret = facts.certificate.as_ref().map_or(certificate::name(serving), |it| &it.name);
    let has_operator = facts.knative.operator.is_ready();
    plan.add_behind(Gate::new("mesh ready", is_mesh_ready), gateways::local_addresses(gateway, is_community));
    let spec = if is_community {
        domain.map(|domain| knative_serving::spec_with_gateways(gateway, domain, secret, redirects))
    } else {
        let outside = domain.map(|domain| gateways::knative_ingress(gateway, domain, secret));
        let inside = gateways::knative_local(gateway, facts.mesh.is(Maistra));
        plan.add_behind(Gate::new("mesh ready", is_mesh_ready && has_operator), outside.into_iter().chain([inside]));
        Some(knative_serving::spec(gateway))
    };
    let mut resource = spec.and_then(|spec| super::knative_serving::resource(serving, spec, domain, is_community));
    if !is_community && !facts.mesh.is(Maistra) {
        resource = resource.map(|resource| resource.with_annotation(knative_serving::NO_NETWORK_POLICIES, "true"));
    }
    plan.add_behind(Gate::new("member ready", has_joined && has_operator), resource);
    plan
}

fn ambiguity(gateway: &Gateway) -> Option<Condition> {
    if gateway.is_unnamed {
        return Some(conditions::unnamed_gateway(
            &format!("{}/{}", gateway.namespace, gateway.service.as_ref()?),
            GATEWAY_FIELD,
        ));
    }
    let used = gateway.service.as_ref()?;
    let other = gateway.passed_over.first()?;
    let namespace = &gateway.namespace;
    let count = gateway.passed_over.len() + 1;
    let message = format!(
        "{count} Services could be the ingress gateway, and {namespace}/{used} is used rather than {other}: \
         choose one in {GATEWAY_FIELD}"
    );
    Some(Condition::warning("GatewayChosen", Reason::SeveralGateways, message))
}
