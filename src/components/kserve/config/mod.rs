//! The edits to `inferenceservice-config`, and the restart that makes KServe's controller read them.

mod custom;
pub mod downloads;
pub mod exposure;
mod fields;
mod routes;
pub mod routing;
mod template;

use dsc_operator_api::{
    ManagementState::Removed,
    components::{DeploymentMode, KserveSpec, RawServiceConfig, Routing, RoutingType},
};
use dsc_operator_engine::{digest, json::pointer, object::Kind, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::ConfigMap};
use serde_json::{Map, Value, json};

pub use self::custom::patch;
use self::{custom::customise, routing::Ingress};
use super::{
    distribution::{builtin, controllers::MODELS},
    kinds::Gateway,
};
use crate::{platform::overrides, prerequisites::knative};

pub const CONFIG: &str = "inferenceservice-config";
const CONFIG_DIGEST: &str = "app.opendatahub.io/KserveConfigHash";
/// The namespace that the manifests assume for the mesh.
const USUAL_MESH_NAMESPACE: &str = "istio-system";

pub struct Facts {
    /// The default deployment mode in the live ConfigMap.
    pub live_mode: Option<String>,
    /// The routing in the live ConfigMap, if there is one.
    pub live_ingress: Option<Ingress>,
    /// The `ingress.type` that the spec last named.
    pub named_type: Option<RoutingType>,
    pub knative: Knative,
    pub routing: exposure::Facts,
    pub downloads: downloads::Facts,
}

/// What KServe must be told of Knative.
#[derive(Default)]
pub struct Knative {
    pub is_served: bool,
    pub is_off_istio: bool,
    /// OpenShift's router knows only Knative's own hosts, as nothing makes a Route for the host that KServe adds.
    pub has_only_own_routes: bool,
    /// Its gateway answers over HTTPS.
    pub serves_https: bool,
    /// Where it runs, and where its local gateway's Service is. `None` leaves that to the manifests.
    pub namespace: Option<String>,
    pub gateway_namespace: Option<String>,
    /// The hosts that its gateway answers for, if that is not all.
    pub gateway_hosts: Option<String>,
    /// The Gateway that its routes attach to, if that is the user's.
    pub users_gateway: Option<Gateway>,
}

pub fn live_default_mode(view: &View, namespace: &str) -> Fact<Option<String>> {
    Ok(view.get::<ConfigMap>(Some(namespace), CONFIG)?.and_then(|config| default_mode(&json!(config))))
}

pub fn live_ingress(view: &View, namespace: &str) -> Fact<Option<Ingress>> {
    Ok(view.get::<ConfigMap>(Some(namespace), CONFIG)?.map(|config| Ingress(document(&json!(config), "ingress"))))
}

/// The mode of a model that does not choose one.
pub fn mode(spec: &KserveSpec) -> Result<DeploymentMode, Condition> {
    match (spec.serving.management_state, spec.default_deployment_mode) {
        (Removed, Some(DeploymentMode::Serverless)) => Err(Condition::stalled(
            Reason::InvalidSpec,
            "defaultDeploymentMode is Serverless but serving is Removed: set the mode to RawDeployment, or serving to Managed",
        )),
        (Removed, _) => Ok(DeploymentMode::RawDeployment),
        (_, chosen) => Ok(chosen.unwrap_or(DeploymentMode::Serverless)),
    }
}

pub struct Configured {
    pub plan: Plan,
    /// KServe's controller would exit with this configuration.
    pub is_fatal: bool,
    pub named_type: Option<RoutingType>,
}

