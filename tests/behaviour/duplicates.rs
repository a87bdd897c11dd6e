//! Two DSCs, and two DSCIs.

use crate::support::*;

#[test]
fn the_second_is_ignored_until_the_first_goes_and_then_takes_over() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh])?;
    let tree = Tree::empty()?;
    for overlay in ["ray/openshift", "feastoperator/overlays/odh", "trainingoperator/rhoai"] {
        tree.add(overlay, "", &[])?;
    }
    let operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&[dsci(state("Managed")), dsc(managed(&["ray", "feastoperator"]))])?;
    cluster.until_ready(THE_DSCI)?;
    let identities = || [RAY_POD, THE_RAY, THE_MESH, SMCP].map(|id| cluster.get(id).map(|it| it.uid().to_owned()).ok());
    let (before, workloads) = (identities(), cluster.workloads()?);

    // Their names sort first, so only their age can count against them.
    let (second_dsc, second_dsci) = (DSC.named("another"), DSCI.named("another"));
    cluster.apply(&second_dsc.with_spec(json!({"components": managed(&["ray", "trainingoperator"])})))?;
    cluster.apply(&second_dsci.with_spec(dsci(state("Managed"))["spec"].clone()))?;
    for (second, first) in [(second_dsc, THE_DSC), (second_dsci, THE_DSCI)] {
        let ignored = cluster.until_reason(second, "Stalled", "Duplicate")?;
        assert!(ignored.message("Ready").contains(first.name), "{}", ignored.message("Ready"));
    }

    // The first goes on telling each step of a wait.
    cluster.kubelet.degrade_only("feastoperator");
    cluster.until_awaiting(&["feast"])?;
    cluster.kubelet.degrade_only(RAY_POD.name);
    cluster.until_awaiting(&["feast", "ray"])?;
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC)?;

    // One that is ignored takes nothing with it.
    let third = DSC.named("third");
    cluster.apply(&third.with_spec(json!({"components": {"ray": state("Removed")}})))?;
    cluster.until_reason(third, "Stalled", "Duplicate")?;
    cluster.remove(&[third])?;
    cluster.settle(&operator)?;
    assert!(cluster.get(THE_DSC)?.is_ready());
    assert_eq!(cluster.workloads()?, workloads);

    cluster.remove(&[THE_DSC, THE_DSCI])?;
    for (second, child) in [(second_dsc, THE_RAY), (second_dsci, THE_MESH)] {
        let successor = cluster.until_ready(second)?;
        let child = cluster.get(child)?;
        assert_eq!(
            child.items("/metadata/ownerReferences").iter().map(|it| &it["uid"]).collect::<Vec<_>>(),
            [successor.uid()]
        );
    }
    assert_eq!(identities(), before);
    assert!(cluster.has(DEPLOYMENT.at(APP, "trainingoperator"))?);
    assert!(!cluster.has(DEPLOYMENT.at(APP, "feastoperator"))?);

    cluster.remove(&[second_dsc])?;
    assert!(cluster.workloads()?.is_empty());
    Ok(())
}
