//! Where requests for a model come in, as the routes that were made for it tell.

use std::fmt;

use dsc_operator_engine::{Client, external_kinds, object::Kind, prelude::*};
use http::Uri;
use k8s_openapi::api::{
    core::v1::Service,
    discovery::v1::EndpointSlice,
    networking::v1::{self as networking, IngressClass},
};
use kube::{
    Api,
    api::{ApiResource, ListParams},
};
use serde_json::{Value, json};

use super::{model::Trial, obstacle::Obstacle};
use crate::{
    cli::connect::{optional, promptly},
    components::kserve::{Gateway, HTTPRoute},
};

external_kinds! {
    Ingress("networking.internal.knative.dev", "v1alpha1", "ingresses");
}

pub const NOT_ROUTED: &str = "Check that the gateway that is named has ready pods, and read the log of its controller.";
const NOT_FOUND: &str = "Check that a controller serves it. If one does, pass its Service as --gateway.";
/// A chart gives its IngressClass and its Service the same values of these.
const CHART_LABELS: [&str; 2] = ["app.kubernetes.io/name", "app.kubernetes.io/instance"];

pub enum Entrance {
    /// A Service, reached through the API server at one of its pods. So neither DNS nor a load balancer is needed.
    Service { service: Box<Service>, pod: String, port: u16 },
    /// A load balancer with no Service behind it.
    Address(String),
}

impl fmt::Display for Entrance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Service { service, .. } => write!(formatter, "{}", ObjectKey::of(&**service)),
            Self::Address(address) => write!(formatter, "the load balancer {address}"),
        }
    }
}

/// What a model's route tells about its gateway, for finding the gateway's Service.
#[derive(Default)]
pub struct Clues {
    /// What messages call the gateway.
    title: String,
    address: String,
    /// Labels that the gateway's Service has.
    labels: Vec<(&'static str, String)>,
}

pub async fn find(
    client: &Client,
    trial: &Trial,
    clues: Option<Clues>,
    url: Option<&Uri>,
    chosen: Option<&(String, String)>,
) -> Result<Entrance, Obstacle> {
    let named = async |namespace: &str, name: &str| promptly(Api::namespaced(client.kube(), namespace).get(name)).await;
    let service = match (chosen, clues) {
        (Some((namespace, name)), _) => named(namespace, name).await?,
        (None, None) => named(&trial.namespace, &format!("{}-predictor", trial.name)).await?,
        (None, Some(clues)) => {
            let all = promptly(Api::<Service>::all(client.kube()).list(&ListParams::default())).await?.items;
            let has_labels = |service: &&Service| {
                let has = |(key, value): &(&str, String)| service.label(key) == Some(value);
                !clues.labels.is_empty() && clues.labels.iter().all(has) && port_name(service, url).is_some()
            };
            let has_address = |service: &&Service| {
                let in_cluster = format!("{}.{}.svc.", service.name_any(), service.namespace().unwrap_or_default());
                clues.address.starts_with(&in_cluster) || addresses(service).contains(&clues.address)
            };
            // A chart may also have a Service for its webhook, which nothing outside the cluster reaches.
            let is_inner = |service: &&Service| json!(service.spec)["type"] == "ClusterIP";
            match all.iter().find(has_address).or(all.iter().filter(has_labels).min_by_key(is_inner)) {
                Some(service) => service.clone(),
                None if !clues.address.is_empty() => return Ok(Entrance::Address(clues.address)),
                None => return Err(Obstacle { message: format!("{} has no address", clues.title), cure: NOT_FOUND }),
            }
        }
    };
    ready_pod(client, service, url).await
}

/// `None` for a model that has only its Service.
pub async fn clues(client: &Client, trial: &Trial) -> Result<Option<Clues>, Obstacle> {
    if let Some(route) = route::<Ingress>(client, trial).await? {
        let is_public = route.items("/spec/rules").iter().any(|rule| rule["visibility"] == "ExternalIP");
        let balancer = &route["status"][if is_public { "publicLoadBalancer" } else { "privateLoadBalancer" }];
        let balancer = balancer.at("/ingress/0");
        let Some(address) = first_text(balancer, &["domainInternal", "domain", "ip"]) else {
            let class = route.text("/metadata/annotations/networking.knative.dev~1ingress.class");
            let message = format!("Knative's gateway, of the class {class}, does not answer for the model");
            return Err(Obstacle { message, cure: NOT_ROUTED });
        };
        return Ok(Some(Clues { address, ..Clues::default() }));
    }
    if let Some(route) = route::<HTTPRoute>(client, trial).await? {
        let parent = route.at("/spec/parentRefs/0");
        let namespace = parent["namespace"].as_str().unwrap_or(&trial.namespace);
        let name = parent.text("/name");
        let gateway = json!(promptly(client.get(&ApiResource::erase::<Gateway>(&()), Some(namespace), name)).await?);
        return Ok(Some(Clues {
            title: format!("the Gateway {namespace}/{name}"),
            address: gateway.text("/status/addresses/0/value").into(),
            labels: vec![("gateway.networking.k8s.io/gateway-name", name.into())],
        }));
    }
    let Some(route) = route::<networking::Ingress>(client, trial).await? else { return Ok(None) };
    let name = route.text("/spec/ingressClassName");
    let class = optional(promptly(Api::<IngressClass>::all(client.kube()).get(name)).await)?.unwrap_or_default();
    Ok(Some(Clues {
        title: format!("the model's Ingress, of the class {name:?},"),
        address: first_text(route.at("/status/loadBalancer/ingress/0"), &["ip", "hostname"]).unwrap_or_default(),
        labels: CHART_LABELS.into_iter().filter_map(|key| Some((key, class.label(key)?.into()))).collect(),
    }))
}

/// The model's route of this kind, if the kind is served and it has one.
async fn route<K: Kind>(client: &Client, trial: &Trial) -> Fact<Option<Value>> {
    let routes = Api::<DynamicObject>::namespaced_with(client.kube(), &trial.namespace, &ApiResource::erase::<K>(&()));
    match promptly(routes.list(&ListParams::default())).await {
        Err(failure) if failure.code == Some(404) => Ok(None),
        all => Ok(all?.iter().find(|route| route.name_any().starts_with(&trial.name)).map(|route| json!(route))),
    }
}

fn first_text(object: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| object[key].as_str().filter(|text| !text.is_empty())).map(String::from)
}

