//! The ServiceMesh resource: a control plane, its monitors, Authorino, and the ConfigMaps that tell components of them.

#[cfg(test)]
mod tests;

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    dsci::DSCInitialization,
    services::{self, MeshProvider, MetricsCollection, ServiceMeshDetails, ServiceMeshSpec},
};
use dsc_operator_engine::{
    Prerequisite, external_kinds,
    ownership::{DIGEST, is_opted_out},
    prelude::*,
};
use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use serde_json::json;

use super::{
    maistra::{self, ServiceMeshControlPlane},
    observed::{AUTHORIZATION, CAPABILITY, Mesh},
    sail::objects as sail,
};
use crate::{
    platform::{self, Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source, status},
    prerequisites::{
        self,
        authorino::{objects as authorino, providers},
    },
};

external_kinds! {
    PodMonitor("monitoring.coreos.com", "v1", "podmonitors");
    ServiceMonitor("monitoring.coreos.com", "v1", "servicemonitors");
}

const DEFINITION: Definition = Definition {
    title: "service mesh",
    exports: &[CAPABILITY, AUTHORIZATION],
    prerequisites: &[
        Prerequisite { condition: CAPABILITY, title: "control plane", metric: None },
        Prerequisite { condition: AUTHORIZATION, title: "Authorino", metric: Some("authorino") },
    ],
    ..Definition::new("servicemesh")
};

pub struct ServiceMesh;

pub struct Facts {
    mesh: Mesh,
    authorino: prerequisites::authorino::Installation,
    /// The namespaces in which this resource has put an Authorino.
    authorino_namespaces: Vec<String>,
    /// Present while the mesh is a Managed one of Sail.
    sail: Option<Fact<sail::Facts>>,
}

impl Component for ServiceMesh {
    type Parent = DSCInitialization;
    type Resource = services::ServiceMesh;
    type Spec = ServiceMeshSpec;
    type Details = ServiceMeshDetails;
    type Facts = Facts;

    fn definition(&self, _: OdhRelease) -> Definition {
        DEFINITION
    }

    fn request(&self, _: &View, _: &Context, dsci: &DSCInitialization) -> Fact<Request<ServiceMeshSpec>> {
        Ok(match dsci.spec.service_mesh.management_state {
            Removed => Request::Removed,
            state => Request::Enabled(state, dsci.spec.service_mesh.clone()),
        })
    }

    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let service_mesh = platform::with_default_mesh_names(resource.spec.clone());
        let mut dsci = platform::initialization(view)?;
        dsci.service_mesh = service_mesh;
        let mesh = super::observe(view, &dsci.service_mesh, status(resource).details.provider);
        let is_our_sail = mesh.is(MeshProvider::Sail) && resource.spec.management_state == Managed;
        let facts = Facts {
            authorino: prerequisites::authorino::observe(view, &dsci, &mesh),
            authorino_namespaces: authorino::namespaces(resource),
            sail: is_our_sail.then(|| sail::observe(view, &mesh)),
            mesh,
        };
        Ok((facts, Source::default()))
    }

    fn plan(
        &self,
        spec: &ServiceMeshSpec,
        facts: &Facts,
        manifests: &Manifests,
    ) -> Result<Plan<Self::Details>, Condition> {
        let mesh = &facts.mesh;
        // The kind of mesh is recorded when its operator is there, and then stays.
        let details = mesh.operator.is_ready().then_some(ServiceMeshDetails { provider: mesh.provider });
        let mut plan = Plan { details, ..Plan::default() };
        if spec.management_state != Managed {
            // What was made while it was Managed stays as it is.
            let state = spec.management_state;
            let reason = Reason::from(&*spec.management_state.to_string());
            let off = |type_| Condition::info(type_, reason.clone(), format!("the service mesh is {state}"));
            return Ok(Plan {
                conditions: [CAPABILITY, AUTHORIZATION].map(off).into(),
                keep: vec![Selection::All],
                ..plan
            });
        }
        if let (true, Readiness::Failed(why)) = (mesh.is(MeshProvider::Istio), &mesh.readiness) {
            return Err(Condition::stalled(Reason::InvalidSpec, why).with_type(CAPABILITY));
        }
        plan.conditions.push(mesh.readiness.condition(CAPABILITY));
        // An Authorino in an earlier namespace may be pruned only when its entry can also be removed from the control
        // plane. So nothing is pruned while the control plane cannot be read.
        plan.keep.extend((!mesh.is_located() || mesh.control_plane.is_err()).then_some(Selection::All));
        if mesh.is_located() || mesh.control_plane.is_ok() {
            plan.merge(managed(&platform::with_default_mesh_names(spec.clone()), facts, manifests));
        }
        prerequisites::settings::pass_on(&mut plan.objects, manifests);
        Ok(plan)
    }

    fn finalize(&self, view: &View, resource: &Self::Resource) -> Fact<Plan> {
        let spec = platform::with_default_mesh_names(resource.spec.clone());
        let control_plane = super::observe(view, &spec, status(resource).details.provider).control_plane;
        let mut plan = Plan::default();
        // Upstream made the ServiceMesh the owner of each namespace that Authorino was ever in, even a user's. Those
        // references are removed, or the garbage collector would delete the namespaces.
        for namespace in view.list_managed::<Namespace>()?.iter().filter(|live| live.is_owned_by(&resource.metadata)) {
            let patch = namespace.without_owners(|owner| resource.metadata.uid.as_ref() == Some(&owner.uid));
            plan.patches.push(Patch::new(namespace, patch));
        }
        // A control plane that stays, because it is the user's, must not go on naming an Authorino that goes.
        let unowned = control_plane?.filter(|live| !live.is_owned_by(&resource.metadata));
        plan.patches.extend(unowned.and_then(|live| providers::patch(&live, None, &authorino::namespaces(resource))));
        Ok(plan)
    }

    fn prewarm(&self, view: &View) {
        view.prewarm::<ServiceMeshControlPlane>();
        view.prewarm::<PodMonitor>();
        view.prewarm::<ServiceMonitor>();
    }
}

