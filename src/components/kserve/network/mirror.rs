//! Mirrors for Knative's images. Knative's operator has the images by digest in manifests of its own, which we cannot
//! edit. So the KnativeServing overrides each image, by its tag, and the mirrors apply to those overrides.

use dsc_operator_api::{
    components::{Network, ServingSpec},
    dsci::DSCInitializationSpec,
};
use dsc_operator_engine::{json::merge_by_name, object::gvk, prelude::*};
use serde_json::{Map, Value, json};

use super::knative_serving::name;
use crate::{
    platform::{Manifests, images::Reference},
    prerequisites::knative::{KnativeServing, NAMESPACE},
};

const KNATIVE: &str = "gcr.io/knative-releases/knative.dev";
const ENVOY: &str = "docker.io/envoyproxy/envoy";
const VERSIONS: &[&str] = &["/spec/version", "/status/version"];
const SIDECAR: &str = "queue-proxy";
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
    let version = |live: &DynamicObject| VERSIONS.iter().find_map(|field| live.data.at(field).as_str().map(Into::into));
    Ok(Some(Facts { live_version: live.iter().find_map(version) }))
}

/// Adds the overrides and the pull secrets to the KnativeServing. What `serving.knative` says wins over them.
pub fn apply(objects: &mut [Desired], serving: &ServingSpec, facts: &Facts, manifests: &Manifests) {
    let mirrors = &manifests.images.mirrors;
    let secrets = &manifests.images.pull_secrets;
    for Desired { object, .. } in objects.iter_mut().filter(|desired| desired.object.is::<KnativeServing>()) {
        let mut spec =
            spec(serving, facts.live_version.as_deref(), manifests, |image| image.mirrored(mirrors).is_some());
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
