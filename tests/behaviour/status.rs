//! What the resources, the Events, the log and the metrics say. Every story also checks `support::contract`.

use crate::support::*;

#[test]
fn ready_is_true_and_each_change_of_it_is_told() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let [dsci, dsc] = serverless_platform();
    assert_eq!(cluster.apply(&dsc)?["status"], json!({"observedGeneration": -1}), "a new DSC must read as in progress");
    cluster.apply(&dsci)?;
    let operator = cluster.operator().start()?;
    cluster.until_ready(THE_DSC)?;

    upstreams_fields_are_there(&cluster)?;
    ready_follows_what_it_stands_for(&cluster)?;
    a_transition_time_moves_only_with_its_status(&cluster)?;
    changes_are_told(&cluster, &operator)
}

fn upstreams_fields_are_there(cluster: &Cluster) -> Result<()> {
    let kserve = cluster.get(THE_KSERVE)?;
    assert_eq!(kserve.annotation("component.opendatahub.io/management-state"), Some("Managed"));
    assert_eq!((kserve.reason("Ready"), kserve.message("Ready")), ("Ready", "1/1 deployments ready"));
    assert_eq!(kserve.condition("Ready")["observedGeneration"], 1);
    assert_eq!((kserve.text("/status/phase"), kserve.text("/status/defaultDeploymentMode")), ("Ready", "Serverless"));
    assert!(["ProvisioningSucceeded", "ServingAvailable", "DeploymentsAvailable"].iter().all(|it| kserve.is_true(it)));
    assert!([CONTROLLER, KSERVE_CONFIG, KNATIVE].iter().all(|id| lists(&kserve, *id)));
    assert!(lists(&cluster.get(THE_MESH)?, MESH_REFS));

    let dsc = cluster.get(THE_DSC)?;
    assert_eq!(dsc.generation(), 1, "the operator wrote the user's spec");
    assert_eq!(dsc["status"]["phase"], "Ready");
    assert!(["ProvisioningSucceeded", "ComponentsReady", "KserveReady"].iter().all(|it| dsc.is_true(it)));
    assert_eq!(dsc["status"]["installedComponents"]["kserve"], true);
    let component = dsc.at("/status/components/kserve");
    assert_eq!((&component["managementState"], &component["serverlessMode"]), (&json!("Managed"), &json!("Managed")));
    assert_eq!(component["releases"], kserve["status"]["releases"]);
    assert_eq!(component["releases"][0]["name"], "KServe");

    let dsci = cluster.until_ready(THE_DSCI)?;
    assert_eq!((dsci.generation(), dsci.text("/status/phase")), (1, "Ready"));
    assert!(
        ["ReconcileComplete", "Available", "Upgradeable", "CapabilityServiceMesh"].iter().all(|it| dsci.is_true(it))
    );
    Ok(())
}

fn ready_follows_what_it_stands_for(cluster: &Cluster) -> Result<()> {
    let running = cluster.get(CONTROLLER)?;
    for (stand_in, word) in
        [(&cluster.kubelet, CONTROLLER.name), (&cluster.knative, "knative"), (&cluster.mesh, "mesh")]
    {
        stand_in.degrade();
        assert_eq!(cluster.until_awaiting(&[word])?["status"]["phase"], "Not Ready");
        stand_in.release();
        cluster.until_ready(THE_DSC)?;
    }
    assert_eq!(cluster.get(CONTROLLER)?.uid(), running.uid());

    cluster.set(CONTROLLER, "/spec/replicas", json!(0))?;
    cluster.until_awaiting(&[CONTROLLER.name])?;

    // An old pod that still serves is not a finished rollout.
    cluster.kubelet.stop();
    let rolling = cluster.set(CONTROLLER, "/spec/replicas", json!(1))?;
    let mut status = running["status"].clone();
    (status["observedGeneration"], status["updatedReplicas"]) = (rolling.generation().into(), 0.into());
    cluster.set_status(&rolling, status)?;
    cluster.knative.degrade();
    cluster.until_awaiting(&["knative", CONTROLLER.name])?;
    cluster.knative.release();
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC).map(drop)
}

/// Times are in whole seconds, so they are set back to make a rewrite show.
fn a_transition_time_moves_only_with_its_status(cluster: &Cluster) -> Result<()> {
    const LONG_AGO: &str = "2020-01-01T00:00:00Z";
    cluster.until("the times to be set back", || {
        let dsc = cluster.get(THE_DSC)?;
        let mut status = dsc["status"].clone();
        for condition in status["conditions"].as_array_mut().into_iter().flatten() {
            condition["lastTransitionTime"] = LONG_AGO.into();
        }
        Ok(dsc.is_ready() && cluster.set_status(&dsc, status)?.is_ready())
    })?;
    cluster.kubelet.degrade();
    let dsc = cluster.until_awaiting(&[CONTROLLER.name])?;
    assert_ne!(dsc.condition("Ready")["lastTransitionTime"], LONG_AGO);
    assert_eq!(dsc.condition("ProvisioningSucceeded")["lastTransitionTime"], LONG_AGO);
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC).map(drop)
}

fn changes_are_told(cluster: &Cluster, operator: &Operator) -> Result<()> {
    let until_event = |what: &str, holds: &dyn Fn(&Object) -> bool| {
        let is_it = |event: &Object| event["regarding"]["name"] == THE_DSC.name && holds(event);
        cluster.until(&format!("an Event for {what}"), || Ok(cluster.list(EVENT)?.iter().any(is_it)))
    };
    until_event("Ready", &|event| event["type"] == "Normal" && event["reason"] == "Ready")?;
    until_event("the wait for Knative", &|event| event.text("/note").to_lowercase().contains("knative"))?;
    cluster.until("the metrics to say Ready", || {
        Ok(operator.metrics()?.lines().any(|line| line == r#"dsc_component_ready{component="kserve"} 1"#))
    })?;

    cluster.edit_kserve(json!({"serving": state("Removed"), "defaultDeploymentMode": "Serverless"}))?;
    let stalled = cluster.until_stalled(&["Serverless"])?;
    until_event("Stalled", &|event| event["type"] == "Warning" && event["note"] == stalled.message("Ready"))?;
    let is_told = |line: &&str| line.contains(THE_DSC.name) && line.contains(stalled.reason("Ready"));
    cluster.settle(operator)?;
    assert_eq!(operator.log().lines().filter(is_told).count(), 1, "a change of state is one line of the log");
    Ok(())
}
