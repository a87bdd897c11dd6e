//! The settings of another installer's KServe that ours would undo.
//!
//! A setting is lost if the plan does not have it, and it came neither with KServe's release nor from the API server.

use dsc_operator_api::patches::Target;
use dsc_operator_engine::prelude::*;
use serde_json::{Value, json};

use super::{
    settings,
    settings::{CONFIG, Path},
    stock,
    stock::{Install, STOCK},
    theirs::{STOCK_CLASS, Theirs},
};
use crate::{
    components::kserve::{config, config::Config, models},
    platform::images::Reference,
};

/// A setting that would be lost, in the form that the user must write to keep it. A null value stands for a field that
/// someone has removed.
#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    /// A field of the DSC's `kserve`.
    Field(Path, Value),
    /// An entry of the DSCI's `images.mirrors`.
    Mirror { source: String, mirror: String },
    /// A field of one of the DSCI's `patches`.
    Patch(Target, Path, Value),
}

/// What an object is to become, and in which release.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub object: &'a DynamicObject,
    pub version: Option<&'a str>,
}

/// The settings of `live` that `wanted` would undo. With nothing `wanted`, all that any plan could undo.
pub fn of(theirs: &Theirs, live: &DynamicObject, wanted: Option<Wanted>) -> Vec<Loss> {
    let wanted_version = wanted.and_then(|wanted| wanted.version);
    let running = Install { namespace: &theirs.namespace, version: theirs.version.as_deref().or(wanted_version) };
    let planned = Install { version: wanted_version, ..running };
    let stock = STOCK.find(live).map_or(&Value::Null, |(_, fingerprints)| fingerprints);
    let ours = wanted.map(|wanted| settings::tree(settings::of(wanted.object)));
    let all = settings::of(live);

    let mut losses = Vec::new();
    if config::is(live) {
        let kept = wanted.map(|wanted| spec_fields(theirs, wanted.object)).unwrap_or_default();
        losses.extend(spec_fields(theirs, live).into_iter().filter(|field| !kept.contains(field)));
    }
    for (path, value) in &all {
        let neutral = running.neutral(path, value);
        let stock = settings::at(stock, path);
        let our_value = ours.as_ref().map_or(&Value::Null, |ours| settings::at(ours, path));
        let is_same = our_value == value || planned.neutral(path, our_value) == neutral;
        let is_kept = is_same || value.is_object() && our_value.is_object();
        let is_stock = match stock {
            Value::Null => settings::is_default(path, value),
            _ => *stock == stock::fingerprint(&neutral) || value.is_object() && stock.is_object(),
        };
        if !is_kept && !is_stock {
            losses.push(mirror(path, &neutral, stock).unwrap_or_else(|| keeper(live, path.clone(), value.clone())));
        }
    }
    // In another release, a field that is missing may simply not have been there.
    if theirs.version.as_ref() == Some(&STOCK.version) {
        let paths = removed(Vec::new(), stock, &settings::tree(all));
        let returns = |path: &Path| ours.as_ref().is_none_or(|ours| !settings::at(ours, path).is_null());
        losses.extend(paths.into_iter().filter(returns).map(|path| keeper(live, path, Value::Null)));
    }
    losses
}

/// The paths that the release has and the object lacks.
fn removed(path: Path, stock: &Value, live: &Value) -> Vec<Path> {
    match (settings::steps(&path).as_slice(), stock, live) {
        // Nothing is lost by gaining a label, or a document of the configuration.
        ([.., "metadata"], ..) | ([CONFIG] | [CONFIG, _], _, Value::Null) => Vec::new(),
        (.., Value::Null) => vec![path],
        (_, Value::Object(fields), Value::Object(_)) => {
            let below =
                |(key, field): (&String, _)| removed([path.clone(), vec![key.clone()]].concat(), field, &live[key]);
            fields.iter().flat_map(below).collect()
        }
        _ => Vec::new(),
    }
}

/// The settings that always come from a field of the spec, or its default, whatever the release says. A setting that
/// cannot have worked, such as Serverless without Knative, is left out.
fn spec_fields(theirs: &Theirs, config_map: &DynamicObject) -> Vec<Loss> {
    let Config { deploy, service, ingress, .. } = Config::parse(&config_map.data);
    let mode = match deploy.default_deployment_mode.as_str().is_none_or(models::is_serverless) {
        true => theirs.has_knative.then_some("Serverless"),
        false => Some("RawDeployment"),
    };
    let routes = if !ingress.exposes_models() {
        Some("None")
    } else if ingress.uses_gateway_api() {
        Some("GatewayAPI")
    } else {
        (ingress.ingress_class_name.as_str() != Some(STOCK_CLASS) || theirs.has_stock_class).then_some("Ingress")
    };
    let fields = [
        ("defaultDeploymentMode", mode),
        ("rawDeploymentServiceConfig", Some(if service.is_headless.is_true() { "Headless" } else { "Headed" })),
        ("ingress.type", routes),
        ("ingress.urlScheme", Some(if ingress.url_scheme.as_str() == Some("https") { "https" } else { "http" })),
    ];
    let loss = |(field, value): (&str, Option<&str>)| Some(Loss::Field(path_of(field), value?.into()));
    fields.into_iter().filter_map(loss).collect()
}

fn path_of(field: &str) -> Path {
    field.split('.').map(Into::into).collect()
}

/// A mirror, if the setting is one of the release's images from another registry. Unlike a patch, a mirror still holds
/// after an upgrade.
fn mirror(path: &[String], neutral: &Value, stock: &Value) -> Option<Loss> {
    let image = stock::image(settings::last(path), neutral.as_str()?)?;
    let source = format!("docker.io/kserve/{}", image.repository.rsplit('/').next()?);
    let original = Reference { repository: source.clone(), ..image.clone() };
    (stock::fingerprint(&json!(original.to_string())) == *stock)
        .then_some(Loss::Mirror { source, mirror: image.repository })
}

fn keeper(live: &DynamicObject, path: Path, value: Value) -> Loss {
    let is_named = value.as_str().is_some_and(|name| !name.is_empty());
    match settings::steps(&path)[..] {
        [CONFIG, "ingress", "ingressClassName"] if is_named => Loss::Field(path_of("ingress.className"), value),
        [CONFIG, "ingress", "kserveIngressGateway"] if is_named => Loss::Field(path_of("ingress.gateway"), value),
        [CONFIG, ..] => Loss::Field(path, value),
        _ => Loss::Patch(Target { kind: live.gvk().kind, name: live.name_any(), namespace: None }, path, value),
    }
}
