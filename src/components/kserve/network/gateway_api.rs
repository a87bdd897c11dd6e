//! The Gateway API: Knative attaches each model's HTTPRoute to a Gateway, which is the user's if they have one.

use dsc_operator_engine::{external_kinds, object::gvk, ownership, prelude::*};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use crate::{
    components::kserve::kinds::Gateway,
    prerequisites::knative::{INGRESS_CLASS, INGRESS_GATEWAY, NAMESPACE},
};

external_kinds! {
    GatewayClass("gateway.networking.k8s.io", "v1", "gatewayclasses");
}

const NETWORK: &str = "gateway-api";

pub enum Choice {
    Users(Box<Gateway>),
    /// One in Knative's namespace, of this class.
    Own(String),
}

/// The one that `chosen` names as `namespace/name`. Else our own if we have made it, the oldest, or a new one.
pub fn choose(view: &View, chosen: Option<&str>) -> Result<Choice, Condition> {
    let fields = &["/metadata/creationTimestamp", "/metadata/labels", "/spec"];
    let mut all = view.list::<Gateway>(Query::all().keeping(fields))?;
    all.retain(|gateway| chosen.is_none_or(|chosen| reference(gateway) == chosen));
    let is_own = |live: &Gateway| reference(live) == own_reference() && live.label(ownership::PART_OF).is_some();
    let found = all.into_iter().min_by_key(|live| (!is_own(live), live.creation_timestamp(), ObjectKey::of(live)));
    let waiting =
        |what: &str| Condition::waiting(Reason::MissingGateway, format!("serving.network is GatewayAPI: {what}"));
    match (found, chosen) {
        (Some(own), _) if is_own(&own) => Ok(Choice::Own(own.spec.text("/gatewayClassName").into())),
        (Some(theirs), _) => Ok(Choice::Users(theirs.into())),
        (None, Some(chosen)) => Err(waiting(&format!("create the Gateway {chosen}, or change kserve.ingress.gateway"))),
        (None, None) => {
            let classes = view.list::<GatewayClass>(Query::all().keeping(&["/metadata/creationTimestamp"]))?;
            let oldest = classes.iter().min_by_key(|class| (class.creation_timestamp(), class.name_any()));
            let missing = || waiting("install the Gateway API's CRDs, and a controller with its GatewayClass");
            Ok(Choice::Own(oldest.ok_or_else(missing)?.name_any()))
        }
    }
}

/// A warning if Knative's operator is too old to install the controller for this network, as its CRD tells.
pub fn missing_controller(view: &View) -> Fact<Option<Condition>> {
    let (name, versions) = ("knativeservings.operator.knative.dev", &["/spec/versions"]);
    let crd =
        view.find_dynamic(&gvk::<CustomResourceDefinition>(), Query::all().named(name).keeping(versions), None, name)?;
    let lacks_field = |version: &Value| {
        let networks = version.at("/schema/openAPIV3Schema/properties/spec/properties/ingress/properties");
        version["name"] == "v1beta1" && networks.is_object() && networks[NETWORK].is_null()
    };
    let message = "this release of Knative's operator cannot install net-gateway-api, and without that no model \
                   answers: upgrade the operator, or install net-gateway-api and point its config-gateway at the Gateway";
    let is_too_old = crd.is_some_and(|crd| crd.data.items("/spec/versions").iter().any(lacks_field));
    Ok(is_too_old.then(|| Condition::warning("NetworkSupported", Reason::NotSupported, message)))
}

fn reference(gateway: &Gateway) -> String {
    format!("{}/{}", gateway.namespace().unwrap_or_default(), gateway.name_any())
}

fn own_reference() -> String {
    format!("{NAMESPACE}/{INGRESS_GATEWAY}")
}

impl Choice {
    pub fn namespace(&self) -> &str {
        match self {
            Self::Users(gateway) => gateway.metadata.namespace.as_deref().unwrap_or_default(),
            Self::Own(_) => NAMESPACE,
        }
    }

    /// Its part of the KnativeServing. Knative probes the Gateway at the first address in its status.
    pub fn spec(&self, brings_controller: bool) -> Value {
        let listed = match self {
            Self::Users(gateway) => json!([{"class": gateway.spec["gatewayClassName"], "gateway": reference(gateway)}]),
            Self::Own(class) => json!([{"class": class, "gateway": own_reference()}]),
        };
        // With no network named at all, the operator would install Istio's.
        let ingress =
            if brings_controller { json!({NETWORK: {"enabled": true}}) } else { json!({"istio": {"enabled": false}}) };
        json!({
            "ingress": ingress,
            "config": {
                "network": {INGRESS_CLASS: "gateway-api.ingress.networking.knative.dev"},
                "gateway": {"external-gateways": listed.to_string(), "local-gateways": listed.to_string()},
            },
        })
    }

    /// Our own Gateway. Plain HTTP is for every host, as calls from inside the cluster come in there too.
    pub fn object(&self, domain: &str, secret: &str) -> Option<DynamicObject> {
        let Self::Own(class) = self else { return None };
        let from_all = json!({"namespaces": {"from": "All"}});
        let listeners = json!([
            {"name": "http", "protocol": "HTTP", "port": 80, "allowedRoutes": from_all},
            {
                "name": "https",
                "protocol": "HTTPS",
                "port": 443,
                "hostname": format!("*.{}", domain.trim_start_matches("*.")),
                "tls": {"certificateRefs": [{"name": secret}]},
                "allowedRoutes": from_all,
            },
        ]);
        let spec = json!({"gatewayClassName": class, "listeners": listeners});
        Some(Gateway::manifest(namespaced(NAMESPACE, INGRESS_GATEWAY), spec))
    }
}
