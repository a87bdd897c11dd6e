//! The edits to `inferenceservice-config`, and the restart that makes KServe's controller read them.

use dsc_operator_api::{
    ManagementState::Removed,
    components::{DeploymentMode, KserveSpec, RawServiceConfig, Routing, RoutingType},
};
use serde_json::{Map, Value, json};

use super::{
    custom::customise,
    routing::{self, Ingress},
};
use crate::{
    digest,
    kinds::{CONFIG_MAP, DEPLOYMENT},
    manifests::builtin_kserve,
    object::{Kind, Object},
    observe::kserve::{CONFIG, CONTROLLER, Facts},
    plan::{Desired, Finding},
};

const CONFIG_DIGEST: &str = "app.opendatahub.io/KserveConfigHash";
/// The namespace that the manifests assume for the mesh.
const USUAL_MESH_NAMESPACE: &str = "istio-system";

/// Returns what there is to say of the configuration. A controller must not start while one of those findings blocks.
pub fn configure(
    objects: &mut [Desired],
    spec: &KserveSpec,
    mode: DeploymentMode,
    facts: &Facts,
) -> Result<Vec<Finding>, Finding> {
    let Desired { object: config, initial, .. } = find(objects, &CONFIG_MAP, CONFIG)?;
    set_mode(config, spec, mode)?;
    edit(config, "ingress", |ingress| {
        if let Some(namespace) = &facts.gateway_namespace {
            move_gateways(ingress, namespace);
        }
    })?;
    let mut findings = customise(config, spec)?;
    findings.extend(Ingress(document(config, "ingress")).missing(spec, &facts.routing));

    // Until the routing can work, the live one stays, and so does the pod. A lost ConfigMap comes back with none.
    let is_held = findings.iter().any(Finding::blocks);
    if is_held {
        let none = Routing { type_: Some(RoutingType::None), ..Routing::default() };
        edit(config, "ingress", |ingress| routing::set(ingress, &none))?;
        *initial = &["/data/ingress"];
    }

    // KServe looks for Knative's kinds only when it starts, so their arrival is a reason to restart too.
    let finds_knative = spec.serving.management_state != Removed && facts.serves_knative;
    let (id, digest) = (config.id(), digest::of(format!("{}{finds_knative}", config.at("/data"))));
    let controller = find(objects, &DEPLOYMENT, CONTROLLER)?;
    controller.object.set(&["spec", "template", "metadata", "annotations", CONFIG_DIGEST], digest);
    controller.after.push(id);
    if is_held {
        controller.initial = &["/spec/template/metadata/annotations"];
    }
    Ok(findings)
}

/// What `configure` would say of the built-in manifests, on a cluster that lacks nothing.
pub fn review(spec: &KserveSpec, mode: DeploymentMode) -> Vec<Finding> {
    let mut config = built_in();
    set_mode(&mut config, spec, mode).and_then(|()| customise(&mut config, spec)).unwrap_or_else(|it| vec![it])
}

pub(super) fn built_in() -> Object {
    let mut objects = builtin_kserve().manifests(&Default::default()).into_iter().map(|it| it.object);
    objects.find(|it| it.is(&CONFIG_MAP) && it.name() == CONFIG).unwrap_or_default()
}

fn set_mode(config: &mut Object, spec: &KserveSpec, mode: DeploymentMode) -> Result<(), Finding> {
    if default_mode(config) != Some(format!("{mode:?}")) {
        let is_raw = mode == DeploymentMode::RawDeployment;
        edit(config, "deploy", |deploy| drop(deploy.insert("defaultDeploymentMode".into(), json!(mode))))?;
        edit(config, "ingress", |ingress| drop(ingress.insert("disableIngressCreation".into(), is_raw.into())))?;
    }
    let is_headless = spec.raw_deployment_service_config == RawServiceConfig::Headless;
    edit(config, "service", |service| drop(service.insert("serviceClusterIPNone".into(), is_headless.into())))
}

/// The JSON document under `key`, or null.
pub(super) fn document(config: &Object, key: &str) -> Value {
    config.0["data"][key].as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

pub fn default_mode(config: &Object) -> Option<String> {
    document(config, "deploy")["defaultDeploymentMode"].as_str().map(str::to_owned)
}

fn move_gateways(ingress: &mut Map<String, Value>, namespace: &str) {
    for key in ["localGateway", "localGatewayService", "knativeLocalGatewayService"] {
        if let Some(Value::String(address)) = ingress.get_mut(key) {
            *address = address.replace(USUAL_MESH_NAMESPACE, namespace);
        }
    }
}

fn find<'a>(objects: &'a mut [Desired], kind: &Kind, name: &str) -> Result<&'a mut Desired, Finding> {
    let missing = || Finding::stalled("BadManifests", format!("KServe's manifests have no {} {name}", kind.name));
    objects.iter_mut().find(|it| it.object.is(kind) && it.object.name() == name).ok_or_else(missing)
}

/// Changes the JSON document under `key`. One that needs no change keeps its text.
pub(super) fn edit(
    config: &mut Object,
    key: &str,
    change: impl FnOnce(&mut Map<String, Value>),
) -> Result<(), Finding> {
    let bad = |error| {
        Finding::stalled("BadManifests", format!("the value of {key} in {CONFIG} is not a JSON object: {error}"))
    };
    let shipped: Map<_, _> = serde_json::from_str(config.0["data"][key].as_str().unwrap_or("{}")).map_err(bad)?;
    let mut edited = shipped.clone();
    change(&mut edited);
    if edited != shipped {
        config.set(&["data", key], format!("{:#}", Value::Object(edited)));
    }
    Ok(())
}
