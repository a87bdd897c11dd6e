//! Knative Serving, whoever runs it.

use dsc_operator_engine::{external_kinds, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1};
use serde_json::{Value, json};

pub use super::kinds::{KNATIVE_NAMESPACE as NAMESPACE, KnativeServing};
use super::{evidence, managed, olm, operator::Operator, table::KNATIVE};
use crate::platform::capabilities;

external_kinds! {
    Service("serving.knative.dev", "v1", "services");
}

pub const INGRESS_GATEWAY: &str = "knative-ingress-gateway";
/// The name of a Gateway, and of its Service.
pub const LOCAL_GATEWAY: &str = "knative-local-gateway";
/// The key in Knative's network settings that only the community's operator is given.
pub const DOMAIN_TEMPLATE: &str = "domain-template";
/// The key in those settings that names the network.
pub const INGRESS_CLASS: &str = "ingress-class";

pub struct Knative {
    pub operator: Readiness,
    pub readiness: Readiness,
    /// Whether the KnativeServing has been made.
    pub exists: bool,
    /// The community's operator makes Knative's two Gateways and its local Service. OpenShift's makes none of them.
    pub is_community: Fact<bool>,
}

/// Whether Knative's own kinds are served, as they are once it has been installed.
pub fn is_served(view: &View) -> Fact<bool> {
    view.serves::<Service>()
}

pub fn has_operator(view: &View) -> Fact<bool> {
    KNATIVE.package.observe::<KnativeServing>(view).is_present
}

/// The Knative that our KnativeServing, called `name`, asks for.
pub fn managed(view: &View, name: &str, is_on_maistra: bool) -> Knative {
    let operator = managed::awaited::<KnativeServing>(view, &KNATIVE);
    let live = view.get::<KnativeServing>(Some(NAMESPACE), name);
    let key = ObjectKey::new::<KnativeServing>(Some(NAMESPACE), name);
    let readiness = operator.readiness_of(&live, key, |live| &live.status, judge);
    Knative {
        exists: live.as_ref().is_ok_and(Option::is_some),
        is_community: is_community(view, &operator, live, is_on_maistra),
        operator: operator.readiness,
        readiness,
    }
}

/// Whether Knative's operator is the community's and not OpenShift Serverless. While neither is found, as during a
/// reinstall, the existing KnativeServing tells which it was written for, so that the plan does not change.
fn is_community(
    view: &View,
    operator: &Operator,
    live: Fact<Option<KnativeServing>>,
    is_on_maistra: bool,
) -> Fact<bool> {
    if operator.is_present == Ok(true) {
        // The first package in the table is OpenShift Serverless.
        return Ok(olm::readiness(view, KNATIVE.package.names[0], operator.title)?.is_none());
    }
    match live? {
        Some(live) => Ok(live.spec["config"]["network"].get(DOMAIN_TEMPLATE).is_some()),
        None if is_on_maistra => Ok(false),
        None => operator.is_present.clone().and(capabilities::is_openshift(view)).map(|is_openshift| !is_openshift),
    }
}

fn judge(live: &KnativeServing) -> Readiness {
    Readiness::of_current_resource(live, &live.status, &["Error"])
}

/// The Knative that the user runs.
pub struct Unmanaged {
    pub readiness: Readiness,
    pub namespace: String,
    /// Knative is known to use another network layer than Istio, such as Kourier.
    pub is_off_istio: bool,
}

/// Finds the user's Knative by its KnativeServing, preferably in `knative-serving` and called `name`. Without one, it
/// looks for the Deployments of Knative's plain manifests.
pub fn unmanaged(view: &View, name: &str) -> Fact<Unmanaged> {
    let resources: Vec<KnativeServing> =
        evidence::list::<KnativeServing>(view, Query::all())?.iter().map(DynamicExt::parse).collect::<Fact<_>>()?;
    let distance = |live: &&KnativeServing| (live.namespace().as_deref() != Some(NAMESPACE), live.name_any() != name);
    let live = resources.iter().min_by_key(distance);
    let namespace = match live {
        Some(live) => live.namespace(),
        None => nearest(
            evidence::find::<Deployment>(view, Query::all().named("activator"))?.counted,
            Some(NAMESPACE.into()),
        ),
    };
    let namespace = namespace.unwrap_or_default();
    let in_force = view.get::<v1::ConfigMap>(Some(&namespace), "config-network")?.and_then(|config| config.data);
    let is_off_istio = is_off_istio(&json!(in_force), live.map_or(&Value::Null, |live| &live.spec));
    let readiness = live.map_or_else(|| from_manifests(view, &namespace), |live| Ok(judge(live)))?;
    Ok(Unmanaged { readiness, namespace, is_off_istio })
}

