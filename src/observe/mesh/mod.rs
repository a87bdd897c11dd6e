//! The service mesh. Each of the three kinds comes down to one [`Mesh`], so that the plans need not tell them apart.

mod authorino;
mod choice;
pub mod gateway;
mod istiod;
pub mod maistra;
pub mod sail;

pub use authorino::{AUTHORINO_NAME, Authorino, authorino};
use dsc_operator_api::services::{MeshProvider, ServiceMeshSpec};
use serde::Deserialize;

use super::{Detail, Fact, Query, Verdict, View};
use crate::{
    kinds::{CONTROL_PLANE, ISTIO, SERVICE_MESH},
    object::Object,
};

/// The revision of a control plane that has no other.
pub const DEFAULT_REVISION: &str = "default";

#[derive(Clone, Debug)]
pub struct Mesh {
    /// `None` while there is nothing to choose, or an error hides it. The verdict then says which.
    pub provider: Option<MeshProvider>,
    /// Ready means that objects may be made for this kind of mesh.
    pub operator: Verdict,
    /// The ServiceMeshControlPlane, the Istio, or istiod's Deployment.
    pub control_plane: Fact<Option<Object>>,
    /// Where the control plane is. One that the user made need not be where the spec says.
    pub name: String,
    pub namespace: String,
    /// What a label must name for a pod to get this mesh's sidecar. Service Mesh 2 has members instead.
    pub revision: Option<String>,
    pub verdict: Verdict,
}

impl Mesh {
    /// A mesh of which nothing is known but `verdict`.
    fn unseen(provider: Option<MeshProvider>, spec: &ServiceMeshSpec, verdict: Verdict) -> Self {
        let control_plane = if let Verdict::Unknown(failure) = &verdict { Err(failure.clone()) } else { Ok(None) };
        let (name, namespace) = (spec.control_plane.name.clone(), spec.control_plane.namespace.clone());
        Self { provider, operator: verdict.clone(), control_plane, name, namespace, revision: None, verdict }
    }

    pub fn is(&self, provider: MeshProvider) -> bool {
        self.provider == Some(provider)
    }

    /// Whether its kind and its place are known, so that a plan may rest on them.
    pub fn is_located(&self) -> bool {
        self.is(MeshProvider::Maistra) || self.provider.is_some() && self.control_plane.is_ok()
    }
}

/// The kind of mesh in the status of a ServiceMesh.
pub fn recorded(resource: &Object) -> Option<MeshProvider> {
    MeshProvider::deserialize(resource.at("/status/provider")).ok()
}

/// The mesh of the `recorded` kind, or else of the kind that the cluster suggests.
pub fn observe(view: &View, spec: &ServiceMeshSpec, recorded: Option<MeshProvider>) -> Mesh {
    let of_kind = |provider| match provider {
        MeshProvider::Maistra => maistra::observe(view, spec),
        MeshProvider::Sail => sail::observe(view, spec),
        MeshProvider::Istio => istiod::observe(view, spec),
    };
    match recorded.map_or_else(|| choice::choose(view, spec), Ok) {
        Ok(provider) => of_kind(provider),
        Err(verdict) => Mesh::unseen(None, spec, verdict),
    }
}

/// The mesh for those who build on it. Nothing is ready until the ServiceMesh has recorded its choice.
pub fn agreed(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let choice = Detail::Fields(&[&["status", "provider"], &["metadata", "deletionTimestamp"]]);
    let recorded = match view.list(&Query::all(&SERVICE_MESH).keeping(choice)) {
        Ok(resources) => resources.iter().filter(|it| !it.is_terminating()).find_map(recorded),
        Err(failure) => return Mesh::unseen(None, spec, Verdict::Unknown(failure)),
    };
    let mut mesh = observe(view, spec, recorded);
    for verdict in [&mut mesh.operator, &mut mesh.verdict] {
        if recorded.is_none() && verdict.is_ready() {
            *verdict = Verdict::Progressing("the ServiceMesh has not recorded the kind of mesh yet".into());
        }
    }
    mesh
}

/// Whether the ServiceMesh has made a control plane, whatever its state now.
pub fn has_own_control_plane(view: &View) -> Fact<bool> {
    let resources = view.list(&Query::platform(&SERVICE_MESH))?;
    let mut made = resources.iter().flat_map(Object::inventory).filter(|it| !it.pending);
    Ok(made.any(|entry| [CONTROL_PLANE, ISTIO].iter().any(|kind| entry.kind == kind.name)))
}

pub(super) fn borrowed(fact: &Fact<Option<Object>>) -> Fact<Option<&Object>> {
    fact.as_ref().map(Option::as_ref).map_err(Clone::clone)
}

/// Sorts the oldest first, so that a newcomer does not change a choice.
fn age(object: &Object) -> impl Ord + use<> {
    (object.text("/metadata/creationTimestamp").to_owned(), object.id())
}
