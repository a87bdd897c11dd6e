//! Whether the cluster lets requests in as KServe's `ingress` document means it to. If it does not, KServe is not Ready.

use dsc_operator_api::{
    ManagementState::Removed,
    components::{DeploymentMode, KserveSpec},
};
use dsc_operator_engine::{object::Kind, prelude::*};
use k8s_openapi::{
    api::{core::v1::Namespace, networking::v1::IngressClass},
    apimachinery::pkg::apis::meta::v1::LabelSelector,
};
use kube::core::{Selector, SelectorExt};
use serde::Deserialize;
use serde_json::Value;

use super::{
    config_map::Ingress,
    custom,
    knative::Knative,
    routes::{self, Route},
    routing::{CONDITION, DOMAIN, GATEWAY},
};
use crate::components::kserve::kinds::{Gateway, HTTPRoute};

/// What the cluster offers for routing requests to models.
pub struct Facts {
    pub serves_http_routes: bool,
    /// Empty, and unwatched, unless the spec says something about routing.
    pub ingress_classes: Fact<Vec<IngressClass>>,
    /// The existing Gateways among those that the spec and the live configuration name. Also empty unless the spec says
    /// something about routing.
    pub gateways: Fact<Vec<Gateway>>,
    pub tenants: Tenants,
}

#[derive(Default)]
pub struct Tenants {
    /// The Ingresses and HTTPRoutes that KServe has made.
    pub routes: Vec<Route>,
    /// The namespaces that have a model.
    namespaces: Vec<Namespace>,
}

/// `live` is the document that KServe has now.
pub fn observe(view: &View, spec: &KserveSpec, live: &Ingress, tenants: Tenants) -> Fact<Facts> {
    let classes = || view.list(Query::all().keeping(&["/metadata/annotations"]));
    let ingress_classes = if spec.sets_routing() { classes() } else { Ok(Vec::new()) };
    let in_config = custom::given(spec, "ingress", GATEWAY);
    let in_spec = spec.ingress.as_ref().and_then(|ingress| ingress.gateway.as_deref());
    let named = [in_spec, in_config.as_ref().and_then(Value::as_str), live.gateway()].into_iter().flatten();
    let named = named.filter(|_| spec.sets_routing()).filter_map(|reference| reference.split_once('/'));
    let gateways = named.filter_map(|(namespace, name)| view.get(Some(namespace), name).transpose()).collect();
    Ok(Facts { serves_http_routes: view.serves::<HTTPRoute>()?, ingress_classes, gateways, tenants })
}

/// Names the cluster's default IngressClass if the one that the manifests name does not exist.
pub fn use_default_class(ingress: &mut Ingress, facts: &Facts) {
    let classes = facts.ingress_classes.as_deref().unwrap_or_default();
    let is_default =
        |class: &&IngressClass| class.annotation("ingressclass.kubernetes.io/is-default-class") == Some("true");
    let shipped = &mut ingress.ingress_class_name;
    if !shipped.is_absent()
        && !classes.iter().any(|class| shipped.get() == Some(&class.name_any()))
        && let Some(default) = classes.iter().find(is_default)
    {
        shipped.set(default.name_any());
    }
}

/// `notable` has the private models, and `namespaces` those of all models. Nothing is watched on a platform that has neither
/// models nor routing.
pub fn tenants(
    view: &View,
    spec: &KserveSpec,
    notable: &[DynamicObject],
    namespaces: Vec<Option<Namespace>>,
) -> Tenants {
    if namespaces.is_empty() && !spec.sets_routing() {
        return Tenants::default();
    }
    Tenants { routes: routes::list(view, notable), namespaces: namespaces.into_iter().flatten().collect() }
}

pub fn conditions(
    ingress: &Ingress,
    spec: &KserveSpec,
    mode: DeploymentMode,
    facts: &Facts,
    knative: &Knative,
) -> Vec<Condition> {
    let has_knative = spec.serving.management_state != Removed;
    let all = [
        missing(ingress, spec, mode, facts),
        unserved_path(ingress, knative, mode).filter(|_| has_knative),
        knative.users_gateway.as_ref().and_then(|gateway| unfit(gateway, &facts.tenants)),
    ];
    all.into_iter().flatten().collect()
}

/// What the cluster lacks for this routing.
fn missing(ingress: &Ingress, spec: &KserveSpec, mode: DeploymentMode, facts: &Facts) -> Option<Condition> {
    if ingress.uses_gateway_api() && !facts.serves_http_routes {
        let message = "routing by the Gateway API waits for the kind HTTPRoute \
                           (httproutes.gateway.networking.k8s.io, v1): install the Gateway API's CRDs";
        return Some(Condition::waiting(Reason::MissingKind, message).with_type(CONDITION));
    }
    // Serverless models come in through Knative, whatever else `config.ingress` says.
    let is_meant = mode == DeploymentMode::RawDeployment || spec.ingress.is_some();
    if !spec.sets_routing() || !is_meant || !ingress.exposes_models() {
        return None;
    }
    if !ingress.uses_gateway_api() {
        let key = ObjectKey::new::<IngressClass>(None, ingress.class()?);
        return find(&key, &facts.ingress_classes, Reason::MissingIngressClass).err();
    }
    let (namespace, name) = ingress.gateway()?.split_once('/')?;
    let key = ObjectKey::new::<Gateway>(Some(namespace), name);
    find(&key, &facts.gateways, Reason::MissingGateway).map_or_else(Some, |gateway| unfit(gateway, &facts.tenants))
}

