//! What is known of a mesh of any kind, and what the detectors of the three kinds share.

use dsc_operator_api::{
    ManagementState::Managed,
    services::{MeshProvider, ServiceMeshSpec},
};
use dsc_operator_engine::{object::Kind, prelude::*};

use crate::prerequisites::{managed, operator::Operator, table::Row};

/// The types of the ServiceMesh's conditions.
pub const CAPABILITY: &str = "CapabilityServiceMesh";
pub const AUTHORIZATION: &str = "CapabilityServiceMeshAuthorization";

/// The name and the revision of the Istio that serves OpenShift's Gateway API. It is no mesh.
pub const OPENSHIFT_GATEWAY: &str = "openshift-gateway";

#[derive(Clone, Debug)]
pub struct Mesh {
    /// The kind of mesh. `None` while none is installed, or an error hides it. `readiness` then says which.
    pub provider: Option<MeshProvider>,
    /// Ready means that objects may be made for this kind of mesh.
    pub operator: Readiness,
    /// The ServiceMeshControlPlane or the Istio, to be patched. Istio from Helm or istioctl has none.
    pub control_plane: Fact<Option<DynamicObject>>,
    /// Where the control plane is. One that the user made need not be where the spec says.
    pub name: String,
    pub namespace: String,
    /// The Istio revision that a namespace or a pod is labelled with to get this mesh's sidecar. `None` for Service
    /// Mesh 2, which uses ServiceMeshMembers.
    pub revision: Option<String>,
    pub readiness: Readiness,
}

impl Mesh {
    /// A mesh of which nothing is known but `readiness`.
    pub fn new(provider: Option<MeshProvider>, spec: &ServiceMeshSpec, readiness: Readiness) -> Self {
        let control_plane = if let Readiness::Unknown(failure) = &readiness { Err(failure.clone()) } else { Ok(None) };
        let name = spec.control_plane.name.clone();
        let namespace = spec.control_plane.namespace.clone();
        Self { provider, operator: readiness.clone(), control_plane, name, namespace, revision: None, readiness }
    }

    pub fn is(&self, provider: MeshProvider) -> bool {
        self.provider == Some(provider)
    }

    pub fn operator_installed(&self) -> Gate {
        Gate::new("mesh operator installed", self.operator.is_ready())
    }

    /// Whether the mesh's kind, name and namespace are known, so that a plan may use them.
    pub fn is_located(&self) -> bool {
        self.is(MeshProvider::Maistra) || self.provider.is_some() && self.control_plane.is_ok()
    }
}

/// The platform installs an operator only for a Managed mesh.
pub fn operator<K: Kind>(view: &View, spec: &ServiceMeshSpec, row: &Row) -> Operator {
    match spec.management_state {
        Managed => managed::awaited::<K>(view, row),
        _ => row.package.observe::<K>(view),
    }
}

/// A sort key that puts the oldest first, so that creating a second mesh does not change which one is chosen.
pub fn age<K: Kind>(object: &K) -> impl Ord + use<K> {
    (object.creation_timestamp(), ObjectKey::of(object))
}
