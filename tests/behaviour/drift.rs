//! What others delete or edit comes back, apart from what is the user's to decide.

use crate::support::*;

const IMAGE: &str = "/spec/template/spec/containers/0/image";
const RESOURCES: &str = "/spec/template/spec/containers/0/resources";
const ROLE: Id = CLUSTER_ROLE.named("kserve-manager-role");

#[test]
fn damage_is_repaired_and_a_users_choices_stay() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&serverless_platform())?;

    deleted_objects_come_back(&cluster)?;
    edits_are_undone(&cluster, |damage| damage())?;
    edits_are_undone(&cluster, |damage| {
        operator.kill();
        damage()?;
        operator.restart()
    })?;
    repairs_go_on_without_the_prerequisites(&cluster)?;
    a_users_choices_stay(&cluster, &operator)
}

fn delete_and_await(cluster: &Cluster, id: Id) -> Result<()> {
    let old = cluster.get(id)?;
    cluster.delete(id)?;
    cluster.until_it(id, "to come back", |new| new.uid() != old.uid()).map(drop)
}

fn deleted_objects_come_back(cluster: &Cluster) -> Result<()> {
    for id in [CONTROLLER, KSERVE_CONFIG, MODEL_WEBHOOKS, ROLE, INGRESS_GATEWAY, KNATIVE, MESH_REFS, THE_KSERVE] {
        delete_and_await(cluster, id)?;
    }
    cluster.until_ready(THE_KSERVE)?;
    cluster.until_ready(THE_DSC).map(drop)
}

fn edits_are_undone(cluster: &Cluster, around: impl FnOnce(&dyn Fn() -> Result<()>) -> Result<()>) -> Result<()> {
    let edits = [
        (CONTROLLER, IMAGE, json!("example.org/other:1")),
        (KSERVE_CONFIG, "/data/deploy", json!("{}")),
        (ROLE, "/rules", json!([])),
        (INGRESS_GATEWAY, "/spec/servers/0/hosts", json!(["*"])),
        (MESH_REFS, "/data/MESH_NAMESPACE", json!("elsewhere")),
        (THE_KSERVE, "/spec/rawDeploymentServiceConfig", json!("Headed")),
        // Without its labels, an object drops out of the operator's watches.
        (WEBHOOK_SERVICE, "/metadata/labels", json!({})),
    ];
    let originals = edits.iter().map(|(id, ..)| cluster.get(*id)).collect::<Result<Vec<_>>>()?;
    around(&|| edits.iter().try_for_each(|(id, pointer, value)| cluster.set(*id, pointer, value.clone()).map(drop)))?;
    for ((id, pointer, _), original) in edits.iter().zip(originals) {
        cluster.until_field(*id, pointer, original.at(pointer).clone())?;
    }
    cluster.until_ready(THE_DSC).map(drop)
}

/// A gate holds back only an object's first creation.
fn repairs_go_on_without_the_prerequisites(cluster: &Cluster) -> Result<()> {
    cluster.knative.degrade();
    cluster.until_awaiting(&["knative"])?;
    delete_and_await(cluster, CONTROLLER)?;
    cluster.knative.release();
    cluster.until_ready(THE_DSC).map(drop)
}

fn a_users_choices_stay(cluster: &Cluster, operator: &Operator) -> Result<()> {
    let shipped = cluster.get(CONTROLLER)?;
    let resources = json!({"limits": {"memory": "4Gi"}});
    cluster.set(CONTROLLER, "/spec/replicas", json!(3))?;
    cluster.set(CONTROLLER, RESOURCES, resources.clone())?;
    cluster.merge(CONTROLLER, json!({"metadata": {"labels": {"team": "ml"}}}))?;
    let managed = |value| json!({"metadata": {"annotations": {"opendatahub.io/managed": value}}});
    cluster.merge(ROLE, managed("false"))?;
    cluster.set(ROLE, "/rules", json!([]))?;
    // Another controller adds a server to this Gateway for each model.
    let local_gateway = GATEWAY.at(MESH_NAMESPACE, "kserve-local-gateway");
    let server = json!({"hosts": ["iris.default.svc"], "port": {"name": "iris", "number": 8445, "protocol": "HTTP"}});
    let servers = cluster.set(local_gateway, "/spec/servers/-", server)?;

    // A new configuration makes the operator apply the Deployment again.
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    cluster.until_ready(THE_DSC)?;
    cluster.settle(operator)?;
    let controller = cluster.get(CONTROLLER)?;
    assert_ne!(controller["spec"]["template"]["metadata"], shipped["spec"]["template"]["metadata"]);
    assert_eq!((&controller["spec"]["replicas"], controller.at(RESOURCES)), (&json!(3), &resources));
    assert_eq!(controller.label("team"), Some("ml"));
    assert!(cluster.get(ROLE)?.items("/rules").is_empty());
    assert_eq!(cluster.get(local_gateway)?["spec"], servers["spec"]);

    cluster.merge(CONTROLLER, managed("true"))?;
    cluster.until_field(CONTROLLER, RESOURCES, shipped.at(RESOURCES).clone())?;
    cluster.until_field(CONTROLLER, "/spec/replicas", json!(1))?;

    cluster.remove(&[THE_DSC])?;
    assert!(cluster.get(ROLE)?["metadata"]["ownerReferences"].is_null(), "the collector would take it");
    Ok(())
}