/// With a `pathTemplate`, the URL of a Serverless model is on `ingressDomain`, and only a VirtualService leads there.
fn unserved_path(ingress: &Ingress, knative: &Knative, mode: DeploymentMode) -> Option<Condition> {
    ingress.path_template.non_empty()?;
    let host = ingress.ingress_domain.non_empty().unwrap_or(DOMAIN);
    let serves = |hosts: &&String| hosts.strip_prefix('*').map_or(host == *hosts, |suffix| host.ends_with(suffix));
    let why = if ingress.disable_istio_virtual_host.is_true() {
        "only Istio's VirtualServices route paths, and KServe makes none here: remove pathTemplate".into()
    } else {
        let hosts = knative.gateway_hosts.as_ref().filter(|hosts| !serves(hosts))?;
        format!("the gateway answers only for {hosts}: set ingress.domain to a host below it")
    };
    let message = format!("pathTemplate puts the URLs of Serverless models on {host}, but {why}");
    // If Serverless is not the default mode, most models are unaffected, so a warning is enough.
    let severity = if mode == DeploymentMode::Serverless { Severity::Stalled } else { Severity::Warning };
    Some(Condition::new(severity, CONDITION, Reason::NotExposed, message))
}

fn unfit(gateway: &Gateway, tenants: &Tenants) -> Option<Condition> {
    let Some(refusal) = gateway.status.get("Accepted").filter(|accepted| accepted.status == "False") else {
        return closed_to_models(gateway, tenants);
    };
    let message = format!(
        "the controller of {} has refused it ({}), so no request comes in",
        ObjectKey::of(gateway),
        refusal.cause
    );
    Some(Condition::waiting(Reason::NotExposed, message).with_type(CONDITION))
}

fn find<'a, K: Kind>(key: &ObjectKey, all: &'a Fact<Vec<K>>, if_absent: Reason) -> Result<&'a K, Condition> {
    let unknown = |failure| {
        Condition::waiting(Reason::Unknown, format!("cannot tell whether {key} exists: {failure}")).with_type(CONDITION)
    };
    let found = all.as_ref().map_err(unknown)?.iter().find(|object| ObjectKey::of(*object) == *key);
    found.ok_or_else(|| {
        Condition::waiting(if_absent, format!("{key} does not exist, so no request comes in")).with_type(CONDITION)
    })
}

fn closed_to_models(gateway: &Gateway, tenants: &Tenants) -> Option<Condition> {
    let takes_http = |listener: &&Value| {
        let kinds = listener.items("/allowedRoutes/kinds");
        kinds.is_empty() || kinds.iter().any(|kind| kind["kind"] == "HTTPRoute")
    };
    let listeners = gateway.spec.items("/listeners").iter().filter(takes_http);
    let rules: Vec<_> = listeners.map(|listener| listener.at("/allowedRoutes/namespaces")).collect();
    // Unless it says otherwise, a listener takes only the routes of the Gateway's own namespace.
    let admits = |rule: &Value, namespace: &Namespace| match rule.text("/from") {
        "All" => true,
        "Selector" => {
            let selector =
                LabelSelector::deserialize(&rule["selector"]).ok().and_then(|it| Selector::try_from(it).ok());
            selector.is_some_and(|selector| selector.matches(namespace.labels()))
        }
        _ => namespace.metadata.name == gateway.metadata.namespace,
    };
    let shut_out = tenants.namespaces.iter().filter(|namespace| !rules.iter().any(|rule| admits(rule, namespace)));
    let is_open_to_others = rules.iter().any(|rule| matches!(rule.text("/from"), "All" | "Selector"));
    let is_at_home = tenants.namespaces.iter().any(|namespace| namespace.metadata.name == gateway.metadata.namespace);
    // One tenant's namespace that a selector leaves out is no fault of the platform.
    let severity =
        if is_open_to_others || is_at_home && !rules.is_empty() { Severity::Warning } else { Severity::Waiting };
    let whose = match shut_out.map(ResourceExt::name_any).next() {
        Some(name) => format!("the namespace {name}"),
        None if severity == Severity::Waiting => "other namespaces".into(),
        None => return None,
    };
    let key = ObjectKey::of(gateway);
    let message =
        format!("{key} takes no HTTPRoute from {whose}, so no request comes in: widen a listener's allowedRoutes");
    Some(Condition::new(severity, CONDITION, Reason::NotExposed, message))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_gateway_is_closed_unless_a_listener_admits_each_models_namespace() {
        let team = Namespace { metadata: cluster_scoped("team"), ..Namespace::default() }.with_label("edge", "yes");
        let selecting =
            |value| json!({"namespaces": {"from": "Selector", "selector": {"matchLabels": {"edge": value}}}});
        for (home, allowed, is_closed) in [
            ("edge", Value::Null, true),
            ("team", Value::Null, false),
            ("edge", json!({"namespaces": {"from": "All"}}), false),
            ("edge", json!({"namespaces": {"from": "All"}, "kinds": [{"kind": "GRPCRoute"}]}), true),
            ("edge", selecting("yes"), false),
            ("edge", selecting("no"), true),
        ] {
            let gateway = Gateway {
                metadata: namespaced(home, "a"),
                spec: json!({"listeners": [{"allowedRoutes": allowed}]}),
                ..Gateway::default()
            };
            let tenants = Tenants { namespaces: vec![team.clone()], ..Tenants::default() };
            assert_eq!(closed_to_models(&gateway, &tenants).is_some(), is_closed, "{home} {allowed}");
        }
    }
}
