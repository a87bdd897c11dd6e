//! The ingress gateway: the pods through which requests enter the mesh.

use std::collections::BTreeMap;

use dsc_operator_api::{
    ManagementState::{self, Managed},
    services::MeshProvider::{Maistra, Sail},
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{Service, ServicePort},
    },
    apimachinery::pkg::util::intstr::IntOrString,
};
use kube::core::Expression;

use super::observed::Mesh;
use crate::prerequisites::{evidence, knative};

/// The name of the gateway that a Managed Sail mesh gets.
pub const OURS: &str = "knative-ingressgateway";
/// The label of the pods of a gateway that comes with a Managed mesh.
pub const LABEL: (&str, &str) = ("knative", "ingressgateway");

#[derive(Clone, Debug)]
pub struct Gateway {
    pub namespace: String,
    /// The name of the gateway's Service. `None` for Service Mesh 2's own gateway, whose name Knative assumes by
    /// default.
    pub service: Option<String>,
    /// The labels of its pods.
    pub selector: BTreeMap<String, String>,
    /// Other Services that could have been meant.
    pub passed_over: Vec<ObjectKey>,
    /// The gateway is used only because Knative's settings already point to it. The spec does not name it, and nothing
    /// shows that an admin made it.
    pub is_unnamed: bool,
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
        match namespace {
            Some(namespace) => named(view, namespace, name, missing, &remedy),
            None => search(view, mesh, Query::all().named(name), missing, &remedy),
        }
    } else if mesh.is(Maistra) {
        let namespace = mesh.namespace.clone();
        let readiness = mesh.readiness.clone();
        let selector = [(LABEL.0.into(), LABEL.1.into())].into();
        Ok(Gateway { namespace, service: None, selector, passed_over: Vec::new(), is_unnamed: false, readiness })
    } else if mesh.is(Sail) && state == Managed {
        ours(view, mesh)
    } else {
        let missing = format!(
            "the mesh has no ingress gateway: install one in {} whose Service is labelled \
             istio=ingressgateway or istio=ingress, or name its Service in {field}",
            mesh.namespace
        );
        let usual = Expression::In("istio".into(), ["ingressgateway".into(), "ingress".into()].into());
        search(view, mesh, Query::all().selecting(usual), missing, &remedy)
    }
}

pub fn ours(view: &View, mesh: &Mesh) -> Result<Gateway, Readiness> {
    let missing = format!("the mesh's ingress gateway {}/{OURS} does not exist yet", mesh.namespace);
    named(view, &mesh.namespace, OURS, missing, "restore its selector")
}

/// Chooses among the Services that `services` selects. The gateway that Knative already uses comes first, so that
/// installing another moves no traffic. Next comes one in the control plane's namespace.
fn search(view: &View, mesh: &Mesh, services: Query, missing: String, remedy: &str) -> Result<Gateway, Readiness> {
    let found = evidence::find::<Service>(view, services);
    let running = knative::running_spec(view).map_err(Readiness::Unknown)?;
    let found = found.map_err(Readiness::Unknown)?;
    let namespace_of = |key: &ObjectKey| key.namespace.clone().unwrap_or_default();
    let is_in_use = |key: &&ObjectKey| {
        let address = running["config"]["istio"][address_key()].as_str().unwrap_or_default();
        address.starts_with(&format!("{}.{}.svc.", key.name, namespace_of(key)))
    };
    let in_use = found.counted.iter().chain(&found.candidates).find(is_in_use);
    let nearest = found.counted.iter().min_by_key(|key| (namespace_of(key) != mesh.namespace, key.name != OURS));
    let chosen = in_use.or(nearest).ok_or_else(|| Readiness::Progressing(format!("{missing}{}", found.offer())))?;
    Ok(Gateway {
        passed_over: found.counted.iter().filter(|key| *key != chosen).cloned().collect(),
        is_unnamed: !found.counted.contains(chosen),
        ..named(view, &namespace_of(chosen), &chosen.name, missing, remedy)?
    })
}

/// The key in Knative's settings for Istio under which it has the gateway's [`address`].
pub fn address_key() -> String {
    format!("gateway.{}.{}", knative::NAMESPACE, knative::INGRESS_GATEWAY)
}

pub fn address(namespace: &str, service: &str) -> String {
    format!("{service}.{namespace}.svc.cluster.local")
}

fn named(view: &View, namespace: &str, name: &str, missing: String, remedy: &str) -> Result<Gateway, Readiness> {
    let query = Query::all().within(namespace).named(name).keeping(&["/spec/selector"]);
    let service = view
        .find::<Service>(query, Some(namespace), name)
        .map_err(Readiness::Unknown)?
        .ok_or(Readiness::Progressing(missing))?;
    let key = ObjectKey::of(&service);
    let selector = service.spec.and_then(|spec| spec.selector).unwrap_or_default();
    if selector.is_empty() {
        return Err(Readiness::Failed(format!("the ingress gateway's {key} selects no pods: {remedy}")));
    }
    Ok(Gateway {
        readiness: rollout(view, &key, &selector).into(),
        namespace: namespace.into(),
        service: Some(name.into()),
        passed_over: Vec::new(),
        is_unnamed: false,
        selector,
    })
}

/// The readiness of the Deployment behind a Service. It is looked for by the selector's labels, which Helm charts also
/// put on the Deployment, and by the Service's name, which a hand-written Deployment usually has.
fn rollout(view: &View, service: &ObjectKey, selector: &BTreeMap<String, String>) -> Fact<Readiness> {
    let namespace = service.namespace.as_deref();
    let query = selector.iter().fold(Query::all().within(namespace), |query, (key, value)| query.labelled(key, value));
    let labelled = view.list::<Deployment>(query);
    let namesake = view.get(namespace, &service.name);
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
    let name = Some(name.into());
    let protocol = Some("TCP".into());
    let target_port = Some(IntOrString::Int(target));
    ServicePort { name, protocol, port, target_port, ..ServicePort::default() }
}