/// The IP addresses of the Service, and the host names of its load balancer.
pub fn addresses(service: &Service) -> Vec<String> {
    let whole = json!(service);
    let balancers = whole.items("/status/loadBalancer/ingress").iter().flat_map(|it| [&it["ip"], &it["hostname"]]);
    let given = balancers.chain(whole.items("/spec/externalIPs")).chain(whole.items("/spec/clusterIPs"));
    given.filter_map(Value::as_str).map(String::from).collect()
}

pub fn port(url: &Uri) -> u16 {
    url.port_u16().unwrap_or(if url.scheme_str() == Some("https") { 443 } else { 80 })
}

/// The name of the Service's port for `url`, or else of its only port. The fallback is for a headless Service, whose
/// URL has the pods' port.
fn port_name(service: &Service, url: Option<&Uri>) -> Option<String> {
    let ports = service.spec.as_ref()?.ports.as_ref()?;
    let found = ports.iter().find(|offered| offered.port == i32::from(url.map_or(80, port)));
    found.or(ports.first().filter(|_| ports.len() == 1)).map(|found| found.name.clone().unwrap_or_default())
}

async fn ready_pod(client: &Client, service: Service, url: Option<&Uri>) -> Result<Entrance, Obstacle> {
    let key = ObjectKey::of(&service);
    let obstacle = |fault: &str| Obstacle { message: format!("{key} {fault}"), cure: NOT_ROUTED };
    let name = port_name(&service, url).ok_or_else(|| obstacle("has no port for the scheme of the model's URL"))?;
    let slices = Api::<EndpointSlice>::namespaced(client.kube(), key.namespace.as_deref().unwrap_or_default());
    let of_service = ListParams::default().labels(&format!("kubernetes.io/service-name={}", key.name));
    let endpoint = |slice: Value| {
        let port = slice.items("/ports").iter().find(|port| port.text("/name") == name)?["port"].as_u64()?;
        let ready = slice.items("/endpoints").iter().find(|endpoint| endpoint["conditions"]["ready"] != false)?;
        Some((ready.text("/targetRef/name").to_owned(), u16::try_from(port).ok()?))
    };
    let found = promptly(slices.list(&of_service)).await?.iter().find_map(|slice| endpoint(json!(slice)));
    let (pod, port) = found.ok_or_else(|| obstacle("has no ready pod"))?;
    Ok(Entrance::Service { service: service.into(), pod, port })
}
