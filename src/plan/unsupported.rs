//! What Open Data Hub 3 added to the DSC. It is stored and has no effect, and the status says so.

use serde_json::Value;

use super::{Finding, Level};
use crate::object::Object;

const REASON: &str = "NotSupported";

/// Each component's key, and its kind in Open Data Hub 3.
pub const COMPONENTS: [(&str, &str); 6] = [
    ("aigateway", "AIGateway"),
    ("mcplifecycleoperator", "MCPLifecycleOperator"),
    ("mlflowoperator", "MLflowOperator"),
    ("ogx", "OGX"),
    ("sparkoperator", "SparkOperator"),
    ("trainer", "Trainer"),
];

/// Whether a setting's value asks for something. One that only switches the feature off asks for nothing.
type Asks = fn(&Value) -> bool;

const ANY: Asks = |value| !value.is_null() && value.as_object().is_none_or(|map| !map.is_empty());
const TRUE: Asks = |value| *value == true;
const MANAGED: Asks = |value| value["managementState"] == "Managed";

/// By their paths below `spec.components`.
const SETTINGS: [(&str, Asks); 15] = [
    ("aigateway.batchGateway", MANAGED),
    ("aigateway.modelsAsAService", MANAGED),
    ("kserve.enableLLMInferenceServiceConsoleDashboards", ANY),
    ("kserve.enableLLMInferenceServiceTLS", ANY),
    ("kserve.modelCache", MANAGED),
    ("kserve.modelsAsService", MANAGED),
    ("kserve.nim.airGapped", TRUE),
    ("kserve.oauthProxy", ANY),
    ("kserve.wva", MANAGED),
    ("kueue.autoCreateQueues", ANY),
    ("mlflowoperator.gateway", ANY),
    ("mlflowoperator.gatewayName", ANY),
    ("mlflowoperator.sectionTitle", ANY),
    ("trustyai.mcpGuardrailsMode", TRUE),
    ("workbenches.workbenchesV2", MANAGED),
];

fn value<'a>(dsc: &'a Object, path: &str) -> &'a Value {
    path.split('.').fold(dsc.at("/spec/components"), |value, key| &value[key])
}

/// The full path of each setting that asks for something we do not do.
pub fn settings(dsc: &Object) -> Vec<String> {
    SETTINGS
        .iter()
        .filter(|(path, asks)| asks(value(dsc, path)))
        .map(|(path, _)| format!("spec.components.{path}"))
        .collect()
}

/// The key of each Managed component that we cannot deploy.
pub fn components(dsc: &Object) -> Vec<&'static str> {
    COMPONENTS.iter().map(|&(key, _)| key).filter(|key| MANAGED(value(dsc, key))).collect()
}

pub fn findings(dsc: &Object) -> Vec<Finding> {
    let (managed, settings) = (components(dsc), settings(dsc));
    let stalled = COMPONENTS.iter().filter(|(key, _)| managed.contains(key)).map(|(key, kind)| {
        let message = format!("{key} is not supported: it is a component of Open Data Hub 3, so set it to Removed");
        Finding::new(Level::Stalled, &format!("{kind}Ready"), REASON, message)
    });
    let warning = (!settings.is_empty()).then(|| {
        let message = format!("settings of Open Data Hub 3 that have no effect: {}", settings.join(", "));
        Finding::new(Level::Warning, "SettingsSupported", REASON, message)
    });
    stalled.chain(warning).collect()
}
