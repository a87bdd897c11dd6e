//! Authorino, which decides who may call a model.

use dsc_operator_api::services::MeshProvider::Maistra;
use serde_json::json;

use super::{AUTHORIZATION, Facts, injection, maistra};
use crate::{
    kinds::AUTHORINO,
    marks::{self, GENERATED_NAMESPACE},
    object::Object,
    observe::{Verdict, mesh::AUTHORINO_NAME},
    plan::{Amendment, Desired, Finding, Plan},
    status::rollout,
};

pub const CONFIG_SELECTOR: &str = "security.opendatahub.io/authorization-group=default";

pub fn plan(plan: &mut Plan, Facts { mesh, authorino, .. }: &Facts) {
    let namespace = &authorino.namespace;
    let instance = AUTHORINO.object(namespace, AUTHORINO_NAME).with(
        "spec",
        json!({
            "clusterWide": true,
            "authConfigLabelSelectors": CONFIG_SELECTOR,
            "listener": {"tls": {"enabled": false}},
            "oidcServer": {"tls": {"enabled": false}},
        }),
    );
    let may_start = mesh.operator.is_ready() && authorino.operator.is_ready();
    plan.stage(
        "Authorino operator installed",
        may_start,
        [Desired::namespace(namespace, &[(GENERATED_NAMESPACE, "true")]), instance.into()],
    );
    // The control plane's own namespace is in the mesh already, and a member there never gets a status.
    if mesh.is(Maistra) && *namespace != mesh.namespace {
        plan.stage("mesh ready", may_start && mesh.verdict.is_ready(), [maistra::member(mesh, namespace)]);
    }

    // Authorino's status has no generation, so its Deployment is asked too.
    let deployment = authorino.deployment.as_ref().ok().and_then(Option::as_ref);
    let verdict = match (&authorino.deployment, deployment.and_then(rollout::shortfall)) {
        (Err(failure), _) => Verdict::Unknown(failure.clone()),
        (_, Some(shortfall)) if authorino.verdict.is_ready() => {
            Verdict::Progressing(format!("Authorino's Deployment {shortfall}"))
        }
        _ => authorino.verdict.clone(),
    };
    plan.findings.push(Finding::of(AUTHORIZATION, &verdict));

    // The label restarts the pod. Before the mesh can inject a sidecar, it would come back without one.
    let labels = injection::relabel_pod(mesh.revision.as_deref());
    let lacks_sidecar = |live: &&Object| {
        let present = live.at("/spec/template/metadata/labels");
        labels.iter().any(|(key, value)| present[key] != *value) && !marks::is_opted_out(live)
    };
    if let Some(live) = deployment.filter(lacks_sidecar) {
        if mesh.verdict.is_ready() && authorino.member.is_ready() {
            let patch = json!({"spec": {"template": {"metadata": {"labels": labels}}}});
            plan.amendments.push(Amendment { live: live.clone(), patch });
        } else if mesh.verdict.is_ready() {
            plan.findings.push(Finding::of(AUTHORIZATION, &authorino.member));
        }
    }
}

/// Where this resource has put an Authorino.
pub fn namespaces_in_inventory(resource: &Object) -> Vec<String> {
    resource.inventory().filter(|it| it.kind == AUTHORINO.name).map(|it| it.namespace).collect()
}
