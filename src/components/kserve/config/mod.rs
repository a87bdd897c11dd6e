//! The edits to `inferenceservice-config`, and the restart that makes KServe's controller read them.

mod config_map;
mod custom;
mod document;
pub mod downloads;
pub mod exposure;
mod fields;
mod knative;
mod routes;
mod routing;
mod template;

use dsc_operator_api::{
    ManagementState::Removed,
    components::{DeploymentMode, KserveSpec, RawServiceConfig, Routing, RoutingType},
};
use dsc_operator_engine::{digest, json::pointer, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::ConfigMap};
use serde_json::json;

pub use self::{
    config_map::{Config, is},
    custom::given,
    document::Field,
    knative::Knative,
};
use self::{
    config_map::{Ingress, find},
    custom::customise,
    document::CONFIG,
};
use super::distribution::{builtin, controllers::MODELS};
use crate::{platform::overrides, prerequisites::knative::NAMESPACE as KNATIVE_NAMESPACE};

const CONFIG_DIGEST: &str = "app.opendatahub.io/KserveConfigHash";

pub struct Facts {
    /// The default deployment mode in the live ConfigMap.
    pub live_mode: Option<String>,
    /// The routing in the live ConfigMap, if there is one.
    pub live_ingress: Option<Ingress>,
    /// The `ingress.type` that the spec last named, as recorded in the status.
    pub named_type: Option<RoutingType>,
    pub knative: Knative,
    pub routing: exposure::Facts,
    pub downloads: downloads::Facts,
}

fn live(view: &View, namespace: &str) -> Fact<Option<Config>> {
    Ok(view.get::<ConfigMap>(Some(namespace), CONFIG)?.map(|config_map| Config::parse(&json!(config_map))))
}

pub fn live_default_mode(view: &View, namespace: &str) -> Fact<Option<String>> {
    Ok(live(view, namespace)?.and_then(|config| config.deploy.default_deployment_mode.get().cloned()))
}

pub fn live_ingress(view: &View, namespace: &str) -> Fact<Option<Ingress>> {
    Ok(live(view, namespace)?.map(|config| config.ingress.clone()))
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

/// Finishes `config`, writes it into the ConfigMap among `objects`, and makes the controller restart when it changes.
pub fn configure(
    objects: &mut Vec<Desired>,
    mut config: Config,
    spec: &KserveSpec,
    mode: DeploymentMode,
    facts: &Facts,
) -> Result<Configured, Condition> {
    set_mode(&mut config, spec, mode)?;
    fit_to_cluster(&mut config, spec, mode, facts)?;
    let mut plan = Plan { conditions: customise(&mut config, spec)?, ..Plan::default() };

    let ingress = &config.ingress;
    let obstacles = exposure::conditions(ingress, spec, mode, &facts.routing, &facts.knative);
    let named_type = if ingress.exposes_models() {
        Some(ingress.way_in().0)
    } else {
        spec.ingress.as_ref().and_then(|it| it.type_).or(facts.named_type)
    };
    let routes = &facts.routing.tenants.routes;
    let is_in_force = facts.live_ingress.as_ref().is_some_and(|live| live.way_in() == ingress.way_in());
    if is_in_force {
        plan.merge(routes::close(ingress, routes, named_type.is_some()));
    }

    // The new routing is held back if KServe would exit with it, or would move the models' routes to a Gateway or an
    // IngressClass that does not work. The live `ingress` document and the controller's pod then stay as they are. If
    // the ConfigMap has to be created meanwhile, it exposes no model.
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
        config.ingress.edit(|ingress| ingress.set_routing(&none))?;
    }

    write(objects, config, spec, facts, is_held)?;
    Ok(Configured { plan, is_fatal, named_type })
}

