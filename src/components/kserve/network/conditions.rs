//! The conditions that every network reports in the same way.

use dsc_operator_engine::prelude::*;

use crate::components::kserve::definitions::{KNATIVE, MESH, SERVING};

/// A condition each for the mesh and Knative, and their sum `ServingAvailable`, with the reasons that Open Data Hub's
/// operator gives.
pub fn of_prerequisites(mesh: Option<&Readiness>, knative: &Readiness) -> Vec<Condition> {
    let part = |readiness: &Readiness, not_ready| {
        let copy = readiness.condition(SERVING).copy_as(SERVING);
        match readiness {
            Readiness::Absent(_) => copy.with_reason(Reason::Error),
            Readiness::Progressing(_) | Readiness::Failed(_) => copy.with_reason(not_ready),
            Readiness::Ready(_) | Readiness::Unknown(_) => copy,
        }
    };
    let all = [
        mesh.map(|mesh| mesh.condition(MESH)),
        Some(knative.condition(KNATIVE)),
        mesh.map(|mesh| part(mesh, Reason::ServiceMeshNotReady)),
        Some(part(knative, Reason::KnativeNotReady)),
    ];
    all.into_iter().flatten().collect()
}

/// Asks for the name of a gateway that an earlier release found by itself.
pub fn unnamed_gateway(gateway: &str, field: &str) -> Condition {
    let message = format!(
        "the gateway {gateway} stays in use, but a tenant could have made it: if it is yours, name it in {field}. If not, name another, and replace the certificate"
    );
    Condition::warning("GatewayChosen", Reason::Unnamed, message)
}
