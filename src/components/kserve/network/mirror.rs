//! Mirrors for Knative's images. Knative's operator has the images by digest in manifests of its own, which we cannot
//! edit. So the KnativeServing overrides each image, by its tag, and the mirrors apply to those overrides.

use std::collections::BTreeSet;

use dsc_operator_api::{
    components::{Network, ServingSpec},
    dsci::DSCInitializationSpec,
    images::Images,
};
use dsc_operator_engine::{json::merge_by_name, object::gvk, prelude::*};
use serde_json::{Map, Value, json};

use super::knative_serving::name;
use crate::{
    platform::{Manifests, images::Reference},
    prerequisites::{
        knative::{KnativeServing, NAMESPACE},
        table,
    },
};

pub const KNATIVE: &str = "gcr.io/knative-releases/knative.dev";
const ENVOY: &str = "docker.io/envoyproxy/envoy";
const VERSIONS: &[&str] = &["/spec/version", "/status/version", "/status/conditions"];
const SIDECAR: &str = "queue-proxy";
/// Knative's own default, and Docker Hub under both of its names.
const UNRESOLVED: [&str; 5] = ["dev.local", "docker.io", "index.docker.io", "kind.local", "ko.local"];
const SKIPPING: &str = "/spec/config/deployment/registries-skipping-tag-resolving";
/// Each container, as `spec.registry.override` knows it, with the path of its image.
const SERVING: [(&str, &str); 8] = [
    ("activator", "serving/cmd/activator"),
    ("autoscaler", "serving/cmd/autoscaler"),
    ("autoscaler-hpa", "serving/cmd/autoscaler-hpa"),
    ("controller/controller", "serving/cmd/controller"),
    ("webhook/webhook", "serving/cmd/webhook"),
    (SIDECAR, "serving/cmd/queue"),
    ("migrate", "pkg/apiextensions/storageversion/cmd/migrate"),
    ("cleanup", "serving/pkg/cleanup/cmd/cleanup"),
];

pub struct Facts {
    /// The version that the KnativeServing runs, which a mirror must not change.
    live_version: Option<String>,
    /// The minor release of Knative's operator, such as `1.22`. It installs that release of Knative unless it is told otherwise.
    operators_release: Option<String>,
}

/// OpenShift's operator has images of its own, which OpenShift's mirror sets reach.
pub fn observe(
    view: &View,
    serving: &ServingSpec,
    dsci: &DSCInitializationSpec,
    network: Option<&super::Facts>,
) -> Fact<Option<Facts>> {
    let has_settings = dsci.images.as_ref().is_some_and(|images| *images != Default::default());
    if !has_settings || network.is_none_or(super::Facts::is_openshifts) {
        return Ok(None);
    }
    let query = Query::all().within(NAMESPACE).named(&name(serving)).keeping(VERSIONS);
    let live = view.list_dynamic(&gvk::<KnativeServing>(), query)?;
    let at = |field| live.iter().find_map(|live| live.data.at(field).as_str().map(String::from));
    let operators_release = table::KNATIVE.package.running(view)?.iter().find_map(|operator| {
        let in_image = || Reference::parse(operator.data.text("/spec/template/spec/containers/0/image"))?.tag;
        minor(operator.label("app.kubernetes.io/version").unwrap_or_default()).or_else(|| minor(&in_image()?))
    });
    // The version in the spec may be a mistake, or may have been written before the operator was seen.
    let fails = live.iter().flat_map(|live| live.data.items("/status/conditions")).any(|it| it["reason"] == "Error");
    let is_sound = if at("/status/version").is_some() { !fails } else { operators_release.is_none() };
    let live_version = at("/spec/version").filter(|_| is_sound).or(at("/status/version"));
    Ok(Some(Facts { live_version, operators_release }))
}

