//! Kueue: from its manifests when Managed, through the Kueue operator when Unmanaged, and with default queues in both.

use dsc_operator_api::{ManagementState::Unmanaged, components::KueueSpec};
use serde_json::{Value, json};

use super::{Particulars, kueue_config};
use crate::{
    kinds::CLUSTER_ROLE_BINDING,
    object::{Kind, Object},
    observe::{Verdict, platform::fill_blank},
    plan::{Amendment, Desired, Finding, PROVISIONING, Policy},
    quantity,
    status::DEPLOYMENTS,
};

pub const OPERATOR_CONFIG: Kind = Kind::new("kueue.openshift.io/v1", "Kueue");
pub const CONFIG_NAME: &str = "cluster";
const CLUSTER_QUEUE: Kind = Kind::new("kueue.x-k8s.io/v1beta1", "ClusterQueue");
const LOCAL_QUEUE: Kind = Kind::new("kueue.x-k8s.io/v1beta1", "LocalQueue");
const FLAVOR: Kind = Kind::new("kueue.x-k8s.io/v1beta1", "ResourceFlavor");

/// A namespace with either label is given the other.
pub const MANAGED_LABELS: [&str; 2] = ["kueue.openshift.io/managed", "kueue-managed"];
const GPUS: [(&str, &str); 2] = [("amd-gpu-flavor", "amd.com/gpu"), ("nvidia-gpu-flavor", "nvidia.com/gpu")];

pub struct Facts {
    /// What OLM says of the Kueue operator, if it knows of it.
    pub operator: Option<Verdict>,
    pub old_crd: Option<String>,
    pub namespaces: Vec<Object>,
    pub nodes: Vec<Object>,
    pub admin_groups: Option<Vec<Value>>,
    pub viewer_role: Option<Object>,
    /// The configuration of the Kueue that ran from manifests, if one did.
    pub config: Value,
    /// The Kueue operator has its resource.
    pub is_configured: bool,
}

pub fn particulars(spec: &KueueSpec, facts: &Facts) -> Result<Particulars, Finding> {
    let is_unmanaged = spec.management_state == Some(Unmanaged);
    check(is_unmanaged, facts)?;
    let mut own = Particulars { has_no_manifests: is_unmanaged, ..Particulars::default() };
    let plan = &mut own.plan;
    plan.at_once(queues(spec, facts).into_iter().map(|it| Desired::new(Policy::CreateOnly, it)));
    plan.at_once(facts.admin_groups.as_deref().map(admin_binding));
    plan.amendments.extend(facts.namespaces.iter().filter_map(|it| with_labels(it, &MANAGED_LABELS)));
    plan.amendments
        .extend(facts.viewer_role.iter().filter_map(|it| with_labels(it, &["rbac.kueue.x-k8s.io/batch-user"])));
    if is_unmanaged {
        let spec = json!({"managementState": "Managed", "config": kueue_config::for_operator(&facts.config)});
        plan.at_once([Desired::new(Policy::CreateOnly, OPERATOR_CONFIG.object("", CONFIG_NAME).with("spec", spec))]);
        // The old configuration is pruned with the manifests, so they stay until it has been carried over.
        plan.partial = !facts.is_configured;
        plan.findings.push(Finding::off(DEPLOYMENTS, "Unmanaged", "the Kueue operator runs Kueue"));
    }
    Ok(own)
}

fn check(is_unmanaged: bool, facts: &Facts) -> Result<(), Finding> {
    if let Some(crd) = &facts.old_crd {
        return Err(Finding::stalled(
            "Error",
            format!("{crd} still stores v1alpha1, which this Kueue cannot read: migrate or delete that CRD"),
        ));
    }
    match (is_unmanaged, &facts.operator) {
        (false, Some(_)) => Err(Finding::stalled(
            "OwnedByAnother",
            "the Kueue operator (kueue-operator) is installed: set kueue to Unmanaged, or uninstall it",
        )),
        (true, None) => Err(Finding::waiting(
            "MissingOperator",
            "Unmanaged needs the Kueue operator: install it (OLM package kueue-operator)",
        )),
        (true, Some(verdict)) if !verdict.is_ready() => Err(Finding::of(PROVISIONING, verdict)),
        _ => Ok(()),
    }
}

