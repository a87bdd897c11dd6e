//! The ServiceMesh resource: a control plane, its monitors, Authorino, and the ConfigMaps that tell components of them.

mod authorino;
pub mod injection;
pub mod maistra;
mod providers;
mod sail;

use dsc_operator_api::{
    ManagementState::Managed,
    dsci::DsciSpec,
    services::{MeshProvider, MetricsCollection},
};
use serde_json::json;

use super::{Amendment, Desired, Finding, Plan, Policy};
use crate::{
    kinds::{CONFIG_MAP, POD_MONITOR, SERVICE_MONITOR},
    object::Object,
    observe::{
        Fact, Verdict,
        mesh::{Authorino, Mesh, sail::Companions},
    },
};

pub const CAPABILITY: &str = "CapabilityServiceMesh";
pub const AUTHORIZATION: &str = "CapabilityServiceMeshAuthorization";
const OPERATOR_INSTALLED: &str = "mesh operator installed";

pub struct Facts {
    pub mesh: Mesh,
    pub authorino: Authorino,
    /// Present while the mesh is a Managed one of Sail.
    pub sail: Option<Fact<Companions>>,
}

/// `platform` holds the resource's own spec as its mesh.
pub fn plan(resource: &Object, platform: &DsciSpec, facts: &Facts) -> Plan {
    let (spec, Facts { mesh, authorino, .. }) = (&platform.service_mesh, facts);
    let (mut plan, may_start) = (Plan::default(), mesh.operator.is_ready());
    if may_start {
        plan.detail("provider", json!(mesh.provider));
    }
    if spec.management_state != Managed {
        // What was made while it was Managed stays as it is.
        let state = spec.management_state.to_string();
        let findings =
            [CAPABILITY, AUTHORIZATION].map(|name| Finding::off(name, &state, format!("the service mesh is {state}")));
        return Plan { findings: findings.into(), partial: true, ..plan };
    }
    if let (true, Verdict::Failed(why)) = (mesh.is(MeshProvider::Istio), &mesh.verdict) {
        return Plan::halted(Finding::stalled("InvalidSpec", why).under(CAPABILITY));
    }
    plan.findings.push(Finding::of(CAPABILITY, &mesh.verdict));
    if !mesh.is_located() && mesh.control_plane.is_err() {
        return Plan { partial: true, ..plan };
    }
    // An earlier Authorino may go only when the control plane can be told so.
    plan.partial = !mesh.is_located() || mesh.control_plane.is_err();
    plan.at_once(references(platform, mesh, &authorino.namespace));
    plan.stage(OPERATOR_INSTALLED, may_start, [Desired::namespace(&mesh.namespace, &[])]);
    if spec.control_plane.metrics_collection == MetricsCollection::Istio {
        plan.stage(OPERATOR_INSTALLED, may_start, monitors(mesh).map(Desired::optional));
    }
    match &authorino.is_installed {
        Ok(true) => authorino::plan(&mut plan, facts),
        Ok(false) => plan.findings.push(Finding::off(
            AUTHORIZATION,
            "MissingOperator",
            "the Authorino operator is not installed",
        )),
        Err(failure) => plan.lacks(Finding::of(AUTHORIZATION, &Verdict::Unknown(failure.clone()))),
    }
    let provider = (authorino.is_installed == Ok(true)).then_some(authorino.namespace.as_str());
    let control_plane = match &facts.sail {
        Some(companions) => Some(sail::plan(&mut plan, spec, mesh, companions)),
        None => mesh.is(MeshProvider::Maistra).then(|| maistra::control_plane(mesh)),
    };
    let seeded = control_plane.map(|object| Desired::new(Policy::Seeded, providers::seed(object, provider)));
    plan.stage(OPERATOR_INSTALLED, may_start, seeded);
    if let (Ok(Some(live)), Ok(_)) = (&mesh.control_plane, &authorino.is_installed) {
        plan.amendments.extend(providers::amend(live, provider, &authorino::namespaces_in_inventory(resource)));
    }
    plan
}

/// A control plane that stays, because it is the user's, must not go on naming an Authorino that goes.
pub fn farewell(resource: &Object, control_plane: Option<&Object>, namespaces: Vec<Object>) -> Plan {
    let amendment = control_plane
        .filter(|live| !live.is_owned_by(resource))
        .and_then(|live| providers::amend(live, None, &authorino::namespaces_in_inventory(resource)));
    // Upstream made the resource the owner of each namespace that Authorino was ever in, the user's too.
    let adopted = namespaces.into_iter().filter(|live| live.is_owned_by(resource));
    let given_back =
        adopted.map(|live| Amendment { patch: live.without_owners(|it| it["uid"] == resource.uid()), live });
    Plan { amendments: given_back.chain(amendment).collect(), ..Plan::default() }
}

fn references(platform: &DsciSpec, mesh: &Mesh, auth_namespace: &str) -> [Object; 2] {
    let namespace = &platform.applications_namespace;
    let control_plane = json!({"CONTROL_PLANE_NAME": mesh.name, "MESH_NAMESPACE": mesh.namespace});
    let auth = json!({
        "AUTH_AUDIENCE": platform.service_mesh.auth.audiences.join(","),
        "AUTH_PROVIDER": "authorino",
        "AUTH_NAMESPACE": auth_namespace,
        "AUTHORINO_LABEL": authorino::CONFIG_SELECTOR,
    });
    [("service-mesh-refs", control_plane), ("auth-refs", auth)]
        .map(|(name, data)| CONFIG_MAP.object(namespace, name).with("data", data))
}

fn monitors(mesh: &Mesh) -> [Object; 2] {
    let (namespace, name) = (&mesh.namespace, &mesh.name);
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
