//! The objects of OpenShift Service Mesh 2.

use serde_json::json;

use crate::{
    kinds::{CONTROL_PLANE, MESH_MEMBER},
    object::Object,
    observe::mesh::{
        Mesh,
        maistra::{GATEWAY_LABEL, MEMBER_NAME},
    },
    plan::{Desired, Policy},
};

pub fn control_plane(mesh: &Mesh) -> Object {
    let off = json!({"enabled": false});
    let settings = json!({
        "tracing": {"type": "None"},
        "addons": {"grafana": off, "prometheus": off, "kiali": {"enabled": false, "name": "kiali"}, "jaeger": {"name": "jaeger"}},
        "security": {"dataPlane": {"mtls": true}, "identity": {"type": "ThirdParty"}},
        "techPreview": {"meshConfig": {"defaultConfig": {"terminationDrainDuration": "35s"}}},
        "gateways": {"openshiftRoute": off, "ingress": {"service": {"metadata": {"labels": {GATEWAY_LABEL.0: GATEWAY_LABEL.1}}}}},
        // The ports for metrics and for Knative's drain hook are called from outside the mesh.
        "proxy": {"networking": {"trafficControl": {"inbound": {"excludedPorts": [8444, 8022]}}}},
    });
    CONTROL_PLANE.object(&mesh.namespace, &mesh.name).with("spec", settings)
}

pub fn member(mesh: &Mesh, namespace: &str) -> Desired {
    let reference = json!({"controlPlaneRef": {"name": mesh.name, "namespace": mesh.namespace}});
    Desired::new(Policy::OwnedUnlessTheirs, MESH_MEMBER.object(namespace, MEMBER_NAME).with("spec", reference))
}
