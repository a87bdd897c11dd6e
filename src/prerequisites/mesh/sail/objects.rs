//! The objects of Sail and Service Mesh 3: an Istio, the CNI where it is needed, and an ingress gateway.

use std::collections::BTreeMap;

use dsc_operator_api::services::ServiceMeshSpec;
use dsc_operator_engine::prelude::*;
use k8s_openapi::{
    api::{
        apps::v1::{Deployment, DeploymentSpec},
        core::v1::{
            Capabilities, Container, PodSpec, PodTemplateSpec, SecurityContext, Service, ServiceAccount, ServiceSpec,
        },
    },
    apimachinery::pkg::apis::meta::v1::{LabelSelector, ObjectMeta},
};
use serde_json::json;

use super::{Istio, IstioCNI, health, is_ours};
use crate::{
    platform::{capabilities, rbac},
    prerequisites::mesh::{
        gateway::{self, LABEL, OURS},
        injection,
        observed::{CAPABILITY, Mesh},
    },
};

const CNI_NAMESPACE: &str = "istio-cni";
/// The only name that Sail accepts for an IstioCNI.
const CNI_NAME: &str = "default";

pub struct Facts {
    pub is_openshift: bool,
    pub needs_cni: bool,
    pub cni: Option<IstioCNI>,
    /// The readiness of the ingress gateway that we make.
    pub gateway: Readiness,
}

pub fn observe(view: &View, mesh: &Mesh) -> Fact<Facts> {
    let is_openshift = capabilities::is_openshift(view)?;
    let asked_for =
        mesh.control_plane.clone()?.and_then(|istio| istio.data.at("/spec/values/pilot/cni/enabled").as_bool());
    let needs_cni = asked_for.unwrap_or(is_openshift);
    let cni = if needs_cni { view.get(None, CNI_NAME)? } else { None };
    let gateway = gateway::ours(view, mesh).map_or_else(|missing| missing, |found| found.readiness);
    Ok(Facts { is_openshift, needs_cni, cni, gateway })
}

/// The Istio resource of a Managed mesh. It names no version, so Sail uses its default.
pub fn istio(mesh: &Mesh, pull_secrets: &[String]) -> DynamicObject {
    let mut values = json!({
        // The ports for metrics and for Knative's drain hook are called from outside the mesh.
        "global": {"proxy": {"excludeInboundPorts": "8444,8022"}},
        "meshConfig": {"defaultConfig": {"terminationDrainDuration": "35s"}},
    });
    if !pull_secrets.is_empty() {
        values.set("/global/imagePullSecrets", pull_secrets);
    }
    Istio::manifest(cluster_scoped(&mesh.name), json!({"namespace": mesh.namespace, "values": values}))
}

/// What a Managed mesh needs beside its Istio resource: the ingress gateway, and the CNI if the mesh uses one.
pub fn companions(spec: &ServiceMeshSpec, mesh: &Mesh, facts: &Fact<Facts>) -> Plan {
    let mut plan = Plan::default();
    match facts {
        Ok(facts) => {
            if facts.needs_cni {
                plan.add_behind(mesh.operator_installed(), cni(mesh, facts));
            }
            // A pod that starts before istiod can inject it keeps the image `auto`, and never runs.
            let may_inject = mesh.readiness.clone().and(|| cni_readiness(facts));
            plan.add_behind(Gate::new("mesh ready", may_inject.is_ready()), ingress_gateway(mesh, facts.is_openshift));
            plan.conditions.push(may_inject.and(|| facts.gateway.clone()).condition(CAPABILITY));
        }
        Err(failure) => plan.keep_all(Readiness::from(failure).condition(CAPABILITY)),
    }
    let name = &mesh.name;
    let namespace = &mesh.namespace;
    let wanted = &spec.control_plane.namespace;
    if namespace != wanted {
        let message = format!("Istio {name} is used, which runs in {namespace} and cannot be moved to {wanted}");
        plan.conditions.push(Condition::warning("ControlPlaneInPlace", Reason::OtherNamespace, message));
    }
    plan
}

