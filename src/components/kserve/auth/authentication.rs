//! Which models need a token, and what checks it: Open Data Hub's own means where they work, and otherwise the guard.

use std::collections::BTreeMap;

use dsc_operator_api::{
    ManagementState::{self, Unmanaged},
    components::Kserve,
};
use dsc_operator_engine::{external_kinds, prelude::*};
use k8s_openapi::api::core::v1::Namespace;

pub use super::annotation::is_asked_for;
use super::{
    annotation::is_asked_for_all,
    authorization,
    authorization::AuthorizationPolicy,
    refusals::{Refusal, Test, Test::*},
};
use crate::{
    components::kserve::distribution::choice::Choice, platform::status, prerequisites::mesh::maistra::ServiceMeshMember,
};

external_kinds! {
    AuthPolicy("kuadrant.io", "v1", "authpolicies");
}

/// What this platform has for checking the callers of a model.
#[derive(Clone, Default)]
pub struct Protection {
    /// Every model needs a token.
    pub is_required: bool,
    /// The operator's webhook is on, which puts the guard into a model's pods.
    pub has_guard: bool,
    /// Open Data Hub's KServe runs, which puts an authenticating proxy into each model that is not Serverless.
    pub has_model_controller: bool,
    /// Policies of the mesh send a Serverless model's requests to Authorino.
    has_policies: bool,
    /// On Service Mesh 2, the model controller brings each model's namespace into the mesh.
    pub is_on_maistra: bool,
    /// With Kuadrant installed, the model controller guards an LLM's route.
    has_kuadrant: bool,
    pub default_mode: String,
}

/// What checks the callers of one model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    /// It needs no token.
    Nobody,
    /// The proxy of Open Data Hub's KServe, Authorino or Kuadrant.
    OwnMeans,
    Guard,
    /// It needs a token, and nothing can check one, for this reason.
    Impossible(&'static str),
}

impl Protection {
    /// As far as KServe's resource tells, which is all that `health` reads. The policies of an Unmanaged mesh are the user's.
    pub fn of(kserve: &Kserve, mesh: ManagementState) -> Self {
        let status = status(kserve);
        let made = Vec::from_iter(status.inventory.iter().filter(|entry| !entry.pending).map(ObjectKey::from));
        let has_model_controller = Choice::recorded(&kserve.spec.common, &status.details).has_model_controller;
        Self {
            is_required: kserve.spec.requires_authentication(),
            has_guard: true,
            has_model_controller,
            has_policies: made.iter().any(ObjectKey::is::<AuthorizationPolicy>)
                || mesh == Unmanaged && has_model_controller,
            is_on_maistra: made.iter().any(ObjectKey::is::<ServiceMeshMember>),
            has_kuadrant: true,
            default_mode: status.details.default_deployment_mode.unwrap_or_default(),
        }
    }

    /// The same, with the policies and the Kuadrant that the cluster has now.
    pub fn recorded(view: &View, kserve: &Kserve) -> Fact<Self> {
        Ok(Self {
            has_policies: authorization::has_policies(view)?,
            has_kuadrant: view.serves::<AuthPolicy>()?,
            ..Self::of(kserve, ManagementState::Managed)
        })
    }

    /// Each case in which the annotation alone has no effect.
    fn gaps_of_own_means(&self) -> impl Iterator<Item = &'static [Test]> {
        let Self { has_model_controller, has_policies, .. } = *self;
        let joins_by_itself = self.is_on_maistra && has_model_controller;
        let gaps: [(bool, &[Test]); 7] = [
            (true, &[IsOnModelMesh]),
            (!has_model_controller && !has_policies, &[]),
            (!has_model_controller && has_policies, &[IsServerless(false)]),
            (has_model_controller && !self.has_kuadrant, &[IsLlm]),
            (has_model_controller && !has_policies, &[IsServerless(true)]),
            (has_policies, &[IsServerless(true), RefusesSidecar]),
            (has_policies && !joins_by_itself, &[IsServerless(true), IsOutsideMesh]),
        ];
        gaps.into_iter().filter_map(|(is_open, tests)| is_open.then_some(tests))
    }

    /// Each way in which a model comes to need a guard.
    fn needs_of_guard(&self) -> Vec<Vec<Test>> {
        let of_others =
            [AsksForAuthentication(false)].into_iter().chain((!self.is_required).then_some(IsInGuardedNamespace));
        let of_annotated = self.gaps_of_own_means().map(|gap| [&[AsksForAuthentication(true)], gap].concat());
        of_annotated.chain([of_others.collect()]).collect()
    }

    /// The models that can have no guard, with the cause and the cure.
    fn obstacles(&self) -> impl Iterator<Item = (&'static [Test], &'static str, &'static str)> {
        let obstacles: [(bool, &[Test], _, _); 3] = [
            (
                true,
                &[IsOnModelMesh],
                "ModelMesh's models share their pods, so none can have a guard",
                "use another mode",
            ),
            (
                self.has_model_controller,
                &[IsLlm],
                "only Kuadrant checks the requests of an LLM on Open Data Hub's KServe",
                "install Kuadrant, and annotate the LLM security.opendatahub.io/enable-auth=true",
            ),
            (
                !self.has_guard,
                &[],
                "the operator's webhook is off, so nothing puts a guard into its pods",
                "turn it on with --webhook-bind-address",
            ),
        ];
        obstacles.into_iter().filter_map(|(holds, tests, cause, cure)| holds.then_some((tests, cause, cure)))
    }

    /// Each way in which a model would need a token, and nothing would check one.
    pub fn refusals(&self) -> Vec<Refusal> {
        let needs = self.needs_of_guard();
        let refusals = self.obstacles().flat_map(|(tests, cause, cure)| {
            // Every annotated model on ModelMesh needs a guard, so the other gaps add nothing to that.
            let adds = move |need: &&Vec<Test>| {
                tests != [IsOnModelMesh]
                    || need.contains(&IsOnModelMesh)
                    || need.contains(&AsksForAuthentication(false))
            };
            let refusal = move |need: &Vec<Test>| Refusal {
                tests: [&**need, tests].concat(),
                wish: "needs a token",
                cause,
                cure,
            };
            needs.iter().filter(adds).map(refusal)
        });
        refusals.collect()
    }

    /// A namespace that is not known asks for nothing, and counts as in the mesh.
    pub fn check(&self, model: &DynamicObject, namespace: Option<&Namespace>) -> Check {
        if !self.is_required && !is_asked_for(model) && !namespace.is_some_and(is_asked_for_all) {
            return Check::Nobody;
        }
        let passes = |tests: &[Test]| tests.iter().all(|test| test.holds(model, namespace, &self.default_mode));
        if !self.needs_of_guard().iter().any(|need| passes(need)) {
            return Check::OwnMeans;
        }
        self.obstacles()
            .find(|(tests, ..)| passes(tests))
            .map_or(Check::Guard, |(_, cause, _)| Check::Impossible(cause))
    }
}

