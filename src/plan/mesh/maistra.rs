//! The objects of OpenShift Service Mesh 2.

use dsc_operator_api::services::ServiceMeshSpec;
use serde_json::{Value, json};

use crate::{
    kinds::{CONTROL_PLANE, MESH_MEMBER},
    marks,
    object::Object,
    observe::mesh::MEMBER_NAME,
    plan::{Amendment, Desired, Policy},
};

const PROVIDERS: [&str; 4] = ["spec", "techPreview", "meshConfig", "extensionProviders"];

/// The labels of the ingress gateway's pods.
pub fn gateway_selector() -> Value {
    json!({"knative": "ingressgateway"})
}

/// `authorino` is the namespace of the Authorino to name from the start, which spares the mesh a second rollout.
pub fn control_plane(spec: &ServiceMeshSpec, authorino: Option<&str>) -> Desired {
    let off = json!({"enabled": false});
    let settings = json!({
        "tracing": {"type": "None"},
        "addons": {"grafana": off, "prometheus": off, "kiali": {"enabled": false, "name": "kiali"}, "jaeger": {"name": "jaeger"}},
        "security": {"dataPlane": {"mtls": true}, "identity": {"type": "ThirdParty"}},
        "techPreview": {"meshConfig": {"defaultConfig": {"terminationDrainDuration": "35s"}}},
        "gateways": {"openshiftRoute": off, "ingress": {"service": {"metadata": {"labels": gateway_selector()}}}},
        // The ports for metrics and for Knative's drain hook are called from outside the mesh.
        "proxy": {"networking": {"trafficControl": {"inbound": {"excludedPorts": [8444, 8022]}}}},
    });
    let mut object =
        CONTROL_PLANE.object(&spec.control_plane.namespace, &spec.control_plane.name).with("spec", settings);
    if let Some(namespace) = authorino {
        object.set(&PROVIDERS, [provider(namespace)]);
    }
    Desired::new(Policy::Seeded, object)
}

pub fn member(spec: &ServiceMeshSpec, namespace: &str) -> Desired {
    let reference =
        json!({"controlPlaneRef": {"name": spec.control_plane.name, "namespace": spec.control_plane.namespace}});
    Desired::new(Policy::OwnedUnlessTheirs, MESH_MEMBER.object(namespace, MEMBER_NAME).with("spec", reference))
}

/// Makes a control plane name the Authorino in `wanted`, and none in `earlier`. The user's own providers stay.
pub fn providers(live: &Object, wanted: Option<&str>, earlier: &[&str]) -> Option<Amendment> {
    let present = live.items(&format!("/{}", PROVIDERS.join("/")));
    let is_outdated = |it: &Value| earlier.iter().any(|&name| Some(name) != wanted && *it == provider(name));
    let mut list: Vec<_> = present.iter().filter(|it| !is_outdated(it)).cloned().collect();
    if let Some(name) = wanted {
        match list.iter_mut().find(|it| it["name"] == name) {
            Some(entry) => json_patch::merge(entry, &provider(name)),
            None => list.push(provider(name)),
        }
    }
    (list != present && !live.is_terminating() && !marks::is_opted_out(live)).then(|| {
        let mut patch = Object::default();
        patch.set(&PROVIDERS, list);
        Amendment { live: live.clone(), patch: patch.0 }
    })
}

fn provider(namespace: &str) -> Value {
    let service = format!("authorino-authorino-authorization.{namespace}.svc.cluster.local");
    json!({"name": namespace, "envoyExtAuthzGrpc": {"service": service, "port": 50051}})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn naming(list: &[Value]) -> Object {
        let mut object = Object::default();
        object.set(&PROVIDERS, list);
        object
    }

    #[test]
    fn the_users_providers_stay_while_ours_comes_moves_and_goes() {
        let theirs = json!({"name": "tracing", "zipkin": {"port": 9411}});
        let after =
            |list: &[Value], wanted, earlier| providers(&naming(list), wanted, earlier).map(|it| Object(it.patch));
        let (in_a, in_b) = ([theirs.clone(), provider("a")], [theirs.clone(), provider("b")]);
        assert_eq!(after(&in_a[..1], Some("a"), &[]), Some(naming(&in_a)));
        assert_eq!(after(&in_a, Some("a"), &["a"]), None);
        assert_eq!(after(&in_a, Some("b"), &["a"]), Some(naming(&in_b)));
        assert_eq!(after(&in_b, None, &["b"]), Some(naming(&[theirs])));
    }
}
