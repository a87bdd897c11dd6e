//! Whether a model that asks for authentication gets it. Only Open Data Hub's build gives the request any effect.

use dsc_operator_api::{
    ManagementState::{self, Unmanaged},
    components::Kserve,
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Namespace;

use super::{authorization::AuthorizationPolicy, models, source::Choice};
use crate::{
    platform::status,
    prerequisites::mesh::{injection, maistra::ServiceMeshMember},
};

pub fn is_asked_for(model: &DynamicObject) -> bool {
    model.annotation("security.opendatahub.io/enable-auth").is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

/// What a platform does for such a model. It is read from KServe's resource, so that `health` can tell it too.
pub struct Protection {
    has_model_controller: bool,
    has_policies: bool,
    /// The model controller then brings each model's namespace into the mesh.
    is_on_maistra: bool,
    /// Its policies are then the user's too, and cannot be judged.
    is_mesh_unmanaged: bool,
    default_mode: String,
}

impl Protection {
    pub fn of(kserve: &Kserve, mesh: ManagementState) -> Self {
        let status = status(kserve);
        let has = |is_of_kind: fn(&ObjectKey) -> bool| status.inventory.iter().any(|entry| is_of_kind(&entry.into()));
        let source = Choice::recorded(&kserve.spec.common, &status.details);
        Self {
            has_model_controller: source.has_model_controller,
            has_policies: has(ObjectKey::is::<AuthorizationPolicy>),
            is_on_maistra: has(ObjectKey::is::<ServiceMeshMember>),
            is_mesh_unmanaged: mesh == Unmanaged,
            default_mode: status.details.default_deployment_mode.unwrap_or_default(),
        }
    }

    /// Why `model` gets none, if it asks for it and that is known.
    pub fn gap(&self, model: &DynamicObject, namespace: Option<&Namespace>) -> Option<&'static str> {
        let is_serverless = models::is_serverless(models::mode(model).unwrap_or(&self.default_mode));
        let is_in_mesh = self.is_on_maistra && self.has_model_controller
            || namespace.is_none_or(injection::is_in_mesh)
            || model.label(injection::INJECT) == Some("true");
        match (is_serverless && self.has_policies, self.has_model_controller) {
            _ if !is_asked_for(model) => None,
            (true, _) if model.annotation(injection::INJECT) == Some("false") => {
                Some("it opts out of the sidecar that would check requests")
            }
            (true, _) => (!is_in_mesh).then_some("its namespace is not in the mesh, so no sidecar checks requests"),
            (false, false) => Some("only Open Data Hub's KServe checks requests"),
            // The model controller gives other modes a proxy of their own.
            (false, true) => (is_serverless && !self.is_mesh_unmanaged)
                .then_some("no policy sends requests to Authorino, which needs its operator and a Managed mesh"),
        }
    }
}

pub fn warning(view: &View, protection: &Protection, all: &[DynamicObject]) -> Option<Condition> {
    let gap = |model: &DynamicObject| {
        let namespace = view.get_managed(None, model.metadata.namespace.as_deref()?).ok().flatten();
        protection.gap(model, namespace.as_ref())
    };
    let open: Vec<_> = all.iter().filter(|model| is_asked_for(model) && gap(model).is_some()).collect();
    let (cause, names) = (gap(open.first()?)?, models::names(open.iter().copied())?);
    let message = format!("anyone can call these models, though they ask for authentication: {names} ({cause})");
    Some(Condition::warning("ModelsAuthenticated", Reason::NotAuthenticated, message))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_request_is_checked_only_by_a_sidecar_under_a_policy_or_by_the_model_controllers_proxy() {
        let (labelled, bare) = (Namespace::default().with_label("istio-injection", "enabled"), Namespace::default());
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
            let (is_on_maistra, is_mesh_unmanaged, default_mode) = (false, false, mode.into());
            let protection =
                Protection { has_model_controller, has_policies, is_on_maistra, is_mesh_unmanaged, default_mode };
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
}
