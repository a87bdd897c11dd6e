//! The local model cache: which nodes hold one, and how its agent gets at their disks.

use dsc_operator_api::components::ModelCache;
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::apps::v1::DaemonSet;
use serde_json::{Value, json};

use crate::components::kserve::{config::Config, kinds::LocalModelNodeGroup};

/// The group that a LocalModelCache names.
const NODE_GROUP: &str = "workers";
const AGENT: &str = "kserve-localmodelnode-agent";
const DEFAULT_SIZE: &str = "100Gi";
/// The folder on each node, and the group that KServe's download jobs write to it as.
const FOLDER: &str = "/models";
const GROUP_ID: i64 = 1000;
/// No provisioner has this class, so each claim gets the volume that was made for it.
const STORAGE_CLASS: &str = "kserve-localmodel";

pub fn add(
    objects: &mut Vec<Desired>,
    config: &mut Config,
    cache: &ModelCache,
    namespace: &str,
    is_uid_assigned: bool,
) -> Result<(), Condition> {
    config.local_model.edit(|settings| settings.enabled.set(true))?;
    let job_namespace = config.local_model.job_namespace.as_str().unwrap_or_default();
    let nodes = nodes(cache);
    for Desired { object, .. } in objects.iter_mut().filter(|desired| desired.object.is::<DaemonSet>()) {
        if let Some(pod) = object.data.pointer_mut("/spec/template/spec") {
            fit_agent(pod, &nodes, is_uid_assigned);
        }
    }
    objects.extend([Desired::namespace(job_namespace, &[]), node_group(cache, &nodes)]);
    objects.extend(claim(namespace, "folder", json!({"hostPath": {"path": FOLDER, "type": "DirectoryOrCreate"}})));
    let any_node =
        json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "kubernetes.io/os", "operator": "Exists"}]}]});
    objects.extend(claim(
        namespace,
        "models",
        json!({"local": {"path": FOLDER}, "nodeAffinity": {"required": any_node}}),
    ));
    Ok(())
}

/// A DaemonSet that no node suits counts as ready, although nothing would ever be cached.
pub fn without_nodes(view: &View, namespace: &str) -> Option<Condition> {
    let agent = view.get_managed::<DaemonSet>(Some(namespace), AGENT).ok()??;
    let status = agent.status.filter(|status| status.observed_generation >= agent.metadata.generation)?;
    let message = "no node runs the model cache's agent: name nodes that exist in modelCache.nodeNames or nodeSelector";
    (status.desired_number_scheduled == 0)
        .then(|| Condition::waiting(Reason::NotReady, message).with_type("ModelCacheAvailable"))
}

/// The nodes that hold the cache, as a NodeSelector. Like KServe, it assumes that a node's name is also its host name.
fn nodes(ModelCache { node_names, node_selector, .. }: &ModelCache) -> Value {
    let is_in = |key: &str, values: Value| json!({"key": key, "operator": "In", "values": values});
    let by_name = Vec::from_iter((!node_names.is_empty()).then(|| is_in("kubernetes.io/hostname", json!(node_names))));
    let selector = node_selector.clone().unwrap_or_default();
    let labels = selector.match_labels.iter().map(|(key, value)| is_in(key, json!([value])));
    let by_label: Vec<_> = labels.chain(selector.match_expressions.iter().map(|test| json!(test))).collect();
    let mut terms: Vec<_> = [by_name, by_label].into_iter().filter(|tests| !tests.is_empty()).collect();
    if terms.is_empty() {
        terms.push(vec![is_in("kserve/localmodel", json!(["worker"]))]);
    }
    json!({"nodeSelectorTerms": Vec::from_iter(terms.iter().map(|tests| json!({"matchExpressions": tests})))})
}

/// Pod Security refuses a `hostPath` in a pod, so the agent has two claims on the one folder: a `hostPath` volume
/// makes the kubelet create it, and a `local` one makes the kubelet hand it to the pod's group.
fn fit_agent(pod: &mut Value, nodes: &Value, is_uid_assigned: bool) {
    pod.unset("/nodeSelector");
    // The user has chosen these nodes, and those with GPUs are usually tainted.
    pod.set("/tolerations", json!([{"operator": "Exists"}]));
    pod.set("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution", nodes.clone());
    let volume = |name| json!({"name": name, "persistentVolumeClaim": {"claimName": claim_name(name)}});
    pod.set("/volumes", ["folder", "models"].map(volume));
    pod.set("/securityContext/fsGroupChangePolicy", "OnRootMismatch");
    if !is_uid_assigned {
        pod.set("/securityContext/fsGroup", GROUP_ID);
    }
    if let Some(Value::Array(mounts)) = pod.pointer_mut("/containers/0/volumeMounts") {
        mounts.push(json!({"name": "folder", "mountPath": "/mnt/folder", "readOnly": true}));
    }
}

fn claim_name(volume: &str) -> String {
    format!("kserve-localmodel-{volume}")
}

/// A PersistentVolume of the kind that `storage` describes, and its claim. Their size is fixed, as nothing enforces it
/// on a node's folder and it could not be changed later.
fn claim(namespace: &str, volume: &str, storage: Value) -> [Desired; 2] {
    let name = claim_name(volume);
    let (mut volume, mut claim) = specs(json!("1Gi"));
    json_patch::merge(&mut volume, &storage);
    volume.set("/claimRef", json!({"namespace": namespace, "name": name}));
    claim.set("/volumeName", &*name);
    let object = |kind: &str, metadata, spec| {
        let types = Some(kube::api::TypeMeta { api_version: "v1".into(), kind: kind.into() });
        Desired::new(DynamicObject { types, metadata, data: json!({"spec": spec}) })
    };
    let volume =
        Desired { initial_fields: &["/spec/claimRef"], ..object("PersistentVolume", cluster_scoped(&name), volume) };
    [volume, object("PersistentVolumeClaim", namespaced(namespace, &name), claim)]
}

fn node_group(cache: &ModelCache, nodes: &Value) -> Desired {
    let size = cache.cache_size.as_ref().map_or(json!(DEFAULT_SIZE), |size| json!(size));
    let (mut volume, claim) = specs(size.clone());
    json_patch::merge(&mut volume, &json!({"local": {"path": FOLDER}, "nodeAffinity": {"required": nodes}}));
    let spec = json!({"storageLimit": size, "persistentVolumeSpec": volume, "persistentVolumeClaimSpec": claim});
    LocalModelNodeGroup::manifest(cluster_scoped(NODE_GROUP), spec).into()
}

/// What a volume and its claim have in common. No file is deleted with them.
fn specs(size: Value) -> (Value, Value) {
    let mut volume =
        json!({"accessModes": ["ReadWriteOnce"], "storageClassName": STORAGE_CLASS, "volumeMode": "Filesystem"});
    let mut claim = volume.clone();
    volume.set("/capacity/storage", size.clone());
    volume.set("/persistentVolumeReclaimPolicy", "Retain");
    claim.set("/resources/requests/storage", size);
    (volume, claim)
}
