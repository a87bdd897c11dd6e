//! The last step in Knative's removal. Only its controllers take their finalizers off a model's routes, so neither
//! those nor their namespace could ever be deleted if the finalizers stayed.

use dsc_operator_engine::{external_kinds, object::gvk, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::Pod};
use kube::{api::ObjectMeta, core::Expression};
use serde_json::json;

use crate::prerequisites::{
    evidence,
    knative::{self, KnativeServing, NAMESPACE},
};

external_kinds! {
    Route("serving.knative.dev", "v1", "routes");
    DomainMapping("serving.knative.dev", "v1beta1", "domainmappings");
    Ingress("networking.internal.knative.dev", "v1alpha1", "ingresses");
}

const FINALIZERS: [&str; 4] = [
    "routes.serving.knative.dev",
    "domainmappings.serving.knative.dev",
    "ingresses.networking.internal.knative.dev",
    "ocp-ingress",
];
/// The label `app` of the pods that would put one of those back.
const CONTROLLERS: [&str; 4] =
    ["controller", "net-gateway-api-controller", "net-istio-controller", "net-kourier-controller"];

/// Does nothing while a Knative runs that is to stay. `going` is the resource whose own KnativeServing is about to be deleted.
pub fn release(view: &View, going: Option<&ObjectMeta>) -> Fact<Plan> {
    if !knative::is_served(view)? {
        return Ok(Plan::default());
    }
    let resources = evidence::list::<KnativeServing>(view, Query::all())?;
    let is_going = |live: &DynamicObject| live.is_terminating() || going.is_some_and(|owner| live.is_owned_by(owner));
    let is_installed =
        || Ok::<_, Failure>(!evidence::find::<Deployment>(view, Query::all().named("activator"))?.counted.is_empty());
    if !resources.iter().all(is_going) || resources.is_empty() && is_installed()? {
        return Ok(Plan::default());
    }
    let query = Query::all().keeping(&["/metadata/finalizers", "/metadata/resourceVersion"]);
    let lists =
        [gvk::<Route>(), gvk::<DomainMapping>(), gvk::<Ingress>()].map(|kind| view.list_dynamic(&kind, query.clone()));
    let release = |object: &DynamicObject| {
        let kept = Vec::from_iter(object.finalizers().iter().filter(|name| !FINALIZERS.contains(&name.as_str())));
        (kept.len() < object.finalizers().len()).then(|| Patch::new(object, json!({"metadata": {"finalizers": kept}})))
    };
    let patches = Vec::from_iter(lists.into_iter().collect::<Fact<Vec<_>>>()?.iter().flatten().filter_map(release));
    let pods =
        Query::all().within(NAMESPACE).selecting(Expression::In("app".into(), CONTROLLERS.map(Into::into).into()));
    if !patches.is_empty() && (!resources.is_empty() || !view.list::<Pod>(pods.keeping(&[]))?.is_empty()) {
        let message = format!(
            "once the KnativeServing and its pods in {NAMESPACE} have gone, their finalizers are taken off the models' routes"
        );
        return Ok(Plan { conditions: vec![Condition::waiting(Reason::Applying, message)], ..Plan::default() });
    }
    Ok(Plan { patches, ..Plan::default() })
}
