//! Which kind of mesh to use, while none is recorded.

use dsc_operator_api::{
    ManagementState::Managed,
    services::{
        MeshProvider::{self, Istio, Maistra, Sail},
        ServiceMeshSpec,
    },
};
use dsc_operator_engine::prelude::*;

use super::{istio, maistra, sail};
use crate::prerequisites::operator::Operator;

const NO_OPERATOR: &str = "no service mesh operator is installed: install Service Mesh 2 (OLM package \
    servicemeshoperator), Service Mesh 3 (servicemeshoperator3) or Sail (sailoperator), or, for Istio from Helm or \
    istioctl, set spec.serviceMesh.managementState to Unmanaged";

/// The error says why there is nothing to choose yet.
pub fn choose(view: &View, spec: &ServiceMeshSpec) -> Result<MeshProvider, Readiness> {
    if spec.management_state == Managed {
        let maistra = maistra::operator(view, spec);
        let sail = sail::operator(view, spec);
        // The platform is about to install one of the two operators.
        if let (Ok(false), Ok(false), Readiness::Progressing(_)) =
            (&maistra.is_present, &sail.is_present, &maistra.readiness)
        {
            return Err(sail.readiness);
        }
        return by_operator(view, spec, maistra, sail)
            .map_err(Readiness::Unknown)?
            .ok_or_else(|| Readiness::Absent(NO_OPERATOR.into()));
    }
    by_control_plane(view, spec).map_err(Readiness::Unknown)?.ok_or_else(|| {
        let named = maistra::key(spec);
        Readiness::Absent(format!(
            "the service mesh is Unmanaged and has no control plane: install Istio with Helm or istioctl (istiod is \
             awaited), or create an Istio resource or {named}"
        ))
    })
}

/// Chooses by the operator that is installed. If both seem to be, an existing control plane decides. Without one,
/// Service Mesh 2 wins, unless only its CRDs are left and Sail is really there.
fn by_operator(view: &View, spec: &ServiceMeshSpec, maistra: Operator, sail: Operator) -> Fact<Option<MeshProvider>> {
    let is_there = |operator: &Operator| match &operator.readiness {
        Readiness::Unknown(failure) => Err(failure.clone()),
        readiness => Ok(!matches!(readiness, Readiness::Absent(_))),
    };
    Ok(match (is_there(&maistra)?, is_there(&sail)?) {
        (false, false) => None,
        (true, false) => Some(Maistra),
        (false, true) => Some(Sail),
        (true, true) => match by_resource(view, spec)? {
            None if !maistra.is_present? && sail.is_present? => Some(Sail),
            existing => existing.or(Some(Maistra)),
        },
    })
}

/// The kind of mesh that the cluster already has a control plane or an operator of. Leftover CRDs do not count.
pub fn existing(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<MeshProvider>> {
    let present =
        [(maistra::operator(view, spec).is_present?, Maistra), (sail::operator(view, spec).is_present?, Sail)];
    let by_operator = present.into_iter().find_map(|(is_present, provider)| is_present.then_some(provider));
    Ok(match by_resource(view, spec)?.or(by_operator) {
        None => istio::find(view, spec)?.map(|_| Istio),
        found => found,
    })
}

fn by_control_plane(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<MeshProvider>> {
    Ok(match by_resource(view, spec)? {
        None => istio::find(view, spec)?.map(|_| Istio),
        found => found,
    })
}

fn by_resource(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<MeshProvider>> {
    Ok(match maistra::find(view, spec)? {
        Some(_) => Some(Maistra),
        None => sail::find(view, spec)?.map(|_| Sail),
    })
}
