//! Ownership needs proof, and what was handed to the user stays theirs.

use super::acts::*;
use crate::support::*;

#[test]
fn a_component_that_meets_someone_elses_object_writes_nothing() -> Result<()> {
    let (cluster, tree) = (Cluster::kubernetes()?, Tree::empty()?);
    let webhooks = MUTATING_WEBHOOKS.named("kueue-mutating-webhook-configuration");
    tree.add("kueue/rhoai", "", &[webhooks.empty()])?;
    let operator = cluster.operator().manifests(&tree).start()?;

    // Kueue's own controller writes under the name of our field manager, with Helm or without.
    for labels in [json!({"app.kubernetes.io/managed-by": "Helm"}), json!({"app": "kueue"})] {
        let theirs = cluster.apply_as("kueue", &webhooks.with(json!({"metadata": {"labels": labels}})))?;
        cluster.apply_all(&[dsci(state("Removed")), dsc(managed(&["kueue"]))])?;
        cluster.until_reason(THE_DSC, "KueueReady", "OwnedByAnother")?;
        cluster.until_stalled(&[webhooks.name])?;
        cluster.settle(&operator)?;
        assert_eq!(cluster.existing(&[DEPLOYMENT.at(APP, "kueue"), CONFIG_MAP.at(APP, "kueue-parameters")])?, [""; 0]);

        cluster.edit_components(json!({"kueue": state("Removed")}))?;
        cluster.until_ready(THE_DSC)?;
        assert_eq!(cluster.get(webhooks)?.version(), theirs.version());
        cluster.remove(&[webhooks])?;
    }
    Ok(())
}

#[test]
fn what_is_opted_out_or_only_carries_our_marks_outlasts_an_uninstall() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Authorino])?;
    cluster.start_controller_manager()?;
    let operator = cluster.operator().start()?;
    cluster.deploy(&[dsci(state("Managed")), dsc(json!({}))])?;
    cluster.until_ready(THE_DSCI)?;
    let generated = cluster.get(NAMESPACE.named("opendatahub-auth-provider"))?;
    let copy = |original: &Object| {
        let mut copy = exported(original);
        copy["metadata"]["name"] = "copy".into();
        cluster.create(&copy)
    };
    let mut theirs = vec![copy(&generated)?, copy(&cluster.get(MESH_REFS)?)?, opt_out(&cluster, NAMESPACE.named(APP))?];

    // The plan of an Unmanaged mesh has no control plane, and the opting out must be heard all the same.
    cluster.edit_mesh(state("Unmanaged"))?;
    cluster.until_reason(THE_DSCI, "CapabilityServiceMesh", "Unmanaged")?;
    opt_out(&cluster, SMCP)?;
    let released = cluster.until_it(SMCP, "to lose its owner", |mesh| !is_owned(mesh))?;
    cluster.edit_mesh(json!({"managementState": "Managed", "auth": {"namespace": "elsewhere"}}))?;
    cluster.until_there(AUTHORINO.at("elsewhere", "authorino"))?;
    cluster.settle(&operator)?;

    uninstall(&cluster)?;
    cluster
        .until("our own namespace to go", || Ok(cluster.find(generated.id())?.is_none_or(|it| it.is_terminating())))?;
    cluster.until_gone(generated.id())?;
    assert_eq!(cluster.get(SMCP)?.version(), released.version(), "it was written again");
    theirs.push(released);
    assert_kept(&cluster, &theirs)
}