fn set_mode(config: &mut Config, spec: &KserveSpec, mode: DeploymentMode) -> Result<(), Condition> {
    config.deploy.edit(|deploy| deploy.default_deployment_mode.set(format!("{mode:?}")))?;
    // Nothing is exposed until the spec names a type.
    config.ingress.edit(|ingress| ingress.disable_ingress_creation.set(true))?;
    config
        .service
        .edit(|service| service.is_headless.set(spec.raw_deployment_service_config == RawServiceConfig::Headless))
}

fn fit_to_cluster(
    config: &mut Config,
    spec: &KserveSpec,
    mode: DeploymentMode,
    facts: &Facts,
) -> Result<(), Condition> {
    let exposes_raw_models = spec.ingress.as_ref().and_then(|it| it.type_).is_some_and(|it| it != RoutingType::None);
    config.ingress.edit(|ingress| {
        facts.knative.fit(ingress);
        // KServe has one URL scheme for all models. Knative's wins, unless RawDeployment models are the default and
        // are exposed too.
        if facts.knative.serves_https && (mode == DeploymentMode::Serverless || !exposes_raw_models) {
            ingress.url_scheme.set("https");
        }
        exposure::use_default_class(ingress, &facts.routing);
    })?;
    config.storage_initializer.edit(|settings| downloads::fit(settings, &facts.downloads))
}

/// Writes the ConfigMap, and updates the objects that must agree with it. While the routing `is_held`, the live
/// `ingress` document and the live digest are left alone.
fn write(
    objects: &mut Vec<Desired>,
    config: Config,
    spec: &KserveSpec,
    facts: &Facts,
    is_held: bool,
) -> Result<(), Condition> {
    let config_map = config.write(objects)?;
    // KServe fails every model while the CA bundle that its configuration names is missing.
    config_map.depends_on.extend(facts.downloads.ca_bundle.as_ref().map(|bundle| bundle.object.key()));
    if is_held {
        config_map.initial_fields = &["/data/ingress"];
    }
    let key = config_map.object.key();
    // KServe looks for Knative's kinds only when it starts, so their arrival is a reason to restart too.
    let finds_knative = spec.serving.management_state != Removed && facts.knative.is_served;
    let digest = digest::of(format!("{}{finds_knative}", config_map.object.data["data"]));

    downloads::follow(objects, spec);
    objects.extend(facts.downloads.ca_bundle.clone());

    let controller = find::<Deployment>(objects, MODELS.name)?;
    controller.object.data.set(&pointer("/spec/template/metadata/annotations", CONFIG_DIGEST), digest);
    controller.depends_on.push(key);
    if is_held {
        controller.initial_fields = &["/spec/template/metadata/annotations"];
    }
    // KServe reads the settings of Knative's autoscaler in that namespace, and fails every Serverless model if it cannot.
    if let Some(namespace) = facts.knative.namespace.as_ref().filter(|namespace| *namespace != KNATIVE_NAMESPACE)
        && let Some(manager) = controller.object.data.items_mut("/spec/template/spec/containers").first_mut()
    {
        overrides::set_variable(manager, json!({"name": "KNATIVE_CONFIG_AUTOSCALER_NAMESPACE", "value": namespace}));
    }
    Ok(())
}

/// The warnings or the refusal that `configure` would give for the built-in manifests, on a cluster that lacks nothing.
pub fn review(spec: &KserveSpec, mode: DeploymentMode) -> Vec<Condition> {
    let warnings = built_in().and_then(|mut config| {
        set_mode(&mut config, spec, mode)?;
        customise(&mut config, spec)
    });
    warnings.unwrap_or_else(|refusal| vec![refusal])
}

fn built_in() -> Result<Config, Condition> {
    Config::find(&mut builtin::manifests().objects(&Default::default()))
}

/// Like `configure`, but with only the edits that the spec asks for, as no cluster is at hand.
pub fn configure_offline(objects: &mut [Desired], mut config: Config, spec: &KserveSpec) -> Result<(), Condition> {
    customise(&mut config, spec)?;
    config.write(objects)?;
    downloads::follow(objects, spec);
    Ok(())
}
