//! The user's part of `inferenceservice-config`: the `ingress` fields, and then `config`.

use dsc_operator_api::{ManagementState::Removed, components::KserveSpec};
use dsc_operator_engine::prelude::*;
use serde_json::{Map, Value};

use super::{config_map::Config, document::CONFIG, fields};
use crate::platform::overrides;

const MODE: &str = "defaultDeploymentMode";
/// Older releases of KServe exit on the new name of a mode, and all take the old one.
const MODE_NAMES: [(&str, &str); 2] = [("Knative", "Serverless"), ("Standard", "RawDeployment")];
/// What the API server lets a ConfigMap hold.
const MAX_BYTES: usize = 1 << 20;

/// Applies the spec's edits and returns warnings, or refuses a result that KServe could not run with.
pub fn customise(config: &mut Config, spec: &KserveSpec) -> Result<Vec<Condition>, Condition> {
    if !spec.sets_routing() && spec.config.is_empty() {
        return Ok(Vec::new());
    }
    // The manifests may be for a KServe release with other rules than ours, so only faults that the spec adds count.
    let shipped_faults = faults(config, spec);
    let routing = spec.ingress.clone().unwrap_or_default();
    config.ingress.edit(|ingress| ingress.set_routing(&routing))?;

    let mut warnings = Vec::new();
    let mut has_own_template = routing.domain_template.is_some();
    for (key, given) in &spec.config {
        let patch = patch(key, given).map_err(|fault| refusal(&[fault]))?;
        has_own_template |= key == "ingress" && patch.contains_key("domainTemplate");
        let document = config.document_mut(key);
        if !fields::is_read(key) && document.to_text().is_none() {
            let message = format!("config names {key:?}, which is neither in {CONFIG} nor known to be read by KServe");
            warnings.push(overrides::warning(Reason::UnknownKey, message));
        }
        document.merge(patch)?;
    }
    let better = config.ingress.better_domain_template(&routing);
    if let Some(template) = better.filter(|_| spec.sets_routing() && !has_own_template) {
        config.ingress.edit(|ingress| ingress.domain_template.set(template))?;
    }

    let new_faults: Vec<_> = faults(config, spec).into_iter().filter(|fault| !shipped_faults.contains(fault)).collect();
    if !new_faults.is_empty() {
        return Err(refusal(&new_faults));
    }
    warnings.extend(config.ingress.warnings(&routing));
    Ok(warnings)
}

/// One entry of the spec's `config`, which is an object or JSON text, as a merge patch.
fn patch(key: &str, given: &Value) -> Result<Map<String, Value>, String> {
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

/// What the spec's `config` sets one field of a document to, if it does.
pub fn given(spec: &KserveSpec, key: &str, field: &str) -> Option<Value> {
    patch(key, spec.config.get(key)?).ok()?.remove(field)
}

fn faults(config: &Config, spec: &KserveSpec) -> Vec<String> {
    let mut faults = fields::faults(|key| config.json(key));
    faults.extend(config.ingress.faults());
    if spec.serving.management_state == Removed && config.deploy.default_deployment_mode.as_str() == Some("Serverless")
    {
        faults.push(format!("deploy.{MODE} is Serverless but serving is Removed"));
    }
    if config.documents().filter_map(|document| document.to_text()).map(|text| text.len()).sum::<usize>() > MAX_BYTES {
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
        let mut config = built_in()?;
        config.ingress.edit(|ingress| {
            ingress.domain_template.set("example.com");
            ingress.disable_ingress_creation.set(true);
        })?;
        config.deploy.edit(|deploy| deploy.default_deployment_mode.set("RawDeployment"))?;
        let warnings = customise(&mut config, &serde_json::from_value(spec).unwrap())?;
        Ok((config.documents().map(|document| (document.key(), json!(document.json()))).collect(), warnings))
    }

    fn setting(spec: Value, key: &str) -> Value {
        customised(spec).unwrap().0[key].take()
    }

    #[test]
    fn an_empty_class_name_is_written_as_null() {
        let ingress = setting(json!({"ingress": {"type": "Ingress", "className": ""}}), "ingress");
        assert_eq!(ingress.get("ingressClassName"), Some(&Value::Null));
    }

    #[test]
    fn the_built_in_configuration_has_no_fault() {
        assert_eq!(faults(&built_in().unwrap(), &KserveSpec::default()), [""; 0]);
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
