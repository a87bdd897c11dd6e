//! What people and their tools do to objects.

use crate::support::*;

pub const PART_OF: &str = "platform.opendatahub.io/part-of";
pub const MANAGED: &str = "opendatahub.io/managed";

pub fn opt_out(cluster: &Cluster, id: Id) -> Result<Object> {
    cluster.merge(id, json!({"metadata": {"annotations": {MANAGED: "false"}}}))
}

pub fn lose_status(cluster: &Cluster, id: Id) -> Result<()> {
    cluster.set_status(&cluster.get(id)?, json!({})).map(drop)
}

pub fn is_owned(object: &Object) -> bool {
    !object.items("/metadata/ownerReferences").is_empty()
}

/// What a backup keeps of an object: no owners, UID, finalizers, status or managed fields.
pub fn exported(object: &Object) -> Object {
    let mut copy = object.clone();
    let kept = ["name", "namespace", "labels", "annotations"].into_iter();
    copy["metadata"] = kept.map(|field| (field, object["metadata"][field].clone())).collect();
    copy["status"] = Value::Null;
    if object.id().kind == SERVICE {
        (copy["spec"]["clusterIP"], copy["spec"]["clusterIPs"]) = (Value::Null, Value::Null);
    }
    copy
}

/// The same object as someone else would have made it, with none of our marks.
pub fn unmarked(object: &Object) -> Object {
    let mut copy = exported(object);
    (copy["metadata"]["labels"], copy["metadata"]["annotations"]) = (Value::Null, Value::Null);
    copy
}

/// Makes the objects anew, as a restore from a backup does. The operator must be down. What is owned comes before its
/// owner, and a webhook before what it guards.
pub fn restore(cluster: &Cluster, objects: &[Object]) -> Result<()> {
    // The API server takes a moment to hear that a webhook has gone.
    for object in objects {
        cluster.until(&format!("{} to go", object.id()), || {
            if cluster.find(object.id())?.is_some_and(|live| !live.items("/metadata/finalizers").is_empty()) {
                cluster.merge(object.id(), json!({"metadata": {"finalizers": null}}))?;
            }
            cluster.delete(object.id()).map(|()| true)
        })?;
    }
    for object in objects.iter().rev().filter(|object| !object.is_terminating()) {
        let create = || cluster.create_as("restore", &exported(object)).map(|_| true);
        cluster.until(&format!("{} to be restored", object.id()), create)?;
    }
    Ok(())
}

/// The messages of all the resource's conditions.
pub fn messages(resource: &Object) -> String {
    let messages = resource.items("/status/conditions").iter().filter_map(|condition| condition["message"].as_str());
    messages.collect::<Vec<_>>().join("\n")
}

/// Asks the operator to uninstall the platform.
pub fn uninstall(cluster: &Cluster) -> Result<()> {
    let label = json!({"metadata": {"labels": {"api.openshift.com/addon-managed-odh-delete": "true"}}});
    cluster.apply(&CONFIG_MAP.at(OPERATOR_NAMESPACE, "uninstall").with(label)).map(drop)
}

/// An override that keeps a Deployment's pods to one pool of nodes.
pub fn in_pool(deployment: Id, pool: &str) -> Value {
    json!({"deployments": [{"name": deployment.name, "nodeSelector": {"pool": pool}}]})
}

/// Where [`in_pool`] shows in the Deployment.
pub const POOL: &str = "/spec/template/spec/nodeSelector/pool";

/// Fails unless these very objects are still there, and not on their way out.
#[track_caller]
pub fn assert_kept(cluster: &Cluster, objects: &[Object]) -> Result<()> {
    for object in objects {
        let live = cluster.find(object.id())?.unwrap_or_default();
        assert!(live.uid() == object.uid() && !live.is_terminating(), "{} was deleted", object.id());
    }
    Ok(())
}

pub fn get_all(cluster: &Cluster, ids: &[Id]) -> Result<Vec<Object>> {
    ids.iter().map(|id| cluster.get(*id)).collect()
}

/// Waits until a condition of the resource has these words.
pub fn until_it_says(cluster: &Cluster, resource: Id, words: &str) -> Result<Object> {
    cluster.until_it(resource, &format!("to say {words:?}"), |it| it.is_current() && messages(it).contains(words))
}
