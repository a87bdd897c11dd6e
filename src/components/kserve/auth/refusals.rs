//! The models that the platform refuses, because it could not give them what they ask for.
//!
//! A ValidatingAdmissionPolicy does that, so it holds while the operator is down. Each [`Test`] is written in Rust, for
//! the models that are stored already, and in CEL, for the API server.

use dsc_operator_engine::{object::gvk, prelude::*};
use k8s_openapi::api::{
    admissionregistration::v1::{
        MatchResources, NamedRuleWithOperations, ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding,
        ValidatingAdmissionPolicyBindingSpec, ValidatingAdmissionPolicySpec, Validation,
    },
    core::v1::Namespace,
};

use super::annotation::{ENABLE_AUTH, ENABLED, is_asked_for, is_asked_for_all};
use crate::{
    components::kserve::{kinds::LLMInferenceService, models},
    prerequisites::mesh::{injection, injection::INJECT},
};

const NAME: &str = "models.dsc-operator.opendatahub.io";

/// A model that passes all of the `tests` is refused with the `cause`.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub tests: Vec<Test>,
    /// The message reads "this model {wish}, but {cause}: {cure}".
    pub wish: &'static str,
    pub cause: &'static str,
    pub cure: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    AsksForAuthentication(bool),
    /// Its namespace asks for authentication.
    IsInGuardedNamespace,
    IsOnModelMesh,
    IsPrivate,
    IsLlm,
    /// An LLM asks for a route, or takes settings from a configuration that could.
    MayHaveRoute,
    IsServerless(bool),
    RefusesSidecar,
    IsOutsideMesh,
}

impl Test {
    /// `default_mode` is the platform's. A namespace that is not known counts as in the mesh.
    pub fn holds(self, model: &DynamicObject, namespace: Option<&Namespace>, default_mode: &str) -> bool {
        match self {
            Test::AsksForAuthentication(wanted) => is_asked_for(model) == wanted,
            Test::IsInGuardedNamespace => namespace.is_some_and(is_asked_for_all),
            Test::IsOnModelMesh => models::mode(model) == Some(models::MODEL_MESH),
            Test::IsPrivate => models::VISIBILITY.iter().any(|key| model.label(key) == Some(models::PRIVATE)),
            Test::IsLlm => model.is::<LLMInferenceService>(),
            Test::MayHaveRoute => {
                let spec = &model.data["spec"];
                !spec["router"]["route"].is_null()
                    || !spec["router"]["ingress"].is_null()
                    || !spec["baseRefs"][0].is_null()
            }
            Test::IsServerless(wanted) => models::runs_serverless(model, default_mode) == wanted,
            Test::RefusesSidecar => [model.annotation(INJECT), model.label(INJECT)].contains(&Some("false")),
            Test::IsOutsideMesh => !namespace.is_none_or(injection::is_in_mesh) && model.label(INJECT) != Some("true"),
        }
    }
}

impl Refusal {
    pub fn applies(&self, model: &DynamicObject, namespace: Option<&Namespace>, default_mode: &str) -> bool {
        self.tests.iter().all(|test| test.holds(model, namespace, default_mode))
    }

