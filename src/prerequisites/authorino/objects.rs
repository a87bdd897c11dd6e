//! The Authorino that a Managed mesh gets.

use dsc_operator_api::services::ServiceMesh;
use dsc_operator_engine::{
    ownership::{self, GENERATED_NAMESPACE},
    prelude::*,
    workload::unfinished_rollout,
};
use k8s_openapi::api::apps::v1::Deployment;
use serde_json::json;

use super::{Authorino, Installation, NAME};
use crate::{
    platform::status,
    prerequisites::mesh::{AUTHORIZATION, Mesh, injection, maistra},
};

pub const CONFIG_SELECTOR: &str = "security.opendatahub.io/authorization-group=default";

pub fn plan(mesh: &Mesh, authorino: &Installation) -> Plan {
    let mut plan = Plan::default();
    let namespace = &authorino.namespace;
    let spec = json!({
        "clusterWide": true,
        "authConfigLabelSelectors": CONFIG_SELECTOR,
        "listener": {"tls": {"enabled": false}},
        "oidcServer": {"tls": {"enabled": false}},
    });
    let instance = Authorino::manifest(namespaced(namespace, NAME), spec);
    let may_start = mesh.operator.is_ready() && authorino.operator.is_ready();
    plan.add_behind(
        Gate::new("Authorino operator installed", may_start),
        [Desired::namespace(namespace, &[(GENERATED_NAMESPACE, "true")]), instance.into()],
    );
    let member = authorino.member.is_some().then(|| maistra::member(mesh, namespace));
    plan.add_behind(Gate::new("mesh ready", may_start && mesh.readiness.is_ready()), member);

    // Authorino's status has no generation, so its Deployment is asked too.
    let deployment = authorino.deployment.as_ref().ok().and_then(Option::as_ref);
    let readiness = match (&authorino.deployment, deployment.and_then(unfinished_rollout)) {
        (Err(failure), _) => failure.into(),
        (_, Some(progress)) if authorino.readiness.is_ready() => {
            Readiness::Progressing(format!("Authorino's Deployment {progress}"))
        }
        _ => authorino.readiness.clone(),
    };
    plan.conditions.push(readiness.condition(AUTHORIZATION));

    // The patch restarts the pod. Before the mesh can inject a sidecar, it would come back without one.
    if let Some(patch) = deployment.filter(|_| mesh.readiness.is_ready()).and_then(|live| sidecar(live, mesh)) {
        match &authorino.member {
            Some(member) if !member.is_ready() => plan.conditions.push(member.condition(AUTHORIZATION)),
            _ => plan.patches.push(patch),
        }
    }
    plan
}

/// The plan for when Authorino has been uninstalled but the control plane still lists it. Our objects are kept, so that
/// a reinstall works at once.
pub fn lost() -> Plan {
    let message = "Authorino is gone, but the control plane still asks it: install the Authorino operator again, or \
                   remove Authorino from the control plane's extensionProviders";
    let conditions = vec![Readiness::Absent(message.into()).condition(AUTHORIZATION)];
    let keep = vec![Selection::kind::<Authorino>(), Selection::kind::<maistra::ServiceMeshMember>()];
    Plan { conditions, keep, ..Plan::default() }
}

/// The labels that Authorino's pod lacks to get a sidecar.
fn sidecar(live: &Deployment, mesh: &Mesh) -> Option<Patch> {
    let wanted = injection::relabel_pod(mesh.revision.as_deref());
    let present = live.spec.as_ref()?.template.metadata.clone().and_then(|meta| meta.labels).unwrap_or_default();
    let is_due = wanted.iter().any(|(key, value)| present.get(key) != value.as_ref()) && !ownership::is_opted_out(live);
    is_due.then(|| Patch::new(live, json!({"spec": {"template": {"metadata": {"labels": wanted}}}})))
}

/// The namespaces in which the ServiceMesh's inventory lists an Authorino.
pub fn namespaces(resource: &ServiceMesh) -> Vec<String> {
    let inventory = status(resource).inventory.into_iter();
    inventory.filter(|entry| ObjectKey::from(entry).is::<Authorino>()).map(|entry| entry.namespace).collect()
}
