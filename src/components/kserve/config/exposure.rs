//! Whether the cluster lets requests in as KServe's `ingress` document means it to, and no others.

use dsc_operator_api::{
    ManagementState::Removed,
    components::{DeploymentMode, KserveSettings},
};
use dsc_operator_engine::{
    object::{Kind, gvk},
    prelude::*,
};
use k8s_openapi::api::networking::v1::{self as networking, IngressClass};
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
    /// The Ingresses and HTTPRoutes that KServe has made.
    pub routes: Vec<DynamicObject>,
}

pub fn observe(view: &View, spec: &KserveSettings, routes: Vec<DynamicObject>) -> Fact<Facts> {
    fn all<K: Kind>(view: &View, spec: &KserveSettings, fields: &'static [&'static str]) -> Fact<Vec<K>> {
        if spec.sets_routing() { view.list(Query::all().keeping(fields)) } else { Ok(Vec::new()) }
    }
    let (ingress_classes, gateways) = (all(view, spec, &["/metadata/annotations"]), all(view, spec, &["/spec"]));
    Ok(Facts { serves_http_routes: view.serves::<HTTPRoute>()?, ingress_classes, gateways, routes })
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

pub fn routes(view: &View) -> Vec<DynamicObject> {
    let list = |kind| view.list_dynamic(&kind, Query::all().keeping(&["/metadata/ownerReferences"]));
    let all = [gvk::<networking::Ingress>(), gvk::<HTTPRoute>()].into_iter().flat_map(list).flatten();
    all.filter(|route| route.owner_references().iter().any(|owner| owner.kind == "InferenceService")).collect()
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
        left_open(ingress, &facts.routing.routes),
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
    find(&key, &facts.gateways, Reason::MissingGateway).map_or_else(Some, closed_to_models)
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

/// Unless it says otherwise, a listener takes only the routes of the Gateway's own namespace.
fn closed_to_models(gateway: &Gateway) -> Option<Condition> {
    let is_open = |listener: &Value| matches!(listener.text("/allowedRoutes/namespaces/from"), "All" | "Selector");
    let message = format!(
        "{} takes routes only from its own namespace, so no request comes in for a model elsewhere: set a listener's \
         allowedRoutes.namespaces.from",
        ObjectKey::of(gateway)
    );
    let is_closed = !gateway.spec.items("/listeners").iter().any(is_open);
    is_closed.then(|| Condition::warning(CONDITION, Reason::NotExposed, message))
}
