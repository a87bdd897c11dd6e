//! Istio from Helm or istioctl. It has no resource of its own, so istiod's Deployment is its status.

use dsc_operator_api::{
    ManagementState::Managed,
    services::{MeshProvider, ServiceMeshSpec},
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::apps::v1::Deployment;

use super::{
    injection::{DEFAULT_REVISION, REVISION},
    observed::{Mesh, OPENSHIFT_GATEWAY, age},
};
use crate::prerequisites::evidence;

/// Finds istiod, preferring the spec's namespace and then the default revision. An istiod that Sail or Service Mesh 2
/// runs does not count.
pub(super) fn find(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<Deployment>> {
    let found =
        evidence::list::<Deployment>(view, Query::all().labelled("app", "istiod").without_label("maistra-version"))?;
    let mut all: Vec<Deployment> = found.iter().map(DynamicExt::parse).collect::<Fact<_>>()?;
    all.retain(|istiod| !istiod.owner_references().iter().any(|owner| owner.kind == "IstioRevision"));
    all.retain(|istiod| revision(istiod) != OPENSHIFT_GATEWAY);
    let is_elsewhere = |istiod: &Deployment| istiod.metadata.namespace.as_ref() != Some(&spec.control_plane.namespace);
    Ok(all.into_iter().min_by_key(|istiod| (is_elsewhere(istiod), revision(istiod) != DEFAULT_REVISION, age(istiod))))
}

fn revision(istiod: &Deployment) -> &str {
    istiod.label(REVISION).unwrap_or(DEFAULT_REVISION)
}

pub(super) fn observe(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let mesh = |readiness| Mesh::new(Some(MeshProvider::Istio), spec, readiness);
    if spec.management_state == Managed {
        let message = "the mesh is Istio from Helm or istioctl, which cannot be Managed: set \
                       spec.serviceMesh.managementState to Unmanaged, or to Removed first to change the kind of mesh";
        return mesh(Readiness::Failed(message.into()));
    }
    match find(view, spec) {
        Err(failure) => mesh(Readiness::Unknown(failure)),
        Ok(None) => mesh(Readiness::Absent("the mesh has no istiod: install Istio with Helm or istioctl".into())),
        Ok(Some(istiod)) => Mesh {
            operator: Readiness::Ready("Istio is installed".into()),
            name: istiod.name_any(),
            namespace: istiod.namespace().unwrap_or_default(),
            revision: Some(revision(&istiod).into()),
            ..mesh(Readiness::of_deployment("the mesh's", &istiod))
        },
    }
}
