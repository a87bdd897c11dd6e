//! The objects of Sail and Service Mesh 3: an Istio, the CNI where it is needed, and an ingress gateway.

use dsc_operator_api::services::ServiceMeshSpec;
use serde_json::{Map, json};

use super::{CAPABILITY, OPERATOR_INSTALLED, injection};
use crate::{
    kinds::{DEPLOYMENT, ISTIO, ISTIO_CNI, ROLE, ROLE_BINDING, SERVICE, SERVICE_ACCOUNT},
    object::Object,
    observe::{
        Fact, Verdict,
        mesh::{
            Mesh,
            gateway::OURS,
            maistra::GATEWAY_LABEL,
            sail::{CNI_NAME, Cni, Companions, is_ours},
        },
    },
    plan::{Desired, Finding, Level, Plan, Policy},
};

const CNI_NAMESPACE: &str = "istio-cni";

/// Plans all that goes with the Istio, and returns that. Its version is left to the operator's default.
pub fn plan(plan: &mut Plan, spec: &ServiceMeshSpec, mesh: &Mesh, companions: &Fact<Companions>) -> Object {
    match companions {
        Ok(Companions { is_openshift, cni: live_cni, gateway: rollout }) => {
            plan.stage(OPERATOR_INSTALLED, mesh.operator.is_ready(), cni(mesh, live_cni));
            // A pod that starts before istiod can inject it keeps the image `auto`, and never runs.
            let may_inject = mesh.verdict.clone().and(|| live_cni.verdict());
            plan.stage("mesh ready", may_inject.is_ready(), gateway(mesh, *is_openshift));
            plan.findings.push(Finding::of(CAPABILITY, &may_inject.and(|| rollout.clone())));
        }
        Err(failure) => plan.lacks(Finding::of(CAPABILITY, &Verdict::Unknown(failure.clone()))),
    }
    let (name, namespace, wanted) = (&mesh.name, &mesh.namespace, &spec.control_plane.namespace);
    if namespace != wanted {
        let message = format!("Istio {name} is used, which runs in {namespace} and cannot be moved to {wanted}");
        plan.findings.push(Finding::new(Level::Warning, "ControlPlaneInPlace", "OtherNamespace", message));
    }
    let values = json!({
        // The ports for metrics and for Knative's drain hook are called from outside the mesh.
        "global": {"proxy": {"excludeInboundPorts": "8444,8022"}},
        "meshConfig": {"defaultConfig": {"terminationDrainDuration": "35s"}},
    });
    ISTIO.object("", name).with("spec", json!({"namespace": namespace, "values": values}))
}

fn cni(mesh: &Mesh, live: &Cni) -> Vec<Desired> {
    let mut object = ISTIO_CNI.object("", CNI_NAME).with("spec", json!({"namespace": CNI_NAMESPACE}));
    let theirs = mesh.control_plane.iter().flatten().find(|istio| !is_ours(istio));
    if let Some(version) = theirs.and_then(|istio| istio.at("/spec/version").as_str()) {
        object.set(&["spec", "version"], version);
    }
    // The user's Istio outlives us, and would not work without it.
    let desired = Desired::new(if theirs.is_some() { Policy::CreateOnly } else { Policy::Seeded }, object);
    match live {
        Cni::NotNeeded => Vec::new(),
        Cni::Present(live) if live.text("/spec/namespace") != CNI_NAMESPACE => vec![desired],
        _ => vec![Desired::namespace(CNI_NAMESPACE, &[]), desired],
    }
}

/// istiod's injector turns the empty container into a gateway, so it always has the control plane's version.
fn gateway(mesh: &Mesh, is_openshift: bool) -> [Desired; 5] {
    let namespace = &mesh.namespace;
    let selector = Map::from_iter([("app", OURS), GATEWAY_LABEL].map(|(key, value)| (key.into(), value.into())));
    let mut labels = injection::pod_labels(mesh.revision.as_deref());
    labels.extend(selector.clone());
    let unprivileged = json!({
        "runAsNonRoot": true, "allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]},
    });
    let pod = json!({
        "metadata": {"labels": labels, "annotations": {"inject.istio.io/templates": "gateway"}},
        "spec": {
            "serviceAccountName": OURS,
            "containers": [{"name": "istio-proxy", "image": "auto", "securityContext": unprivileged}],
        },
    });
    let ports = [("http2", 80, 8080), ("https", 443, 8443)]
        .map(|(name, port, target)| json!({"name": name, "protocol": "TCP", "port": port, "targetPort": target}));
    // On OpenShift, requests come through Routes.
    let exposure = if is_openshift { "ClusterIP" } else { "LoadBalancer" };
    let service = SERVICE
        .object(namespace, OURS)
        .with_label("istio", "ingressgateway")
        .with("spec", json!({"type": exposure, "selector": selector, "ports": ports}));
    // istiod hands a certificate only to a gateway that may read Secrets.
    let rules = json!([{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list", "watch"]}]);
    let binding = ROLE_BINDING
        .object(namespace, OURS)
        .with("roleRef", json!({"apiGroup": ROLE.group(), "kind": ROLE.name, "name": OURS}))
        .with("subjects", json!([{"kind": SERVICE_ACCOUNT.name, "name": OURS, "namespace": namespace}]));
    [
        SERVICE_ACCOUNT.object(namespace, OURS).into(),
        ROLE.object(namespace, OURS).with("rules", rules).into(),
        binding.into(),
        Desired { initial: &["/spec/type"], ..service.into() },
        DEPLOYMENT
            .object(namespace, OURS)
            .with("spec", json!({"selector": {"matchLabels": selector}, "template": pod}))
            .into(),
    ]
}
