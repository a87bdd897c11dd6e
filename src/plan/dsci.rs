//! The DSCInitialization: the applications namespace, and one resource for each service.

use dsc_operator_api::{ManagementState::Removed, dsci::DsciSpec};
use serde_json::json;

use super::{
    Desired, Finding, Plan, child,
    mesh::{AUTHORIZATION, CAPABILITY},
};
use crate::{kinds::SERVICE_MESH, marks::GENERATED_NAMESPACE, object::Object, observe::Fact, settings::Release};

pub const MESH_NAME: &str = "default-servicemesh";
/// The label with which a user names an applications namespace of their own.
pub const APPLICATION_NAMESPACE: &str = "opendatahub.io/application-namespace";
pub const BASELINE_SECURITY: (&str, &str) = ("pod-security.kubernetes.io/enforce", "baseline");

pub struct Facts {
    /// The names of the namespaces that have the label [`APPLICATION_NAMESPACE`].
    pub labelled_namespaces: Vec<String>,
    pub mesh: Fact<Option<Object>>,
}

pub fn plan(dsci: &Object, spec: &DsciSpec, facts: &Facts, release: &Release) -> Result<Plan, Finding> {
    let namespace = &spec.applications_namespace;
    if let Some(other) = facts.labelled_namespaces.iter().find(|name| *name != namespace) {
        let message = format!(
            "applicationsNamespace is {namespace}, but the namespace {other} is labelled {APPLICATION_NAMESPACE}: remove that label"
        );
        return Err(Finding::stalled("InvalidSpec", message));
    }
    let mut plan = Plan::default();
    plan.at_once([Desired::namespace(namespace, &[BASELINE_SECURITY, (GENERATED_NAMESPACE, "true")])]);
    mesh(&mut plan, dsci, spec, &facts.mesh);
    plan.detail("release", json!(release));
    Ok(plan)
}

fn mesh(plan: &mut Plan, dsci: &Object, spec: &DsciSpec, live: &Fact<Option<Object>>) {
    let resource = child::new(&SERVICE_MESH, MESH_NAME, json!(spec.service_mesh));
    if spec.service_mesh.management_state == Removed {
        plan.retired.push(resource);
        plan.findings
            .extend([CAPABILITY, AUTHORIZATION].map(|name| child::removal(name, "the service mesh", dsci, live)));
        return;
    }
    plan.at_once([resource]);
    let readiness = child::readiness("ServiceMeshReady", "service mesh", live);
    for name in [CAPABILITY, AUTHORIZATION] {
        let said = child::current(live).and_then(|mesh| child::repeat(mesh, name));
        plan.findings.push(said.unwrap_or_else(|| readiness.clone().under(name)));
    }
    plan.findings.push(readiness);
    plan.findings.extend(child::warnings("service mesh", live));
}
