//! The mesh objects that send requests for models to Authorino.

use dsc_operator_api::services::MeshProvider;
use serde_json::json;

use crate::{
    kinds::{AUTHORIZATION_POLICY, ENVOY_FILTER},
    marks,
    object::Object,
    observe::kserve::Facts,
    plan::{Desired, Plan},
};

pub const DEPENDENCY: &str = "servicemesh";

/// Knative's activator replaces the host, and Authorino picks its rules by it. The port is looked for from the seventh
/// character on, which passes over the colon of a scheme.
const RESTORE_HOST: &str = r#"function envoy_on_request(request)
  local asked_for = request:headers():get("k-original-host")
  if asked_for then
    local colon = asked_for:find(":", 7, true)
    request:headers():replace("host", colon and asked_for:sub(1, colon - 1) or asked_for)
  end
end
"#;

pub fn plan(plan: &mut Plan, facts: &Facts) {
    let Some((mesh, authorino)) = &facts.authorization else { return };
    match &authorino.is_installed {
        Ok(true) => {}
        Ok(false) => return,
        Err(failure) => return plan.lacks(failure.into()),
    }
    // A policy whose provider the mesh does not know denies every request.
    if !mesh.is_located() || mesh.is(MeshProvider::Istio) {
        return plan.undecided.push(|id| id.is(&AUTHORIZATION_POLICY) || id.is(&ENVOY_FILTER));
    }
    let (namespace, provider) = (&mesh.namespace, &authorino.namespace);
    let (predictors, graphs) = (("component", "predictor"), ("serving.kserve.io/kind", "InferenceGraph"));
    let objects = [
        host_filter(namespace, "activator-host-header", predictors),
        policy(namespace, "kserve-predictor", predictors, provider),
        host_filter(namespace, "kserve-inferencegraph-host-header", graphs),
        policy(namespace, "kserve-inferencegraph", graphs, provider),
    ];
    let objects = objects.map(|object| super::labelled(object).with_label(marks::DEPENDENCY, DEPENDENCY));
    match &facts.serverless {
        Some(serverless) => plan.stage("mesh ready", serverless.mesh.verdict.is_ready(), objects),
        // RawDeployment does not wait for a mesh that has not come.
        None => plan.at_once(objects.map(Desired::optional)),
    }
}

fn policy(namespace: &str, name: &str, (label, value): (&str, &str), provider: &str) -> Object {
    let open_paths = ["/healthz", "/debug/pprof/", "/metrics", "/wait-for-drain", "/health"];
    let spec = json!({
        "selector": {"matchLabels": {label: value}},
        "action": "CUSTOM",
        "provider": {"name": provider},
        "rules": [{"to": [{"operation": {"notPaths": open_paths}}]}],
    });
    AUTHORIZATION_POLICY.object(namespace, name).with("spec", spec)
}

fn host_filter(namespace: &str, name: &str, (label, value): (&str, &str)) -> Object {
    let lua =
        json!({"@type": "type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua", "inlineCode": RESTORE_HOST});
    let spec = json!({
        "priority": 20,
        "workloadSelector": {"labels": {label: value}},
        "configPatches": [{
            "applyTo": "HTTP_FILTER",
            "match": {"listener": {"filterChain": {"filter": {"name": "envoy.filters.network.http_connection_manager"}}}},
            "patch": {"operation": "INSERT_BEFORE", "value": {"name": "envoy.filters.http.lua", "typed_config": lua}},
        }],
    });
    ENVOY_FILTER.object(namespace, name).with("spec", spec)
}
