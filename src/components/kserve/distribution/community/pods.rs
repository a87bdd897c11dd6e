//! A release's pods: quick to start, and within the Pod Security level `restricted`.

use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::component_labels;
use k8s_openapi::{
    api::networking::v1::{NetworkPolicy, NetworkPolicyIngressRule, NetworkPolicyPort, NetworkPolicySpec},
    apimachinery::pkg::{apis::meta::v1::LabelSelector, util::intstr::IntOrString},
};
use serde_json::{Value, json};

use super::pins::KSERVE_IMAGES;
use crate::{
    components::kserve::{
        definitions::KSERVE,
        distribution::{controllers, controllers::Controller},
        kinds::{ClusterServingRuntime, ClusterStorageContainer},
    },
    platform::{Manifests, images},
};

const WEBHOOK_PORT: i32 = 9443;

pub fn fit(objects: &mut [Desired], is_uid_assigned: bool) {
    for Desired { object, .. } in objects {
        if controllers::ALL.iter().any(|controller| controller.is(object)) {
            fit_controller(&mut object.data);
        }
        if object.gvk().group == "apps" {
            for container in object.data.items_mut("/spec/template/spec/containers") {
                container.set("/imagePullPolicy", "IfNotPresent");
                restrict(container, is_uid_assigned);
            }
        } else if object.is::<ClusterServingRuntime>() {
            images::for_each_pod(&mut object.data, &mut |pod| {
                pod.items_mut("/containers").iter_mut().for_each(|container| restrict(container, is_uid_assigned));
            });
        } else if object.is::<ClusterStorageContainer>() {
            object.data.pointer_mut("/spec/container").into_iter().for_each(|it| restrict(it, is_uid_assigned));
        }
    }
}

fn fit_controller(deployment: &mut Value) {
    // A selector is immutable, so use the built-in controller's. Switching distributions then keeps the Deployment.
    deployment.unset("/spec/selector/matchLabels/controller-tools.k8s.io");
    // The API server calls the webhooks from outside any mesh.
    deployment.set("/spec/template/metadata/labels/sidecar.istio.io~1inject", "false");
    let Some(Value::Array(containers)) = deployment.pointer_mut("/spec/template/spec/containers") else { return };
    containers.retain(|container| container.text("/name") != "kube-rbac-proxy");
    let Some(manager) = containers.first_mut() else { return };

    for probe in ["livenessProbe", "readinessProbe"] {
        manager.unset(&format!("/{probe}/initialDelaySeconds"));
    }
    // This replaces the initial delay, as some controllers' probes pass before their webhooks listen.
    let startup = json!({"tcpSocket": {"port": WEBHOOK_PORT}, "periodSeconds": 1, "failureThreshold": 120});
    manager.set("/startupProbe", startup);
    // With the release's limit of a tenth of a core, the controller takes many seconds to start.
    manager.set("/resources/limits", json!({"cpu": "500m", "memory": "500Mi"}));
    manager.set("/terminationMessagePolicy", "FallbackToLogsOnError");
}

/// Only KServe's own images are known to run without root. For any other, `runAsNonRoot` stays as the release has it.
fn restrict(container: &mut Value, is_uid_assigned: bool) {
    if container.text("/image").starts_with(KSERVE_IMAGES) {
        container.set("/securityContext/runAsNonRoot", true);
    }
    if is_uid_assigned {
        container.unset("/securityContext/runAsUser");
    }
    container.unset("/securityContext/privileged");
    container.set("/securityContext/allowPrivilegeEscalation", false);
    container.set("/securityContext/capabilities/drop", ["ALL"]);
    container.set("/securityContext/seccompProfile/type", "RuntimeDefault");
}

/// No selector can name the API server, so the webhooks' port is open to every source.
pub fn admit_api_server(controller: &Controller, manifests: &Manifests) -> Desired {
    let port =
        NetworkPolicyPort { port: Some(IntOrString::Int(WEBHOOK_PORT)), protocol: Some("TCP".into()), end_port: None };
    let pods = [("control-plane".into(), controller.name.into())];
    let spec = NetworkPolicySpec {
        pod_selector: Some(LabelSelector { match_labels: Some(pods.into()), match_expressions: None }),
        policy_types: Some(vec!["Ingress".into()]),
        ingress: Some(vec![NetworkPolicyIngressRule { ports: Some(vec![port]), from: None }]),
        egress: None,
    };
    let mut policy = NetworkPolicy { metadata: namespaced(&manifests.namespace, controller.name), spec: Some(spec) };
    policy.labels_mut().extend(component_labels(KSERVE.legacy_name));
    policy.into()
}
