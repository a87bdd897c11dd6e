//! Whether the controllers and the gateway that a model rests on are still there. A model's status stays Ready when
//! they go, as nothing is left to change it.

use std::collections::HashMap;

use dsc_operator_api::components::Kserve;
use dsc_operator_engine::{Client, external_kinds, prelude::*};
use k8s_openapi::api::{
    admissionregistration::v1::ValidatingWebhookConfiguration,
    apps::v1::Deployment,
    core::v1::Service,
    discovery::v1::EndpointSlice,
    networking::v1::{self as networking, IngressClass},
};
use kube::api::ListParams;

use super::{
    reads::{get, if_permitted, list},
    rules::Health,
};
use crate::{
    components::kserve::{
        Gateway, HTTPRoute, LLMInferenceService,
        distribution::controllers::{LLM, MODELS},
        models,
    },
    prerequisites::{knative, knative::KnativeServing},
};

external_kinds! {
    Ingress("networking.internal.knative.dev", "v1alpha1", "ingresses");
}

const KNATIVE_WEBHOOKS: &str = "validation.webhook.serving.knative.dev";

/// The verdict on a model that lacks something, and its message.
type Lack = Option<(Health, String)>;

/// Something that a model needs.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Need {
    /// The name of one of KServe's Deployments, and of a webhook configuration that points to its namespace.
    Controller {
        name: &'static str,
        webhooks: &'static str,
    },
    Knative,
    IngressClass(String),
    Gateway {
        namespace: String,
        name: String,
    },
    GatewayService {
        namespace: String,
        name: String,
    },
}

pub struct Support {
    client: Client,
    /// The gateways that each model's routes lead through.
    gateways: HashMap<ModelKey, Vec<Need>>,
    /// The result for each need that has been looked up, as many models share the same needs.
    known: HashMap<Need, Lack>,
}

/// A model's kind, namespace and name.
type ModelKey = (String, String, String);

impl Support {
    pub async fn read(client: &Client, namespace: Option<&str>) -> Fact<Self> {
        let all = ListParams::default;
        let routes = |needs: fn(&DynamicObject) -> Vec<Need>| move |route| Some((model_of(&route)?, needs(&route)));
        let found = tokio::join!(
            list::<networking::Ingress, _>(client, namespace, all(), routes(class_of)),
            list::<HTTPRoute, _>(client, namespace, all(), routes(parents_of)),
            list::<Ingress, _>(client, namespace, all(), routes(service_of)),
        );
        let mut gateways = HashMap::<_, Vec<_>>::new();
        for routes in <[_; 3]>::from(found) {
            for (model, needs) in if_permitted(routes)?.unwrap_or_default() {
                gateways.entry(model).or_default().extend(needs);
            }
        }
        Ok(Self { client: client.clone(), gateways, known: HashMap::new() })
    }

    /// The first thing that the model lacks. `kserve` is the operator's resource, if there is one.
    pub async fn lack(&mut self, model: &DynamicObject, kserve: Option<&Kserve>) -> Fact<Lack> {
        let is_llm = model.is::<LLMInferenceService>();
        if models::mode(model) == Some("ModelMesh") {
            return Ok(None);
        }
        // Older releases of KServe record no mode, but only Knative has revisions.
        let has_revision = !model.data.text("/status/components/predictor/latestCreatedRevision").is_empty();
        let is_serverless = !is_llm && models::mode(model).map_or(has_revision, models::is_serverless);
        // Where only the older version is served, the models' controller runs the LLMs too.
        let controller = if is_llm && model.gvk().version != "v1alpha1" { LLM } else { MODELS };
        let mut needs = vec![Need::Controller { name: controller.name, webhooks: controller.webhooks }];
        needs.extend(is_serverless.then_some(Need::Knative));
        let key = (model.gvk().kind, model.namespace().unwrap_or_default(), model.name_any());
        needs.extend(self.gateways.remove(&key).unwrap_or_default());
        for need in needs {
            if !self.known.contains_key(&need) {
                let lack = if_permitted(self.look_up(&need).await)?.flatten();
                self.known.insert(need.clone(), lack);
            }
            if let Some(Some(lack)) = self.known.get(&need) {
                return Ok(Some(lack.clone()));
            }
        }
        Ok(kserve.filter(|_| !is_llm).and_then(|kserve| reported_lack(kserve, model, is_serverless)))
    }

    async fn look_up(&self, need: &Need) -> Fact<Lack> {
        let client = &self.client;
        Ok(match need {
            Need::Controller { name, webhooks } => match self.namespace_behind(webhooks).await? {
                Some(namespace) => self.controller("KServe's controller", &namespace, name).await?,
                None => gone("KServe's controller"),
            },
            Need::Knative => match self.namespace_behind(KNATIVE_WEBHOOKS).await? {
                Some(namespace) => self.controller("Knative's controller", &namespace, "controller").await?,
                None if self.has_ready_knative_serving().await? => None,
                None => self.controller("Knative's controller", knative::NAMESPACE, "controller").await?,
            },
            Need::IngressClass(name) => match get::<IngressClass>(client, None, name).await? {
                Some(_) => None,
                None => gone(&format!("its IngressClass {name}")),
            },
            Need::Gateway { namespace, name } => match get::<Gateway>(client, Some(namespace), name).await? {
                Some(_) => None,
                None => gone(&format!("its Gateway {namespace}/{name}")),
            },
            Need::GatewayService { namespace, name } => self.gateway_service(namespace, name).await?,
        })
    }

