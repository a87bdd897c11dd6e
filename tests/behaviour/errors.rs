//! Each class of error has its own response: wait, retry, say "denied", or stall.

use crate::support::*;

/// Fails about a quarter of all requests, in every passing way, by a seeded series.
fn storm() -> impl FnMut(&Call) -> Option<Fault> {
    use Fault::*;
    let faults = [Status(429), Status(500), Status(503), Status(504), Reset, LostReply];
    let mut dice: u64 = 1564;
    move |_| {
        dice = dice.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        faults.get((dice >> 33) as usize % (4 * faults.len())).copied()
    }
}

#[test]
fn passing_errors_leave_the_same_objects_as_a_healthy_server() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().through(&proxy).start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.settle(&operator)?;
    let healthy = Snapshot::shapes(&cluster)?;

    proxy.fail(storm());
    cluster.remove(&[THE_DSC, THE_DSCI])?;
    cluster.marks.clear();
    cluster.apply_all(&serverless_platform())?;
    for mark in ["mesh created", "knative created", "dsc ready"] {
        cluster.until_marked(mark)?;
        proxy.cut_watches();
    }
    assert!(proxy.faults() > 10);
    proxy.heal();
    healthy.until_restored(&cluster, &operator)?;

    cluster.restart_api_server()?;
    cluster.delete(KSERVE_CONFIG)?;
    cluster.until_there(KSERVE_CONFIG)?;
    cluster.until_ready(THE_DSC)?;
    assert!(operator.is_running());
    Ok(())
}

#[test]
fn each_lasting_error_is_named_and_ends_with_its_cause() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let proxy = cluster.proxy()?;
    let _operator = cluster.operator().through(&proxy).start()?;

    a_terminating_namespace_is_awaited(&cluster)?;
    a_denial_is_called_one(&cluster, &proxy)?;
    an_unreachable_webhook_is_retried(&cluster)?;
    a_refused_object_stalls_until_the_spec_changes(&cluster, &proxy)?;
    a_contradiction_stalls_and_removes_nothing(&cluster)
}

/// The API server answers 403 here, though nobody lacks a permission.
fn a_terminating_namespace_is_awaited(cluster: &Cluster) -> Result<()> {
    let namespace = NAMESPACE.named(APP);
    cluster.apply(&namespace.empty())?;
    cluster.delete(namespace)?;
    cluster.apply_all(&raw_platform())?;
    let dsc = cluster.until_awaiting(&[APP, "being deleted"])?;
    assert!(!dsc.message("Ready").contains("denied"));

    let mut emptied = cluster.get(namespace)?;
    emptied["spec"]["finalizers"] = json!([]);
    cluster.call(http::Method::PUT, &(cluster.path(namespace)? + "/finalize"), "application/json", Some(&emptied))?;
    cluster.until_ready(THE_DSC).map(drop)
}

fn a_denial_is_called_one(cluster: &Cluster, proxy: &Proxy) -> Result<()> {
    proxy.fail(|call| (call.is_write() && call.path.contains("/configmaps")).then_some(Fault::Status(403)));
    cluster.delete(KSERVE_CONFIG)?;
    cluster.until_awaiting(&["denied", KSERVE_CONFIG.name])?;

    // What does not depend on the denied object is still repaired.
    cluster.delete(WEBHOOK_SERVICE)?;
    cluster.until_there(WEBHOOK_SERVICE)?;

    proxy.heal();
    cluster.until_ready(THE_DSC)?;
    cluster.get(KSERVE_CONFIG).map(drop)
}

fn an_unreachable_webhook_is_retried(cluster: &Cluster) -> Result<()> {
    let policy = VALIDATING_WEBHOOKS.named("policy");
    cluster.apply(&policy.with(json!({"webhooks": [{
        "name": "policy.example.org", "admissionReviewVersions": ["v1"], "sideEffects": "None",
        "clientConfig": {"service": {"namespace": "default", "name": "down"}},
        "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["CREATE"]}],
    }]})))?;
    let probe = json!({"metadata": {"generateName": "probe-"}});
    cluster.until("the webhook to be in force", || {
        Ok(cluster.post("/api/v1/namespaces/default/configmaps?dryRun=All", &probe).is_err())
    })?;
    cluster.delete(KSERVE_CONFIG)?;
    cluster.until_awaiting(&["policy.example.org"])?;

    cluster.delete(policy)?;
    cluster.until_ready(THE_DSC).map(drop)
}

fn a_refused_object_stalls_until_the_spec_changes(cluster: &Cluster, proxy: &Proxy) -> Result<()> {
    proxy.fail(|call| (call.is_write() && call.path.ends_with(KSERVE_CONFIG.name)).then_some(Fault::Status(422)));
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    cluster.until_stalled(&[KSERVE_CONFIG.name])?;

    proxy.heal();
    cluster.edit_kserve(json!({"defaultDeploymentMode": "RawDeployment"}))?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(cluster.kserve_setting("service")?["serviceClusterIPNone"], false);
    Ok(())
}

fn a_contradiction_stalls_and_removes_nothing(cluster: &Cluster) -> Result<()> {
    let running = cluster.get(CONTROLLER)?;
    cluster.edit_kserve(json!({"defaultDeploymentMode": "Serverless"}))?;
    cluster.until_stalled(&["Serverless", "Removed"])?;
    assert_eq!(cluster.get(CONTROLLER)?.version(), running.version());
    assert_eq!(cluster.kserve_setting("deploy")?["defaultDeploymentMode"], "RawDeployment");

    cluster.edit_kserve(json!({"defaultDeploymentMode": null}))?;
    cluster.until_ready(THE_DSC).map(drop)
}
