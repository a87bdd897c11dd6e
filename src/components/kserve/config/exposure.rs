//! Whether the cluster lets requests in as KServe's `ingress` document means it to, and no others.

use std::collections::BTreeSet;

use dsc_operator_api::{
    ManagementState::Removed,
    components::{DeploymentMode, KserveSettings},
};
use dsc_operator_engine::{
    object::{Kind, gvk},
    prelude::*,
};
use k8s_openapi::{
    api::{
        core::v1::Namespace,
        networking::v1::{self as networking, IngressClass},
    },
    apimachinery::pkg::apis::meta::v1::LabelSelector,
};
use kube::core::{Selector, SelectorExt};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    Knative,
    routing::{CONDITION, DOMAIN, Ingress},
};
use crate::components::kserve::{
    kinds::{Gateway, HTTPRoute},
    models,
};

/// What the cluster offers for routing requests to models.
pub struct Facts {
    pub serves_http_routes: bool,
    /// Empty, and unwatched, unless the spec says something about routing.
    pub ingress_classes: Fact<Vec<IngressClass>>,
    /// Likewise.
    pub gateways: Fact<Vec<Gateway>>,
    pub tenants: Tenants,
}

#[derive(Default)]
pub struct Tenants {
    /// The Ingresses and HTTPRoutes that KServe has made.
    routes: Vec<DynamicObject>,
    /// Those that have a model.
    namespaces: Vec<Namespace>,
}

pub fn observe(view: &View, spec: &KserveSettings, tenants: Tenants) -> Fact<Facts> {
    fn all<K: Kind>(view: &View, spec: &KserveSettings, fields: &'static [&'static str]) -> Fact<Vec<K>> {
        if spec.sets_routing() { view.list(Query::all().keeping(fields)) } else { Ok(Vec::new()) }
    }
    let (ingress_classes, gateways) = (all(view, spec, &["/metadata/annotations"]), all(view, spec, &["/spec"]));
    Ok(Facts { serves_http_routes: view.serves::<HTTPRoute>()?, ingress_classes, gateways, tenants })
}

/// The manifests' class gives way to the cluster's default if it does not exist.
pub fn use_default_class(ingress: &mut Map<String, Value>, facts: &Facts) {
    let classes = facts.ingress_classes.as_deref().unwrap_or_default();
    let is_default =
        |class: &&IngressClass| class.annotation("ingressclass.kubernetes.io/is-default-class") == Some("true");
    if let Some(shipped) = ingress.get_mut("ingressClassName")
        && !classes.iter().any(|class| *shipped == class.name_any())
        && let Some(default) = classes.iter().find(is_default)
    {
        *shipped = default.name_any().into();
    }
}

/// Nothing is watched on a platform that has neither models nor routing.
pub fn tenants(view: &View, spec: &KserveSettings, all_models: &[DynamicObject]) -> Tenants {
    if all_models.is_empty() && !spec.sets_routing() {
        return Tenants::default();
    }
    let fields = &["/metadata/ownerReferences", "/metadata/labels/serving.kserve.io~1inferenceservice"];
    let list = |kind| view.list_dynamic(&kind, Query::all().keeping(fields).rate_limited());
    let all = [gvk::<networking::Ingress>(), gvk::<HTTPRoute>()].into_iter().flat_map(list).flatten();
    let is_of_model = |route: &DynamicObject| match route.owner_references() {
        [] => route.label(models::POD_LABEL).is_some(),
        owners => owners.iter().any(|owner| owner.kind == "InferenceService"),
    };
    let names: BTreeSet<_> = all_models.iter().filter_map(ResourceExt::namespace).collect();
    Tenants {
        routes: all.filter(is_of_model).collect(),
        namespaces: names.iter().filter_map(|name| view.get_managed(None, name).ok()?).collect(),
    }
}

