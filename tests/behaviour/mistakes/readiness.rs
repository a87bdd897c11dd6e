//! Ready waits for every kind of workload, each by its own status.

use crate::support::*;

const AGENT: Id = Kind::new("apps/v1", "DaemonSet").at(APP, "agent");
const STORE: Id = Kind::new("apps/v1", "StatefulSet").at(APP, "store");
const MIGRATION: Id = Kind::new("batch/v1", "Job").at(APP, "migration");

#[test]
fn a_daemon_set_a_stateful_set_and_a_job_each_hold_up_ready() -> Result<()> {
    let (cluster, tree) = (Cluster::kubernetes()?, Tree::empty()?);
    let pods = |id: Id| workload(APP, id.name)["spec"].clone();
    let (mut store, mut once) = (pods(STORE), pods(MIGRATION)["template"].take());
    (store["replicas"], once["spec"]["restartPolicy"]) = (3.into(), "Never".into());
    let objects =
        [AGENT.with_spec(pods(AGENT)), STORE.with_spec(store), MIGRATION.with_spec(json!({"template": once}))];
    tree.add("ray/openshift", "", &objects)?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    cluster.apply_all(&[dsci(state("Removed")), dsc(managed(&["ray"]))])?;
    cluster.until_awaiting(&[AGENT.name, STORE.name, MIGRATION.name])?;

    let agents = |ready: u32| {
        json!({
            "observedGeneration": 1, "desiredNumberScheduled": 3, "currentNumberScheduled": 3, "updatedNumberScheduled": 3,
            "numberMisscheduled": 0, "numberReady": ready, "numberAvailable": ready, "numberUnavailable": 3 - ready,
        })
    };
    let stores = |ready: u32| {
        json!({
            "observedGeneration": 1, "replicas": 3, "currentReplicas": 3, "updatedReplicas": 3, "readyReplicas": ready,
            "availableReplicas": ready, "currentRevision": "a", "updateRevision": "a",
        })
    };
    let show = |id, status| cluster.set_status(&cluster.get(id)?, status);
    let until_it_awaits_only = |awaited: Id| {
        cluster.until_it(THE_DSC, &format!("to await only {awaited}"), |dsc| {
            let names = |id: Id| dsc.message("Ready").contains(id.name);
            !dsc.is_true("Ready") && [AGENT, STORE, MIGRATION].into_iter().all(|id| names(id) == (id == awaited))
        })
    };

    let time = "2026-01-01T00:00:00Z";
    show(MIGRATION, json!({"startTime": time, "active": 1}))?;
    show(AGENT, agents(3))?;
    show(STORE, stores(3))?;
    until_it_awaits_only(MIGRATION)?;
    let conditions = ["SuccessCriteriaMet", "Complete"].map(|name| json!({"type": name, "status": "True"}));
    show(MIGRATION, json!({"startTime": time, "completionTime": time, "succeeded": 1, "conditions": conditions}))?;
    cluster.until_ready(THE_DSC)?;

    for (id, down, up) in [(AGENT, agents(0), agents(3)), (STORE, stores(2), stores(3))] {
        show(id, down)?;
        until_it_awaits_only(id)?;
        show(id, up)?;
        cluster.until_ready(THE_DSC)?;
    }
    Ok(())
}
