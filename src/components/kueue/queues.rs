//! The default queues. They are made once, and are then the users'.

use dsc_operator_api::components::KueueSpec;
use dsc_operator_engine::{external_kinds, prelude::*, quantity};
use k8s_openapi::api::core::v1::{Namespace, Node};
use serde_json::{Value, json};

use crate::platform::or_default_name;

external_kinds! {
    ClusterQueue("kueue.x-k8s.io", "v1beta1", "clusterqueues");
    LocalQueue("kueue.x-k8s.io", "v1beta1", "localqueues");
    ResourceFlavor("kueue.x-k8s.io", "v1beta1", "resourceflavors");
}

/// A namespace with either label is given the other.
pub const MANAGED_LABELS: [&str; 2] = ["kueue.openshift.io/managed", "kueue-managed"];
/// Appears only as a warning, as trouble in one tenant's namespace must not take Ready from the platform.
pub const LOCAL_QUEUES: &str = "LocalQueuesAvailable";
const GPU_FLAVORS: [(&str, &[&str]); 2] =
    [("amd-gpu-flavor", &["amd.com/gpu"]), ("nvidia-gpu-flavor", &["nvidia.com/gpu"])];

/// A cluster queue with all that the nodes can allocate, its flavors, and a local queue in each managed namespace.
pub fn objects(spec: &KueueSpec, nodes: &[Node], namespaces: &[Namespace]) -> Vec<Desired> {
    let cluster_queue =
        or_default_name(&spec.default_cluster_queue_name, KueueSpec::default().default_cluster_queue_name);
    let local_queue = or_default_name(&spec.default_local_queue_name, KueueSpec::default().default_local_queue_name);

    let mut flavors = vec![("default-flavor", &["cpu", "memory"][..])];
    flavors.extend(GPU_FLAVORS.into_iter().filter(|(_, gpu)| allocatable(nodes, gpu[0]).is_some()));
    let quota =
        |name: &&str| json!({"name": name, "nominalQuota": quantity::spelt(allocatable(nodes, name).unwrap_or(0))});
    let group = |(flavor, resources): &(&str, &[&str])| {
        let quotas: Value = resources.iter().map(quota).collect();
        json!({"coveredResources": resources, "flavors": [{"name": flavor, "resources": quotas}]})
    };
    let selector = json!({"matchLabels": {MANAGED_LABELS[0]: "true"}});
    let queue = json!({"namespaceSelector": selector, "resourceGroups": flavors.iter().map(group).collect::<Value>()});

    let mut objects = vec![ClusterQueue::manifest(cluster_scoped(&cluster_queue), queue)];
    objects.extend(flavors.iter().map(|(name, _)| ResourceFlavor::manifest(cluster_scoped(name), json!({}))));
    let handed_over =
        |object| Desired { in_many_namespaces: true, ..Desired::with_policy(Policy::CreateAndOrphan, object) };
    let of_tenant = |namespace: &Namespace| {
        let spec = json!({"clusterQueue": cluster_queue});
        let queue = LocalQueue::manifest(namespaced(&namespace.name_any(), &local_queue), spec);
        Desired { warns_as: Some(LOCAL_QUEUES), ..handed_over(queue) }
    };
    objects.into_iter().map(handed_over).chain(namespaces.iter().map(of_tenant)).collect()
}

/// The sum of what the nodes can allocate, in thousandths. `None` if no node has the resource.
fn allocatable(nodes: &[Node], resource: &str) -> Option<i128> {
    let amounts = nodes.iter().filter_map(|node| node.status.as_ref()?.allocatable.as_ref()?.get(resource));
    amounts.filter_map(|amount| quantity::thousandths(&json!(amount))).reduce(i128::saturating_add)
}
