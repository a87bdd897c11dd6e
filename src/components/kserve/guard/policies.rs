//! What keeps callers from going round a guard, and controllers from dropping one.

use std::collections::BTreeSet;

use dsc_operator_engine::{object::gvk, prelude::*};
use k8s_openapi::{
    api::{
        admissionregistration::v1::{MatchResources, Validation},
        apps::v1::Deployment,
        networking::v1::{
            NetworkPolicy, NetworkPolicyIngressRule, NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec,
        },
    },
    apimachinery::pkg::{
        apis::meta::v1::{LabelSelector, LabelSelectorRequirement},
        util::intstr::IntOrString,
    },
};
use kube::core::Expression;

use super::{
    GUARDED,
    parts::Model,
    wiring::{CONTAINER, PROXY_METRICS_PORTS},
};
use crate::{components::kserve::auth::refusals, guard::port_for};

const ADMISSION_POLICY: &str = "guards.dsc-operator.opendatahub.io";
/// The admission policy and its binding.
pub const OF_ADMISSION: Selection = Selection::Label(GUARDED, "policy");
/// Those on which Knative's sidecar takes requests, which it hands to the guard.
const QUEUE_PORTS: [u16; 3] = [8012, 8013, 8112];

fn is_guarded() -> LabelSelectorRequirement {
    LabelSelectorRequirement { key: GUARDED.into(), operator: "Exists".into(), values: None }
}

pub fn network_policy_name(model: &Model) -> String {
    format!("{}-{}-guard", model.name, model.kind.api().kind.to_lowercase())
}

/// Opens the model's guarded pods only on the guard's ports for these `server_ports`, and on those of the proxies before
/// it. The model's own pods reach each other on any port, as one that runs on several nodes must.
pub fn network_policy(model: &Model, server_ports: &BTreeSet<u16>) -> NetworkPolicy {
    let of_proxies = QUEUE_PORTS.into_iter().chain(PROXY_METRICS_PORTS).filter(|port| !server_ports.contains(port));
    let port = |port: u16| NetworkPolicyPort {
        port: Some(IntOrString::Int(port.into())),
        protocol: Some("TCP".into()),
        end_port: None,
    };
    let ports = server_ports.iter().copied().map(port_for).chain(of_proxies).map(port).collect();
    let own_pods = NetworkPolicyPeer { pod_selector: Some(model.selector()), ..NetworkPolicyPeer::default() };
    let spec = NetworkPolicySpec {
        pod_selector: Some(LabelSelector { match_expressions: Some(vec![is_guarded()]), ..model.selector() }),
        policy_types: Some(vec!["Ingress".into()]),
        ingress: Some(vec![
            NetworkPolicyIngressRule { from: None, ports: Some(ports) },
            NetworkPolicyIngressRule { from: Some(vec![own_pods]), ports: None },
        ]),
        egress: None,
    };
    let mut metadata = namespaced(&model.namespace, &network_policy_name(model));
    metadata.labels = Some([(GUARDED.into(), "true".into())].into());
    NetworkPolicy { metadata, spec: Some(spec) }
}

/// Knative puts its own template back into a Deployment, and keeps the labels. Should the hook not be registered, as
/// after KServe's removal, this refuses that write.
pub fn of_admission() -> [Desired; 2] {
    let guarded = LabelSelector { match_expressions: Some(vec![is_guarded()]), match_labels: None };
    let validation = Validation {
        expression: format!(
            "!object.metadata.?labels[?'{GUARDED}'].hasValue() \
             || object.spec.template.spec.containers.exists(it, it.name == '{CONTAINER}')"
        ),
        message: Some(format!(
            "without its guard anyone could call this model: to allow that, remove the label {GUARDED}"
        )),
        ..Validation::default()
    };
    let resources = MatchResources { object_selector: Some(guarded), ..refusals::writes_of("apps", &["deployments"]) };
    refusals::policy(ADMISSION_POLICY, resources, vec![validation])
        .map(|desired| Desired { object: desired.object.with_label(GUARDED, "policy"), ..desired })
}

/// Selects what is wired to a guard.
pub fn guarded() -> Query {
    Query::all().selecting(Expression::Exists(GUARDED.into()))
}

pub fn guarded_deployments(view: &View) -> Fact<Vec<DynamicObject>> {
    view.list_dynamic(&gvk::<Deployment>(), guarded().keeping(&["/metadata/labels"]).rate_limited())
}