    /// `applies` as a CEL expression. `model` is `object` or `oldObject`.
    fn cel(&self, model: &str, default_mode: &str) -> String {
        let annotation = |key| format!("{model}.metadata.?annotations[?'{key}']");
        let label = |key| format!("{model}.metadata.?labels[?'{key}'].orValue('')");
        let is_llm = format!("request.kind.kind == '{}'", gvk::<LLMInferenceService>().kind);
        let tests = self.tests.iter().map(|test| match *test {
            Test::AsksForAuthentication(wanted) => {
                format!("({}.orValue('').lowerAscii() == 'true') == {wanted}", annotation(ENABLE_AUTH))
            }
            Test::IsInGuardedNamespace => {
                format!("namespaceObject.metadata.?labels[?'{ENABLE_AUTH}'].orValue('') in {ENABLED:?}")
            }
            Test::IsOnModelMesh => format!("{}.orValue('') == '{}'", annotation(models::MODE), models::MODEL_MESH),
            Test::IsPrivate => format!("'{}' in [{}]", models::PRIVATE, models::VISIBILITY.map(label).join(", ")),
            Test::IsLlm => is_llm.clone(),
            Test::MayHaveRoute => ["router.?route", "router.?ingress", "baseRefs[?0]"]
                .map(|field| format!("{model}.?spec.?{field}.hasValue()"))
                .join(" || "),
            Test::IsServerless(wanted) => {
                let recorded = format!("optional.ofNonZeroValue({model}.?status.?deploymentMode.orValue(''))");
                let mode = format!("{recorded}.or({}).orValue({default_mode:?})", annotation(models::MODE));
                format!("(!({is_llm}) && {mode} in {:?}) == {wanted}", models::SERVERLESS)
            }
            Test::RefusesSidecar => format!("'false' in [{}.orValue(''), {}]", annotation(INJECT), label(INJECT)),
            Test::IsOutsideMesh => {
                format!("!({}) && {} != 'true'", injection::is_in_mesh_cel("namespaceObject"), label(INJECT))
            }
        });
        Vec::from_iter(tests.map(|test| format!("({test})"))).join(" && ")
    }
}

pub fn of_private_llms() -> Refusal {
    Refusal {
        tests: vec![Test::IsLlm, Test::IsPrivate, Test::MayHaveRoute],
        wish: "is labelled cluster-local",
        cause: "KServe routes an LLMInferenceService whatever its labels say",
        cure: "remove the label, and to keep the model private leave the route out of it and of its baseRefs",
    }
}

/// The policy and its binding. An existing model that fails a test already can still be updated and deleted.
pub fn objects(refusals: &[Refusal], default_mode: &str) -> [Desired; 2] {
    let validation = |refusal: &Refusal| {
        let [new, old] = ["object", "oldObject"].map(|model| refusal.cel(model, default_mode));
        Validation {
            expression: format!("!({new}) || oldObject != null && {old}"),
            message: Some(format!("this model {}, but {}: {}", refusal.wish, refusal.cause, refusal.cure)),
            ..Validation::default()
        }
    };
    let models = writes_of("serving.kserve.io", &["inferenceservices", "inferencegraphs", "llminferenceservices"]);
    policy(NAME, models, refusals.iter().map(validation).collect())
}

fn words(words: &[&str]) -> Option<Vec<String>> {
    Some(words.iter().map(ToString::to_string).collect())
}

/// Matches each create and update of these resources.
pub fn writes_of(group: &str, resources: &[&str]) -> MatchResources {
    let rule = NamedRuleWithOperations {
        api_groups: words(&[group]),
        api_versions: words(&["*"]),
        operations: words(&["CREATE", "UPDATE"]),
        resources: words(resources),
        ..NamedRuleWithOperations::default()
    };
    MatchResources { resource_rules: Some(vec![rule]), ..MatchResources::default() }
}

/// A policy that denies what fails one of the `validations`, and its binding.
pub fn policy(name: &str, resources: MatchResources, validations: Vec<Validation>) -> [Desired; 2] {
    let policy = ValidatingAdmissionPolicySpec {
        failure_policy: Some("Fail".into()),
        match_constraints: Some(resources),
        validations: Some(validations),
        ..ValidatingAdmissionPolicySpec::default()
    };
    let binding = ValidatingAdmissionPolicyBindingSpec {
        policy_name: Some(name.into()),
        validation_actions: words(&["Deny"]),
        ..ValidatingAdmissionPolicyBindingSpec::default()
    };
    [
        ValidatingAdmissionPolicy { metadata: cluster_scoped(name), spec: Some(policy), status: None }.into(),
        ValidatingAdmissionPolicyBinding { metadata: cluster_scoped(name), spec: Some(binding) }.into(),
    ]
}
