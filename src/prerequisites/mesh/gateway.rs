//! The ingress gateway: the pods through which requests enter the mesh.

use std::collections::BTreeMap;

use dsc_operator_api::{
    ManagementState::{self, Managed},
    services::MeshProvider::{Maistra, Sail},
};
use dsc_operator_engine::{ownership::PART_OF, prelude::*};
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{Service, ServicePort},
    },
    apimachinery::pkg::util::intstr::IntOrString,
};
use kube::core::Expression;

use super::{Mesh, age};

/// The name of the gateway that a Managed Sail mesh gets.
pub const OURS: &str = "knative-ingressgateway";
/// The label of the pods of a gateway that comes with a Managed mesh.
pub const LABEL: (&str, &str) = ("knative", "ingressgateway");

#[derive(Clone, Debug)]
pub struct Gateway {
    pub namespace: String,
    /// Its Service. Service Mesh 2's is the one that Knative assumes.
    pub service: Option<String>,
    /// The labels of its pods.
    pub selector: BTreeMap<String, String>,
    /// Other Services that could have been meant.
    pub passed_over: Vec<ObjectKey>,
    pub readiness: Readiness,
}

/// `chosen` is the user's `namespace/name` or `name`, from the spec's `field`. The error says why there is no gateway.
pub fn observe(
    view: &View,
    mesh: &Mesh,
    state: ManagementState,
    chosen: &str,
    field: &str,
) -> Result<Gateway, Readiness> {
    let remedy = format!("name another in {field}");
    if !mesh.is_located() {
        Err(mesh.readiness.clone())
    } else if !chosen.is_empty() {
        let (namespace, name) =
            chosen.split_once('/').map_or((None, chosen), |(namespace, name)| (Some(namespace), name));
        let missing = format!("the ingress gateway's Service {chosen} does not exist: create it, or correct {field}");
        among(view, Query::all().within(namespace).named(name), missing, &remedy)
    } else if mesh.is(Maistra) {
        let (namespace, readiness) = (mesh.namespace.clone(), mesh.readiness.clone());
        let selector = [(LABEL.0.into(), LABEL.1.into())].into();
        Ok(Gateway { namespace, service: None, selector, passed_over: Vec::new(), readiness })
    } else if mesh.is(Sail) && state == Managed {
        ours(view, mesh)
    } else {
        let missing = format!(
            "the mesh has no ingress gateway: install one whose Service is labelled istio=ingressgateway or \
             istio=ingress, or name its Service in {field}"
        );
        let usual = Expression::In("istio".into(), ["ingressgateway".into(), "ingress".into()].into());
        among(view, Query::all().selecting(usual), missing, &remedy)
    }
}

pub fn ours(view: &View, mesh: &Mesh) -> Result<Gateway, Readiness> {
    let missing = format!("the mesh's ingress gateway {}/{OURS} does not exist yet", mesh.namespace);
    among(view, Query::all().within(&*mesh.namespace).named(OURS), missing, "restore its selector")
}

/// One that we made comes first, as it is in use when its mesh has been handed to the user. Then the oldest.
fn among(view: &View, services: Query, missing: String, remedy: &str) -> Result<Gateway, Readiness> {
    let services = services.keeping(&["/spec/selector", "/metadata/creationTimestamp", "/metadata/labels"]);
    let mut found = view.list::<Service>(services).map_err(Readiness::Unknown)?;
    found.sort_by_key(|service| (service.label(PART_OF).is_none(), age(service)));
    let (service, others) = found.split_first().ok_or(Readiness::Progressing(missing))?;
    let (key, selector) =
        (ObjectKey::of(service), service.spec.clone().and_then(|spec| spec.selector).unwrap_or_default());
    if selector.is_empty() {
        return Err(Readiness::Failed(format!("the ingress gateway's {key} selects no pods: {remedy}")));
    }
    Ok(Gateway {
        readiness: rollout(view, &key, &selector).into(),
        namespace: key.namespace.unwrap_or_default(),
        service: Some(key.name),
        passed_over: others.iter().map(ObjectKey::of).collect(),
        selector,
    })
}

/// Charts put the selector's labels on the Deployment too. One written by hand usually has the Service's name.
fn rollout(view: &View, service: &ObjectKey, selector: &BTreeMap<String, String>) -> Fact<Readiness> {
    let namespace = service.namespace.as_deref();
    let query = selector.iter().fold(Query::all().within(namespace), |query, (key, value)| query.labelled(key, value));
    let (labelled, namesake) = (view.list::<Deployment>(query), view.get(namespace, &service.name));
    let is_selected = |deployment: &Deployment| {
        let labels = deployment.spec.as_ref().and_then(|spec| spec.template.metadata.as_ref()?.labels.as_ref());
        labels.is_some_and(|labels| selector.iter().all(|(key, value)| labels.get(key) == Some(value)))
    };
    let behind = labelled?.into_iter().chain(namesake?).filter(is_selected);
    let rollouts = behind.map(|deployment| Readiness::of_deployment("the ingress gateway's", &deployment));
    let none = || Readiness::Progressing(format!("the ingress gateway's {service} has no Deployment behind it"));
    Ok(rollouts.max_by_key(Readiness::is_ready).unwrap_or_else(none))
}

/// A port of a Service in front of a gateway's pods.
pub fn port(name: &str, port: i32, target: i32) -> ServicePort {
    let (name, protocol, target_port) = (Some(name.into()), Some("TCP".into()), Some(IntOrString::Int(target)));
    ServicePort { name, protocol, port, target_port, ..ServicePort::default() }
}
