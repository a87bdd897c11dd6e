//! Authorino, which a Managed mesh asks who may call a model.

use dsc_operator_api::{dsci::DsciSpec, services::MeshProvider};

use super::{Mesh, borrowed, maistra::member};
use crate::{
    kinds::{AUTHORINO, DEPLOYMENT},
    object::Object,
    observe::{
        Fact, Verdict, View,
        operators::{Operator, Package},
    },
};

const AUTHORINO_OPERATOR: Package = Package {
    title: "the Authorino operator",
    name: "authorino-operator",
    deployment: "authorino-operator",
    kind: AUTHORINO,
};

/// The name of the Authorino instance, and so of its Deployment.
pub const AUTHORINO_NAME: &str = "authorino";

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

pub fn authorino(view: &View, platform: &DsciSpec, mesh: &Mesh) -> Authorino {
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
    let member = match is_installed == Ok(true) && mesh.is(MeshProvider::Maistra) && namespace != mesh.namespace {
        true => member(view, &namespace),
        false => Verdict::Ready(format!("the namespace {namespace} needs no member")),
    };
    Authorino { namespace, is_installed, operator: operator.verdict, verdict, deployment, member }
}