fn cni_readiness(facts: &Facts) -> Readiness {
    match &facts.cni {
        Some(live) => health(live, &live.status),
        None if facts.needs_cni => Readiness::Progressing(format!("IstioCNI {CNI_NAME} does not exist yet")),
        None => Readiness::Ready("the mesh needs no CNI".into()),
    }
}

fn cni(mesh: &Mesh, facts: &Facts) -> Vec<Desired> {
    let mut spec = json!({"namespace": CNI_NAMESPACE});
    let theirs = mesh.control_plane.iter().flatten().find(|istio| !is_ours(*istio));
    if let Some(version) = theirs.and_then(|istio| istio.data["spec"].get("version")) {
        spec["version"] = version.clone();
    }
    // An Istio that the user made stays when the platform is removed and still needs the CNI, so the CNI stays too.
    let policy = if theirs.is_some() { Policy::CreateAndOrphan } else { Policy::CreateOnce };
    let is_elsewhere = facts.cni.as_ref().is_some_and(|live| live.spec["namespace"] != CNI_NAMESPACE);
    let namespace = (!is_elsewhere).then(|| Desired::namespace(CNI_NAMESPACE, &[]));
    namespace
        .into_iter()
        .chain([Desired::with_policy(policy, IstioCNI::manifest(cluster_scoped(CNI_NAME), spec))])
        .collect()
}

fn ingress_gateway(mesh: &Mesh, is_openshift: bool) -> [Desired; 5] {
    let namespace = &mesh.namespace;
    let metadata = namespaced(&mesh.namespace, OURS);
    let selector = BTreeMap::from([("app", OURS), LABEL].map(|(key, value)| (key.into(), value.into())));
    let service = ServiceSpec {
        // On OpenShift, requests come through Routes.
        type_: Some(if is_openshift { "ClusterIP" } else { "LoadBalancer" }.into()),
        selector: Some(selector.clone()),
        ports: Some(vec![gateway::port("http2", 80, 8080), gateway::port("https", 443, 8443)]),
        ..ServiceSpec::default()
    };
    let mut service = Service { metadata: metadata.clone(), spec: Some(service), status: None };
    // Knative finds the gateway that it is to probe by these labels.
    service.labels_mut().extend(selector.clone());
    let deployment = DeploymentSpec {
        template: gateway_pod(
            injection::pod_labels(mesh.revision.as_deref()).into_iter().chain(selector.clone()).collect(),
        ),
        selector: LabelSelector { match_labels: Some(selector), match_expressions: None },
        ..DeploymentSpec::default()
    };
    // istiod hands a certificate only to a gateway that may read Secrets.
    let account = vec![rbac::service_account(namespace, OURS)];
    let [role, binding] = rbac::in_namespace(namespace, [OURS; 2], &[("", &["secrets"], rbac::READ)], account);
    [
        ServiceAccount { metadata: metadata.clone(), ..ServiceAccount::default() }.into(),
        role,
        binding,
        Desired { initial_fields: &["/spec/type"], ..service.with_label("istio", "ingressgateway").into() },
        Deployment { metadata, spec: Some(deployment), status: None }.into(),
    ]
}

/// istiod's injector turns the empty container into a gateway, so it always has the control plane's version.
fn gateway_pod(labels: BTreeMap<String, String>) -> PodTemplateSpec {
    let security_context = Some(SecurityContext {
        run_as_non_root: Some(true),
        allow_privilege_escalation: Some(false),
        read_only_root_filesystem: Some(true),
        capabilities: Some(Capabilities { add: None, drop: Some(vec!["ALL".into()]) }),
        ..SecurityContext::default()
    });
    let proxy =
        Container { name: "istio-proxy".into(), image: Some("auto".into()), security_context, ..Container::default() };
    let annotations = Some([("inject.istio.io/templates".into(), "gateway".into())].into());
    PodTemplateSpec {
        metadata: Some(ObjectMeta { labels: Some(labels), annotations, ..ObjectMeta::default() }),
        spec: Some(PodSpec { service_account_name: Some(OURS.into()), containers: vec![proxy], ..PodSpec::default() }),
    }
}
