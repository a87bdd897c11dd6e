//! Quicker readiness probes for Knative's pods, which start in a second or two and are asked only every 5 or 10 s.

use dsc_operator_api::components::{Network, ServingSpec};
use dsc_operator_engine::json::JsonExt;
use serde_json::{Value, json};

/// A Deployment, its container, and the seconds for which its own probe lets it fail before it is taken out of service.
type Probe = (&'static str, &'static str, u32);

const SERVING: [Probe; 4] = [
    ("activator", "activator", 25),
    ("autoscaler", "autoscaler", 30),
    ("autoscaler-hpa", "autoscaler-hpa", 25),
    ("controller", "controller", 15),
];

/// A part of the KnativeServing's spec. A workload to which `serving.knative` gives a probe gets none of ours.
pub fn spec(serving: &ServingSpec) -> Value {
    let of_network: &[Probe] = match serving.network.unwrap_or_default() {
        Network::Istio => &[("net-istio-controller", "controller", 15)],
        // Some releases of its controller have no probe, and Knative's operator would make an invalid one.
        Network::GatewayApi => &[],
        Network::Kourier => {
            &[("net-kourier-controller", "controller", 30), ("3scale-kourier-gateway", "kourier-gateway", 15)]
        }
    };
    // `deployments` is the older name of `workloads`.
    let users = json!(serving.knative);
    let users = [users.items("/workloads"), users.items("/deployments")].concat();
    let has_users = |name: &str| users.iter().any(|it| it["name"] == name && !it["readinessProbes"].is_null());
    let workload = |&(name, container, patience): &Probe| {
        let mut probe = json!({"container": container, "periodSeconds": 1, "failureThreshold": patience});
        // The gateway's own delay is 10 s, and Knative's operator takes 0 for "unchanged".
        if container == "kourier-gateway" {
            probe.set("/initialDelaySeconds", 1);
        }
        json!({"name": name, "readinessProbes": [probe]})
    };
    json!({"workloads": Value::from_iter(SERVING.iter().chain(of_network).filter(|it| !has_users(it.0)).map(workload))})
}
