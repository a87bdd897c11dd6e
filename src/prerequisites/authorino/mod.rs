//! Authorino, which a Managed mesh asks who may call a model.

pub mod objects;
pub mod providers;

use dsc_operator_api::{dsci::DSCInitializationSpec, services::MeshProvider::Maistra};
use dsc_operator_engine::{external_kinds, object::external::Conditions, prelude::*};
use k8s_openapi::api::apps::v1::Deployment;

use super::{
    mesh::{Mesh, maistra},
    table::AUTHORINO,
};

external_kinds! {
    pub Authorino("operator.authorino.kuadrant.io", "v1beta1", "authorinos"), status: Conditions;
}

/// The name of the Authorino instance, and so of its Deployment.
pub const NAME: &str = "authorino";

#[derive(Clone, Debug)]
pub struct Installation {
    pub namespace: String,
    /// Whether Authorino or its operator is there. CRDs alone do not count, as a policy that names a missing Authorino
    /// denies every request.
    pub is_installed: Fact<bool>,
    pub operator: Readiness,
    pub readiness: Readiness,
    pub deployment: Fact<Option<Deployment>>,
    /// Whether its namespace has joined the mesh. `None` if it needs no ServiceMeshMember.
    pub member: Option<Readiness>,
}

pub fn observe(view: &View, dsci: &DSCInitializationSpec, mesh: &Mesh) -> Installation {
    let chosen = dsci.service_mesh.auth.namespace.clone().filter(|name| !name.is_empty());
    let namespace = chosen.unwrap_or_else(|| format!("{}-auth-provider", dsci.applications_namespace));
    let operator = AUTHORINO.observe::<Authorino>(view);
    let instance = view.get::<Authorino>(Some(&namespace), NAME);
    let is_installed = instance
        .clone()
        .and_then(|instance| Ok(instance.is_some() || view.serves::<Authorino>()? && operator.is_present.clone()?));
    let judge = |live: &Authorino| Readiness::of_resource(live, &live.status, &["TlsSecretNotProvided"]);
    let key = ObjectKey::new::<Authorino>(Some(&namespace), NAME);
    let readiness = operator.readiness_of(&instance, key, |live| &live.status, judge);
    let deployment = if is_installed == Ok(true) { view.get(Some(&namespace), NAME) } else { Ok(None) };
    // The control plane's own namespace is in the mesh already, and a member there never gets a status.
    let needs_member = is_installed == Ok(true) && mesh.is(Maistra) && namespace != mesh.namespace;
    let member = needs_member.then(|| maistra::membership(view, &namespace));
    Installation { namespace, is_installed, operator: operator.readiness, readiness, deployment, member }
}