/// Judged by the ingress class in the ConfigMap `config-network`, then by the class in the KnativeServing's spec, and
/// last by the network layers that the spec enables.
fn is_off_istio(in_force: &Value, spec: &Value) -> bool {
    let settings = [in_force, &spec["config"]["network"], &spec["config"]["config-network"]];
    let mut classes = settings.into_iter().flat_map(|network| [&network[INGRESS_CLASS], &network["ingress.class"]]);
    let is_enabled = |network: &&str| spec["ingress"][network]["enabled"] == true;
    match classes.find_map(|class| class.as_str().filter(|class| !class.is_empty())) {
        Some(class) => !class.starts_with("istio."),
        None => !is_enabled(&"istio") && ["kourier", "contour", "gateway-api"].iter().any(is_enabled),
    }
}

fn from_manifests(view: &View, namespace: &str) -> Fact<Readiness> {
    let [controller, webhook, activator, autoscaler] =
        ["controller", "webhook", "activator", "autoscaler"].map(|name| view.get::<Deployment>(Some(namespace), name));
    let (Some(controller), Some(webhook), true) = (controller?, webhook?, is_served(view)?) else {
        return Ok(Readiness::Absent(format!(
            "serving is Unmanaged and Knative Serving is not installed: create a KnativeServing, or apply its \
             manifests, which put the Deployments controller and webhook into {NAMESPACE}"
        )));
    };
    let deployments = [Some(controller), Some(webhook), activator?, autoscaler?];
    let mut rollouts = deployments.iter().flatten().map(|deployment| Readiness::of_deployment("Knative's", deployment));
    Ok(rollouts
        .find(|rollout| !rollout.is_ready())
        .unwrap_or(Readiness::Ready("Knative's Deployments are ready".into())))
}

/// The namespace of the Service `knative-local-gateway` for the Knative in `namespace`. A Service that a tenant could
/// have made counts only if Knative's `config-istio` points to it.
pub fn local_gateway_namespace(view: &View, namespace: &str, usual: Option<String>) -> Fact<Option<String>> {
    let found = evidence::find::<v1::Service>(view, Query::all().named(LOCAL_GATEWAY));
    let mut settings =
        view.get::<v1::ConfigMap>(Some(namespace), "config-istio")?.and_then(|it| it.data).unwrap_or_default();
    settings.remove("_example");
    let evidence::Found { mut counted, candidates } = found?;
    let address = |key: &ObjectKey| format!("{LOCAL_GATEWAY}.{}.svc", key.namespace.as_deref().unwrap_or_default());
    counted.extend(candidates.into_iter().filter(|key| settings.values().any(|text| text.contains(&address(key)))));
    Ok(nearest(counted, usual))
}

/// The namespace of one of `keys`, preferably `usual`. It is also `usual` if there are no keys.
fn nearest(keys: Vec<ObjectKey>, usual: Option<String>) -> Option<String> {
    keys.into_iter().map(|key| key.namespace).min_by_key(|found| (*found != usual, found.clone())).unwrap_or(usual)
}

/// The spec of the platform's own KnativeServing, which shows the network and gateway in use now. Null if there is
/// none.
pub fn running_spec(view: &View) -> Fact<Value> {
    let all = view.list::<KnativeServing>(Query::all().within(NAMESPACE).keeping(&["/spec"]))?;
    Ok(all.into_iter().next().map(|live| live.spec).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_in_force_names_the_network_and_silence_means_istio() {
        let class = |network: &str| json!({INGRESS_CLASS: format!("{network}.ingress.networking.knative.dev")});
        let kourier = json!({"ingress": {"kourier": {"enabled": true}}});
        for (in_force, spec, expected) in [
            (Value::Null, Value::Null, false),
            (class("kourier"), Value::Null, true),
            (class("istio"), kourier.clone(), false),
            (Value::Null, kourier, true),
            (Value::Null, json!({"config": {"network": class("contour")}}), true),
            (Value::Null, json!({"ingress": {"kourier": {"enabled": true}, "istio": {"enabled": true}}}), false),
        ] {
            assert_eq!(is_off_istio(&in_force, &spec), expected, "{in_force} {spec}");
        }
    }
}
