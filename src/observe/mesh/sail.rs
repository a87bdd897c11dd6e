//! The Sail operator, which OpenShift ships as Service Mesh 3.

use dsc_operator_api::{
    ManagementState::Managed,
    services::{MeshProvider, ServiceMeshSpec},
};

use super::{Mesh, age, borrowed, gateway};
use crate::{
    kinds::{CLUSTER_VERSION, ISTIO, ISTIO_CNI, ISTIO_REVISION},
    marks::PART_OF,
    object::Object,
    observe::{
        Detail, Fact, Query, Verdict, View,
        operators::{Operator, Package},
        verdict::says,
    },
};

const SERVICE_MESH_3: Package = Package {
    title: "the Service Mesh 3 operator",
    name: "servicemeshoperator3",
    deployment: "servicemesh-operator3",
    kind: ISTIO,
};
const SAIL: Package =
    Package { title: "the Sail mesh operator", name: "sailoperator", deployment: "sail-operator", kind: ISTIO };

/// The only name that Sail accepts for an IstioCNI.
pub const CNI_NAME: &str = "default";

/// What a Managed mesh needs beside its Istio.
pub struct Companions {
    pub is_openshift: bool,
    pub cni: Cni,
    /// The verdict on the ingress gateway that we make.
    pub gateway: Verdict,
}

pub enum Cni {
    NotNeeded,
    Missing,
    Present(Object),
}

impl Cni {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::NotNeeded => Verdict::Ready("the mesh needs no CNI".into()),
            Self::Missing => Verdict::Progressing(format!("{} does not exist yet", ISTIO_CNI.id("", CNI_NAME))),
            Self::Present(live) => health(live),
        }
    }
}

pub(super) fn operator(view: &View) -> Operator {
    let [product, community] = [SERVICE_MESH_3, SAIL].map(|package| Operator::observe(view, &package));
    if product.is_seen == Ok(true) { product } else { community }
}

pub(super) fn find(view: &View, spec: &ServiceMeshSpec) -> Fact<Option<Object>> {
    Ok(pick(view.list(&Query::all(&ISTIO))?, spec))
}

/// The Istio with the spec's name, else one in its namespace, else any: a second mesh would compete with the first.
fn pick(all: Vec<Object>, spec: &ServiceMeshSpec) -> Option<Object> {
    let wanted = &spec.control_plane;
    let is_renamed = |it: &Object| spec.management_state == Managed && is_ours(it) && it.name() != wanted.name;
    all.into_iter()
        .filter(|it| !is_renamed(it))
        .min_by_key(|it| (it.name() != wanted.name, it.text("/spec/namespace") != wanted.namespace, age(it)))
}

pub fn is_ours(istio: &Object) -> bool {
    istio.label(PART_OF).is_some()
}

pub(super) fn observe(view: &View, spec: &ServiceMeshSpec) -> Mesh {
    let (operator, control_plane) = (operator(view), find(view, spec));
    let name = format!("the mesh's {}", ISTIO.id("", &spec.control_plane.name));
    let verdict = operator.explain(borrowed(&control_plane), &name, |live| health(live).and(|| revision(view, live)));
    let mut mesh = Mesh { operator: operator.verdict, ..Mesh::unseen(Some(MeshProvider::Sail), spec, verdict) };
    mesh.revision = Some(mesh.name.clone());
    if let Ok(Some(live)) = &control_plane {
        let or = |pointer, default: &str| live.at(pointer).as_str().unwrap_or(default).to_owned();
        (mesh.name, mesh.namespace) = (live.name().into(), or("/spec/namespace", &mesh.namespace));
        mesh.revision = Some(or("/status/activeRevisionName", live.name()));
    }
    Mesh { control_plane, ..mesh }
}

pub fn companions(view: &View, mesh: &Mesh) -> Fact<Companions> {
    let is_openshift = view.serves(&CLUSTER_VERSION)?;
    let asked_for = borrowed(&mesh.control_plane)?.and_then(|it| it.at("/spec/values/pilot/cni/enabled").as_bool());
    let cni = match asked_for.unwrap_or(is_openshift) {
        true => view.get(&ISTIO_CNI, "", CNI_NAME)?.map_or(Cni::Missing, Cni::Present),
        false => Cni::NotNeeded,
    };
    let gateway = gateway::ours(view, mesh).map_or_else(|missing| missing, |found| found.verdict);
    Ok(Companions { is_openshift, cni, gateway })
}

/// `Ready` alone says nothing of the CNI. `state` does.
fn health(live: &Object) -> Verdict {
    let (id, state) = (live.id(), live.text("/status/state"));
    match Verdict::of_current_resource(live, &["ReconcileError"]) {
        _ if state == "ReconcileError" => {
            Verdict::Failed(format!("{id} has failed ({})", says(live.condition("Reconciled"))))
        }
        Verdict::Ready(_) if state != "Healthy" => {
            Verdict::Progressing(format!("{id} is not healthy ({})", says(live.condition("DependenciesHealthy"))))
        }
        verdict => verdict,
    }
}

/// An Istio copies its conditions from its revision, and they may speak of that one's previous spec.
fn revision(view: &View, istio: &Object) -> Verdict {
    let generations = Detail::Fields(&[&["metadata", "generation"], &["status", "observedGeneration"]]);
    let live =
        view.find(&Query::all(&ISTIO_REVISION).keeping(generations), "", istio.text("/status/activeRevisionName"));
    let judge = |live: Option<Object>| match live.is_some_and(|it| it.status_is_current()) {
        true => Verdict::Ready(format!("{} is ready", istio.id())),
        false => Verdict::Progressing(format!("the revision of {} has not taken up its spec", istio.id())),
    };
    live.map(judge).into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_current_healthy_state_is_ready() {
        let judge = |state: &str, ready: &str, observed: i64| {
            let conditions = json!([{"type": "Ready", "status": ready}]);
            let status = json!({"state": state, "observedGeneration": observed, "conditions": conditions});
            health(&Object(json!({"metadata": {"generation": 2}, "status": status})))
        };
        assert!(judge("Healthy", "True", 2).is_ready());
        assert!(matches!(judge("Healthy", "True", 1), Verdict::Progressing(_)));
        assert!(matches!(judge("IstioCNINotFound", "True", 2), Verdict::Progressing(_)));
        assert!(matches!(judge("IstiodNotReady", "False", 2), Verdict::Progressing(_)));
        assert!(matches!(judge("ReconcileError", "False", 2), Verdict::Failed(_)));
    }

    #[test]
    fn the_name_decides_then_the_namespace_and_ours_under_an_old_name_is_replaced() {
        let spec = ServiceMeshSpec { management_state: Managed, ..ServiceMeshSpec::default() };
        let istio = |name, namespace: &str| ISTIO.object("", name).with("spec", json!({"namespace": namespace}));
        let all = [istio("a", "elsewhere"), istio("b", "istio-system"), istio("data-science-smcp", "elsewhere")];
        for count in 1..=all.len() {
            assert_eq!(pick(all[..count].to_vec(), &spec).as_ref(), Some(&all[count - 1]));
        }
        assert_eq!(pick(vec![istio("old", "istio-system").with_label(PART_OF, "servicemesh")], &spec), None);
    }
}
