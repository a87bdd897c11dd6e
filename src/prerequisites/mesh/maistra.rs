//! OpenShift Service Mesh 2.

use dsc_operator_api::services::{MeshProvider, ServiceMeshSpec};
use dsc_operator_engine::prelude::*;
use serde_json::json;

use super::{
    gateway::LABEL,
    observed::{self, Mesh},
};
pub use crate::prerequisites::kinds::{ServiceMeshControlPlane, ServiceMeshMember};
use crate::prerequisites::{operator::Operator, table::MAISTRA};

/// The only name that Maistra accepts for a member.
const MEMBER_NAME: &str = "default";

pub(super) fn operator(view: &View, spec: &ServiceMeshSpec) -> Operator {
    observed::operator::<ServiceMeshControlPlane>(view, spec, &MAISTRA)
}

pub(super) fn key(spec: &ServiceMeshSpec) -> ObjectKey {
    ObjectKey::new::<ServiceMeshControlPlane>(Some(&spec.control_plane.namespace), &spec.control_plane.name)
}

pub(super) fn find(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<ServiceMeshControlPlane>> {
    view.get(Some(&spec.control_plane.namespace), &spec.control_plane.name)
}

pub(super) fn observe(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let operator = operator(view, spec);
    let live = find(view, spec);
    let failures = ["ValidationError", "DependencyMissingError", "ReconcileError", "ErrMultipleSMCPs"];
    let judge = |live: &ServiceMeshControlPlane| Readiness::of_current_resource(live, &live.status, &failures);
    let readiness = operator.readiness_of(&live, key(spec), |live| &live.status, judge);
    let control_plane = live.map(|live| live.map(|live| ServiceMeshControlPlane::manifest(live.metadata, live.spec)));
    Mesh { operator: operator.readiness, control_plane, ..Mesh::new(Some(MeshProvider::Maistra), spec, readiness) }
}

/// What brings a namespace into the mesh.
pub fn member(mesh: &Mesh, namespace: &str) -> Desired {
    let spec = json!({"controlPlaneRef": {"name": mesh.name, "namespace": mesh.namespace}});
    let member = ServiceMeshMember::manifest(namespaced(namespace, MEMBER_NAME), spec);
    Desired { immutable_fields: &["/spec/controlPlaneRef"], ..Desired::with_policy(Policy::OwnedUnlessTheirs, member) }
}

/// Whether a namespace has joined the mesh.
pub fn membership(view: &View, namespace: &str) -> Readiness {
    let failures = ["ErrorConfiguringNamespace", "CreateMemberRollFailed", "InvalidName"];
    match view.get::<ServiceMeshMember>(Some(namespace), MEMBER_NAME) {
        Ok(Some(member)) => Readiness::of_resource(&member, &member.status, &failures),
        Ok(None) => Readiness::Progressing(format!("the namespace {namespace} has not joined the mesh yet")),
        Err(failure) => Readiness::Unknown(failure),
    }
}

/// The control plane of a Managed mesh.
pub fn control_plane(mesh: &Mesh) -> DynamicObject {
    let off = json!({"enabled": false});
    let settings = json!({
        "tracing": {"type": "None"},
        "addons": {"grafana": off, "prometheus": off, "kiali": {"enabled": false, "name": "kiali"}, "jaeger": {"name": "jaeger"}},
        "security": {"dataPlane": {"mtls": true}, "identity": {"type": "ThirdParty"}},
        "techPreview": {"meshConfig": {"defaultConfig": {"terminationDrainDuration": "35s"}}},
        "gateways": {"openshiftRoute": off, "ingress": {"service": {"metadata": {"labels": {LABEL.0: LABEL.1}}}}},
        // The ports for metrics and for Knative's drain hook are called from outside the mesh.
        "proxy": {"networking": {"trafficControl": {"inbound": {"excludedPorts": [8444, 8022]}}}},
    });
    ServiceMeshControlPlane::manifest(namespaced(&mesh.namespace, &mesh.name), settings)
}
