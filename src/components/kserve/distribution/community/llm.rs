//! The controller of LLMInferenceServices: what it needs of the Gateway API, and when it may go.

use dsc_operator_api::components::Kserve;
use dsc_operator_engine::{object::gvk, prelude::*};
use k8s_openapi::api::core::v1::ServiceAccount;
use serde_json::json;

use super::add_ons::AddOns;
use crate::{
    components::kserve::{
        config,
        distribution::controllers::LLM,
        kinds::{Gateway, HTTPRoute, LLMInferenceService, LLMInferenceServiceConfig},
        lifecycle::removal,
    },
    platform::{initialization, overrides, status},
};

const CONDITION: &str = "LLMAvailable";
const MODEL_FINALIZER: &str = "serving.kserve.io/llmisvc-finalizer";
const PRESET_FINALIZER: &str = "serving.kserve.io/llmisvcconfig-finalizer";

#[derive(Default)]
pub struct Facts {
    pub is_deployed: bool,
    /// The default Gateway of the live configuration, as `namespace/name`, if it does not exist.
    missing_gateway: Option<String>,
    /// The conditions and the cleanup while the controller cannot start, or is being removed.
    transition: Plan,
}

impl Facts {
    /// For a KServe that has the controller whatever the spec says.
    pub fn deployed() -> Self {
        Self { is_deployed: true, ..Self::default() }
    }
}

pub fn observe(view: &View, resource: &Kserve, is_community: bool) -> Result<Facts, Condition> {
    let is_asked = is_community && AddOns::asked(&resource.spec).llm;
    let was_deployed = was_deployed(resource);
    if !is_asked && !was_deployed {
        return Ok(Facts::default());
    }
    if !is_asked {
        return Ok(Facts { transition: release(view, resource)?, ..Facts::default() });
    }
    let mut transition = let_presets_go(view)?;
    if !view.serves::<Gateway>()? || !view.serves::<HTTPRoute>()? {
        let message = "llm needs the Gateway API, which the cluster does not serve: install its CRDs for Gateway and \
                       HTTPRoute (gateway.networking.k8s.io/v1), and a controller for them";
        transition.conditions.push(Condition::waiting(Reason::MissingKind, message).with_type(CONDITION));
        transition.keep.extend(was_deployed.then_some(Selection::All));
        return Ok(Facts { transition, ..Facts::default() });
    }
    let ingress = config::live_ingress(view, &initialization(view)?.applications_namespace)?.unwrap_or_default();
    let missing_gateway = match ingress.gateway().and_then(|reference| reference.split_once('/')) {
        Some((namespace, name)) if view.get::<Gateway>(Some(namespace), name)?.is_none() => {
            Some(format!("{namespace}/{name}"))
        }
        _ => None,
    };
    Ok(Facts { is_deployed: true, missing_gateway, transition })
}

pub fn was_deployed(resource: &Kserve) -> bool {
    account(resource).is_some()
}

fn account(resource: &Kserve) -> Option<ObjectKey> {
    status(resource)
        .inventory
        .iter()
        .map(ObjectKey::from)
        .find(|key| key.is::<ServiceAccount>() && key.name == LLM.name)
}

/// Takes the controller's finalizers off what it leaves behind.
pub fn release(view: &View, resource: &Kserve) -> Fact<Plan> {
    if !was_deployed(resource) && !AddOns::asked(&resource.spec).llm {
        return Ok(Plan::default());
    }
    let owner = &resource.metadata;
    let mut plan = let_presets_go(view)?;
    plan.merge(removal::release::<LLMInferenceService>(view, owner, LLM.name, MODEL_FINALIZER)?);
    plan.merge(removal::release::<LLMInferenceServiceConfig>(view, owner, LLM.name, PRESET_FINALIZER)?);
    // The controller's ServiceAccount stays until the cleanup is done, as `was_deployed` looks for it in the inventory.
    let is_pending = !plan.conditions.is_empty() || !plan.patches.is_empty();
    plan.keep.extend(account(resource).filter(|_| is_pending).map(Selection::Object));
    Ok(plan)
}

/// Takes the finalizer off our presets (LLMInferenceServiceConfigs) that are being deleted. The controller keeps it on
/// a preset that a model uses, and so would block its own removal.
fn let_presets_go(view: &View) -> Fact<Plan> {
    let kind = gvk::<LLMInferenceServiceConfig>();
    let mut presets = view.list_dynamic(&kind, Query::managed(&kind))?;
    presets.retain(|preset| preset.is_terminating() && preset.finalizers().iter().any(|name| name == PRESET_FINALIZER));
    Ok(Plan { patches: presets.iter().map(|it| removal::without(it, PRESET_FINALIZER)).collect(), ..Plan::default() })
}

/// Lets presets be deleted, as the controller's webhook would otherwise stop us from pruning them. If a user deletes
/// one, the operator puts it back anyway.
pub fn fit(objects: &mut [Desired]) {
    let containers = LLM.find_in(objects).map(|found| found.data.items_mut("/spec/template/spec/containers"));
    if let Some(manager) = containers.and_then(<[_]>::first_mut) {
        overrides::set_variable(manager, json!({"name": "PREVENT_WELL_KNOWN_CONFIG_DELETION", "value": "false"}));
    }
}

pub fn plan(facts: &Facts) -> Plan {
    let mut plan = facts.transition.clone();
    if let Some(gateway) = &facts.missing_gateway {
        let message = format!(
            "the Gateway {gateway} does not exist, and an LLMInferenceService that names no other gets no address: \
             create it, or name yours in kserve.ingress.gateway"
        );
        plan.conditions.push(Condition::warning(CONDITION, Reason::MissingGateway, message));
    }
    plan
}
