//! The mesh objects that send requests for models to Authorino.

use dsc_operator_api::{dsci::DSCInitializationSpec, services::MeshProvider, status::InventoryEntry};
use dsc_operator_engine::{external_kinds, object::gvk, ownership, prelude::*};
use dsc_operator_manifests::component_labels;
use serde_json::json;

use crate::{
    components::kserve::{definitions::KSERVE, distribution::choice::Choice, network::DEPENDENCY},
    prerequisites::{authorino, authorino::Installation, evidence, mesh::Mesh},
};

external_kinds! {

    pub AuthorizationPolicy("security.istio.io", "v1beta1", "authorizationpolicies");
    EnvoyFilter("networking.istio.io", "v1alpha3", "envoyfilters");
}

const LOST: &str = "Authorino is gone, so the models' AuthorizationPolicies deny every request: install the Authorino \
                    operator again, or annotate them opendatahub.io/managed=false and delete them";
const CONDITION: &str = "AuthorizationAvailable";
const NO_AUTH_CONFIGS: &str = "models are not authorized: nothing makes AuthConfigs beside this KServe, and Authorino \
                               denies a host that has none, so no request is sent to it";
const OWN_AUTH_CONFIGS: &str = "nothing makes AuthConfigs beside this KServe, so Authorino denies each Serverless model \
    for which you have written none: write them, or annotate the AuthorizationPolicies opendatahub.io/managed=false and \
    delete them";
/// Annotation: the policy was made for the model controller's AuthConfigs, and can go when that controller does. A
/// policy without the annotation may enforce AuthConfigs that the user wrote.
const FOR_MODEL_CONTROLLER: &str = "dsc-operator.opendatahub.io/for-model-controller";
const PREDICTORS: (&str, &str) = ("component", "predictor");
const SERVICE_MESH: &str = "servicemesh";
pub const OBJECTS: Selection = Selection::Label(DEPENDENCY, SERVICE_MESH);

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

pub struct Facts {
    pub authorino: Installation,
    pub mesh: Mesh,
    /// Policies that we made are in force, and the user has not taken them over.
    pub has_policies: Fact<bool>,
    pub has_model_controller: bool,
}

pub fn observe(
    view: &View,
    dsci: &DSCInitializationSpec,
    mesh: Mesh,
    choice: Choice,
    inventory: &[InventoryEntry],
) -> Facts {
    let made = inventory.iter().filter(|entry| !entry.pending).map(ObjectKey::from);
    let has_policies = made.filter(ObjectKey::is::<AuthorizationPolicy>).try_fold(false, |has_any, key| {
        let live = view.get_managed::<AuthorizationPolicy>(key.namespace.as_deref(), &key.name)?;
        let is_in_force = match live {
            Some(live) if ownership::is_opted_out(&live) => false,
            Some(live) => choice.has_model_controller || live.annotation(FOR_MODEL_CONTROLLER).is_none(),
            None => choice.has_model_controller,
        };
        Ok(has_any || is_in_force)
    });
    Facts {
        authorino: authorino::observe(view, dsci, &mesh),
        mesh,
        has_policies,
        has_model_controller: choice.has_model_controller,
    }
}

/// Whether a policy beside the mesh's control plane sends the models' requests to be checked, whoever made it.
pub fn has_policies(view: &View) -> Fact<bool> {
    let all =
        view.list_dynamic(&gvk::<AuthorizationPolicy>(), Query::all().keeping(&["/spec/action", "/spec/selector"]))?;
    for policy in all.iter().filter(|policy| policy.data.text("/spec/action") == "CUSTOM") {
        let selector = policy.data.at("/spec/selector/matchLabels");
        if (selector.is_null() || selector[PREDICTORS.0] == PREDICTORS.1) && evidence::counts(view, &policy.key())? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn plan(Facts { authorino, mesh, has_policies, has_model_controller }: &Facts, is_serverless: bool) -> Plan {
    let mut plan = Plan::default();
    match (&authorino.is_installed, has_policies) {
        (Err(failure), _) | (_, Err(failure)) => {
            plan.keep_all(failure.into());
            return plan;
        }
        (Ok(false), Ok(false)) => return plan,
        // Without the policies anyone could call the models, so they outlast Authorino.
        (Ok(false), Ok(true)) => plan.conditions.push(Condition::waiting(Reason::MissingOperator, LOST)),
        (Ok(true), _) if *has_model_controller => {}
        (Ok(true), Ok(true)) => plan.conditions.push(warning(OWN_AUTH_CONFIGS)),
        (Ok(true), Ok(false)) => return Plan { conditions: vec![warning(NO_AUTH_CONFIGS)], ..plan },
    }
    let mut objects = objects(&mesh.namespace, &authorino.namespace);
    if *has_model_controller {
        objects = objects.map(|object| object.with_annotation(FOR_MODEL_CONTROLLER, "true"));
    }
    // A policy whose provider the mesh does not know denies every request.
    if !mesh.is_located() || mesh.is(MeshProvider::Istio) {
        plan.keep.extend([Selection::kind::<AuthorizationPolicy>(), Selection::kind::<EnvoyFilter>()]);
    } else if is_serverless {
        plan.add_behind(Gate::new("mesh ready", mesh.readiness.is_ready()), objects);
    } else {
        // RawDeployment does not wait for a mesh that has not come.
        plan.add(objects.map(Desired::optional));
    }
    plan
}

fn warning(message: &str) -> Condition {
    Condition::warning(CONDITION, Reason::NotAuthorized, message)
}

fn objects(namespace: &str, provider: &str) -> [DynamicObject; 4] {
    let predictors = PREDICTORS;
    let graphs = ("serving.kserve.io/kind", "InferenceGraph");
    let objects = [
        host_filter(namespace, "activator-host-header", predictors),
        policy(namespace, "kserve-predictor", predictors, provider),
        host_filter(namespace, "kserve-inferencegraph-host-header", graphs),
        policy(namespace, "kserve-inferencegraph", graphs, provider),
    ];
    objects.map(|mut object| {
        object.labels_mut().extend(component_labels(KSERVE.legacy_name));
        object.with_label(DEPENDENCY, SERVICE_MESH)
    })
}

fn policy(namespace: &str, name: &str, (label, value): (&str, &str), provider: &str) -> DynamicObject {
    let open_paths = ["/healthz", "/debug/pprof/", "/metrics", "/wait-for-drain", "/health"];
    let spec = json!({
        "selector": {"matchLabels": {label: value}},
        "action": "CUSTOM",
        "provider": {"name": provider},
        "rules": [{"to": [{"operation": {"notPaths": open_paths}}]}],
    });
    AuthorizationPolicy::manifest(namespaced(namespace, name), spec)
}

fn host_filter(namespace: &str, name: &str, (label, value): (&str, &str)) -> DynamicObject {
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
    EnvoyFilter::manifest(namespaced(namespace, name), spec)
}
