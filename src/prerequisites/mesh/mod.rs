//! The service mesh. Each of its three kinds comes down to one [`Mesh`] and one [`gateway::Gateway`].

mod choice;
pub mod gateway;
pub mod injection;
mod istio;
pub mod maistra;
mod observed;
pub mod sail;
pub mod service;

use dsc_operator_api::services::{MeshProvider, ServiceMesh, ServiceMeshSpec};
use dsc_operator_engine::prelude::*;

pub(super) use self::observed::AUTHORIZATION;
pub use self::observed::Mesh;
use crate::{platform, platform::status};

/// The mesh of the `recorded` kind, or else of the kind that the cluster suggests.
pub fn observe(view: &View, spec: &ServiceMeshSpec, recorded: Option<MeshProvider>) -> Mesh {
    match recorded.map_or_else(|| choice::choose(view, spec), Ok) {
        Ok(MeshProvider::Maistra) => maistra::observe(view, spec),
        Ok(MeshProvider::Sail) => sail::observe(view, spec),
        Ok(MeshProvider::Istio) => istio::observe(view, spec),
        Err(readiness) => Mesh::new(None, spec, readiness),
    }
}

/// The mesh as components such as KServe see it. It is not ready until the ServiceMesh has recorded the kind of mesh in
/// its status, so that nothing is built on a choice that may still change.
pub fn observe_recorded(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let recorded = match recorded(view) {
        Ok(recorded) => recorded,
        Err(failure) => return Mesh::new(None, spec, Readiness::Unknown(failure)),
    };
    let mut mesh = observe(view, spec, recorded);
    for readiness in [&mut mesh.operator, &mut mesh.readiness] {
        if recorded.is_none() && readiness.is_ready() {
            *readiness = Readiness::Progressing("the ServiceMesh has not recorded the kind of mesh yet".into());
        }
    }
    mesh
}

fn recorded(view: &View) -> Fact<Option<MeshProvider>> {
    Ok(resources(view)?.iter().find_map(|live| status(live).details.provider))
}

fn resources(view: &View) -> Fact<Vec<ServiceMesh>> {
    let mut all =
        view.list::<ServiceMesh>(Query::all().keeping(&["/spec", "/status/provider", "/metadata/deletionTimestamp"]))?;
    all.retain(|live| !live.is_terminating());
    Ok(all)
}

/// The spec of the ServiceMesh, for as long as that is not being deleted.
pub fn remaining(view: &View) -> Fact<Option<ServiceMeshSpec>> {
    Ok(resources(view)?.pop().map(|live| platform::with_default_mesh_names(live.spec)))
}

/// The kind of mesh that the cluster has already, if it has any.
pub fn existing(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<MeshProvider>> {
    recorded(view)?.map_or_else(|| choice::existing(view, spec), |provider| Ok(Some(provider)))
}

/// Whether the ServiceMesh has made a control plane, whatever its state now.
pub fn has_own_control_plane(view: &View) -> Fact<bool> {
    let resources = view.list_managed::<ServiceMesh>()?;
    let created = resources.iter().flat_map(|live| status(live).inventory).filter(|entry| !entry.pending);
    let mut keys = created.map(|entry| ObjectKey::from(&entry));
    Ok(keys.any(|key| key.is::<maistra::ServiceMeshControlPlane>() || key.is::<sail::Istio>()))
}
