//! The ServiceMesh resource: a control plane, its monitors, Authorino, and the ConfigMaps that tell components of them.

mod authorino;
pub mod maistra;

use dsc_operator_api::{
    ManagementState::Managed,
    dsci::DsciSpec,
    services::{MetricsCollection, ServiceMeshSpec},
};
use serde_json::json;

use super::{Desired, Finding, Plan};
use crate::{
    kinds::{CONFIG_MAP, POD_MONITOR, SERVICE_MONITOR},
    object::Object,
    observe::{
        Verdict,
        mesh::{Authorino, Mesh},
    },
};

pub const CAPABILITY: &str = "CapabilityServiceMesh";
pub const AUTHORIZATION: &str = "CapabilityServiceMeshAuthorization";

pub struct Facts {
    pub mesh: Mesh,
    pub authorino: Authorino,
}

/// `platform` holds the resource's own spec as its mesh.
pub fn plan(resource: &Object, platform: &DsciSpec, facts: &Facts) -> Plan {
    let (spec, Facts { mesh, authorino }) = (&platform.service_mesh, facts);
    if spec.management_state != Managed {
        // What was made while it was Managed stays as it is.
        let state = spec.management_state.to_string();
        let findings =
            [CAPABILITY, AUTHORIZATION].map(|name| Finding::off(name, &state, format!("the service mesh is {state}")));
        return Plan { findings: findings.into(), partial: true, ..Plan::default() };
    }
    let mut plan = Plan::default();
    plan.findings.push(Finding::of(CAPABILITY, &mesh.verdict));
    plan.at_once(references(platform, &authorino.namespace));
    let may_start = mesh.operator.is_ready();
    plan.stage("mesh operator installed", may_start, [Desired::namespace(&spec.control_plane.namespace, &[])]);
    if spec.control_plane.metrics_collection == MetricsCollection::Istio {
        plan.stage("mesh operator installed", may_start, monitors(spec).map(Desired::optional));
    }
    match &authorino.is_installed {
        Ok(true) => authorino::plan(&mut plan, spec, facts),
        Ok(false) => plan.findings.push(Finding::off(
            AUTHORIZATION,
            "MissingOperator",
            "the Authorino operator is not installed",
        )),
        Err(failure) => plan.lacks(Finding::of(AUTHORIZATION, &Verdict::Unknown(failure.clone()))),
    }
    let provider = (authorino.is_installed == Ok(true)).then_some(authorino.namespace.as_str());
    plan.stage("mesh operator installed", may_start, [maistra::control_plane(spec, provider)]);
    if let (Ok(Some(live)), Ok(_)) = (&mesh.control_plane, &authorino.is_installed) {
        plan.amendments.extend(maistra::providers(live, provider, &authorino::namespaces_in_inventory(resource)));
    }
    if may_start {
        plan.detail("provider", "Maistra");
    }
    plan
}

/// A control plane that stays, because it is the user's, must not go on naming an Authorino that goes.
pub fn farewell(resource: &Object, control_plane: Option<&Object>) -> Plan {
    let stays = |live: &&Object| !live.items("/metadata/ownerReferences").iter().any(|it| it["uid"] == resource.uid());
    let amendment = control_plane
        .filter(stays)
        .and_then(|live| maistra::providers(live, None, &authorino::namespaces_in_inventory(resource)));
    Plan { amendments: amendment.into_iter().collect(), ..Plan::default() }
}

fn references(platform: &DsciSpec, auth_namespace: &str) -> [Object; 2] {
    let (namespace, mesh) = (&platform.applications_namespace, &platform.service_mesh);
    let control_plane =
        json!({"CONTROL_PLANE_NAME": mesh.control_plane.name, "MESH_NAMESPACE": mesh.control_plane.namespace});
    let auth = json!({
        "AUTH_AUDIENCE": mesh.auth.audiences.join(","),
        "AUTH_PROVIDER": "authorino",
        "AUTH_NAMESPACE": auth_namespace,
        "AUTHORINO_LABEL": authorino::CONFIG_SELECTOR,
    });
    [("service-mesh-refs", control_plane), ("auth-refs", auth)]
        .map(|(name, data)| CONFIG_MAP.object(namespace, name).with("data", data))
}

fn monitors(spec: &ServiceMeshSpec) -> [Object; 2] {
    let (namespace, name) = (&spec.control_plane.namespace, &spec.control_plane.name);
    let sidecars = json!({
        "selector": {"matchExpressions": [{"key": "istio-prometheus-ignore", "operator": "DoesNotExist"}]},
        "podMetricsEndpoints": [{"port": "http-envoy-prom", "path": "/stats/prometheus", "scheme": "http", "interval": "30s"}],
    });
    let istiod = json!({
        "selector": {"matchLabels": {"istio": "pilot"}},
        "targetLabels": ["app"],
        "endpoints": [{"port": "http-monitoring", "interval": "30s"}],
    });
    [
        POD_MONITOR.object(namespace, &format!("{name}-envoy-monitor")).with("spec", sidecars),
        SERVICE_MONITOR.object(namespace, &format!("{name}-pilot-monitor")).with("spec", istiod),
    ]
}