    /// The namespace that a webhook configuration points to. Only an admin can write one, so a tenant's Deployment with
    /// a controller's name is never taken for that controller.
    async fn namespace_behind(&self, webhooks: &str) -> Fact<Option<String>> {
        let found = get::<ValidatingWebhookConfiguration>(&self.client, None, webhooks).await?;
        Ok(found.map(|found| found.data.text("/webhooks/0/clientConfig/service/namespace").into()))
    }

    async fn has_ready_knative_serving(&self) -> Fact<bool> {
        let ready = |live: DynamicObject| {
            let is_ready = |each: &serde_json::Value| each["type"] == "Ready" && each["status"] == "True";
            (!live.is_terminating() && live.data.items("/status/conditions").iter().any(is_ready)).then_some(())
        };
        let found = list::<KnativeServing, _>(&self.client, Some(knative::NAMESPACE), ListParams::default(), ready);
        Ok(!found.await?.is_empty())
    }

    async fn controller(&self, title: &str, namespace: &str, name: &str) -> Fact<Lack> {
        Ok(match get::<Deployment>(&self.client, Some(namespace), name).await? {
            None => gone(title),
            Some(live) if live.data.at("/status/availableReplicas").as_i64().unwrap_or(0) == 0 => no_pod(title),
            Some(_) => None,
        })
    }

    async fn gateway_service(&self, namespace: &str, name: &str) -> Fact<Lack> {
        let title = format!("its gateway, the Service {namespace}/{name},");
        if get::<Service>(&self.client, Some(namespace), name).await?.is_none() {
            return Ok(gone(&title));
        }
        let of_service = ListParams::default().labels(&format!("kubernetes.io/service-name={name}"));
        let has_pod = |slice: DynamicObject| {
            Some(slice.data.items("/endpoints").iter().any(|endpoint| endpoint["conditions"]["ready"] != false))
        };
        let slices = list::<EndpointSlice, _>(&self.client, Some(namespace), of_service, has_pod).await?;
        // A Service without a selector has no slice at all.
        Ok(if slices.is_empty() || slices.contains(&true) { None } else { no_pod(&title) })
    }
}

fn gone(title: &str) -> Lack {
    Some((Health::Degraded, format!("{title} has gone, though the model's status says that it is ready")))
}

fn no_pod(title: &str) -> Lack {
    Some((Health::Progressing, format!("{title} has no ready pod, though the model's status says that it is ready")))
}

/// A missing gateway that the operator reports in Kserve's status. This also covers a gateway that no route names any
/// more.
fn reported_lack(kserve: &Kserve, model: &DynamicObject, is_serverless: bool) -> Lack {
    let is_exposed = model.label("networking.kserve.io/visibility") != Some("cluster-local");
    let concerns_model = |condition: &Condition| match (&*condition.type_, &condition.reason) {
        ("RoutingAvailable", Reason::MissingGateway | Reason::MissingIngressClass) => !is_serverless && is_exposed,
        ("MeshAvailable", Reason::MissingOperator) => is_serverless,
        (_, Reason::MissingGateway) => is_serverless && condition.blocks_ready(),
        _ => false,
    };
    let found = kserve.status.as_ref()?.conditions.iter().map(Condition::from).find(concerns_model)?;
    Some((Health::Degraded, format!("its gateway is missing: {}", found.message)))
}

/// The model that a route was made for, by its owner. Knative's routes are owned by Knative's objects, and name the
/// model in a label.
fn model_of(route: &DynamicObject) -> Option<ModelKey> {
    let owner = route.owner_references().iter().find(|owner| owner.kind.ends_with("InferenceService"));
    let (kind, name) = match owner {
        Some(owner) => (&*owner.kind, &*owner.name),
        None => ("InferenceService", route.label(models::POD_LABEL)?),
    };
    Some((kind.into(), route.namespace()?, name.into()))
}

fn class_of(ingress: &DynamicObject) -> Vec<Need> {
    Vec::from_iter(ingress.data.at("/spec/ingressClassName").as_str().map(|name| Need::IngressClass(name.into())))
}

fn parents_of(route: &DynamicObject) -> Vec<Need> {
    let parents = route.data.items("/spec/parentRefs").iter();
    let gateways = parents.filter(|parent| matches!(parent.text("/kind"), "" | "Gateway"));
    let need = |parent: &serde_json::Value| {
        let namespace = parent["namespace"].as_str().map(Into::into).or(route.namespace())?;
        Some(Need::Gateway { namespace, name: parent.text("/name").into() })
    };
    gateways.filter_map(need).collect()
}

/// Knative's own Ingress names its gateway's Service by a host such as `kourier.knative-serving.svc.cluster.local`.
fn service_of(ingress: &DynamicObject) -> Vec<Need> {
    let is_public = ingress.data.items("/spec/rules").iter().any(|rule| rule["visibility"] == "ExternalIP");
    let balancer = &ingress.data["status"][if is_public { "publicLoadBalancer" } else { "privateLoadBalancer" }];
    match Vec::from_iter(balancer.text("/ingress/0/domainInternal").splitn(4, '.'))[..] {
        [name, namespace, "svc", ..] => vec![Need::GatewayService { namespace: namespace.into(), name: name.into() }],
        _ => Vec::new(),
    }
}
