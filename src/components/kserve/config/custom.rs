//! The user's part of `inferenceservice-config`: the `ingress` fields, and then `config`.

use dsc_operator_api::{ManagementState::Removed, components::KserveSpec};
use dsc_operator_engine::prelude::*;
use serde_json::{Map, Value};

use super::{
    CONFIG, document, edit, fields,
    routing::{self, Ingress},
};
use crate::platform::overrides;

const MODE: &str = "defaultDeploymentMode";
/// Older releases of KServe exit on the new name of a mode, and all take the old one.
const MODE_NAMES: [(&str, &str); 2] = [("Knative", "Serverless"), ("Standard", "RawDeployment")];
/// What the API server lets a ConfigMap hold.
const MAX_BYTES: usize = 1 << 20;

/// Edits the ConfigMap and returns warnings, or refuses a result that KServe could not run with.
pub fn customise(config: &mut Value, spec: &KserveSpec) -> Result<Vec<Condition>, Condition> {
    if !spec.sets_routing() && spec.config.is_empty() {
        return Ok(Vec::new());
    }
    // Manifests may be of a KServe with other rules, so only what the spec brings in counts.
    let shipped_faults = faults(config, spec);
    let routing = spec.ingress.clone().unwrap_or_default();
    edit(config, "ingress", |ingress| routing::set(ingress, &routing))?;

    let (mut warnings, mut has_own_template) = (Vec::new(), routing.domain_template.is_some());
    for (key, given) in &spec.config {
        let patch = patch(key, given).map_err(|fault| refusal(&[fault]))?;
        has_own_template |= key == "ingress" && patch.contains_key("domainTemplate");
        if !fields::is_read(key) && config["data"][key].is_null() {
            let message = format!("config names {key:?}, which is neither in {CONFIG} nor known to be read by KServe");
            warnings.push(overrides::warning(Reason::UnknownKey, message));
        }
        edit(config, key, |document| merge(document, patch))?;
    }
    let better = Ingress(document(config, "ingress")).better_domain_template(&routing);
    if let Some(template) = better.filter(|_| spec.sets_routing() && !has_own_template) {
        edit(config, "ingress", |ingress| drop(ingress.insert("domainTemplate".into(), template.into())))?;
    }

    let new_faults: Vec<_> = faults(config, spec).into_iter().filter(|fault| !shipped_faults.contains(fault)).collect();
    if !new_faults.is_empty() {
        return Err(refusal(&new_faults));
    }
    warnings.extend(Ingress(document(config, "ingress")).warnings(&routing));
    Ok(warnings)
}

pub fn patch(key: &str, given: &Value) -> Result<Map<String, Value>, String> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    if ["", "."].contains(&key) || key.starts_with("..") || key.len() > 253 || !key.chars().all(is_allowed) {
        return Err(format!("config.{key} cannot be a key of a ConfigMap"));
    }
    let mut patch = match given {
        Value::Object(patch) => patch.clone(),
        Value::String(text) => {
            serde_json::from_str(text).map_err(|error| format!("config.{key} is not a JSON object: {error}"))?
        }
        other => return Err(format!("config.{key} must be an object, or one as JSON text, not {other}")),
    };
    if let Some(mode) = patch.get_mut(MODE).filter(|_| key == "deploy")
        && let Some((_, old_name)) = MODE_NAMES.into_iter().find(|(new_name, _)| mode == new_name)
    {
        *mode = old_name.into();
    }
    Ok(patch)
}

/// A JSON merge patch: objects are merged, null removes a key, and any other value replaces the old one.
fn merge(document: &mut Map<String, Value>, patch: Map<String, Value>) {
    for (key, value) in patch {
        match value {
            Value::Null => drop(document.remove(&key)),
            value => json_patch::merge(document.entry(key).or_insert(Value::Null), &value),
        }
    }
}

fn faults(config: &Value, spec: &KserveSpec) -> Vec<String> {
    let mut faults = fields::faults(|key| document(config, key));
    faults.extend(Ingress(document(config, "ingress")).faults());
    if spec.serving.management_state == Removed && document(config, "deploy")[MODE] == "Serverless" {
        faults.push(format!("deploy.{MODE} is Serverless but serving is Removed"));
    }
    let values = config.at("/data").as_object().into_iter().flat_map(Map::values).filter_map(Value::as_str);
    if values.map(str::len).sum::<usize>() > MAX_BYTES {
        faults.push("it is larger than the 1 MiB that a ConfigMap holds".into());
    }
    faults
}

