use super::*;
use crate::platform::snapshots::{assert_plan, planned};

#[test]
fn the_quota_is_what_all_nodes_can_allocate() {
    let node = |allocatable: Value| serde_json::from_value(json!({"status": {"allocatable": allocatable}})).unwrap();
    let nodes = vec![
        node(json!({"cpu": "3500m", "memory": "1Gi"})),
        node(json!({"cpu": "4", "memory": "1048576Ki", "nvidia.com/gpu": "2"})),
    ];
    let team =
        Namespace { metadata: cluster_scoped("team"), ..Namespace::default() }.with_label(MANAGED_LABELS[1], "true");
    let facts = Facts { nodes, namespaces: vec![team], admin_groups: Some(vec!["ops".into()]), ..Facts::default() };
    let plan = planned(&Kueue, json!({"managementState": "Managed"}), &facts, "").unwrap();
    let quotas = |group| plan.objects[0].object.data.at(&format!("/spec/resourceGroups/{group}/flavors/0/resources"));
    assert_eq!(
        *quotas(0),
        json!([{"name": "cpu", "nominalQuota": "7500m"}, {"name": "memory", "nominalQuota": "2Gi"}])
    );
    assert_eq!(*quotas(1), json!([{"name": "nvidia.com/gpu", "nominalQuota": "2"}]));
    assert_plan!(plan);
}

#[test]
fn unmanaged_keeps_all_until_the_operator_is_configured() {
    let facts = Facts { operator: Some(Readiness::Ready("installed".into())), ..Facts::default() };
    assert_plan!(planned(&Kueue, json!({"managementState": "Unmanaged"}), &facts, "").unwrap());
}
