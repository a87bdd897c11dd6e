//! The status names what a workload's pods tell. The tests write the pods, as no kubelet runs.

use crate::support::*;

const RUNNING: Id = POD.at(APP, "kserve-controller-manager-new");

#[test]
fn the_cause_comes_from_the_pods_and_ready_waits_for_the_lease() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let operator = cluster.operator().start()?;
    cluster.kubelet.hold();
    cluster.apply_all(&raw_platform())?;
    let mut template = cluster.until_there(CONTROLLER)?["spec"]["template"].take();
    template["spec"]["volumes"][0]["secret"]["secretName"] = "absent".into();
    let pod = cluster.create(&RUNNING.with(template))?;
    cluster.until_awaiting(&["mounts Secret opendatahub/absent"])?;

    cluster.set_status(&pod, unpulled("example.org/absent:1"))?;
    cluster.until_awaiting(&["example.org/absent:1 cannot be pulled"])?;

    let deployment = cluster.get(CONTROLLER)?;
    let mut status = deployment["status"].clone();
    status["conditions"] = json!([{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]);
    cluster.set_status(&deployment, status)?;
    assert_eq!(cluster.until_stalled(&["example.org/absent:1"])?.reason("Ready"), "ProgressDeadlineExceeded");

    let lease = LEASE.at(APP, "kserve-controller-manager-leader-lock");
    let held_by = |pod: &str| cluster.apply(&lease.with_spec(json!({"holderIdentity": format!("{pod}_1234")})));
    held_by("kserve-controller-manager-old")?;
    cluster.kubelet.release();
    cluster.until_awaiting(&["lease", "kserve-controller-manager-old"])?;
    held_by(RUNNING.name)?;
    cluster.until_ready(THE_DSC)?;
    cluster.settle(&operator)
}
