//! Istio from Helm or istioctl. It has no resource of its own, so istiod's Deployment is its status.

use dsc_operator_api::{
    ManagementState::Managed,
    services::{MeshProvider, ServiceMeshSpec},
};

use super::{DEFAULT_REVISION, Mesh, age};
use crate::{
    kinds::{DEPLOYMENT, ISTIO_REVISION},
    object::Object,
    observe::{Fact, Query, Verdict, View},
};

/// The one in the spec's namespace, then the default revision. Those that the two operators run do not count.
pub(super) fn find(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<Object>> {
    let is_sails =
        |it: &Object| it.items("/metadata/ownerReferences").iter().any(|it| it["kind"] == *ISTIO_REVISION.name);
    let all = view.list(&Query::all(&DEPLOYMENT).labelled("app=istiod,!maistra-version"))?;
    Ok(all
        .into_iter()
        .filter(|it| !is_sails(it))
        .min_by_key(|it| (it.namespace() != spec.control_plane.namespace, revision(it) != DEFAULT_REVISION, age(it))))
}

fn revision(istiod: &Object) -> &str {
    istiod.label("istio.io/rev").unwrap_or(DEFAULT_REVISION)
}

pub(super) fn observe(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let unseen = |verdict| Mesh::unseen(Some(MeshProvider::Istio), spec, verdict);
    if spec.management_state == Managed {
        let message = "the mesh is Istio from Helm or istioctl, which cannot be Managed: set \
                       spec.serviceMesh.managementState to Unmanaged, or to Removed first to change the kind of mesh";
        return unseen(Verdict::Failed(message.into()));
    }
    match find(view, spec) {
        Err(failure) => unseen(Verdict::Unknown(failure)),
        Ok(None) => unseen(Verdict::Absent("the mesh has no istiod: install Istio with Helm or istioctl".into())),
        Ok(Some(live)) => Mesh {
            provider: Some(MeshProvider::Istio),
            operator: Verdict::Ready("Istio is installed".into()),
            name: live.name().into(),
            namespace: live.namespace().into(),
            revision: Some(revision(&live).into()),
            verdict: Verdict::of_deployment("the mesh's", &live),
            control_plane: Ok(Some(live)),
        },
    }
}