pub fn configure(
    objects: &mut Vec<Desired>,
    spec: &KserveSpec,
    mode: DeploymentMode,
    facts: &Facts,
) -> Result<Configured, Condition> {
    let Desired { object, initial_fields, depends_on, .. } = find::<ConfigMap>(objects, CONFIG)?;
    // KServe fails every model while the bundle that it is told of is missing.
    depends_on.extend(facts.downloads.ca_bundle.as_ref().map(|bundle| bundle.object.key()));
    let (key, config) = (object.key(), &mut object.data);
    set_mode(config, spec, mode)?;
    edit(config, "ingress", |ingress| {
        fit_to_knative(ingress, &facts.knative);
        // KServe has one scheme for all models, so it is that of the way in which most are reached.
        let exposes_raw_models =
            spec.ingress.as_ref().and_then(|it| it.type_).is_some_and(|it| it != RoutingType::None);
        if facts.knative.serves_https && (mode == DeploymentMode::Serverless || !exposes_raw_models) {
            ingress.insert("urlScheme".into(), "https".into());
        }
        exposure::use_default_class(ingress, &facts.routing);
    })?;
    edit(config, downloads::KEY, |settings| downloads::fit(settings, &facts.downloads))?;
    let mut plan = Plan { conditions: customise(config, spec)?, ..Plan::default() };
    let ingress = Ingress(document(config, "ingress"));
    let obstacles = exposure::conditions(&ingress, spec, mode, facts);
    let named_type = if ingress.exposes_models() {
        Some(ingress.way_in().0)
    } else {
        spec.ingress.as_ref().and_then(|it| it.type_).or(facts.named_type)
    };
    let routes = &facts.routing.tenants.routes;
    let is_in_force = facts.live_ingress.as_ref().is_some_and(|live| live.way_in() == ingress.way_in());
    if is_in_force {
        plan.merge(routes::close(&ingress, routes, named_type.is_some()));
    }

    // The live routing stays, and so does the pod, while KServe would exit or would move the models' routes to a way in that
    // is missing. A lost ConfigMap comes back with none.
    let is_fatal = obstacles.iter().any(|it| it.reason == Reason::MissingKind);
    let would_strand = !is_in_force
        && facts.live_ingress.is_some()
        && !routes.is_empty()
        && ingress.exposes_models()
        && obstacles.iter().any(Condition::blocks_ready);
    plan.conditions.extend(obstacles);
    let is_held = is_fatal || would_strand;
    if is_held {
        let none = Routing { type_: Some(RoutingType::None), ..Routing::default() };
        edit(config, "ingress", |ingress| routing::set(ingress, &none))?;
        *initial_fields = &["/data/ingress"];
    }

    // KServe looks for Knative's kinds only when it starts, so their arrival is a reason to restart too.
    let finds_knative = spec.serving.management_state != Removed && facts.knative.is_served;
    let digest = digest::of(format!("{}{finds_knative}", config["data"]));
    downloads::follow(objects, spec);
    objects.extend(facts.downloads.ca_bundle.clone());
    let controller = find::<Deployment>(objects, MODELS.name)?;
    controller.object.data.set(&pointer("/spec/template/metadata/annotations", CONFIG_DIGEST), digest);
    controller.depends_on.push(key);
    if is_held {
        controller.initial_fields = &["/spec/template/metadata/annotations"];
    }
    // KServe reads the settings of Knative's autoscaler there, and fails every Serverless model if it cannot.
    if let Some(namespace) = facts.knative.namespace.as_ref().filter(|namespace| *namespace != knative::NAMESPACE)
        && let Some(manager) = controller.object.data.items_mut("/spec/template/spec/containers").first_mut()
    {
        overrides::set_variable(manager, json!({"name": "KNATIVE_CONFIG_AUTOSCALER_NAMESPACE", "value": namespace}));
    }
    Ok(Configured { plan, is_fatal, named_type })
}

/// What `configure` would say of the built-in manifests, on a cluster that lacks nothing.
pub fn review(spec: &KserveSpec, mode: DeploymentMode) -> Vec<Condition> {
    let mut config = built_in();
    set_mode(&mut config, spec, mode)
        .and_then(|()| customise(&mut config, spec))
        .unwrap_or_else(|refusal| vec![refusal])
}

fn built_in() -> Value {
    let mut objects = builtin::manifests().objects(&Default::default());
    find::<ConfigMap>(&mut objects, CONFIG).map(|config| config.object.data.take()).unwrap_or_default()
}

