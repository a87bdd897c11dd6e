//! The service mesh and Authorino.

use dsc_operator_api::{dsci::DsciSpec, services::ServiceMeshSpec};

use super::{
    Fact, Verdict, View,
    operators::{Operator, Package},
};
use crate::{
    kinds::{AUTHORINO, CONTROL_PLANE, DEPLOYMENT, MESH_MEMBER},
    object::Object,
};

pub const SERVICE_MESH_2: Package = Package {
    title: "the Service Mesh operator",
    name: "servicemeshoperator",
    deployment: "istio-operator",
    kind: CONTROL_PLANE,
};
const AUTHORINO_OPERATOR: Package = Package {
    title: "the Authorino operator",
    name: "authorino-operator",
    deployment: "authorino-operator",
    kind: AUTHORINO,
};

/// The name of the Authorino instance, and so of its Deployment.
pub const AUTHORINO_NAME: &str = "authorino";
/// The only name that Maistra accepts for a member.
pub const MEMBER_NAME: &str = "default";

#[derive(Clone, Debug)]
pub struct Mesh {
    pub operator: Verdict,
    pub control_plane: Fact<Option<Object>>,
    pub verdict: Verdict,
}

pub fn observe(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let (namespace, name) = (&spec.control_plane.namespace, &spec.control_plane.name);
    let operator = Operator::observe(view, &SERVICE_MESH_2);
    let control_plane = view.get(&CONTROL_PLANE, namespace, name);
    let failures = ["ValidationError", "DependencyMissingError", "ReconcileError", "ErrMultipleSMCPs"];
    let verdict = operator.explain(borrowed(&control_plane), &CONTROL_PLANE.id(namespace, name).to_string(), |live| {
        Verdict::of_current_resource(live, &failures)
    });
    Mesh { operator: operator.verdict, control_plane, verdict }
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

#[derive(Clone, Debug)]
pub struct Authorino {
    pub namespace: String,
    /// Policies that name an Authorino that is not there deny every request, so CRDs alone do not count.
    pub is_installed: Fact<bool>,
    pub operator: Verdict,
    pub verdict: Verdict,
    pub deployment: Fact<Option<Object>>,
    pub member: Verdict,
}

pub fn authorino(view: &View, platform: &DsciSpec) -> Authorino {
    let chosen = platform.service_mesh.auth.namespace.clone().filter(|name| !name.is_empty());
    let namespace = chosen.unwrap_or_else(|| format!("{}-auth-provider", platform.applications_namespace));
    let operator = Operator::observe(view, &AUTHORINO_OPERATOR);
    let instance = view.get(&AUTHORINO, &namespace, AUTHORINO_NAME);
    let is_installed = match &instance {
        Ok(Some(_)) => Ok(true),
        Ok(None) => view.serves(&AUTHORINO).and_then(|is_served| Ok(is_served && operator.is_seen.clone()?)),
        Err(failure) => Err(failure.clone()),
    };
    let verdict =
        operator.explain(borrowed(&instance), &AUTHORINO.id(&namespace, AUTHORINO_NAME).to_string(), |live| {
            Verdict::of_resource(live, &["TlsSecretNotProvided"])
        });
    let deployment =
        if is_installed == Ok(true) { view.get(&DEPLOYMENT, &namespace, AUTHORINO_NAME) } else { Ok(None) };
    let member = match is_installed == Ok(true) && namespace != platform.service_mesh.control_plane.namespace {
        true => member(view, &namespace),
        false => Verdict::Ready(format!("the namespace {namespace} needs no member")),
    };
    Authorino { namespace, is_installed, operator: operator.verdict, verdict, deployment, member }
}

pub(super) fn borrowed(fact: &Fact<Option<Object>>) -> Fact<Option<&Object>> {
    fact.as_ref().map(Option::as_ref).map_err(Clone::clone)
}
