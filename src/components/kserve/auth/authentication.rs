//! Whether a model that asks for authentication gets it. Only Open Data Hub's build gives the request any effect.

use dsc_operator_api::{
    ManagementState::{self, Unmanaged},
    components::Kserve,
};
use dsc_operator_engine::{external_kinds, prelude::*};
use k8s_openapi::api::core::v1::Namespace;

pub use super::annotation::is_asked_for;
use super::{
    authorization,
    authorization::AuthorizationPolicy,
    refusals::{Refusal, Test},
};
use crate::{
    components::kserve::{distribution::choice::Choice, models},
    platform::status,
    prerequisites::mesh::maistra::ServiceMeshMember,
};

external_kinds! {
    AuthPolicy("kuadrant.io", "v1", "authpolicies");
}

/// What this platform has for checking the callers of a model that asks for authentication.
#[derive(Default)]
pub struct Protection {
    /// Open Data Hub's KServe runs, which puts an authenticating proxy into each model that is not Serverless.
    has_model_controller: bool,
    /// Policies of the mesh send a Serverless model's requests to Authorino.
    has_policies: bool,
    /// On Service Mesh 2, the model controller brings each model's namespace into the mesh.
    is_on_maistra: bool,
    /// With Kuadrant installed, the model controller guards an LLM's route.
    has_kuadrant: bool,
    pub default_mode: String,
}

impl Protection {
    /// As far as KServe's resource tells, which is all that `health` reads. The policies of an Unmanaged mesh are the user's.
    pub fn of(kserve: &Kserve, mesh: ManagementState) -> Self {
        let status = status(kserve);
        let made = Vec::from_iter(status.inventory.iter().filter(|entry| !entry.pending).map(ObjectKey::from));
        let has_model_controller = Choice::recorded(&kserve.spec.common, &status.details).has_model_controller;
        Self {
            has_model_controller,
            has_policies: made.iter().any(ObjectKey::is::<AuthorizationPolicy>)
                || mesh == Unmanaged && has_model_controller,
            is_on_maistra: made.iter().any(ObjectKey::is::<ServiceMeshMember>),
            has_kuadrant: true,
            default_mode: status.details.default_deployment_mode.unwrap_or_default(),
        }
    }

    /// As the cluster is now.
    pub fn observe(view: &View, choice: Choice, is_on_maistra: bool, default_mode: String) -> Fact<Self> {
        Ok(Self {
            has_model_controller: choice.has_model_controller,
            has_policies: authorization::has_policies(view)?,
            is_on_maistra,
            has_kuadrant: view.serves::<AuthPolicy>()?,
            default_mode,
        })
    }

    /// Each way in which a model that asks for authentication would get none.
    pub fn refusals(&self) -> Vec<Refusal> {
        use Test::*;
        let Self { has_model_controller, has_policies, .. } = *self;
        let joins_by_itself = self.is_on_maistra && has_model_controller;
        let only_odh = "only Open Data Hub's KServe checks requests";
        let gaps: [(bool, &[Test], _); 6] = [
            (!has_model_controller && !has_policies, &[], only_odh),
            (!has_model_controller && has_policies, &[IsServerless(false)], only_odh),
            (has_model_controller && !self.has_kuadrant, &[IsLlm], "only Kuadrant checks an LLM's requests"),
            (
                has_model_controller && !has_policies,
                &[IsServerless(true)],
                "no policy sends requests to Authorino, which needs its operator and a Managed mesh",
            ),
            (
                has_policies,
                &[IsServerless(true), RefusesSidecar],
                "it opts out of the sidecar that would check requests",
            ),
            (
                has_policies && !joins_by_itself,
                &[IsServerless(true), IsOutsideMesh],
                "its namespace is not in the mesh, so no sidecar checks requests",
            ),
        ];
        let refusal = |(_, tests, cause): (bool, &[Test], &'static str)| Refusal {
            tests: [&[AsksForAuthentication], tests].concat(),
            wish: "asks for authentication",
            cause,
            cure: "anyone could call it. Mend that, or remove the annotation security.opendatahub.io/enable-auth",
        };
        gaps.into_iter().filter(|(is_open, ..)| *is_open).map(refusal).collect()
    }

    /// Why the callers of `model` are not checked, although it asks for authentication.
    pub fn gap(&self, model: &DynamicObject, namespace: Option<&Namespace>) -> Option<&'static str> {
        self.refusals().into_iter().find(|it| it.applies(model, namespace, &self.default_mode)).map(|it| it.cause)
    }
}

/// Names the unprotected models that exist already, which the admission policy came too late to refuse.
pub fn warning(view: &View, protection: &Protection, all: &[DynamicObject]) -> Option<Condition> {
    let gap = |model: &DynamicObject| {
        let namespace = view.get_managed(None, model.metadata.namespace.as_deref()?).ok().flatten();
        protection.gap(model, namespace.as_ref())
    };
    let open: Vec<_> = all.iter().filter(|model| is_asked_for(model) && gap(model).is_some()).collect();
    let cause = gap(open.first()?)?;
    let names = models::names(open.iter().copied())?;
    let message = format!("anyone can call these models, though they ask for authentication: {names} ({cause})");
    Some(Condition::warning("ModelsAuthenticated", Reason::NotAuthenticated, message))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::prerequisites::mesh::injection;

    #[test]
    fn a_request_is_checked_only_by_a_sidecar_under_a_policy_or_by_the_model_controllers_proxy() {
        let labelled = Namespace::default().with_label("istio-injection", "enabled");
        let bare = Namespace::default();
        for (has_model_controller, has_policies, mode, namespace, inject, cause) in [
            (false, false, "Serverless", &labelled, "true", Some("only Open Data Hub's")),
            (false, true, "RawDeployment", &labelled, "true", Some("only Open Data Hub's")),
            (false, true, "Serverless", &labelled, "true", None),
            (true, false, "RawDeployment", &bare, "true", None),
            (true, false, "Serverless", &labelled, "true", Some("no policy")),
            (true, true, "Serverless", &labelled, "true", None),
            (true, true, "Knative", &labelled, "false", Some("opts out")),
            (true, true, "Serverless", &bare, "true", Some("not in the mesh")),
        ] {
            let protection =
                Protection { has_model_controller, has_policies, default_mode: mode.into(), ..Protection::default() };
            let gap = |asks| {
                let annotations = json!({"security.opendatahub.io/enable-auth": asks, injection::INJECT: inject});
                let model = serde_json::from_value(json!({"metadata": {"annotations": annotations}})).unwrap();
                protection.gap(&model, Some(namespace))
            };
            assert_eq!(gap("false"), None);
            assert_eq!(gap("true").is_some(), cause.is_some(), "{mode} {cause:?}");
            assert!(gap("true").unwrap_or_default().contains(cause.unwrap_or_default()), "{cause:?}");
        }
    }

    #[test]
    fn a_policy_that_was_never_made_protects_nothing() {
        for pending in [true, false] {
            let policy = json!({"apiVersion": "security.istio.io/v1beta1", "kind": "AuthorizationPolicy", "name": "a", "pending": pending});
            let kserve =
                json!({"metadata": {}, "spec": {}, "status": {"distribution": "OpenDataHub", "inventory": [policy]}});
            let protection = Protection::of(&serde_json::from_value(kserve).unwrap(), ManagementState::Managed);
            assert_eq!(protection.has_policies, !pending);
        }
    }
}