fn minor(version: &str) -> Option<String> {
    let mut numbers = version.trim_start_matches('v').split('.').map(str::parse::<u32>);
    Some(format!("{}.{}", numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// Knative's controller asks a registry for the digest of each tag, and trusts only the public authorities. A mirror that
/// only the nodes reach or trust would leave every model without a pod. KServe's own set-up exempts Docker Hub too, where
/// its runtimes are. What `serving.knative` says wins.
pub fn skip_tag_resolution(objects: &mut [Desired], images: &Images) {
    let mirrors = images.mirrors.iter().filter_map(|it| it.mirror.split('/').next());
    let hosts = Vec::from_iter(BTreeSet::from_iter(mirrors.chain(UNRESOLVED))).join(",");
    for Desired { object, .. } in objects.iter_mut().filter(|desired| desired.object.is::<KnativeServing>()) {
        if object.data.at(SKIPPING).is_null() && object.data.at("/spec/config/config-deployment").is_null() {
            object.data.set(SKIPPING, &*hosts);
        }
    }
}

/// Adds the overrides and the pull secrets to the KnativeServing. What `serving.knative` says wins over them.
pub fn apply(objects: &mut [Desired], serving: &ServingSpec, facts: &Facts, manifests: &Manifests) {
    let mirrors = &manifests.images.mirrors;
    let secrets = &manifests.images.pull_secrets;
    for Desired { object, .. } in objects.iter_mut().filter(|desired| desired.object.is::<KnativeServing>()) {
        let shipped = manifests.tags.get(KNATIVE).and_then(|tag| minor(tag));
        let operators = facts.operators_release.as_ref().filter(|release| shipped.as_ref() != Some(release));
        let version = facts.live_version.clone().or(operators.map(|release| format!("{release}.0")));
        let mut spec = spec(serving, version.as_deref(), manifests, |image| image.mirrored(mirrors).is_some());
        if !secrets.is_empty() {
            spec.set("/registry/imagePullSecrets", Vec::from_iter(secrets.iter().map(|it| json!({"name": it}))));
        }
        merge_by_name(&mut spec, object.data.unset("/spec").unwrap_or_default());
        object.data.set("/spec", spec);
    }
}

/// A KnativeServing that names all of the images.
pub fn offline(serving: &ServingSpec, manifests: &Manifests) -> DynamicObject {
    let mut spec = spec(serving, None, manifests, |_| true);
    merge_by_name(&mut spec, serving.knative.clone().unwrap_or_default().into());
    KnativeServing::manifest(namespaced(NAMESPACE, &name(serving)), spec)
}

fn spec(
    serving: &ServingSpec,
    live: Option<&str>,
    manifests: &Manifests,
    is_named: impl Fn(&Reference) -> bool,
) -> Value {
    let given = json!(serving.knative);
    let pinned = |repository| manifests.tags.get(repository).map_or("", String::as_str);
    let version = given.at("/version").as_str().or(live).unwrap_or(pinned(KNATIVE)).trim_start_matches('v');
    // A network, such as net-istio, has other patch releases than Knative Serving, but the `.0` of each minor release
    // exists.
    let first = format!("{}.0", Vec::from_iter(version.split('.').take(2)).join("."));
    let whole = if version.split('.').count() == 2 { &first } else { version };

    let mut images = Vec::from(SERVING.map(|(key, path)| (key.to_owned(), format!("{KNATIVE}/{path}:v{whole}"))));
    let network = |project: &str, container: &str, program: &str| {
        (format!("{project}-{container}/{container}"), format!("{KNATIVE}/{project}/cmd/{program}:v{first}"))
    };
    let pair = |project| ["controller", "webhook"].map(|program| network(project, program, program));
    images.extend(match serving.network {
        Some(Network::Kourier) => [
            network("net-kourier", "controller", "kourier"),
            ("kourier-gateway".into(), format!("{ENVOY}:{}", pinned(ENVOY))),
        ],
        Some(Network::GatewayApi) => pair("net-gateway-api"),
        _ => pair("net-istio"),
    });
    images.retain(|(_, image)| Reference::parse(image).is_some_and(|image| is_named(&image)));
    if images.is_empty() || !given.at("/registry/default").is_null() {
        return json!({});
    }
    let images = Map::from_iter(images.into_iter().map(|(key, image)| (key, image.into())));
    let mut spec = json!({"version": version, "registry": {"override": images}});
    if let Some(sidecar) = images.get(SIDECAR) {
        spec.set("/config/deployment/queue-sidecar-image", sidecar.clone());
    }
    spec
}
