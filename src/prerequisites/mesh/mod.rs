//! The service mesh. Each of its three kinds comes down to one [`Mesh`] and one [`gateway::Gateway`].

mod choice;
pub mod gateway;
pub mod injection;
mod istio;
pub mod maistra;
pub mod sail;
pub mod service;

use dsc_operator_api::{
    ManagementState::Managed,
    services::{MeshProvider, ServiceMesh, ServiceMeshSpec},
};
use dsc_operator_engine::{object::Kind, prelude::*};

use super::{managed, operator::Operator, table::Row};
use crate::{platform, platform::status};

/// The types of the ServiceMesh's conditions.
const CAPABILITY: &str = "CapabilityServiceMesh";
pub(super) const AUTHORIZATION: &str = "CapabilityServiceMeshAuthorization";
/// The name and the revision of the Istio that serves OpenShift's Gateway API. It is no mesh.
const OPENSHIFT_GATEWAY: &str = "openshift-gateway";

#[derive(Clone, Debug)]
pub struct Mesh {
    /// `None` while there is nothing to choose, or an error hides it. The readiness then says which.
    pub provider: Option<MeshProvider>,
    /// Ready means that objects may be made for this kind of mesh.
    pub operator: Readiness,
    /// The ServiceMeshControlPlane or the Istio, to be patched. Istio from Helm or istioctl has none.
    pub control_plane: Fact<Option<DynamicObject>>,
    /// Where the control plane is. One that the user made need not be where the spec says.
    pub name: String,
    pub namespace: String,
    /// What a label must name for a pod to get this mesh's sidecar. Service Mesh 2 has members instead.
    pub revision: Option<String>,
    pub readiness: Readiness,
}

impl Mesh {
    /// A mesh of which nothing is known but `readiness`.
    pub fn new(provider: Option<MeshProvider>, spec: &ServiceMeshSpec, readiness: Readiness) -> Self {
        let control_plane = if let Readiness::Unknown(failure) = &readiness { Err(failure.clone()) } else { Ok(None) };
        let (name, namespace) = (spec.control_plane.name.clone(), spec.control_plane.namespace.clone());
        Self { provider, operator: readiness.clone(), control_plane, name, namespace, revision: None, readiness }
    }

    pub fn is(&self, provider: MeshProvider) -> bool {
        self.provider == Some(provider)
    }

    pub fn operator_installed(&self) -> Gate {
        Gate::new("mesh operator installed", self.operator.is_ready())
    }

    /// Whether its kind and its place are known, so that a plan may rest on them.
    pub fn is_located(&self) -> bool {
        self.is(MeshProvider::Maistra) || self.provider.is_some() && self.control_plane.is_ok()
    }
}

/// The mesh of the `recorded` kind, or else of the kind that the cluster suggests.
pub fn observe(view: &View, spec: &ServiceMeshSpec, recorded: Option<MeshProvider>) -> Mesh {
    match recorded.map_or_else(|| choice::choose(view, spec), Ok) {
        Ok(MeshProvider::Maistra) => maistra::observe(view, spec),
        Ok(MeshProvider::Sail) => sail::observe(view, spec),
        Ok(MeshProvider::Istio) => istio::observe(view, spec),
        Err(readiness) => Mesh::new(None, spec, readiness),
    }
}

/// The mesh for those who build on it. Nothing is ready until the ServiceMesh has recorded its choice.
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

/// The platform installs an operator only for a Managed mesh.
fn operator<K: Kind>(view: &View, spec: &ServiceMeshSpec, row: &Row) -> Operator {
    match spec.management_state {
        Managed => managed::awaited::<K>(view, row),
        _ => row.package.observe::<K>(view),
    }
}

/// Whether the ServiceMesh has made a control plane, whatever its state now.
pub fn has_own_control_plane(view: &View) -> Fact<bool> {
    let resources = view.list_managed::<ServiceMesh>()?;
    let created = resources.iter().flat_map(|live| status(live).inventory).filter(|entry| !entry.pending);
    let mut keys = created.map(|entry| ObjectKey::from(&entry));
    Ok(keys.any(|key| key.is::<maistra::ServiceMeshControlPlane>() || key.is::<sail::Istio>()))
}

/// Sorts the oldest first, so that a newcomer does not change a choice.
fn age<K: Kind>(object: &K) -> impl Ord + use<K> {
    (object.creation_timestamp(), ObjectKey::of(object))
}
