//! KServe's controller serves its webhooks at once, but looks after no model until it holds its lease.

use dsc_operator_api::status::DEPLOYMENTS;
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::{coordination::v1::Lease, core::v1::Pod};

use super::config::CONTROLLER;

const LEASE: &str = "kserve-controller-manager-leader-lock";

/// Says so while the lease is in the name of a pod that has gone. No lease, or one that cannot be read, proves nothing.
pub fn awaited(view: &View, namespace: &str) -> Option<Condition> {
    let holder = Query::all().within(namespace).named(LEASE).keeping(&["/spec/holderIdentity"]);
    let holder = view.find::<Lease>(holder, Some(namespace), LEASE).ok()??.spec?.holder_identity?;
    // An identity is the pod's name, an underscore and a UUID.
    let name = holder.split('_').next().filter(|name| name.starts_with(CONTROLLER))?;
    let pod = Query::all().within(namespace).named(name).keeping(&["/metadata/deletionTimestamp"]);
    let has_gone = view.find::<Pod>(pod, Some(namespace), name).ok()?.is_none_or(|pod| pod.is_terminating());
    let message = format!("{CONTROLLER} waits for its lease, which the old pod {name} holds until that runs out");
    has_gone.then(|| Condition::waiting(Reason::DeploymentsNotReady, message).with_type(DEPLOYMENTS))
}
