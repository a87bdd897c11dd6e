use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::GROUP;
use crate::{
    ManagementState,
    definition::{Definition, written_whole},
    schema::namespace_name,
    status::Status,
};

pub const SERVICE_MESH: Definition = Definition {
    singleton: Some("default-servicemesh"),
    amend: written_whole,
    ..Definition::new::<ServiceMesh>(
        GROUP,
        "ServiceMesh",
        "servicemeshes",
        "The service mesh of the platform. The operator writes this resource from the DSCInitialization.",
    )
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "services.platform.opendatahub.io", version = "v1alpha1", kind = "ServiceMesh")]
#[kube(plural = "servicemeshes", status = "Status<ServiceMeshDetails>", derive = "PartialEq", schema = "disabled")]
#[serde(default, rename_all = "camelCase")]
pub struct ServiceMeshSpec {
    /// `Managed` creates the control plane. `Unmanaged` uses the one that you set up. `Removed` uses no mesh.
    pub management_state: ManagementState,
    /// The mesh's control plane.
    pub control_plane: ControlPlane,
    /// The authorization of requests to models, which is set up when Authorino is installed.
    pub auth: MeshAuth,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ControlPlane {
    /// Its name.
    pub name: String,
    /// Its namespace.
    #[schemars(transform = namespace_name)]
    pub namespace: String,
    /// `Istio` has Prometheus collect the metrics of the control plane and the proxies. `None` does not.
    pub metrics_collection: MetricsCollection,
}

impl Default for ControlPlane {
    fn default() -> Self {
        Self {
            name: "data-science-smcp".into(),
            namespace: "istio-system".into(),
            metrics_collection: MetricsCollection::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum MetricsCollection {
    #[default]
    Istio,
    None,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MeshAuth {
    /// The namespace that Authorino runs in. When omitted, the applications namespace plus `-auth-provider`.
    #[schemars(transform = namespace_name)]
    pub namespace: Option<String>,
    /// The audiences that a caller's token may be issued for.
    pub audiences: Vec<String>,
}

impl Default for MeshAuth {
    fn default() -> Self {
        Self { namespace: None, audiences: vec!["https://kubernetes.default.svc".into()] }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ServiceMeshDetails {
    /// The kind of mesh in use: Service Mesh 2 (`Maistra`), Sail or Service Mesh 3 (`Sail`), or Istio from Helm or
    /// istioctl (`Istio`). The choice holds until the mesh is `Removed`.
    pub provider: Option<MeshProvider>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum MeshProvider {
    Maistra,
    Sail,
    Istio,
}