fn refusal(faults: &[String]) -> Condition {
    let message = format!("kserve.ingress or kserve.config would break {CONFIG}, so it is not applied");
    Condition::stalled(Reason::InvalidSpec, format!("{message}: {}", faults.join("; ")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::built_in, *};

    /// The built-in configuration, with Open Data Hub's routing.
    fn customised(spec: Value) -> Result<(Value, Vec<Condition>), Condition> {
        let mut config = built_in();
        let shipped = json!({"domainTemplate": "example.com", "disableIngressCreation": true});
        edit(&mut config, "ingress", |ingress| merge(ingress, shipped.as_object().unwrap().clone()))?;
        edit(&mut config, "deploy", |deploy| drop(deploy.insert(MODE.into(), "RawDeployment".into())))?;
        customise(&mut config, &serde_json::from_value(spec).unwrap()).map(|warnings| (config, warnings))
    }

    fn setting(spec: Value, key: &str) -> Value {
        document(&customised(spec).unwrap().0, key)
    }

    #[test]
    fn the_built_in_configuration_has_no_fault() {
        assert_eq!(faults(&built_in(), &KserveSpec::default()), [""; 0]);
    }

    #[test]
    fn a_literal_host_gives_way_once_hosts_matter() {
        for (spec, is_replaced) in [
            (json!({}), false),
            (json!({"ingress": {"type": "None", "urlScheme": "https"}}), false),
            (json!({"ingress": {"type": "Ingress"}}), true),
            (json!({"ingress": {"domain": "example.org"}}), true),
            (json!({"config": {"ingress": {"disableIngressCreation": false}}}), true),
        ] {
            assert_eq!(setting(spec.clone(), "ingress")["domainTemplate"] != "example.com", is_replaced, "{spec}");
        }
    }

    #[test]
    fn config_is_merged_at_every_depth_and_wins_over_the_fields() {
        let nested = json!({"config": {"inferenceService": r#"{"resource": {"cpuLimit": null, "cpuRequest": "2"}}"#}});
        let merged = json!({"resource": {"cpuRequest": "2", "memoryRequest": "2Gi", "memoryLimit": "2Gi"}});
        assert_eq!(setting(nested, "inferenceService"), merged);
        let both = json!({"ingress": {"urlScheme": "http"}, "config": {"ingress": {"urlScheme": "https"}}});
        assert_eq!(setting(both, "ingress")["urlScheme"], "https");
        assert_eq!(setting(json!({"config": {"deploy": {MODE: "Knative"}}}), "deploy")[MODE], "Serverless");
    }

    #[test]
    fn what_would_break_kserve_is_refused_with_its_cause() {
        let routing = |routing: Value| json!({"ingress": routing});
        let config =
            |key: &str, value: Value| json!({"config": {key: value}, "serving": {"managementState": "Removed"}});
        let ingress = |value| config("ingress", value);
        for (spec, cause) in [
            (routing(json!({"pathTemplate": "/{{ .Name }"})), "pathTemplate: a {{ is never closed"),
            (routing(json!({"pathTemplate": "/{{ .IngressDomain }}/{{ .Name }}"})), ".IngressDomain is none of"),
            (routing(json!({"pathTemplate": "{{ .Name }}"})), "not an absolute path"),
            (routing(json!({"pathTemplate": "/{{ .Namespace }}"})), "share a path"),
            (routing(json!({"domainTemplate": "{{ .Name }}-{{ .Namespace }}"})), "not a full domain name"),
            (routing(json!({"domainTemplate": "{{ .Name }}_{{ .Namespace }}.a"})), "not a full domain name"),
            (routing(json!({"type": "Ingress", "domainTemplate": "{{ .Name }}.a"})), "share a host"),
            (ingress(json!({"disableIngressCreation": false, "domainTemplate": "example.com"})), "share a host"),
            (ingress(json!({"disableIngressCreation": false, "ingressClassName": ""})), "IngressClass"),
            (ingress(json!({"enableGatewayApi": true, "kserveIngressGateway": "edge"})), "not namespace/name"),
            (ingress(json!({"enableGatewayApi": "true"})), "enableGatewayApi must be true or false"),
            (ingress(json!({"enableGatewayAPI": true})), "must be spelt enableGatewayApi"),
            (ingress(json!({"ingressGateway": ""})), "ingress.ingressGateway is required"),
            (ingress(json!({"pathTemplate": "/{{ .Name }}", "ingressDomain": ""})), "needs a host"),
            (ingress(json!({"additionalIngressDomains": [1]})), "additionalIngressDomains must be text"),
            (ingress(json!("{")), "config.ingress is not a JSON object"),
            (ingress(json!([])), "config.ingress must be an object"),
            (config("deploy", json!({MODE: "Raw"})), "must be one of"),
            (config("deploy", json!({MODE: "Knative"})), "serving is Removed"),
            (config("agent", json!({"cpuLimit": 1})), "agent.cpuLimit must be a quantity in quotes"),
            (config("storageInitializer", json!({"memoryLimit": "2GB"})), "memoryLimit must be a quantity"),
            (config("logger", json!({"cpuLimit": null})), "logger.cpuLimit is required"),
            (config("agent", json!({"note": "x".repeat(MAX_BYTES)})), "1 MiB"),
            (config("a/b", json!({})), "cannot be a key"),
        ] {
            let refusal = customised(spec).unwrap_err();
            assert!(refusal.message.contains(cause), "{cause}: {}", refusal.message);
        }
    }

    #[test]
    fn doubtful_settings_are_applied_with_a_warning() {
        for (spec, reason) in [
            (json!({"config": {"ingres": {"urlScheme": "https"}}}), "UnknownKey"),
            (json!({"ingress": {"className": "nginx"}}), "NotExposed"),
            (json!({"ingress": {"pathTemplate": "/{{ .Name }}"}}), "SharedPath"),
        ] {
            assert_eq!(
                Vec::from_iter(customised(spec).unwrap().1.into_iter().map(|warning| warning.reason.to_string())),
                [reason]
            );
        }
    }
}