/// A cluster queue with all that the nodes can allocate, its flavors, and a local queue in each managed namespace.
fn queues(spec: &KueueSpec, facts: &Facts) -> Vec<Object> {
    let (mut cluster_queue, mut local_queue) =
        (spec.default_cluster_queue_name.clone(), spec.default_local_queue_name.clone());
    fill_blank(&mut cluster_queue, KueueSpec::default().default_cluster_queue_name);
    fill_blank(&mut local_queue, KueueSpec::default().default_local_queue_name);

    let amounts = |resource: &'static str| {
        facts.nodes.iter().filter_map(move |node| quantity::thousandths(&node.0["status"]["allocatable"][resource]))
    };
    let gpus = GPUS.into_iter().filter(|(_, resource)| amounts(resource).next().is_some());
    let flavors: Vec<_> = [("default-flavor", vec!["cpu", "memory"])]
        .into_iter()
        .chain(gpus.map(|(name, gpu)| (name, vec![gpu])))
        .collect();
    let group = |(flavor, resources): &(&str, Vec<&'static str>)| {
        let quota = |&name: &&'static str| json!({"name": name, "nominalQuota": quantity::spelt(amounts(name).fold(0, i128::saturating_add))});
        json!({"coveredResources": resources, "flavors": [{"name": flavor, "resources": resources.iter().map(quota).collect::<Value>()}]})
    };
    let selector = json!({"matchLabels": {MANAGED_LABELS[0]: "true"}});
    let queue = json!({"namespaceSelector": selector, "resourceGroups": flavors.iter().map(group).collect::<Value>()});

    let mut objects = vec![CLUSTER_QUEUE.object("", &cluster_queue).with("spec", queue)];
    objects.extend(flavors.iter().map(|(name, _)| FLAVOR.object("", name).with("spec", json!({}))));
    let local = |namespace: &Object| {
        LOCAL_QUEUE.object(namespace.name(), &local_queue).with("spec", json!({"clusterQueue": cluster_queue}))
    };
    objects.extend(facts.namespaces.iter().map(local));
    objects
}

fn admin_binding(groups: &[Value]) -> Object {
    let rbac = "rbac.authorization.k8s.io";
    let groups = groups.iter().filter(|&name| name != "system:authenticated" && name != "");
    CLUSTER_ROLE_BINDING
        .object("", "kueue-admin-rolebinding")
        .with("roleRef", json!({"apiGroup": rbac, "kind": "ClusterRole", "name": "kueue-batch-admin-role"}))
        .with(
            "subjects",
            groups.map(|name| json!({"apiGroup": rbac, "kind": "Group", "name": name})).collect::<Value>(),
        )
}

fn with_labels(live: &Object, keys: &[&str]) -> Option<Amendment> {
    let missing: Vec<_> = keys.iter().filter(|key| live.label(key).is_none()).collect();
    let patch = missing.iter().fold(Object::default(), |patch, key| patch.with_label(key, "true"));
    (!missing.is_empty()).then(|| Amendment { live: live.clone(), patch: patch.0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::NODE;

    #[test]
    fn the_quota_is_what_all_nodes_can_allocate() {
        let node = |allocatable: Value| NODE.object("", "a").with("status", json!({"allocatable": allocatable}));
        let nodes = vec![
            node(json!({"cpu": "3500m", "memory": "1Gi"})),
            node(json!({"cpu": "4", "memory": "1048576Ki", "nvidia.com/gpu": "2"})),
        ];
        let facts = Facts {
            operator: None,
            old_crd: None,
            namespaces: vec![],
            nodes,
            admin_groups: None,
            viewer_role: None,
            config: Value::Null,
            is_configured: false,
        };
        let objects = queues(&KueueSpec::default(), &facts);
        assert_eq!(
            objects.iter().map(Object::name).collect::<Vec<_>>(),
            ["default", "default-flavor", "nvidia-gpu-flavor"]
        );
        let quotas = |group| objects[0].at(&format!("/spec/resourceGroups/{group}/flavors/0/resources"));
        assert_eq!(
            *quotas(0),
            json!([{"name": "cpu", "nominalQuota": "7500m"}, {"name": "memory", "nominalQuota": "2Gi"}])
        );
        assert_eq!(*quotas(1), json!([{"name": "nvidia.com/gpu", "nominalQuota": "2"}]));
    }
}
