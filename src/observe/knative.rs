//! Knative Serving, whoever runs it.

use dsc_operator_api::{components::Serving, services::MeshProvider::Maistra};

use super::{
    Detail, Fact, Query, Verdict, View,
    mesh::{Mesh, borrowed},
    operators::{Operator, Package, in_olm},
};
use crate::{
    kinds::{CLUSTER_VERSION, DEPLOYMENT, KNATIVE_SERVICE, KNATIVE_SERVING, SERVICE},
    object::Object,
};

pub const NAMESPACE: &str = "knative-serving";
pub const INGRESS_GATEWAY: &str = "knative-ingress-gateway";
/// The name of a Gateway, and of its Service.
pub const LOCAL_GATEWAY: &str = "knative-local-gateway";

/// In OLM this is OpenShift's operator. The Deployment is the community's.
const OPERATOR: Package = Package {
    title: "the Serverless operator",
    name: "serverless-operator",
    deployment: "knative-operator",
    kind: KNATIVE_SERVING,
};

pub struct Knative {
    pub operator: Verdict,
    pub verdict: Verdict,
    /// The community's operator makes Knative's two Gateways and its local Service. OpenShift's makes none of them.
    pub is_community: Fact<bool>,
}

/// The Knative that our KnativeServing asks for.
pub fn managed(view: &View, serving: &Serving, mesh: &Mesh) -> Knative {
    let mut operator = Operator::observe(view, &OPERATOR);
    if let Verdict::Absent(remedy) = &mut operator.verdict {
        remedy.push_str(" or the Knative Operator");
    }
    let live = view.get(&KNATIVE_SERVING, NAMESPACE, &serving.name);
    let verdict = operator.explain(borrowed(&live), &KNATIVE_SERVING.id(NAMESPACE, &serving.name).to_string(), judge);
    Knative { is_community: is_community(view, &operator, &live, mesh), operator: operator.verdict, verdict }
}

/// While neither operator is to be seen, the KnativeServing tells what it was written for, so nothing is changed.
fn is_community(view: &View, operator: &Operator, live: &Fact<Option<Object>>, mesh: &Mesh) -> Fact<bool> {
    if operator.is_seen == Ok(true) {
        return Ok(in_olm(view, &OPERATOR)?.is_none());
    }
    match borrowed(live)? {
        Some(live) => Ok(live.at("/spec/ingress/istio").get(INGRESS_GATEWAY).is_some()),
        None if mesh.is(Maistra) => Ok(false),
        None => operator.is_seen.clone().and(view.serves(&CLUSTER_VERSION)).map(|is_openshift| !is_openshift),
    }
}

fn judge(knative_serving: &Object) -> Verdict {
    Verdict::of_current_resource(knative_serving, &["Error"])
}

/// The Knative that the user runs: a KnativeServing under any name, or else the Deployments of the plain manifests.
pub fn unmanaged(view: &View, serving: &Serving) -> Fact<Verdict> {
    let resources = view.list(&Query::all(&KNATIVE_SERVING))?;
    if let Some(live) = resources.iter().min_by_key(|it| (it.namespace() != NAMESPACE, it.name() != serving.name)) {
        return Ok(judge(live));
    }
    let [controller, webhook, activator, autoscaler] =
        ["controller", "webhook", "activator", "autoscaler"].map(|name| view.get(&DEPLOYMENT, NAMESPACE, name));
    let (Some(controller), Some(webhook), true) = (controller?, webhook?, view.serves(&KNATIVE_SERVICE)?) else {
        return Ok(Verdict::Absent(format!(
            "serving is Unmanaged and Knative Serving is not installed: create a KnativeServing, or apply its \
             manifests, which put the Deployments controller and webhook into {NAMESPACE}"
        )));
    };
    let deployments = [Some(controller), Some(webhook), activator?, autoscaler?];
    let unready =
        deployments.iter().flatten().map(|it| Verdict::of_deployment("Knative's", it)).find(|it| !it.is_ready());
    Ok(unready.unwrap_or_else(|| Verdict::Ready("Knative's Deployments are ready".into())))
}

/// Where Knative's local Service is, whoever made it. `usual` wins if it has one too, or if there is none.
pub fn local_gateway_namespace(view: &View, usual: Option<String>) -> Fact<Option<String>> {
    let services = view.list(&Query::all(&SERVICE).named(LOCAL_GATEWAY).keeping(Detail::Fields(&[])))?;
    let found = services.iter().map(Object::namespace).min_by_key(|&it| (Some(it) != usual.as_deref(), it));
    Ok(found.map(str::to_owned).or(usual))
}
