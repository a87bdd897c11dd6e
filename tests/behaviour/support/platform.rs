//! The files that a user applies, and the names of what comes of them.

use super::*;

pub const APP: &str = "opendatahub";
pub const MESH_NAMESPACE: &str = "istio-system";
pub const PREREQUISITES: &[Package] = &[Package::ServiceMesh, Package::Serverless];

pub const THE_DSC: Id = DSC.named("default-dsc");
pub const THE_DSCI: Id = DSCI.named("default-dsci");
pub const THE_KSERVE: Id = KSERVE.named("default-kserve");
pub const THE_MESH: Id = SERVICE_MESH.named("default-servicemesh");

pub const SMCP: Id = CONTROL_PLANE.at(MESH_NAMESPACE, "data-science-smcp");
pub const MESH_REFS: Id = CONFIG_MAP.at(APP, "service-mesh-refs");
pub const KNATIVE: Id = KNATIVE_SERVING.at("knative-serving", "knative-serving");
pub const KNATIVE_MEMBER: Id = MEMBER.at("knative-serving", "default");
pub const INGRESS_GATEWAY: Id = GATEWAY.at("knative-serving", "knative-ingress-gateway");
pub const INGRESS_CERTIFICATE: Id = SECRET.at(MESH_NAMESPACE, "knative-serving-cert");

pub const CONTROLLER: Id = DEPLOYMENT.at(APP, "kserve-controller-manager");
pub const KSERVE_CONFIG: Id = CONFIG_MAP.at(APP, "inferenceservice-config");
pub const WEBHOOK_SERVICE: Id = SERVICE.at(APP, "kserve-webhook-server-service");
pub const WEBHOOK_CERTIFICATE: Id = SECRET.at(APP, "kserve-webhook-server-cert");
pub const MODEL_WEBHOOKS: Id = MUTATING_WEBHOOKS.named("inferenceservice.serving.kserve.io");
pub const MODEL_CRD: Id = CRD.named("inferenceservices.serving.kserve.io");
pub const MODEL: Id = INFERENCE_SERVICE.at("default", "iris");
pub const RUNTIME: Kind = Kind::new("serving.kserve.io/v1alpha1", "ClusterServingRuntime");
pub const SKLEARN: Id = RUNTIME.named("kserve-sklearnserver");

pub const THE_RAY: Id = component("Ray", "default-ray");
pub const RAY_POD: Id = DEPLOYMENT.at(APP, "ray");
pub const DEFAULT_QUEUE: Id = Kind::new("kueue.x-k8s.io/v1beta1", "ClusterQueue").named("default");

pub const fn component(kind: &'static str, name: &'static str) -> Id<'static> {
    Kind::new(KSERVE.api_version, kind).named(name)
}

/// `spec.components` with these Managed.
pub fn managed(keys: &[&str]) -> Value {
    keys.iter().map(|&key| (key, state("Managed"))).collect()
}

/// A tiny InferenceService CRD, whose description names its author.
pub fn model_crd(author: &str) -> Object {
    use sandbox::crds::{Crd, Scope};
    let mut crd = Crd("serving.kserve.io", "InferenceService", &["v1beta1"], Scope::Namespaced).object();
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = author.into();
    crd
}

pub fn state(state: &str) -> Value {
    json!({"managementState": state})
}

pub fn dsci(mesh: Value) -> Object {
    THE_DSCI.with_spec(json!({"applicationsNamespace": APP, "serviceMesh": mesh}))
}

pub fn dsc(components: Value) -> Object {
    THE_DSC.with_spec(json!({"components": components}))
}

/// A DSC with KServe Managed, and these further fields of it.
pub fn kserve_dsc(mut kserve: Value) -> Object {
    kserve["managementState"] = "Managed".into();
    dsc(json!({"kserve": kserve}))
}

pub fn serverless_platform() -> [Object; 2] {
    [dsci(state("Managed")), kserve_dsc(json!({"serving": state("Managed")}))]
}

pub fn raw_platform() -> [Object; 2] {
    [dsci(state("Removed")), kserve_dsc(json!({"serving": state("Removed")}))]
}

pub fn model() -> Object {
    MODEL.with_spec(json!({"predictor": {"model": {"modelFormat": {"name": "sklearn"}, "storageUri": "pvc://iris"}}}))
}

/// The first container of a Deployment.
pub fn container(deployment: &Object) -> &Value {
    deployment.at("/spec/template/spec/containers/0")
}

/// Whether the resource's `status.inventory` has this object.
pub fn lists(resource: &Object, id: Id) -> bool {
    resource.items("/status/inventory").iter().any(|entry| {
        entry["kind"] == id.kind.name
            && entry["name"] == id.name
            && entry["namespace"].as_str().unwrap_or_default() == id.namespace
    })
}

/// Refuses every change to these resources, as nothing answers for it.
pub fn fail_closed_webhook(name: &str, group: &str, resources: &[&str]) -> Object {
    VALIDATING_WEBHOOKS.named(name).with(json!({"webhooks": [{
        "name": format!("{name}.example.org"), "admissionReviewVersions": ["v1"], "sideEffects": "None",
        "clientConfig": {"service": {"namespace": "default", "name": "down"}},
        "rules": [{"apiGroups": [group], "apiVersions": ["*"], "resources": resources, "operations": ["*"]}],
    }]}))
}

/// The status of a pod whose image cannot be pulled.
pub fn unpulled(image: &str) -> Value {
    let state = json!({"waiting": {"reason": "ImagePullBackOff"}});
    let container =
        json!({"name": "manager", "image": image, "imageID": "", "ready": false, "restartCount": 0, "state": state});
    json!({"phase": "Pending", "containerStatuses": [container]})
}

/// With the stamps that upstream puts on whatever it applies for `owner`.
pub fn as_upstream_applies(mut object: Object, key: &str, owner: &Object) -> Object {
    let mut reference = owner.as_owner();
    (reference["controller"], reference["blockOwnerDeletion"]) = (true.into(), true.into());
    object["metadata"]["ownerReferences"] = json!([reference]);
    object["metadata"]["labels"]["platform.opendatahub.io/part-of"] = key.into();
    object["metadata"]["annotations"] = json!({
        "platform.opendatahub.io/instance.name": owner.name(),
        "platform.opendatahub.io/instance.uid": owner.uid(),
        "platform.opendatahub.io/instance.generation": "1",
        "platform.opendatahub.io/type": "Open Data Hub",
        "platform.opendatahub.io/version": "2.35.0",
    });
    object
}
