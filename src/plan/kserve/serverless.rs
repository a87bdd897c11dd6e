//! Knative on the mesh: membership and gateways when the mesh is ready, then the KnativeServing.

use dsc_operator_api::{components::Serving, dsci::DsciSpec};
use serde_json::{Map, Value, json};

use super::SERVING;
use crate::{
    kinds::{ISTIO_GATEWAY, KNATIVE_SERVING, SECRET, SERVICE},
    marks,
    object::Object,
    observe::{
        Verdict,
        kserve::{KNATIVE_NAMESPACE, Serverless, certificate_name},
    },
    plan::{Desired, Finding, Plan, Release, mesh::maistra},
};

pub const DEPENDENCY: &str = "serverless";
const MESH: &str = "MeshAvailable";
const KNATIVE: &str = "KnativeAvailable";

/// Says whether KServe's controller may start.
pub fn plan(plan: &mut Plan, serving: &Serving, platform: &DsciSpec, facts: &Serverless) -> bool {
    let mesh_namespace = &platform.service_mesh.control_plane.namespace;
    let (mesh_is_ready, may_use_knative) = (facts.mesh.verdict.is_ready(), facts.knative_operator.is_ready());
    let stages = plan.stages.len();
    explain(plan, facts);

    if !facts.has_olm {
        plan.at_once([Desired::namespace(KNATIVE_NAMESPACE, &[])]);
    }
    match &facts.certificate {
        Ok(Some(secret)) => plan.stage("mesh operator installed", facts.mesh.operator.is_ready(), [secret.clone()]),
        // The user may have put their certificate into the Secret that we made.
        Ok(None) => plan.released.push(Release::Object(SECRET.id(mesh_namespace, certificate_name(serving)))),
        Err(missing) => plan.lacks(missing.clone().under(SERVING)),
    }
    let mut in_knatives_namespace =
        vec![maistra::member(&platform.service_mesh, KNATIVE_NAMESPACE), knative_local_gateway().into()];
    match &facts.domain {
        Ok(domain) => in_knatives_namespace.push(ingress_gateway(domain, certificate_name(serving)).into()),
        Err(missing) => plan.lacks(missing.clone().under(SERVING)),
    }
    plan.stage("mesh ready", mesh_is_ready, local_addresses(mesh_namespace));
    plan.stage("mesh ready", mesh_is_ready && may_use_knative, in_knatives_namespace);
    // Any earlier, and Knative's pods would start without sidecars.
    let has_joined = mesh_is_ready && facts.member.is_ready();
    plan.stage("member ready", has_joined && may_use_knative, [knative_serving(&serving.name, mesh_namespace)]);

    for desired in
        plan.stages[stages..].iter_mut().flat_map(|stage| &mut stage.objects).filter(|it| it.policy.is_owned())
    {
        desired.object.set(&["metadata", "labels", marks::DEPENDENCY], DEPENDENCY);
    }
    has_joined && facts.knative.is_ready()
}

/// A condition for each prerequisite, and upstream's `ServingAvailable`, with its reasons, as their sum.
fn explain(plan: &mut Plan, facts: &Serverless) {
    let awaits_member = facts.mesh.verdict.is_ready() && facts.knative_operator.is_ready() && !facts.member.is_ready();
    let mesh = if awaits_member { &facts.member } else { &facts.mesh.verdict };
    let prerequisites = [(MESH, mesh, "ServiceMeshNotReady"), (KNATIVE, &facts.knative, "KnativeNotReady")];
    plan.findings.extend(prerequisites.map(|(name, verdict, _)| Finding::of(name, verdict)));
    plan.findings.extend(prerequisites.map(|(_, verdict, unready)| match verdict {
        Verdict::Absent(_) => Finding::of(SERVING, verdict).because("Error"),
        Verdict::Progressing(_) | Verdict::Failed(_) => Finding::of(SERVING, verdict).because(unready),
        Verdict::Ready(_) | Verdict::Unknown(_) => Finding::of(SERVING, verdict),
    }));
}

fn gateway(namespace: &str, name: &str, port: u16, host: &str, tls: Value) -> Object {
    let server = json!({"port": {"number": port, "name": "https", "protocol": "HTTPS"}, "hosts": [host], "tls": tls});
    ISTIO_GATEWAY
        .object(namespace, name)
        .with("spec", json!({"selector": maistra::gateway_selector(), "servers": [server]}))
}

fn ingress_gateway(domain: &str, secret: &str) -> Object {
    gateway(
        KNATIVE_NAMESPACE,
        "knative-ingress-gateway",
        443,
        domain,
        json!({"mode": "SIMPLE", "credentialName": secret}),
    )
}

fn knative_local_gateway() -> Object {
    gateway(KNATIVE_NAMESPACE, "knative-local-gateway", 8081, "*.svc.cluster.local", json!({"mode": "ISTIO_MUTUAL"}))
}

/// What callers inside the cluster use, beside the gateway's pods.
fn local_addresses(namespace: &str) -> [Desired; 3] {
    let service = |name: &str, port_name: &str, port: u16, target: u16| {
        let ports = json!([{"name": port_name, "protocol": "TCP", "port": port, "targetPort": target}]);
        SERVICE
            .object(namespace, name)
            .with_label("experimental.istio.io/disable-gateway-port-translation", "true")
            .with("spec", json!({"type": "ClusterIP", "selector": maistra::gateway_selector(), "ports": ports}))
    };
    let kserve = gateway(namespace, "kserve-local-gateway", 8445, "default.host", json!({"mode": "ISTIO_MUTUAL"}));
    [
        // odh-model-controller adds a server for each model.
        Desired { initial: &["/spec/servers"], ..kserve.into() },
        service("kserve-local-gateway", "https", 443, 8445).into(),
        service("knative-local-gateway", "http2", 80, 8081).into(),
    ]
}

fn knative_serving(name: &str, mesh_namespace: &str) -> Object {
    let sidecar = json!({"sidecar.istio.io/inject": "true", "sidecar.istio.io/rewriteAppHTTPProbers": "true"});
    let filter_secrets = json!([{"name": "ENABLE_SECRET_INFORMER_FILTERING_BY_CERT_UID", "value": "true"}]);
    let pod_fields = [
        "affinity",
        "nodeselector",
        "tolerations",
        "persistent-volume-write",
        "persistent-volume-claim",
        "schedulername",
    ];
    let features = pod_fields
        .map(|field| format!("kubernetes.podspec-{field}"))
        .into_iter()
        .chain(["multi-container-probing".into()]);
    let spec = json!({
        "ingress": {"istio": {"enabled": true}},
        "workloads": [
            {"name": "activator", "annotations": sidecar},
            {"name": "autoscaler", "annotations": sidecar},
            {"name": "net-istio-controller", "env": [{"container": "controller", "envVars": filter_secrets}]},
        ],
        "config": {
            "autoscaler": {"allow-zero-initial-scale": "true"},
            "features": features.map(|feature| (feature, json!("enabled"))).collect::<Map<_, _>>(),
            "istio": {
                "local-gateway.knative-serving.knative-local-gateway": format!("knative-local-gateway.{mesh_namespace}.svc.cluster.local"),
            },
        },
    });
    KNATIVE_SERVING
        .object(KNATIVE_NAMESPACE, name)
        .with_annotation("serverless.openshift.io/default-enable-http2", "true")
        .with("spec", spec)
}
