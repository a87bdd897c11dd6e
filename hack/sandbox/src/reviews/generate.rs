//! Reviews as users cause them, mistakes included.

use fastrand::Rng;
use serde_json::{Value, json};

use super::world::{self, GONE, NAMESPACES, READERS, SECRETS, SHARED, TEAM};
use crate::{
    Kind,
    kinds::{INFERENCE_SERVICE, NOTEBOOK, PYTORCH_JOB, RAY_CLUSTER, RAY_JOB},
};

pub const MODEL_CONNECTION: &str = "/platform-connection-isvc";
pub const NOTEBOOK_CONNECTION: &str = "/platform-connection-notebook";
pub const HARDWARE_PROFILE: &str = "/mutate-hardware-profile";
pub const KUEUE: &str = "/validate-kueue";

pub const CONNECTIONS: &str = "opendatahub.io/connections";
pub const PROFILE: &str = "opendatahub.io/hardware-profile-name";
pub const QUEUE: &str = "kueue.x-k8s.io/queue-name";
const PROFILE_NAMESPACE: &str = "opendatahub.io/hardware-profile-namespace";
const ADMINS: &str = "system:masters";

pub struct Case {
    pub path: &'static str,
    pub object: Value,
    /// Null for a create.
    pub old: Value,
    /// What the user wrote themselves, before any connection was wired in.
    pub own: Value,
    /// The requester's one group.
    group: &'static str,
    is_dry_run: bool,
}

impl Case {
    pub fn review(&self) -> Value {
        let (group, version) = self.object["apiVersion"].as_str().and_then(|it| it.split_once('/')).unwrap_or_default();
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
            "uid": "1",
            "kind": {"group": group, "version": version, "kind": self.object["kind"]},
            "namespace": self.object["metadata"]["namespace"],
            "name": self.object["metadata"]["name"],
            "operation": if self.old.is_null() { "CREATE" } else { "UPDATE" },
            "userInfo": {"username": "someone", "groups": [self.group]},
            "dryRun": self.is_dry_run,
            "object": self.object,
            "oldObject": self.old,
        }})
    }

    pub fn may_read(&self, secret: &str) -> bool {
        self.group == ADMINS || self.group == READERS && secret.ends_with("-a")
    }
}

