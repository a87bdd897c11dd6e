//! The two faults that once cost the Open Data Hub operator ten minutes.

use crate::support::*;

#[test]
fn the_wait_for_the_mesh_outlasts_anything_and_ends_at_once() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().through(&proxy).start()?;
    let is_about_control_planes = |call: &Call| call.path.contains("/servicemeshcontrolplanes");
    let still_waits = || -> Result<()> {
        cluster.until_it(THE_DSCI, "to wait for the mesh", |dsci| dsci.is_current() && dsci.is_true("Reconciling"))?;
        cluster.until_awaiting(&["mesh"])?;
        assert_eq!(cluster.existing(&[KNATIVE, CONTROLLER])?, [""; 0]);
        Ok(())
    };

    // The control plane is missing, as when the mesh operator's webhook is not up yet.
    cluster.mesh.stop();
    proxy.fail(move |call| (is_about_control_planes(call) && call.is_write()).then_some(Fault::Status(500)));
    cluster.apply_all(&serverless_platform())?;
    cluster.until("several tries", || Ok(proxy.faults() >= 3))?;
    still_waits()?;

    // It has no status.
    proxy.heal();
    let first = cluster.until_there(SMCP)?;
    cluster.settle(&operator)?;
    still_waits()?;

    // It is deleted during the wait.
    cluster.delete(SMCP)?;
    cluster.until_it(SMCP, "to be made again", |again| again.uid() != first.uid())?;
    still_waits()?;

    // It cannot be read, also by an operator that has never seen it, and turns ready meanwhile.
    let faults = proxy.faults();
    proxy.fail(move |call| is_about_control_planes(call).then_some(Fault::Status(503)));
    operator.restart()?;
    cluster.mesh.release();
    cluster.until_ready(SMCP)?;
    cluster.until("several tries", || Ok(proxy.faults() >= faults + 3))?;
    still_waits()?;

    proxy.heal();
    cluster.until_ready(THE_DSC).map(drop)
}

#[test]
fn a_change_of_the_dsci_alone_moves_kserve_on() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let operator = cluster.operator().start()?;
    let [_, serverless] = serverless_platform();

    cluster.apply_all(&[THE_DSCI.with_spec(json!({})), serverless])?;
    cluster.until_stalled(&["mesh"])?;
    cluster.until_reason(THE_KSERVE, "ServingAvailable", "ServiceMeshNotConfigured")?;
    cluster.edit_mesh(state("Removed"))?;
    cluster.settle(&operator)?;
    cluster.until_stalled(&["mesh"])?;

    // The operator is silent, so from here only its watch on the DSCI can move it.
    cluster.edit_mesh(state("Managed"))?;
    assert_eq!(cluster.until_ready(THE_DSC)?.generation(), 1);
    assert!(cluster.get(THE_KSERVE)?.is_true("ServingAvailable"));
    Ok(())
}
