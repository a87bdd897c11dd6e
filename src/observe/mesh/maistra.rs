//! OpenShift Service Mesh 2.

use dsc_operator_api::services::{MeshProvider, ServiceMeshSpec};

use super::{Mesh, borrowed};
use crate::{
    kinds::{CONTROL_PLANE, MESH_MEMBER},
    object::Object,
    observe::{
        Fact, Verdict, View,
        operators::{Operator, Package},
    },
};

pub const OPERATOR: Package = Package {
    title: "the Service Mesh operator",
    name: "servicemeshoperator",
    deployment: "istio-operator",
    kind: CONTROL_PLANE,
};

/// The only name that Maistra accepts for a member.
pub const MEMBER_NAME: &str = "default";
/// The label of the ingress gateway's pods.
pub const GATEWAY_LABEL: (&str, &str) = ("knative", "ingressgateway");

pub(super) fn find(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<Object>> {
    view.get(&CONTROL_PLANE, &spec.control_plane.namespace, &spec.control_plane.name)
}

pub fn observe(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let id = CONTROL_PLANE.id(&spec.control_plane.namespace, &spec.control_plane.name);
    let (operator, control_plane) = (Operator::observe(view, &OPERATOR), find(view, spec));
    let failures = ["ValidationError", "DependencyMissingError", "ReconcileError", "ErrMultipleSMCPs"];
    let verdict = operator
        .explain(borrowed(&control_plane), &id.to_string(), |live| Verdict::of_current_resource(live, &failures));
    Mesh { operator: operator.verdict, control_plane, ..Mesh::unseen(Some(MeshProvider::Maistra), spec, verdict) }
}

/// Whether a namespace has joined the mesh.
pub fn member(view: &View, namespace: &str) -> Verdict {
    let failures = ["ErrorConfiguringNamespace", "CreateMemberRollFailed", "InvalidName"];
    let judge = |member: Option<Object>| match member {
        Some(member) => Verdict::of_resource(&member, &failures),
        None => Verdict::Progressing(format!("the namespace {namespace} has not joined the mesh yet")),
    };
    view.get(&MESH_MEMBER, namespace, MEMBER_NAME).map(judge).into()
}
