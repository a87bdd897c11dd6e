//! Knative on the mesh: membership and gateways when the mesh is ready, then the KnativeServing.

use dsc_operator_api::{components::Serving, services::MeshProvider::Maistra};

use super::{SERVING, gateways, knative};
use crate::{
    marks,
    observe::{
        Verdict,
        knative::NAMESPACE,
        kserve::{Membership, Serverless, certificate_name},
        mesh::gateway::{self, Gateway},
    },
    plan::{
        Desired, Finding, Level, Plan,
        mesh::{injection, maistra},
    },
};

pub const DEPENDENCY: &str = "serverless";
pub const KNATIVE: &str = "KnativeAvailable";
const MESH: &str = "MeshAvailable";

/// Says whether KServe's controller may start.
pub fn plan(plan: &mut Plan, serving: &Serving, facts: &Serverless) -> bool {
    let stages = plan.stages.len();
    let mesh = facts.mesh.verdict.clone().and(|| facts.gateway.clone().map_or_else(|missing| missing, |it| it.verdict));
    let member = join(plan, facts, mesh.is_ready());
    // Any earlier, and Knative's pods would start without sidecars.
    let has_joined = mesh.is_ready() && member.is_ready();
    let awaits_member = mesh.is_ready() && facts.knative.operator.is_ready() && !has_joined;
    explain(plan, if awaits_member { &member } else { &mesh }, &facts.knative.verdict);

    for missing in [facts.domain.as_ref().err(), facts.certificate.as_ref().err()].into_iter().flatten() {
        plan.lacks(missing.clone().under(SERVING));
    }
    match (&facts.gateway, &facts.knative.is_community) {
        (Ok(gateway), Ok(is_community)) => {
            if let Ok(Some(secret)) = &facts.certificate {
                plan.stage("mesh operator installed", facts.mesh.operator.is_ready(), [secret.clone()]);
            }
            routes(plan, serving, facts, gateway, *is_community, (mesh.is_ready(), has_joined));
            plan.findings.extend(ambiguity(gateway));
        }
        (_, Err(failure)) => plan.lacks(Finding::of(KNATIVE, &Verdict::Unknown(failure.clone()))),
        (Err(missing), _) => {
            plan.lacks(Finding::of(MESH, if facts.mesh.operator.is_ready() { missing } else { &mesh }));
        }
    }

    for desired in
        plan.stages[stages..].iter_mut().flat_map(|stage| &mut stage.objects).filter(|it| it.policy.is_owned())
    {
        desired.object.set(&["metadata", "labels", marks::DEPENDENCY], DEPENDENCY);
    }
    has_joined && facts.knative.verdict.is_ready()
}

/// Brings Knative's namespace into the mesh, and says how far that has come.
fn join(plan: &mut Plan, facts: &Serverless, mesh_is_ready: bool) -> Verdict {
    let Serverless { mesh, knative, .. } = facts;
    // Only OLM's Serverless operator makes the namespace itself.
    if !facts.has_olm || knative.is_community == Ok(true) || mesh.provider.is_some_and(|provider| provider != Maistra) {
        plan.at_once([Desired::namespace(NAMESPACE, &[])]);
    }
    match (&facts.membership, &mesh.revision) {
        (Membership::Member(verdict), _) => {
            plan.stage("mesh ready", mesh_is_ready && knative.operator.is_ready(), [maistra::member(mesh, NAMESPACE)]);
            verdict.clone()
        }
        (Membership::Label(Err(failure)), _) => Verdict::Unknown(failure.clone()),
        (Membership::Label(Ok(Some(live))), Some(revision)) if !live.is_terminating() => {
            let Some(amendment) = injection::label_namespace(live, revision) else {
                return Verdict::Ready(format!("the namespace {NAMESPACE} is in the mesh"));
            };
            plan.amendments.extend(mesh.verdict.is_ready().then_some(amendment));
            Verdict::Progressing(format!("the namespace {NAMESPACE} is not labelled for the mesh's sidecars yet"))
        }
        _ => Verdict::Progressing(format!("the namespace {NAMESPACE} has not joined the mesh yet")),
    }
}

/// The Gateways, their Services and the KnativeServing. The community operator makes two of the Gateways itself.
fn routes(
    plan: &mut Plan,
    serving: &Serving,
    facts: &Serverless,
    gateway: &Gateway,
    is_community: bool,
    (mesh_is_ready, has_joined): (bool, bool),
) {
    let (domain, secret) = (facts.domain.as_deref().ok(), certificate_name(serving));
    let may_use_knative = facts.knative.operator.is_ready();
    plan.stage("mesh ready", mesh_is_ready, gateways::local_addresses(gateway, is_community));
    let resource = knative::serving(&serving.name, gateway);
    let resource = if is_community {
        domain.map(|domain| knative::for_community(resource, gateway, domain, secret))
    } else {
        let outside = domain.map(|domain| gateways::knative_ingress(gateway, domain, secret));
        let inside = gateways::knative_local(gateway, facts.mesh.is(Maistra));
        plan.stage("mesh ready", mesh_is_ready && may_use_knative, outside.into_iter().chain([inside]));
        Some(resource)
    };
    plan.stage("member ready", has_joined && may_use_knative, resource);
}

fn ambiguity(gateway: &Gateway) -> Option<Finding> {
    let (used, other) = (gateway.service.as_ref()?, gateway.passed_over.first()?);
    let (namespace, count, field) = (&gateway.namespace, gateway.passed_over.len() + 1, gateway::FIELD);
    let message = format!(
        "{count} Services could be the ingress gateway, and {namespace}/{used} is used rather than {other}: choose one in {field}"
    );
    Some(Finding::new(Level::Warning, "GatewayChosen", "SeveralGateways", message))
}

/// A condition for each prerequisite, and upstream's `ServingAvailable`, with its reasons, as their sum.
fn explain(plan: &mut Plan, mesh: &Verdict, knative: &Verdict) {
    let prerequisites = [(MESH, mesh, "ServiceMeshNotReady"), (KNATIVE, knative, "KnativeNotReady")];
    plan.findings.extend(prerequisites.map(|(name, verdict, _)| Finding::of(name, verdict)));
    plan.findings.extend(prerequisites.map(|(_, verdict, unready)| match verdict {
        Verdict::Absent(_) => Finding::of(SERVING, verdict).because("Error"),
        Verdict::Progressing(_) | Verdict::Failed(_) => Finding::of(SERVING, verdict).because(unready),
        Verdict::Ready(_) | Verdict::Unknown(_) => Finding::of(SERVING, verdict),
    }));
}
