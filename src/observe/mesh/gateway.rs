//! The ingress gateway: the pods through which requests enter the mesh.

use dsc_operator_api::{
    ManagementState::{self, Managed},
    services::MeshProvider::{Maistra, Sail},
};
use serde_json::{Map, Value};

use super::{Mesh, age, maistra::GATEWAY_LABEL};
use crate::{
    kinds::{DEPLOYMENT, SERVICE},
    marks::PART_OF,
    object::{Id, Object},
    observe::{Detail, Fact, Query, Verdict, View},
};

/// The name of the gateway that a Managed Sail mesh gets.
pub const OURS: &str = "knative-ingressgateway";
pub const FIELD: &str = "spec.components.kserve.serving.ingressGateway.service";

#[derive(Clone, Debug)]
pub struct Gateway {
    pub namespace: String,
    /// Its Service. Service Mesh 2's is the one that Knative assumes.
    pub service: Option<String>,
    /// The labels of its pods.
    pub selector: Map<String, Value>,
    /// Other Services that could have been meant.
    pub passed_over: Vec<Id>,
    pub verdict: Verdict,
}

/// `chosen` is the user's `namespace/name` or `name`. The error says why there is no gateway.
pub fn observe(view: &View, mesh: &Mesh, state: ManagementState, chosen: &str) -> Result<Gateway, Verdict> {
    if !mesh.is_located() {
        Err(mesh.verdict.clone())
    } else if !chosen.is_empty() {
        let (namespace, name) = chosen.split_once('/').unwrap_or(("", chosen));
        let missing = format!("the ingress gateway's Service {chosen} does not exist: create it, or correct {FIELD}");
        among(view, Query::all(&SERVICE).within(namespace).named(name), missing)
    } else if mesh.is(Maistra) {
        let selector = Map::from_iter([(GATEWAY_LABEL.0.into(), GATEWAY_LABEL.1.into())]);
        let (namespace, verdict) = (mesh.namespace.clone(), mesh.verdict.clone());
        Ok(Gateway { namespace, service: None, selector, passed_over: Vec::new(), verdict })
    } else if mesh.is(Sail) && state == Managed {
        ours(view, mesh)
    } else {
        let missing = format!(
            "the mesh has no ingress gateway: install one whose Service is labelled istio=ingressgateway or \
             istio=ingress, or name its Service in {FIELD}"
        );
        among(view, Query::all(&SERVICE).labelled("istio in (ingressgateway,ingress)"), missing)
    }
}

pub(super) fn ours(view: &View, mesh: &Mesh) -> Result<Gateway, Verdict> {
    let missing = format!("the mesh's ingress gateway {}/{OURS} does not exist yet", mesh.namespace);
    among(view, Query::all(&SERVICE).within(&mesh.namespace).named(OURS), missing)
}

/// One that we made comes first, as it is in use when its mesh has been handed to the user. Then the oldest.
fn among(view: &View, services: Query, missing: String) -> Result<Gateway, Verdict> {
    const FIELDS: &[&[&str]] =
        &[&["spec", "selector"], &["metadata", "creationTimestamp"], &["metadata", "labels", PART_OF]];
    let mut found = view.list(&services.keeping(Detail::Fields(FIELDS))).map_err(Verdict::Unknown)?;
    found.sort_by_key(|it| (it.label(PART_OF).is_none(), age(it)));
    let (service, others) = found.split_first().ok_or(Verdict::Progressing(missing))?;
    let Some(selector) = service.at("/spec/selector").as_object().filter(|it| !it.is_empty()) else {
        let id = service.id();
        return Err(Verdict::Failed(format!("the ingress gateway's {id} selects no pods: name another in {FIELD}")));
    };
    Ok(Gateway {
        namespace: service.namespace().into(),
        service: Some(service.name().into()),
        selector: selector.clone(),
        passed_over: others.iter().map(Object::id).collect(),
        verdict: rollout(view, service, selector).into(),
    })
}

/// Charts put the selector's labels on the Deployment too. One written by hand usually has the Service's name.
fn rollout(view: &View, service: &Object, selector: &Map<String, Value>) -> Fact<Verdict> {
    let labels: Vec<_> =
        selector.iter().map(|(key, value)| format!("{key}={}", value.as_str().unwrap_or(""))).collect();
    let labelled = view.list(&Query::all(&DEPLOYMENT).within(service.namespace()).labelled(&labels.join(",")));
    let namesake = view.get(&DEPLOYMENT, service.namespace(), service.name());
    let is_selected = |it: &Object| {
        selector.iter().all(|(key, value)| it.at("/spec/template/metadata/labels").get(key) == Some(value))
    };
    let behind = labelled?.into_iter().chain(namesake?).filter(is_selected);
    let best = behind.map(|it| Verdict::of_deployment("the ingress gateway's", &it)).max_by_key(Verdict::is_ready);
    Ok(best.unwrap_or_else(|| {
        Verdict::Progressing(format!("the ingress gateway's {} has no Deployment behind it", service.id()))
    }))
}
