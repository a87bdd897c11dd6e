//! The Sail operator, which OpenShift ships as Service Mesh 3.

pub(super) mod objects;

use dsc_operator_api::{
    ManagementState::Managed,
    services::{MeshProvider, ServiceMeshSpec},
};
use dsc_operator_engine::{object::Kind, ownership::PART_OF, prelude::*};

use super::observed::{self, Mesh, OPENSHIFT_GATEWAY, age};
pub use crate::prerequisites::kinds::{Istio, IstioCNI, IstioRevision};
use crate::prerequisites::{kinds::SailStatus, operator::Operator, table::SAIL};

pub(super) fn operator(view: &View, spec: &ServiceMeshSpec) -> Operator {
    observed::operator::<Istio>(view, spec, &SAIL)
}

pub(super) fn find(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<Istio>> {
    Ok(pick(view.list(Query::all())?, spec))
}

/// The Istio with the spec's name, else one in its namespace, else any: a second mesh would compete with the first.
fn pick(mut all: Vec<Istio>, spec: &ServiceMeshSpec) -> Option<Istio> {
    let wanted = &spec.control_plane;
    // OpenShift runs one for its Gateway API, which reads no Istio resources.
    all.retain(|istio| !istio.owner_references().iter().any(|owner| owner.kind == "GatewayClass"));
    all.retain(|istio| istio.name_any() != OPENSHIFT_GATEWAY);
    // If the spec has renamed the control plane, our Istio with the old name is about to be replaced.
    all.retain(|istio| spec.management_state != Managed || !is_ours(istio) || istio.name_any() == wanted.name);
    all.into_iter()
        .min_by_key(|istio| (istio.name_any() != wanted.name, istio.spec["namespace"] != wanted.namespace, age(istio)))
}

/// Whether the platform owns this Istio. The label is not enough: an Istio that was handed over, copied or restored has
/// the label but no owner, and will never be pruned.
pub fn is_ours(istio: &impl MetaExt) -> bool {
    istio.label(PART_OF).is_some() && !istio.owner_references().is_empty()
}

pub(super) fn observe(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let operator = operator(view, spec);
    let live = find(view, spec);
    let name = format!("the mesh's {}", ObjectKey::new::<Istio>(None, &spec.control_plane.name));
    let judge = |live: &Istio| health(live, &live.status).and(|| revision(view, live).into());
    let readiness = operator.readiness_of(&live, name, |live| &live.status.conditions, judge);
    let mut mesh = Mesh { operator: operator.readiness, ..Mesh::new(Some(MeshProvider::Sail), spec, readiness) };
    if let Ok(Some(live)) = &live {
        mesh.name = live.name_any();
        mesh.namespace = live.spec["namespace"].as_str().unwrap_or(&mesh.namespace).into();
        mesh.revision = live.status.active_revision_name.clone();
    }
    mesh.revision.get_or_insert_with(|| mesh.name.clone());
    Mesh { control_plane: live.map(|live| live.map(|live| Istio::manifest(live.metadata, live.spec))), ..mesh }
}

/// The readiness of an Istio or an IstioCNI. An Istio's `Ready` condition ignores the CNI that it depends on, so
/// `status.state` is checked too.
pub fn health(live: &impl Kind, SailStatus { state, conditions, .. }: &SailStatus) -> Readiness {
    let key = ObjectKey::of(live);
    match Readiness::of_current_resource(live, conditions, &["ReconcileError"]) {
        _ if state == "ReconcileError" => {
            Readiness::Failed(format!("{key} has failed ({})", conditions.cause("Reconciled")))
        }
        Readiness::Ready(_) if state != "Healthy" => {
            Readiness::Progressing(format!("{key} is not healthy ({})", conditions.cause("DependenciesHealthy")))
        }
        readiness => readiness,
    }
}

/// An Istio copies its conditions from its IstioRevision, so they are out of date until the revision has observed its
/// own latest generation.
fn revision(view: &View, istio: &Istio) -> Fact<Readiness> {
    let generations = Query::all().keeping(&["/metadata/generation", "/status/observedGeneration"]);
    let name = istio.status.active_revision_name.as_deref().unwrap_or_default();
    Ok(match view.find::<IstioRevision>(generations, None, name)? {
        Some(live) if live.status.is_current(&live.metadata) => {
            Readiness::Ready(format!("{} is ready", ObjectKey::of(istio)))
        }
        _ => Readiness::Progressing(format!("the revision of {} has not taken up its spec", ObjectKey::of(istio))),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_current_healthy_state_is_ready() {
        let judge = |state: &str, ready: &str, observed: i64| {
            let conditions = json!([{"type": "Ready", "status": ready}]);
            let status = json!({"state": state, "observedGeneration": observed, "conditions": conditions});
            let istio: Istio =
                serde_json::from_value(json!({"metadata": {"generation": 2}, "status": status})).unwrap();
            health(&istio, &istio.status)
        };
        assert!(judge("Healthy", "True", 2).is_ready());
        assert!(matches!(judge("Healthy", "True", 1), Readiness::Progressing(_)));
        assert!(matches!(judge("IstioCNINotFound", "True", 2), Readiness::Progressing(_)));
        assert!(matches!(judge("IstiodNotReady", "False", 2), Readiness::Progressing(_)));
        assert!(matches!(judge("ReconcileError", "False", 2), Readiness::Failed(_)));
    }

    #[test]
    fn the_name_decides_then_the_namespace_and_ours_under_an_old_name_is_replaced() {
        let spec = ServiceMeshSpec { management_state: Managed, ..ServiceMeshSpec::default() };
        let istio = |name, namespace: &str| Istio {
            metadata: cluster_scoped(name),
            spec: json!({"namespace": namespace}),
            ..Istio::default()
        };
        let picked = |all: &[Istio]| pick(all.to_vec(), &spec).map(|istio| istio.name_any());
        let all = [istio("a", "elsewhere"), istio("b", "istio-system"), istio("data-science-smcp", "elsewhere")];
        for count in 1..=all.len() {
            assert_eq!(picked(&all[..count]), all[count - 1].metadata.name);
        }
        let mut old = istio("old", "istio-system").with_label(PART_OF, "servicemesh");
        assert_eq!(picked(&[old.clone()]).as_deref(), Some("old"));
        old.owner_references_mut().push(Default::default());
        assert_eq!(picked(&[old]), None);
    }
}
