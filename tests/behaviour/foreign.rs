//! What someone else installed is named and left alone.

use crate::support::*;

fn from_helm(cluster: &Cluster, mut object: Object) -> Result<Object> {
    object["metadata"]["labels"] = json!({"app.kubernetes.io/managed-by": "Helm"});
    cluster.apply_as("helm", &object)
}

#[test]
fn a_kserve_from_helm_survives_and_ours_follows_once_it_is_gone() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.create_namespaces(&["kserve", APP])?;
    let operator = cluster.operator().start()?;
    let is_untouched = |theirs: &Object| -> Result<()> {
        assert_eq!(cluster.get(theirs.id())?.version(), theirs.version(), "{} was changed", theirs.id());
        Ok(())
    };

    // It runs in a namespace of its own, and shares only cluster-wide names with ours.
    let their_controller = from_helm(&cluster, workload("kserve", CONTROLLER.name))?;
    let webhooks = MODEL_WEBHOOKS.with(json!({"webhooks": [{
        "name": "inferenceservice.kserve-webhook-server.defaulter", "admissionReviewVersions": ["v1"],
        "sideEffects": "None", "clientConfig": {"service": {"namespace": "kserve", "name": WEBHOOK_SERVICE.name}},
    }]}));
    let theirs =
        [from_helm(&cluster, webhooks)?, from_helm(&cluster, CLUSTER_ROLE.named("kserve-manager-role").empty())?];
    cluster.apply_all(&raw_platform())?;
    cluster.until_stalled(&["kserve", "helm"])?;
    cluster.settle(&operator)?;
    assert!(!cluster.has(CONTROLLER)?, "a second KServe was started beside the first");
    theirs.iter().try_for_each(is_untouched)?;

    cluster.remove(&[THE_DSC, THE_DSCI])?;
    theirs.iter().try_for_each(is_untouched)?;

    // Helm's goes, but one object of the user's has a name that ours needs.
    let config = cluster.apply(&KSERVE_CONFIG.with(json!({"data": {"mine": "yes"}})))?;
    cluster.apply_all(&raw_platform())?;
    cluster.until_stalled(&["helm"])?;
    theirs.iter().chain([&their_controller]).try_for_each(|object| cluster.delete(object.id()))?;
    cluster.until_stalled(&[KSERVE_CONFIG.name])?;
    is_untouched(&config)?;

    cluster.delete(KSERVE_CONFIG)?;
    cluster.until_ready(THE_DSC).map(drop)
}
