//! What the reviews refer to: Secrets, hardware profiles, namespaces and a user with some rights.

use anyhow::Result;
use serde_json::{Value, json};

use crate::{
    Sandbox,
    kinds::{CLUSTER_ROLE, CLUSTER_ROLE_BINDING, DSC, HARDWARE_PROFILE, NAMESPACE, SECRET},
};

pub const TEAM: &str = "team";
pub const SHARED: &str = "shared";
/// With the label that makes it Kueue's, or fails to.
pub const NAMESPACES: [(&str, &str, &str); 5] = [
    (TEAM, "team", "true"),
    (SHARED, "shared", "true"),
    ("queued", "kueue.openshift.io/managed", "true"),
    ("queued-of-old", "kueue-managed", "true"),
    ("unqueued", "kueue.openshift.io/managed", "false"),
];
/// With the type of connection. The group [`READERS`] may get those that end in `-a`.
pub const SECRETS: [(&str, &str); 9] = [
    ("s3-a", "s3"),
    ("s3-b", "s3"),
    ("oci-a", "oci-v1"),
    ("oci-b", "oci-v1"),
    ("uri-a", "uri-v1"),
    ("uri-b", "uri-v1"),
    (WITHOUT_URI, "uri-v1"),
    ("other-a", "postgres"),
    ("untyped-a", ""),
];
pub const WITHOUT_URI: &str = "empty-a";
pub const READERS: &str = "readers";
/// Neither a Secret nor a profile has this name.
pub const GONE: &str = "gone";
pub const WRONG_PROFILE: &str = "wrong";

pub fn uri(secret: &str) -> String {
    format!("https://models.example.com/{secret}?a=\"b\"&c=é")
}

pub fn profiles() -> [(&'static str, Value); 7] {
    let amounts = |name: &str, usual: Value, max: Value| json!({"displayName": name, "identifier": name, "minCount": 0, "defaultCount": usual, "maxCount": max});
    let (cpu, memory) = (amounts("cpu", json!("0.5"), json!(4)), amounts("memory", json!("1024Mi"), json!("1.5Gi")));
    let tolerations = json!([
        {"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule", "value": ""},
        {"key": "spot", "value": "yes", "effect": "NoExecute", "tolerationSeconds": 0},
    ]);
    let node = |node: Value| json!({"type": "Node", "node": node});
    let on_gpus = node(json!({"nodeSelector": {"a/b": "c"}, "tolerations": tolerations}));
    let queue = json!({"type": "Queue", "kueue": {"localQueueName": "fast", "priorityClass": "high"}});
    let gpu = amounts("nvidia.com/gpu", json!(1), json!(2));
    let odd = [amounts("cpu", json!("2000m"), Value::Null), amounts("ephemeral-storage", json!(1000), json!("1e9"))];
    [
        ("small", json!({"identifiers": [cpu, memory]})),
        ("gpu", json!({"identifiers": [cpu, gpu], "scheduling": on_gpus})),
        ("queued", json!({"identifiers": [memory], "scheduling": queue})),
        ("placed", json!({"scheduling": node(json!({"nodeSelector": {"zone": "a"}}))})),
        ("odd", json!({"identifiers": odd, "scheduling": node(json!({}))})),
        ("blank", json!({})),
        (WRONG_PROFILE, json!({"identifiers": [amounts("cpu", json!("lots"), Value::Null)]})),
    ]
}

pub fn create(sandbox: &Sandbox) -> Result<()> {
    for (name, key, value) in NAMESPACES {
        sandbox.apply(&NAMESPACE.named(name).with(json!({"metadata": {"labels": {key: value}}})))?;
    }
    for (name, type_) in SECRETS {
        let annotations =
            if type_.is_empty() { json!({}) } else { json!({"opendatahub.io/connection-type-ref": type_}) };
        let data = if name == WITHOUT_URI { json!({}) } else { json!({"URI": uri(name)}) };
        sandbox.apply(
            &SECRET.at(TEAM, name).with(json!({"metadata": {"annotations": annotations}, "stringData": data})),
        )?;
    }
    for (name, mut spec) in profiles() {
        super::drop_nulls(&mut spec);
        sandbox
            .apply_all(&[TEAM, SHARED].map(|namespace| HARDWARE_PROFILE.at(namespace, name).with_spec(spec.clone())))?;
    }
    let names = Vec::from_iter(SECRETS.map(|(name, _)| name).into_iter().filter(|name| name.ends_with("-a")));
    let rule = json!({"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"], "resourceNames": names});
    let group = "rbac.authorization.k8s.io";
    sandbox.apply_all(&[
        CLUSTER_ROLE.named(READERS).with(json!({"rules": [rule]})),
        CLUSTER_ROLE_BINDING.named(READERS).with(json!({
            "roleRef": {"apiGroup": group, "kind": CLUSTER_ROLE.name, "name": READERS},
            "subjects": [{"apiGroup": group, "kind": "Group", "name": READERS}],
        })),
    ])?;
    // Upstream goes by the status.
    let kueue = json!({"components": {"kueue": {"managementState": "Unmanaged"}}});
    sandbox.set_status(&sandbox.apply(&DSC.named("default-dsc").with_spec(kueue.clone()))?, kueue).map(drop)
}