pub fn conditions(
    ingress: &Ingress,
    spec: &KserveSettings,
    mode: DeploymentMode,
    facts: &super::Facts,
) -> Vec<Condition> {
    let has_knative = spec.serving.management_state != Removed;
    let all = [
        missing(ingress, spec, mode, &facts.routing),
        unserved_path(ingress, &facts.knative).filter(|_| has_knative),
        left_open(ingress, &facts.routing.tenants.routes),
        facts.knative.users_gateway.as_ref().and_then(|gateway| closed_to_models(gateway, &facts.routing.tenants)),
    ];
    all.into_iter().flatten().collect()
}

/// What the cluster lacks for this routing.
fn missing(ingress: &Ingress, spec: &KserveSettings, mode: DeploymentMode, facts: &Facts) -> Option<Condition> {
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
    let (namespace, name) = ingress.text("kserveIngressGateway")?.split_once('/')?;
    let key = ObjectKey::new::<Gateway>(Some(namespace), name);
    find(&key, &facts.gateways, Reason::MissingGateway)
        .map_or_else(Some, |gateway| closed_to_models(gateway, &facts.tenants))
}

/// With a `pathTemplate`, the URL of a Serverless model is on `ingressDomain`, and only a VirtualService leads there.
fn unserved_path(ingress: &Ingress, knative: &Knative) -> Option<Condition> {
    ingress.text("pathTemplate")?;
    let host = ingress.text("ingressDomain").unwrap_or(DOMAIN);
    let serves = |hosts: &&String| hosts.strip_prefix('*').map_or(host == *hosts, |suffix| host.ends_with(suffix));
    let why = if ingress.0["disableIstioVirtualHost"] == true {
        "only Istio's VirtualServices route paths, and KServe makes none here: remove pathTemplate".into()
    } else {
        let hosts = knative.gateway_hosts.as_ref().filter(|hosts| !serves(hosts))?;
        format!("the gateway answers only for {hosts}: set ingress.domain to a host below it")
    };
    let message = format!("pathTemplate puts the URLs of Serverless models on {host}, but {why}");
    Some(Condition::warning(CONDITION, Reason::NotExposed, message))
}

/// KServe stops making routes when it is told to, but deletes none.
fn left_open(ingress: &Ingress, routes: &[DynamicObject]) -> Option<Condition> {
    let is_wanted =
        |route: &DynamicObject| ingress.exposes_models() && route.is::<HTTPRoute>() == ingress.uses_gateway_api();
    let unwanted: Vec<_> = routes.iter().filter(|route| !is_wanted(route)).collect();
    let kind = unwanted.first()?.gvk().kind;
    let names = models::names(unwanted.into_iter().filter(|route| route.gvk().kind == kind))?;
    let message = format!("an earlier ingress.type still exposes models: delete the {kind} {names}");
    Some(Condition::warning(CONDITION, Reason::StillExposed, message))
}

fn find<'a, K: Kind>(key: &ObjectKey, all: &'a Fact<Vec<K>>, if_absent: Reason) -> Result<&'a K, Condition> {
    let unknown = |failure| {
        Condition::warning(CONDITION, Reason::Unknown, format!("cannot tell whether {key} exists: {failure}"))
    };
    let found = all.as_ref().map_err(unknown)?.iter().find(|object| ObjectKey::of(*object) == *key);
    found.ok_or_else(|| {
        Condition::warning(CONDITION, if_absent, format!("{key} does not exist, so no request comes in"))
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
    let whose = match shut_out.map(ResourceExt::name_any).next() {
        Some(name) => format!("the namespace {name}"),
        None if tenants.namespaces.is_empty() && !is_open_to_others => "other namespaces".into(),
        None => return None,
    };
    let key = ObjectKey::of(gateway);
    let message =
        format!("{key} takes no HTTPRoute from {whose}, so no request comes in: widen a listener's allowedRoutes");
    Some(Condition::warning(CONDITION, Reason::NotExposed, message))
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
