//! Watches that are kept open before any resource asks for them.
//!
//! The API server sets up a custom kind on its first request, which takes up to a tenth of a second for each. Paid
//! after the user's apply, that would all come before the control plane is created.

use std::sync::Arc;

use dsc_operator_api::{ManagementState::Managed, components::Serving, dsci::DsciSpec, services::ServiceMeshSpec};

use super::{Cache, Observer, Query, View, ingress, knative, kserve, mesh};
use crate::kinds::*;

/// Reads what a Serverless install with the default names would read.
fn read(view: &View) {
    let platform = DsciSpec::default();
    let managed = ServiceMeshSpec { management_state: Managed, ..platform.service_mesh.clone() };
    let mesh = mesh::agreed(view, &managed);
    mesh::authorino(view, &platform, &mesh);
    mesh::maistra::member(view, knative::NAMESPACE);
    knative::managed(view, &Serving::default(), &mesh);
    kserve::refuse_foreign_installation(view).ok();
    ingress::domain(view).ok();
    super::platform::labelled_namespaces(view).ok();
    let usual = [
        CLUSTER_ROLE,
        CLUSTER_ROLE_BINDING,
        CONFIG_MAP,
        CONTROL_PLANE,
        DEPLOYMENT,
        ISTIO_GATEWAY,
        KNATIVE_SERVING,
        MESH_MEMBER,
        MUTATING_WEBHOOKS,
        NAMESPACE,
        NETWORK_POLICY,
        POD_MONITOR,
        ROLE,
        ROLE_BINDING,
        SECRET,
        SERVICE,
        SERVICE_ACCOUNT,
        SERVICE_MONITOR,
        VALIDATING_WEBHOOKS,
    ];
    for kind in usual {
        // A name that no object has: the watch is held, and its changes wake nobody.
        view.find(&Query::platform(&kind), "", "").ok();
    }
}

/// Opens the watches, and returns the task that follows the arrival of their kinds.
pub async fn start(cache: Arc<Cache>) -> impl Future<Output = ()> {
    let mut observer = Observer::new(cache);
    observer.observe(read).await;
    observer.keep_reading(read, drop)
}
