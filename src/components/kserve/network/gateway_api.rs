//! The Gateway API: Knative attaches each model's HTTPRoute to a Gateway, which is the user's if they have one.

use dsc_operator_api::components::ServingSpec;
use dsc_operator_engine::{external_kinds, object::gvk, ownership, prelude::*};
use dsc_operator_manifests::yaml;
use k8s_openapi::{
    api::apps::v1::Deployment, apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde_json::{Value, json};

use super::conditions;
use crate::{
    components::kserve::{
        auth::refusals::{Refusal, Test},
        definitions::SERVING,
        kinds::{Gateway, HTTPRoute},
        models,
    },
    prerequisites::{
        evidence,
        gateway_api::GatewayClass,
        knative,
        knative::{INGRESS_CLASS, INGRESS_GATEWAY, NAMESPACE},
    },
};

external_kinds! {}

const NETWORK: &str = "gateway-api";

pub enum Choice {
    /// A Gateway of the user's. `is_unnamed` means that the spec does not name it and nothing shows that an admin made
    /// it: it is used only because Knative already runs on it.
    Users { gateway: Box<Gateway>, is_unnamed: bool },
    /// A Gateway that we make in Knative's namespace, of this class.
    Own(String),
}

/// Picks the Gateway that `chosen` names as `namespace/name`. Without a name, it picks the Gateway that Knative runs
/// on, then one that an admin evidently made, and otherwise a new one.
pub fn choose(view: &View, chosen: Option<&str>) -> Result<Choice, Condition> {
    let waiting =
        |what: &str| Condition::waiting(Reason::MissingGateway, format!("serving.network is GatewayAPI: {what}"));
    let found = if chosen.is_none() { evidence::find::<Gateway>(view, Query::all())? } else { Default::default() };
    let running = listed(&knative::running_spec(view)?, "external-gateways");
    let in_use = found.counted.iter().chain(&found.candidates).find(|key| running.contains(&reference(key)));
    let key = in_use.or(found.counted.iter().min_by_key(|key| reference(key) != own_reference()));
    let named = chosen.map(Into::into).or(key.map(reference));
    let live = match named.as_deref().and_then(|named| named.split_once('/')) {
        Some((namespace, name)) => view.get::<Gateway>(Some(namespace), name)?,
        None => None,
    };
    match (live, chosen) {
        (Some(own), _) if named == Some(own_reference()) && own.label(ownership::PART_OF).is_some() => {
            Ok(Choice::Own(own.spec.text("/gatewayClassName").into()))
        }
        (Some(theirs), _) => Ok(Choice::Users {
            gateway: theirs.into(),
            is_unnamed: key.is_some_and(|key| !found.counted.contains(key)),
        }),
        (None, Some(chosen)) => Err(waiting(&format!("create the Gateway {chosen}, or change kserve.ingress.gateway"))),
        (None, None) => {
            let classes = view.list::<GatewayClass>(Query::all().keeping(&["/metadata/creationTimestamp"]))?;
            let oldest = classes.iter().min_by_key(|class| (class.creation_timestamp(), class.name_any()));
            let missing = || {
                waiting(&format!(
                    "install the Gateway API's CRDs and a controller with its GatewayClass, or name a Gateway in kserve.ingress.gateway{}",
                    found.offer()
                ))
            };
            Ok(Choice::Own(oldest.ok_or_else(missing)?.name_any()))
        }
    }
}

/// The Gateways, as `namespace/name`, under one key of the settings in a KnativeServing's `spec`.
fn listed(spec: &Value, key: &str) -> Vec<String> {
    let texts = ["gateway", "config-gateway"].map(|name| spec["config"][name][key].as_str().unwrap_or_default());
    let lists = texts.into_iter().flat_map(|text| yaml::documents::<Vec<Value>>(text).unwrap_or_default());
    lists.flatten().map(|entry| entry.text("/gateway").into()).collect()
}

/// Where net-gateway-api, the controller for this network, comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Controller {
    /// Knative's operator installs it.
    Included,
    Users,
    Missing,
}

impl Controller {
    /// The CRD of Knative's operator shows whether that operator is too old to install net-gateway-api.
    pub fn observe(view: &View) -> Fact<Self> {
        let name = "knativeservings.operator.knative.dev";
        let query = Query::all().named(name).keeping(&["/spec/versions"]);
        let crd = view.find_dynamic(&gvk::<CustomResourceDefinition>(), query, None, name)?;
        let lacks_field = |version: &Value| {
            let networks = version.at("/schema/openAPIV3Schema/properties/spec/properties/ingress/properties");
            version["name"] == "v1beta1" && networks.is_object() && networks[NETWORK].is_null()
        };
        if !crd.is_some_and(|crd| crd.data.items("/spec/versions").iter().any(lacks_field)) {
            return Ok(Self::Included);
        }
        let users = view.get::<Deployment>(Some(NAMESPACE), "net-gateway-api-controller")?;
        Ok(if users.is_some() { Self::Users } else { Self::Missing })
    }