impl Offline for ServiceMesh {}

fn managed(spec: &ServiceMeshSpec, facts: &Facts, manifests: &Manifests) -> Plan {
    let Facts { mesh, authorino, .. } = facts;
    let mut plan = Plan::default();
    plan.add(references(spec, facts, &manifests.namespace));
    plan.add_behind(mesh.operator_installed(), [Desired::namespace(&mesh.namespace, &[])]);
    if spec.control_plane.metrics_collection == MetricsCollection::Istio {
        plan.add_behind(mesh.operator_installed(), monitors(mesh).map(Desired::optional));
    }
    let live = mesh.control_plane.as_ref().ok().and_then(Option::as_ref);
    let is_named = |namespace: &String| live.is_some_and(|live| providers::names(live, namespace));
    let is_lost = authorino.is_installed == Ok(false)
        && facts.authorino_namespaces.iter().chain([&authorino.namespace]).any(is_named);
    match &authorino.is_installed {
        Ok(true) => plan.merge(authorino::plan(mesh, authorino)),
        Ok(false) if is_lost => plan.merge(authorino::lost()),
        Ok(false) => {
            let message = "the Authorino operator is not installed";
            plan.conditions.push(Condition::info(AUTHORIZATION, Reason::MissingOperator, message));
        }
        Err(failure) => plan.keep_all(Readiness::from(failure).condition(AUTHORIZATION)),
    }
    let control_plane = match &facts.sail {
        Some(sail) => {
            plan.merge(sail::companions(spec, mesh, sail));
            Some(sail::istio(mesh, &manifests.images.pull_secrets))
        }
        None => mesh.is(MeshProvider::Maistra).then(|| maistra::control_plane(mesh)),
    };
    let provider = (authorino.is_installed == Ok(true)).then_some(authorino.namespace.as_str());
    let control_plane = control_plane.map(|object| providers::with_provider(object, provider));
    plan.add_behind(
        mesh.operator_installed(),
        control_plane.map(|object| Desired::with_policy(Policy::CreateOnce, object)),
    );
    plan.conditions.extend(live.and_then(restored));
    if let (Some(live), Ok(_), false) = (live, &authorino.is_installed, is_lost) {
        plan.patches.extend(providers::patch(
            live,
            provider.map(|namespace| (namespace, &*manifests.cluster_domain)),
            &facts.authorino_namespaces,
        ));
    }
    plan
}

/// Reports a control plane that has our annotation but no owner reference, as after a restore from a backup. An
/// annotation is too little proof for deleting a mesh, so that control plane is left to the user.
fn restored(live: &DynamicObject) -> Option<Condition> {
    let is_restored = live.annotation(DIGEST).is_some() && live.owner_references().is_empty();
    let message = format!("{} has lost its owner, as in a restore, and stays when the mesh is Removed", live.key());
    (is_restored && !is_opted_out(live)).then(|| Condition::info("ControlPlaneOwned", Reason::Unmanaged, message))
}

fn references(spec: &ServiceMeshSpec, Facts { mesh, authorino, .. }: &Facts, namespace: &str) -> [ConfigMap; 2] {
    let control_plane = [("CONTROL_PLANE_NAME", &*mesh.name), ("MESH_NAMESPACE", &mesh.namespace)];
    let auth = [
        ("AUTH_AUDIENCE", &*spec.auth.audiences.join(",")),
        ("AUTH_PROVIDER", "authorino"),
        ("AUTH_NAMESPACE", &authorino.namespace),
        ("AUTHORINO_LABEL", authorino::CONFIG_SELECTOR),
    ];
    [("service-mesh-refs", &control_plane[..]), ("auth-refs", &auth)].map(|(name, data)| ConfigMap {
        metadata: namespaced(namespace, name),
        data: Some(data.iter().map(|&(key, value)| (key.into(), value.into())).collect()),
        ..ConfigMap::default()
    })
}

fn monitors(Mesh { namespace, name, .. }: &Mesh) -> [DynamicObject; 2] {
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
        PodMonitor::manifest(namespaced(namespace, &format!("{name}-envoy-monitor")), sidecars),
        ServiceMonitor::manifest(namespaced(namespace, &format!("{name}-pilot-monitor")), istiod),
    ]
}