fn set_mode(config: &mut Value, spec: &KserveSpec, mode: DeploymentMode) -> Result<(), Condition> {
    if default_mode(config) != Some(format!("{mode:?}")) {
        edit(config, "deploy", |deploy| drop(deploy.insert("defaultDeploymentMode".into(), json!(mode))))?;
    }
    // Nothing is exposed until the spec names a type.
    edit(config, "ingress", |ingress| drop(ingress.insert("disableIngressCreation".into(), true.into())))?;
    let is_headless = spec.raw_deployment_service_config == RawServiceConfig::Headless;
    edit(config, "service", |service| drop(service.insert("serviceClusterIPNone".into(), is_headless.into())))
}

/// The spec's own edits, for when no cluster is at hand.
pub fn customise_in(objects: &mut [Desired], spec: &KserveSpec) -> Result<(), Condition> {
    customise(&mut find::<ConfigMap>(objects, CONFIG)?.object.data, spec)?;
    downloads::follow(objects, spec);
    Ok(())
}

/// The router of an InferenceGraph has no runtime to take them from.
pub fn add_pull_secrets(objects: &mut [Desired], names: &[String]) -> Result<(), Condition> {
    edit_in(objects, "router", |router| {
        router.extend((!names.is_empty()).then(|| ("imagePullSecrets".into(), json!(names))));
    })
}

pub fn edit_in(
    objects: &mut [Desired],
    key: &str,
    change: impl FnOnce(&mut Map<String, Value>),
) -> Result<(), Condition> {
    edit(&mut find::<ConfigMap>(objects, CONFIG)?.object.data, key, change)
}

pub fn document_in(objects: &[Desired], key: &str) -> Value {
    let config = objects.iter().map(|desired| &desired.object).find(|object| is(object));
    config.map(|config| document(&config.data, key)).unwrap_or_default()
}

pub fn is(object: &DynamicObject) -> bool {
    object.is::<ConfigMap>() && object.name_any() == CONFIG
}

/// The JSON document under `key`, or null.
pub fn document(config: &Value, key: &str) -> Value {
    config["data"][key].as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

fn default_mode(config: &Value) -> Option<String> {
    document(config, "deploy")["defaultDeploymentMode"].as_str().map(str::to_owned)
}

fn fit_to_knative(ingress: &mut Map<String, Value>, knative: &Knative) {
    let mut replace = |keys: &[&str], usual: &str, actual: &str| {
        for key in keys {
            if let Some(Value::String(address)) = ingress.get_mut(*key) {
                *address = address.replace(usual, actual);
            }
        }
    };
    if let Some(namespace) = &knative.gateway_namespace {
        replace(
            &["localGateway", "localGatewayService", "knativeLocalGatewayService"],
            USUAL_MESH_NAMESPACE,
            namespace,
        );
    }
    if let Some(namespace) = &knative.namespace {
        replace(&["ingressGateway", "localGateway"], &format!("{}/", knative::NAMESPACE), &format!("{namespace}/"));
    }
    // A model's URL is then Knative's own host, and not one that only a VirtualService of KServe's would know.
    if knative.is_off_istio || knative.has_only_own_routes {
        ingress.insert("disableIstioVirtualHost".into(), true.into());
    }
}

fn find<'a, K: Kind>(objects: &'a mut [Desired], name: &str) -> Result<&'a mut Desired, Condition> {
    let missing =
        || Condition::stalled(Reason::BadManifests, format!("KServe's manifests have no {} {name}", K::kind(&())));
    objects.iter_mut().find(|desired| desired.object.is::<K>() && desired.object.name_any() == name).ok_or_else(missing)
}

/// Changes the JSON document under `key`. One that needs no change keeps its text.
fn edit(config: &mut Value, key: &str, change: impl FnOnce(&mut Map<String, Value>)) -> Result<(), Condition> {
    let bad = |error| {
        Condition::stalled(
            Reason::BadManifests,
            format!("the value of {key} in {CONFIG} is not a JSON object: {error}"),
        )
    };
    let shipped: Map<_, _> = serde_json::from_str(config["data"][key].as_str().unwrap_or("{}")).map_err(bad)?;
    let mut edited = shipped.clone();
    change(&mut edited);
    if edited != shipped {
        config.set(&pointer("/data", key), format!("{:#}", Value::Object(edited)));
    }
    Ok(())
}