/// What checks each of these models.
pub fn checks<'a>(
    view: &View,
    protection: &Protection,
    all: &'a [DynamicObject],
) -> Fact<Vec<(&'a DynamicObject, Check)>> {
    let mut namespaces = BTreeMap::new();
    let check = |model: &'a DynamicObject| {
        let name = model.metadata.namespace.as_deref().unwrap_or_default();
        let namespace = namespaces.entry(name).or_insert_with(|| view.get_managed::<Namespace>(None, name));
        Ok((model, protection.check(model, namespace.as_ref().map_err(Clone::clone)?.as_ref())))
    };
    all.iter().map(check).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{components::kserve::auth::annotation::ENABLE_AUTH, prerequisites::mesh::injection};

    fn model(annotations: serde_json::Value) -> DynamicObject {
        serde_json::from_value(json!({"metadata": {"annotations": annotations}})).unwrap()
    }

    #[test]
    fn the_guard_steps_in_wherever_the_annotation_alone_has_no_effect() {
        let labelled = Namespace::default().with_label("istio-injection", "enabled");
        let bare = Namespace::default();
        for (has_model_controller, has_policies, mode, namespace, inject, check) in [
            (false, false, "Serverless", &labelled, "true", Check::Guard),
            (false, true, "RawDeployment", &labelled, "true", Check::Guard),
            (false, true, "Serverless", &labelled, "true", Check::OwnMeans),
            (true, false, "RawDeployment", &bare, "true", Check::OwnMeans),
            (true, false, "Serverless", &labelled, "true", Check::Guard),
            (true, true, "Serverless", &labelled, "true", Check::OwnMeans),
            (true, true, "Knative", &labelled, "false", Check::Guard),
            (true, true, "Serverless", &bare, "true", Check::Guard),
        ] {
            let default_mode = mode.into();
            let mut protection =
                Protection { has_model_controller, has_policies, default_mode, ..Protection::default() };
            let asking = |asks| model(json!({ENABLE_AUTH: asks, injection::INJECT: inject}));
            for has_guard in [true, false] {
                protection.has_guard = has_guard;
                let is_refused =
                    protection.refusals().iter().any(|it| it.applies(&asking("true"), Some(namespace), mode));
                assert_eq!(is_refused, check == Check::Guard && !has_guard, "{mode} {check:?}");
            }
            protection.has_guard = true;
            assert_eq!(protection.check(&asking("false"), Some(namespace)), Check::Nobody);
            assert_eq!(protection.check(&asking("true"), Some(namespace)), check, "{mode}");
        }
    }

    #[test]
    fn a_model_cannot_opt_out_of_its_namespaces_rule_or_the_platforms() {
        let on_request = Protection { has_guard: true, has_model_controller: true, ..Protection::default() };
        let required = Protection { is_required: true, ..on_request.clone() };
        let labelled = Namespace::default().with_label(ENABLE_AUTH, "true");
        let unwilling = model(json!({ENABLE_AUTH: "false"}));
        assert_eq!(on_request.check(&unwilling, Some(&labelled)), Check::Guard);
        assert_eq!(required.check(&unwilling, None), Check::Guard);
        let shared = model(json!({"serving.kserve.io/deploymentMode": "ModelMesh"}));
        assert!(matches!(required.check(&shared, None), Check::Impossible(_)));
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
