//! Open Data Hub's KServe in release 3.5, which always has the LLM controller, and no Serverless mode.

use dsc_operator_api::{
    ManagementState::Removed,
    components::{Kserve, KserveSpec},
};
use dsc_operator_engine::{
    object::{parse_gvk, to_dynamic},
    ownership,
    plan::YieldTo,
    prelude::*,
};
use k8s_openapi::api::apps::v1::Deployment;
use serde_json::json;

use super::{community::llm, controllers::LLM};
use crate::{
    components::kserve::{
        config::Config,
        kinds::LLMInferenceServiceConfig,
        lifecycle::{holds, holds::Part, removal},
        models,
    },
    platform::{overrides, release},
};

pub const NO_SERVERLESS: &str = "Open Data Hub's KServe has no Serverless mode in release 3.5: set serving to \
                                 Removed, or distribution to Community";
/// Each release's presets have names of their own, so that a running LLM keeps those that it was made from.
const PREFIX: &str = "v3-5-0-";
const WELL_KNOWN: &str = "serving.kserve.io/well-known-config";
/// The operator through which upstream deploys KServe, and its finalizer on our resource.
const UPSTREAMS_MODULE: (&str, &str) = ("kserve-module-controller-manager", "kserve-module.opendatahub.io/finalizer");

/// The type of a condition, and the kinds that the LLMs which it is about need.
const DEPENDENCIES: [(&str, &[(&str, &str)]); 2] = [
    (
        "KserveLLMInferenceServiceDependencies",
        &[
            ("gateway.networking.k8s.io/v1", "Gateway"),
            ("kuadrant.io/v1", "AuthPolicy"),
            ("cert-manager.io/v1", "Certificate"),
        ],
    ),
    ("KserveLLMInferenceServiceWideEPDependencies", &[("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet")]),
];

/// Names the Serverless models that keep KServe in release 2.35.
pub fn may_move(view: &View, kserve: &Kserve) -> Result<(), Condition> {
    if kserve.spec.serving.management_state == Removed {
        return Ok(());
    }
    let names = models::first_few(holds::users(view, kserve, Part::Knative)?);
    let users = names.map(|names| format!(". These models are Serverless: {names}")).unwrap_or_default();
    Err(release::held(format!("{NO_SERVERLESS}{users}")))
}

/// Warns of what only some LLMs need, and takes over from upstream's operator for KServe.
pub fn observe(view: &View, resource: &Kserve, namespace: &str) -> Fact<Plan> {
    // The presets of release 2.35 can be read only through the controller that is yet to start, and LLMs may use them.
    let mut plan = Plan { keep: vec![Selection::kind::<LLMInferenceServiceConfig>()], ..Plan::default() };
    for (type_, kinds) in DEPENDENCIES {
        let mut missing = Vec::new();
        for (api_version, kind) in kinds {
            missing.extend(
                view.api_resource(&parse_gvk(api_version, kind))?.is_none().then(|| format!("{kind} ({api_version})")),
            );
        }
        let message =
            format!("some LLMInferenceServices need kinds that the cluster does not serve: {}", missing.join(", "));
        plan.conditions.push(match missing.is_empty() {
            true => Condition::ok(type_, "the cluster serves what they need"),
            false => Condition::warning(type_, Reason::MissingKind, message),
        });
    }
    let (name, finalizer) = UPSTREAMS_MODULE;
    match view.get_managed::<Deployment>(Some(namespace), name)?.filter(ownership::is_marked) {
        Some(live) => plan.patches.extend((!live.is_terminating()).then(|| Patch::deletion(&to_dynamic(&live)))),
        None if resource.finalizers().iter().any(|it| it == finalizer) => {
            plan.patches.push(removal::without(&to_dynamic(resource), finalizer))
        }
        None => {}
    }
    Ok(plan)
}

pub fn fit(objects: &mut Vec<Desired>, config: &mut Config, spec: &KserveSpec) -> Result<(), Condition> {
    drop_fast_variants(objects);
    for preset in objects.iter_mut().filter(|desired| desired.object.is::<LLMInferenceServiceConfig>()) {
        preset.warns_as = Some("LLMAvailable");
        if preset.object.annotation(WELL_KNOWN) == Some("true") {
            preset.object.metadata.name = Some(format!("{PREFIX}{}", preset.object.name_any()));
            preset.policy = Policy::Shared(YieldTo::None);
        }
    }
    llm::fit(objects);
    let containers = LLM.find_in(objects).map(|found| found.data.items_mut("/spec/template/spec/containers"));
    if let Some(manager) = containers.and_then(<[_]>::first_mut) {
        overrides::set_variable(
            manager,
            json!({"name": "LLM_INFERENCE_SERVICE_CONFIG_PREFIX", "value": format!("{PREFIX}kserve-")}),
        );
    }
    let sizes = json!(spec.v3.oauth_proxy.as_ref().and_then(|proxy| proxy.resources.as_ref()));
    let size = |pointer| {
        sizes.pointer(pointer).map(|amount| json!(amount.as_str().map_or_else(|| amount.to_string(), Into::into)))
    };
    for (document, key, value) in [
        ("ingress", "enableLLMInferenceServiceTLS", spec.v3.enable_llm_tls.map(Into::into)),
        ("oauthProxy", "cpuLimit", size("/limits/cpu")),
        ("oauthProxy", "cpuRequest", size("/requests/cpu")),
        ("oauthProxy", "memoryLimit", size("/limits/memory")),
        ("oauthProxy", "memoryRequest", size("/requests/memory")),
    ] {
        value
            .map(|value| config.document_mut(document).merge([(key.into(), value)].into_iter().collect()))
            .transpose()?;
    }
    Ok(())
}

/// The manifests have two copies of each runtime for Red Hat's faster channels, with the same images as the stable one.
pub fn drop_fast_variants(objects: &mut Vec<Desired>) {
    objects.retain(|desired| !["-fast-1", "-fast-2"].iter().any(|suffix| desired.object.name_any().ends_with(suffix)));
}
