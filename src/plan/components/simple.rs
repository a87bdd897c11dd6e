//! Components that add one object to their manifests.

use dsc_operator_api::components::{ModelRegistrySpec, Permission, TrustyAiSpec, WorkbenchesSpec};
use serde_json::json;

use super::Particulars;
use crate::{kinds::CONFIG_MAP, marks::GENERATED_NAMESPACE, observe::platform::fill_blank, plan::Desired};

/// The namespace holds users' registries, so it is not marked as generated and outlasts an uninstall.
pub fn model_registry(spec: &ModelRegistrySpec) -> Particulars {
    let mut namespace = spec.registries_namespace.clone();
    fill_blank(&mut namespace, ModelRegistrySpec::default().registries_namespace);
    let mut own = Particulars::default();
    own.plan.at_once([Desired::namespace(&namespace, &[])]);
    own.plan.detail("registriesNamespace", namespace.as_str());
    own.parameters = vec![("DEFAULT_CERT", "default-modelregistry-cert".into()), ("REGISTRIES_NAMESPACE", namespace)];
    own
}

pub fn trusty_ai(spec: &TrustyAiSpec, namespace: &str) -> Particulars {
    let allows = |permission| (permission == Permission::Allow).to_string();
    let data = json!({
        "eval.lmeval.permitCodeExecution": allows(spec.eval.lmeval.permit_code_execution),
        "eval.lmeval.permitOnline": allows(spec.eval.lmeval.permit_online),
    });
    let mut own = Particulars::default();
    own.plan.at_once([CONFIG_MAP.object(namespace, "trustyai-dsc-config").with("data", data)]);
    own
}

pub fn workbenches(spec: &WorkbenchesSpec, applications_namespace: &str) -> Particulars {
    let mut namespace = spec.workbench_namespace.clone();
    fill_blank(&mut namespace, WorkbenchesSpec::default().workbench_namespace);
    let mut own = Particulars::default();
    if namespace != applications_namespace {
        own.plan.at_once([Desired::namespace(&namespace, &[(GENERATED_NAMESPACE, "true")])]);
    }
    own.plan.detail("workbenchNamespace", namespace);
    own
}