    pub fn condition(self) -> Option<Condition> {
        let message = "this release of Knative's operator cannot install net-gateway-api, and without that no model \
                       answers: upgrade the operator, or install net-gateway-api and point its config-gateway at the Gateway";
        (self == Self::Missing).then(|| Condition::waiting(Reason::NotSupported, message).with_type("NetworkSupported"))
    }
}

/// On one Gateway for both sides, a model that is labelled `cluster-local` would answer from outside too.
pub fn refusal_of_private_models() -> Refusal {
    Refusal {
        tests: vec![Test::IsPrivate, Test::IsServerless(true)],
        wish: "is labelled cluster-local",
        cause: "Knative has only the Gateway that takes requests from outside",
        cure: "name an internal Gateway in serving.knative.config.gateway.local-gateways",
    }
}

fn reference(key: &ObjectKey) -> String {
    format!("{}/{}", key.namespace.as_deref().unwrap_or_default(), key.name)
}

fn own_reference() -> String {
    format!("{NAMESPACE}/{INGRESS_GATEWAY}")
}

impl Choice {
    pub fn namespace(&self) -> &str {
        match self {
            Self::Users { gateway, .. } => gateway.metadata.namespace.as_deref().unwrap_or_default(),
            Self::Own(_) => NAMESPACE,
        }
    }

    fn reference(&self) -> String {
        match self {
            Self::Users { gateway, .. } => reference(&ObjectKey::of(&**gateway)),
            Self::Own(_) => own_reference(),
        }
    }

    pub fn warning(&self) -> Option<Condition> {
        matches!(self, Self::Users { is_unnamed: true, .. })
            .then(|| conditions::unnamed_gateway(&self.reference(), "kserve.ingress.gateway"))
    }

    /// Whether `serving.knative` gives Knative another Gateway for requests from inside the cluster.
    pub fn has_local_gateway(&self, serving: &ServingSpec) -> bool {
        let spec = json!(serving.knative);
        let local = listed(&spec, "local-gateways");
        let external = [listed(&spec, "external-gateways"), vec![self.reference()]].concat();
        !local.is_empty() && !local.iter().any(|gateway| external.contains(gateway))
    }

    /// The Gateway API's part of the KnativeServing. Knative probes the Gateway at the first address in the Gateway's
    /// status.
    pub fn spec(&self, controller: Controller) -> Value {
        let class = match self {
            Self::Users { gateway, .. } => gateway.spec.text("/gatewayClassName"),
            Self::Own(class) => class,
        };
        let listed = json!([{"class": class, "gateway": self.reference()}]);
        // With no network named at all, the operator would install Istio's.
        let ingress = if controller == Controller::Included {
            json!({NETWORK: {"enabled": true}})
        } else {
            json!({"istio": {"enabled": false}})
        };
        json!({
            "ingress": ingress,
            "config": {
                "network": {INGRESS_CLASS: "gateway-api.ingress.networking.knative.dev"},
                "gateway": {"external-gateways": listed.to_string(), "local-gateways": listed.to_string()},
            },
        })
    }

    /// Our own Gateway. Plain HTTP is for every host, as calls from inside the cluster come in there too.
    pub fn objects(&self, domain: &str, secret: &str, redirects: bool) -> Vec<DynamicObject> {
        let Self::Own(class) = self else { return Vec::new() };
        let hosts = format!("*.{}", domain.trim_start_matches("*."));
        let from_all = json!({"namespaces": {"from": "All"}});
        let mut listeners = vec![
            json!({"name": "http", "protocol": "HTTP", "port": 80, "allowedRoutes": from_all}),
            json!({
                "name": "https",
                "protocol": "HTTPS",
                "port": 443,
                "hostname": hosts,
                "tls": {"certificateRefs": [{"name": secret}]},
                "allowedRoutes": from_all,
            }),
        ];
        let metadata = namespaced(NAMESPACE, INGRESS_GATEWAY);
        // The more specific listener gets the outside hosts, and it takes no route but this one.
        listeners
            .extend(redirects.then(|| json!({"name": "redirect", "protocol": "HTTP", "port": 80, "hostname": hosts})));
        let route = json!({
            "parentRefs": [{"name": INGRESS_GATEWAY, "sectionName": "redirect"}],
            "rules": [{"filters": [{"type": "RequestRedirect", "requestRedirect": {"scheme": "https", "statusCode": 301}}]}],
        });
        let gateway = Gateway::manifest(metadata.clone(), json!({"gatewayClassName": class, "listeners": listeners}));
        [gateway].into_iter().chain(redirects.then(|| HTTPRoute::manifest(metadata, route))).collect()
    }
}

/// Names the private models that exist already, which the admission policy came too late to refuse.
pub fn public_models(all: &[DynamicObject], default_mode: &str) -> Option<Condition> {
    let refusal = refusal_of_private_models();
    let names = models::names(all.iter().filter(|model| refusal.applies(model, None, default_mode)))?;
    let message = format!(
        "these models answer from outside though they are labelled cluster-local, as {}: {names} ({})",
        refusal.cause, refusal.cure
    );
    Some(Condition::waiting(Reason::StillExposed, message).with_type(SERVING))
}
