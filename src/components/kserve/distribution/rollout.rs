//! A rollout of KServe's controllers: the old pod must not stop too soon, and the new one is not at work at once.

use dsc_operator_api::status::DEPLOYMENTS;
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::{coordination::v1::Lease, core::v1::Pod};

use super::{controllers, controllers::Controller};

const PAUSE_SECONDS: i64 = 5;

/// A Service follows its pods up to a second late, which is how often kube-proxy writes its rules. So a new pod counts as
/// available only after that second, or the first model after Ready would be refused. And a pod keeps answering after its
/// deletion has begun.
pub fn allow_for_the_service(objects: &mut [Desired]) {
    for controller in controllers::ALL {
        let Some(deployment) = controller.find_in(objects) else { continue };
        if deployment.data.at("/spec/minReadySeconds").is_null() {
            deployment.data.set("/spec/minReadySeconds", 1);
        }
        let grace = deployment.data.at("/spec/template/spec/terminationGracePeriodSeconds").as_i64();
        if let Some(manager) = deployment.data.items_mut("/spec/template/spec/containers").first_mut()
            && manager.at("/lifecycle/preStop").is_null()
            && grace.is_none_or(|grace| grace > PAUSE_SECONDS)
        {
            manager.set("/lifecycle/preStop/sleep/seconds", PAUSE_SECONDS);
        }
    }
}

/// A new pod serves its webhooks at once, but reconciles no model until it holds the leader's lease. Returns a
/// condition while a pod that has gone still holds the lease, and none if the lease is missing or unreadable.
pub fn awaited_lease(view: &View, namespace: &str, controller: &Controller) -> Option<Condition> {
    let lease = controller.lease?;
    let controller = controller.name;
    let holder = Query::all().within(namespace).named(lease).keeping(&["/spec/holderIdentity"]);
    let holder = view.find::<Lease>(holder, Some(namespace), lease).ok()??.spec?.holder_identity?;
    // An identity is the pod's name, an underscore and a UUID.
    let name = holder.split('_').next().filter(|name| name.starts_with(controller))?;
    let pod = Query::all().within(namespace).named(name).keeping(&["/metadata/deletionTimestamp"]);
    let has_gone = view.find::<Pod>(pod, Some(namespace), name).ok()?.is_none_or(|pod| pod.is_terminating());
    let message = format!("{controller} waits for its lease, which the old pod {name} holds until that runs out");
    has_gone.then(|| Condition::waiting(Reason::DeploymentsNotReady, message).with_type(DEPLOYMENTS))
}
