//! The control plane of OpenShift Service Mesh 2.

use dsc_operator_engine::prelude::*;
use serde_json::json;

use crate::prerequisites::mesh::{Mesh, gateway::LABEL, maistra::ServiceMeshControlPlane};

pub fn control_plane(mesh: &Mesh) -> DynamicObject {
    let off = json!({"enabled": false});
    let settings = json!({
        "tracing": {"type": "None"},
        "addons": {"grafana": off, "prometheus": off, "kiali": {"enabled": false, "name": "kiali"}, "jaeger": {"name": "jaeger"}},
        "security": {"dataPlane": {"mtls": true}, "identity": {"type": "ThirdParty"}},
        "techPreview": {"meshConfig": {"defaultConfig": {"terminationDrainDuration": "35s"}}},
        "gateways": {"openshiftRoute": off, "ingress": {"service": {"metadata": {"labels": {LABEL.0: LABEL.1}}}}},
        // The ports for metrics and for Knative's drain hook are called from outside the mesh.
        "proxy": {"networking": {"trafficControl": {"inbound": {"excludedPorts": [8444, 8022]}}}},
    });
    ServiceMeshControlPlane::manifest(namespaced(&mesh.namespace, &mesh.name), settings)
}
