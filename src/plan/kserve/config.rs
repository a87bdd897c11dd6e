//! The edits to `inferenceservice-config`, and the restart that makes KServe's controller read them.

use dsc_operator_api::{
    ManagementState::Removed,
    components::{DeploymentMode, KserveSpec, RawServiceConfig},
};
use serde_json::{Map, Value, json};

use crate::{
    digest,
    kinds::{CONFIG_MAP, DEPLOYMENT},
    object::{Kind, Object},
    observe::kserve::{CONFIG, CONTROLLER, Facts},
    plan::{Desired, Finding},
};

const CONFIG_DIGEST: &str = "app.opendatahub.io/KserveConfigHash";
/// The namespace that the manifests assume for the mesh.
const USUAL_MESH_NAMESPACE: &str = "istio-system";

pub fn configure(
    objects: &mut [Desired],
    spec: &KserveSpec,
    mode: DeploymentMode,
    facts: &Facts,
) -> Result<(), Finding> {
    let config = &mut find(objects, &CONFIG_MAP, CONFIG)?.object;
    let is_other_mode = default_mode(config) != Some(format!("{mode:?}"));
    edit(config, "deploy", |deploy| drop(deploy.insert("defaultDeploymentMode".into(), json!(mode))))?;
    edit(config, "service", |service| {
        service.insert(
            "serviceClusterIPNone".into(),
            (spec.raw_deployment_service_config == RawServiceConfig::Headless).into(),
        );
    })?;
    edit(config, "ingress", |ingress| {
        if is_other_mode {
            ingress.insert("disableIngressCreation".into(), (mode == DeploymentMode::RawDeployment).into());
        }
        if let Some(namespace) = &facts.gateway_namespace {
            move_gateways(ingress, namespace);
        }
    })?;

    // KServe looks for Knative's kinds only when it starts, so their arrival is a reason to restart too.
    let finds_knative = spec.serving.management_state != Removed && facts.serves_knative;
    let (id, digest) = (config.id(), digest::of(format!("{}{finds_knative}", config.at("/data"))));
    let controller = find(objects, &DEPLOYMENT, CONTROLLER)?;
    controller.object.set(&["spec", "template", "metadata", "annotations", CONFIG_DIGEST], digest);
    controller.after.push(id);
    Ok(())
}

pub fn default_mode(config: &Object) -> Option<String> {
    let deploy: Value = serde_json::from_str(config.text("/data/deploy")).ok()?;
    deploy["defaultDeploymentMode"].as_str().map(str::to_owned)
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
fn edit(config: &mut Object, key: &str, change: impl FnOnce(&mut Map<String, Value>)) -> Result<(), Finding> {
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
