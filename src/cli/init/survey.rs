//! What a cluster has that a platform could build on.

use dsc_operator_api::{
    ManagementState::{Managed, Unmanaged},
    dsc::DataScienceCluster,
    dsci::DSCInitialization,
    services::{MeshProvider, ServiceMeshSpec},
};
use dsc_operator_engine::{Role, object::gvk, prelude::*};
use k8s_openapi::api::networking::v1::IngressClass;

use crate::{
    components::kserve::{Gateway, Running},
    platform::capabilities,
    prerequisites::{
        knative,
        mesh::{self, gateway, maistra::ServiceMeshControlPlane},
    },
};

#[derive(Default)]
pub struct Survey {
    pub is_openshift: bool,
    pub has_olm: bool,
    pub mesh: Mesh,
    pub knative: Knative,
    /// The oldest, as `namespace/name`.
    pub gateway: Option<String>,
    /// The default one, or else the first.
    pub ingress_class: Option<String>,
    pub kserve: Option<Running>,
    pub dsci: Option<DynamicObject>,
    pub dsc: Option<DynamicObject>,
}

#[derive(Default, PartialEq)]
pub enum Mesh {
    #[default]
    Absent,
    /// It has no control plane but the platform's.
    Operator,
    Running {
        name: String,
        namespace: String,
        has_gateway: bool,
    },
}

#[derive(Default, PartialEq)]
pub enum Knative {
    #[default]
    Absent,
    Operator,
    Running {
        is_off_istio: bool,
    },
}

pub fn take(view: &View) -> Fact<Survey> {
    let active = |kind| Ok::<_, Failure>(Role::active(view.list_dynamic(&kind, Query::all())?));
    let gateways = view.list::<Gateway>(Query::all())?;
    let gateway = gateways.iter().min_by_key(|live| (live.creation_timestamp(), ObjectKey::of(*live)));
    let classes = view.list::<IngressClass>(Query::all())?;
    let is_default =
        |class: &IngressClass| class.annotation("ingressclass.kubernetes.io/is-default-class") == Some("true");
    Ok(Survey {
        is_openshift: capabilities::is_openshift(view)?,
        has_olm: capabilities::has_olm(view)?,
        mesh: mesh(view)?,
        knative: knative(view)?,
        gateway: gateway.map(|live| format!("{}/{}", live.namespace().unwrap_or_default(), live.name_any())),
        ingress_class: classes
            .iter()
            .min_by_key(|class| (!is_default(class), class.name_any()))
            .map(|it| it.name_any()),
        kserve: Running::find(view)?,
        dsci: active(gvk::<DSCInitialization>())?,
        dsc: active(gvk::<DataScienceCluster>())?,
    })
}

fn mesh(view: &View) -> Fact<Mesh> {
    if mesh::has_own_control_plane(view)? {
        return Ok(Mesh::Operator);
    }
    let mut spec = ServiceMeshSpec { management_state: Unmanaged, ..ServiceMeshSpec::default() };
    // Service Mesh 2 is the only kind that is looked for by its name.
    if let Some(found) = view.list::<ServiceMeshControlPlane>(Query::all())?.iter().min_by_key(|it| ObjectKey::of(*it))
    {
        spec.control_plane.name = found.name_any();
        spec.control_plane.namespace = found.namespace().unwrap_or_default();
    }
    let found = mesh::observe(view, &spec, None);
    if found.control_plane.clone()?.is_none() && !found.is(MeshProvider::Istio) {
        let has_operator = mesh::existing(view, &ServiceMeshSpec { management_state: Managed, ..spec })?.is_some();
        return Ok(if has_operator { Mesh::Operator } else { Mesh::Absent });
    }
    let has_gateway = gateway::observe(view, &found, Unmanaged, "", "").is_ok();
    Ok(Mesh::Running { name: found.name, namespace: found.namespace, has_gateway })
}

fn knative(view: &View) -> Fact<Knative> {
    let found = knative::unmanaged(view, "")?;
    Ok(match found.readiness {
        Readiness::Absent(_) if knative::has_operator(view)? => Knative::Operator,
        Readiness::Absent(_) => Knative::Absent,
        _ => Knative::Running { is_off_istio: found.is_off_istio },
    })
}
