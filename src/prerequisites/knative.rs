//! Knative Serving, whoever runs it.

use dsc_operator_api::services::MeshProvider::Maistra;
use dsc_operator_engine::{external_kinds, object::external::Conditions, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1};
use serde_json::Value;

use super::{
    mesh::Mesh,
    operator::{Operator, Package},
};
use crate::platform::capabilities;

external_kinds! {
    pub KnativeServing("operator.knative.dev", "v1beta1", "knativeservings"), spec: Value, status: Conditions;
    Service("serving.knative.dev", "v1", "services");
}

pub const NAMESPACE: &str = "knative-serving";
pub const INGRESS_GATEWAY: &str = "knative-ingress-gateway";
/// The name of a Gateway, and of its Service.
pub const LOCAL_GATEWAY: &str = "knative-local-gateway";

/// In OLM this is OpenShift's operator. The Deployment is the community's.
const OPERATOR: Package =
    Package { title: "the Serverless operator", name: "serverless-operator", deployment: "knative-operator" };

pub struct Knative {
    pub operator: Readiness,
    pub readiness: Readiness,
    /// The community's operator makes Knative's two Gateways and its local Service. OpenShift's makes none of them.
    pub is_community: Fact<bool>,
}

/// Whether Knative's own kinds are served, as they are once it has been installed.
pub fn is_served(view: &View) -> Fact<bool> {
    view.serves::<Service>()
}

/// The Knative that our KnativeServing, called `name`, asks for.
pub fn managed(view: &View, name: &str, mesh: &Mesh) -> Knative {
    let mut operator = OPERATOR.observe::<KnativeServing>(view);
    if let Readiness::Absent(remedy) = &mut operator.readiness {
        remedy.push_str(" or the Knative Operator");
    }
    let live = view.get::<KnativeServing>(Some(NAMESPACE), name);
    let key = ObjectKey::new::<KnativeServing>(Some(NAMESPACE), name);
    let readiness = operator.readiness_of(&live, key, |live| &live.status, judge);
    Knative { is_community: is_community(view, &operator, live, mesh), operator: operator.readiness, readiness }
}

/// While neither operator is to be seen, the KnativeServing tells which it was written for, so that nothing changes.
fn is_community(view: &View, operator: &Operator, live: Fact<Option<KnativeServing>>, mesh: &Mesh) -> Fact<bool> {
    if operator.is_present == Ok(true) {
        return Ok(OPERATOR.in_olm(view)?.is_none());
    }
    match live? {
        Some(live) => Ok(live.spec["ingress"]["istio"].get(INGRESS_GATEWAY).is_some()),
        None if mesh.is(Maistra) => Ok(false),
        None => operator.is_present.clone().and(capabilities::is_openshift(view)).map(|is_openshift| !is_openshift),
    }
}

fn judge(live: &KnativeServing) -> Readiness {
    Readiness::of_current_resource(live, &live.status, &["Error"])
}

/// The Knative that the user runs: a KnativeServing, best one called `name`, or else the plain manifests' Deployments.
pub fn unmanaged(view: &View, name: &str) -> Fact<Readiness> {
    let resources = view.list::<KnativeServing>(Query::all())?;
    let distance = |live: &&KnativeServing| (live.namespace().as_deref() != Some(NAMESPACE), live.name_any() != name);
    if let Some(live) = resources.iter().min_by_key(distance) {
        return Ok(judge(live));
    }
    let [controller, webhook, activator, autoscaler] =
        ["controller", "webhook", "activator", "autoscaler"].map(|name| view.get::<Deployment>(Some(NAMESPACE), name));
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

/// Where Knative's local Service is, whoever made it. `usual` wins if it has one too, or if there is none.
pub fn local_gateway_namespace(view: &View, usual: Option<String>) -> Fact<Option<String>> {
    let services = view.list::<v1::Service>(Query::all().named(LOCAL_GATEWAY).keeping(&[]))?;
    let found = services.iter().map(ResourceExt::namespace).min_by_key(|found| (*found != usual, found.clone()));
    Ok(found.unwrap_or(usual))
}