pub fn case(random: &mut Rng) -> Case {
    let path = pick(random, &[MODEL_CONNECTION, NOTEBOOK_CONNECTION, HARDWARE_PROFILE, KUEUE]);
    let older = |kind: Kind<'static>| Kind::new("ray.io/v1alpha1", kind.name);
    let kind = match path {
        MODEL_CONNECTION => INFERENCE_SERVICE,
        NOTEBOOK_CONNECTION => NOTEBOOK,
        HARDWARE_PROFILE if one_in(random, 30) => RAY_JOB,
        HARDWARE_PROFILE => pick(random, &[INFERENCE_SERVICE, NOTEBOOK]),
        _ => pick(
            random,
            &[INFERENCE_SERVICE, NOTEBOOK, PYTORCH_JOB, RAY_CLUSTER, RAY_JOB, older(RAY_CLUSTER), older(RAY_JOB)],
        ),
    };
    let namespace = if path == KUEUE { pick(random, &NAMESPACES).0 } else { TEAM };
    let spec = if kind == INFERENCE_SERVICE { model(random) } else { notebook(random) };
    let mut own = kind.at(namespace, "workload").with_spec(spec).0;
    for map in ["annotations", "labels"] {
        maybe(random, &mut own["metadata"], map, &[json!({"example.org/a~b": "c"})]);
    }

    let (mut object, mut old) = (own.clone(), Value::Null);
    ask(random, path, &mut object);
    if random.bool() {
        wire(&mut object);
        old = object.clone();
        if !one_in(random, 3) {
            ask(random, path, &mut object);
        }
        if one_in(random, 3) {
            object["spec"]["edited"] = true.into();
        }
        if one_in(random, 15) {
            object["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z".into();
        }
    }
    let group = pick(random, &[ADMINS, ADMINS, ADMINS, READERS, READERS, "strangers"]);
    Case { path, object, old, own, group, is_dry_run: one_in(random, 5) }
}

/// Sets or removes what asks the webhook at `path` for something.
fn ask(random: &mut Rng, path: &str, object: &mut Value) {
    let secret = |random: &mut Rng| if one_in(random, 12) { GONE } else { pick(random, &SECRETS).0 };
    let entry = |random: &mut Rng| match random.u8(..40) {
        0 => secret(random).into(),
        1 => format!("{SHARED}/{}", secret(random)),
        2 => format!(" {TEAM} / {} ,", secret(random)),
        _ => format!("{TEAM}/{}", secret(random)),
    };
    let (map, key, value) = match path {
        MODEL_CONNECTION => ("annotations", CONNECTIONS, secret(random).into()),
        NOTEBOOK_CONNECTION => {
            ("annotations", CONNECTIONS, Vec::from_iter((0..random.u8(1..4)).map(|_| entry(random))).join(","))
        }
        KUEUE => ("labels", QUEUE, pick(random, &["default", ""]).into()),
        _ => {
            if one_in(random, 3) {
                object["metadata"]["annotations"][PROFILE_NAMESPACE] = pick(random, &[SHARED, TEAM, "", GONE]).into();
            }
            ("annotations", PROFILE, if one_in(random, 12) { GONE } else { pick(random, &world::profiles()).0 }.into())
        }
    };
    match (random.u8(..10), object["metadata"].get_mut(map).and_then(Value::as_object_mut)) {
        (0 | 1, entries) => drop(entries.map(|entries| entries.remove(key))),
        (2, _) => object["metadata"][map][key] = "".into(),
        _ => object["metadata"][map][key] = value.into(),
    }
}

/// The Secrets that the annotation names in the object's own namespace.
pub fn connections(object: &Value) -> Vec<&str> {
    let entries = object["metadata"]["annotations"][CONNECTIONS].as_str().unwrap_or_default().split(',');
    let names = entries.filter_map(|entry| match entry.split_once('/') {
        Some((namespace, name)) => (namespace.trim() == TEAM).then_some(name.trim()),
        None => (object["kind"] == INFERENCE_SERVICE.name).then_some(entry),
    });
    names.filter(|name| !name.is_empty()).collect()
}

/// As an earlier admission has left it. A Secret that is gone was one for S3.
fn wire(object: &mut Value) {
    let push = |list: &mut Value, item: Value| {
        *list =
            Value::from_iter(list.as_array().into_iter().flatten().filter(|it| **it != item).chain([&item]).cloned());
    };
    for secret in connections(&object.clone()) {
        if object["kind"] == NOTEBOOK.name {
            push(
                &mut object["spec"]["template"]["spec"]["containers"][0]["envFrom"],
                json!({"secretRef": {"name": secret}}),
            );
            continue;
        }
        let predictor = &mut object["spec"]["predictor"];
        match secret.split('-').next() {
            Some("s3" | GONE) => {
                predictor["serviceAccountName"] = format!("{secret}-sa").into();
                predictor["model"]["storage"]["key"] = secret.into();
            }
            Some("oci") => push(&mut predictor["imagePullSecrets"], json!({"name": secret})),
            Some("uri") => predictor["model"]["storageUri"] = world::uri(secret).into(),
            _ => {}
        }
    }
}

fn model(random: &mut Rng) -> Value {
    let mut model = container(random);
    maybe(random, &mut model, "storageUri", &[json!("pvc://mine")]);
    maybe(random, &mut model, "storage", &[json!({"path": "iris"}), json!({"key": "mine", "path": "iris"})]);
    let mut predictor = placement(random);
    predictor[if one_in(random, 12) { "sklearn" } else { "model" }] = model;
    maybe(random, &mut predictor, "serviceAccountName", &[json!("mine")]);
    maybe(random, &mut predictor, "imagePullSecrets", &[json!([{"name": "mine"}]), json!([{"name": "oci-a"}])]);
    json!({"predictor": predictor})
}

fn notebook(random: &mut Rng) -> Value {
    let mut pod = placement(random);
    pod["containers"] = (0..random.u8(1..3)).map(|_| container(random)).collect();
    let own = [
        json!([{"configMapRef": {"name": "s3-a"}}, {"secretRef": {"name": "mine"}}]),
        json!([{"secretRef": {"name": "s3-a"}}]),
        json!([{"prefix": "MY_", "secretRef": {"name": "uri-a"}}]),
    ];
    maybe(random, &mut pod["containers"][0], "envFrom", &own);
    json!({"template": {"spec": pod}})
}

fn container(random: &mut Rng) -> Value {
    let mut container = json!({"name": "main", "image": "example.org/image:1"});
    let resources = [
        json!({}),
        json!({"requests": {"cpu": 1}}),
        json!({"limits": {"memory": "64Mi", "nvidia.com/gpu": "1"}}),
        json!({"requests": {"cpu": "100m", "memory": "1G"}, "limits": {"cpu": "2", "memory": "2G"}}),
    ];
    maybe(random, &mut container, "resources", &resources);
    container
}

fn placement(random: &mut Rng) -> Value {
    let mut pod = json!({});
    maybe(random, &mut pod, "nodeSelector", &[json!({"zone": "b", "disk": "fast"})]);
    maybe(random, &mut pod, "tolerations", &[json!([{"key": "mine", "operator": "Exists"}])]);
    pod
}

fn maybe(random: &mut Rng, parent: &mut Value, key: &str, values: &[Value]) {
    if one_in(random, 3) {
        parent[key] = pick(random, values);
    }
}

fn one_in(random: &mut Rng, cases: u8) -> bool {
    random.u8(..cases) == 0
}

fn pick<T: Clone>(random: &mut Rng, values: &[T]) -> T {
    values[random.usize(..values.len())].clone()
}
