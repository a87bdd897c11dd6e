//! What a cluster has that a platform could build on.

use dsc_operator_api::{
    ManagementState::{Managed, Unmanaged},
    components::KserveSpec,
    dsc::DataScienceCluster,
    dsci::DSCInitialization,
    services::{MeshProvider, ServiceMeshSpec},
};
use dsc_operator_engine::{Role, object::gvk, prelude::*};
use k8s_openapi::api::networking::v1::IngressClass;
use serde::Deserialize;
use serde_json::json;

use crate::{
    components::kserve::{Gateway, Running, lifecycle::adoption::Kept},
    platform::{capabilities, patches},
    prerequisites::{
        evidence,
        evidence::Found,
        knative, mesh,
        mesh::{gateway, maistra::ServiceMeshControlPlane},
    },
};

pub const KSERVE: &str = "/spec/components/kserve";

#[derive(Default)]
pub struct Survey {
    pub has_operator: bool,
    pub is_openshift: bool,
    pub has_olm: bool,
    pub mesh: Mesh,
    pub knative: Knative,
    pub control_planes: Found,
    pub gateways: Found,
    /// The default IngressClass, or else the first by name.
    pub ingress_class: Option<String>,
    pub kserve: Option<Running>,
    /// The fields, mirrors and patches that preserve that KServe's settings when it is adopted.
    pub kept: Kept,
    pub dsci: Option<DynamicObject>,
    pub dsc: Option<DynamicObject>,
}

#[derive(Default, PartialEq)]
pub enum Mesh {
    #[default]
    Absent,
    /// A mesh operator is installed, and the user runs no control plane of their own.
    Operator,
    Running {
        name: String,
        namespace: String,
        /// Why the mesh has no ingress gateway that can be used, if it has none.
        lack: Option<String>,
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
    // These are read before any may fail, so that their lists start together.
    let (dsci, dsc) = (active(gvk::<DSCInitialization>()), active(gvk::<DataScienceCluster>()));
    let (kserve, knative, classes) = (Running::find(view), knative(view), view.list::<IngressClass>(Query::all()));
    let control_planes = evidence::find::<ServiceMeshControlPlane>(view, Query::all());
    let gateways = evidence::find::<Gateway>(view, Query::all());
    let mesh = mesh(view, control_planes.as_ref().ok().and_then(|found| found.counted.first()));

    let (mut dsci, dsc, kserve, classes) = (dsci?, dsc?, kserve?, classes?);
    if let Some(patches) = dsci.as_mut().and_then(|dsci| dsci.data.pointer_mut("/spec/patches")) {
        *patches = json!(patches::read(view)?);
    }
    let asked = dsc.as_ref().and_then(|dsc| KserveSpec::deserialize(dsc.data.at(KSERVE)).ok()).unwrap_or_default();
    let kept = kserve.as_ref().map(|running| Kept::observe(view, &running.namespace, &asked)).transpose()?;
    let is_default =
        |class: &IngressClass| class.annotation("ingressclass.kubernetes.io/is-default-class") == Some("true");
    Ok(Survey {
        has_operator: view.serves::<DataScienceCluster>()?,
        is_openshift: capabilities::is_openshift(view)?,
        has_olm: capabilities::has_olm(view)?,
        control_planes: control_planes?,
        mesh: mesh?,
        knative: knative?,
        gateways: gateways?,
        ingress_class: classes
            .iter()
            .min_by_key(|class| (!is_default(class), class.name_any()))
            .map(|it| it.name_any()),
        kserve,
        kept: kept.unwrap_or_default(),
        dsci,
        dsc,
    })
}

fn mesh(view: &View, control_plane: Option<&ObjectKey>) -> Fact<Mesh> {
    if mesh::has_own_control_plane(view)? {
        return Ok(Mesh::Operator);
    }
    let mut spec = ServiceMeshSpec { management_state: Unmanaged, ..ServiceMeshSpec::default() };
    // Service Mesh 2 is the only kind that is looked for by its name.
    if let Some(found) = control_plane {
        spec.control_plane.name = found.name.clone();
        spec.control_plane.namespace = found.namespace.clone().unwrap_or_default();
    }
    let found = mesh::observe(view, &spec, None);
    if found.control_plane.clone()?.is_none() && !found.is(MeshProvider::Istio) {
        let has_operator = mesh::existing(view, &ServiceMeshSpec { management_state: Managed, ..spec })?.is_some();
        return Ok(if has_operator { Mesh::Operator } else { Mesh::Absent });
    }
    let lack = match gateway::observe(view, &found, Unmanaged, "", "serving.ingressGateway.service") {
        Ok(_) => None,
        Err(Readiness::Unknown(failure)) => return Err(failure),
        Err(Readiness::Absent(why) | Readiness::Progressing(why) | Readiness::Ready(why) | Readiness::Failed(why)) => {
            Some(why)
        }
    };
    Ok(Mesh::Running { name: found.name, namespace: found.namespace, lack })
}

fn knative(view: &View) -> Fact<Knative> {
    let found = knative::unmanaged(view, "")?;
    Ok(match found.readiness {
        Readiness::Absent(_) if knative::has_operator(view)? => Knative::Operator,
        Readiness::Absent(_) => Knative::Absent,
        _ => Knative::Running { is_off_istio: found.is_off_istio },
    })
}
