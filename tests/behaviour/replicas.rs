//! Several replicas, of which one acts.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::support::*;

/// Upstream's name, so that the two operators shut each other out.
const THE_LEASE: Id = LEASE.at(OPERATOR_NAMESPACE, "07ed84f7.opendatahub.io");

/// An operator behind a proxy of its own, which tells its requests from the others'.
struct Replica {
    operator: Operator,
    proxy: Proxy,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Replica {
    fn start(cluster: &Cluster, name: &str) -> Result<Self> {
        let (proxy, calls) = (cluster.proxy()?, Arc::<Mutex<Vec<Call>>>::default());
        let log = calls.clone();
        proxy.after_each(move |call, _| log.lock().push(call.clone()));
        let launch = cluster.operator().replica(name).env("HOSTNAME", name).arg("--leader-elect");
        Ok(Self { operator: launch.through(&proxy).start()?, proxy, calls })
    }

    /// Fails if it has written anything, Events too, by the time that it has seen two more renewals.
    fn assert_stands_by(&self, cluster: &Cluster, renew: impl Fn() -> Result<()>) -> Result<()> {
        let looks = || self.calls.lock().iter().filter(|call| call.path.ends_with(THE_LEASE.name)).count();
        let enough = looks() + 2;
        cluster.until("the standby to look at the lease", || renew().map(|()| looks() >= enough))?;
        let calls = self.calls.lock();
        assert_eq!(Vec::from_iter(calls.iter().filter(|call| call.is_write()).map(|call| &*call.path)), [""; 0]);
        Ok(())
    }
}

fn renew(cluster: &Cluster) -> Result<()> {
    let now = format!("{:.6}", jiff::Timestamp::now());
    cluster.merge(THE_LEASE, json!({"spec": {"renewTime": now}})).map(drop)
}

fn until_held_by(cluster: &Cluster, name: &str) -> Result<Object> {
    cluster.until_it(THE_LEASE, &format!("to be {name}'s"), |it| it.text("/spec/holderIdentity").starts_with(name))
}

#[test]
fn one_acts_at_a_time_however_the_lease_changes_hands() -> Result<()> {
    let cluster = Cluster::kubernetes()?;

    // Upstream's lease is respected until it runs out.
    cluster.apply(&THE_LEASE.with_spec(json!({"holderIdentity": "upstream", "leaseDurationSeconds": 3600})))?;
    let mut first = Replica::start(&cluster, "first")?;
    cluster.apply_all(&raw_platform())?;
    first.assert_stands_by(&cluster, || renew(&cluster))?;
    cluster.merge(THE_LEASE, json!({"spec": {"leaseDurationSeconds": 1}}))?;
    until_held_by(&cluster, "first")?;
    let undisturbed = Snapshot::when_ready(&cluster, &first.operator)?;

    // The standby last hears that KServe is Removed, which is out of date when it takes over.
    cluster.edit_kserve(state("Removed"))?;
    cluster.until_gone(THE_KSERVE)?;
    cluster.until_ready(THE_DSC)?;
    let mut second = Replica::start(&cluster, "second")?;
    second.proxy.hold_events("/datascienceclusters");
    cluster.edit_kserve(state("Managed"))?;
    Snapshot::when_ready(&cluster, &first.operator)?;
    second.assert_stands_by(&cluster, || Ok(()))?;

    // SIGTERM releases the lease. Taking over disturbs nothing, not even a status.
    let (before, earlier) = (Snapshot::versions(&cluster)?, cluster.writes()?.len());
    assert!(first.operator.terminate()?.success());
    assert!(!cluster.get(THE_LEASE)?.text("/spec/holderIdentity").starts_with("first"));
    until_held_by(&cluster, "second")?;
    let has_passed =
        |key: &str, metrics: &str| metrics.contains(&format!("dsc_component_ready{{component=\"{key}\"}}"));
    cluster.until("a first pass", || {
        let metrics = second.operator.metrics()?;
        Ok(["datasciencecluster", "kserve"].iter().all(|key| has_passed(key, &metrics)))
    })?;
    Snapshot::versions(&cluster)?.assert_same(&before);
    assert_eq!(cluster.writes()?.len(), earlier);
    second.proxy.release_events();

    // The leader is frozen past its lease, and wakes to a cluster that seems to need repairs.
    let mut third = Replica::start(&cluster, "third")?;
    second.operator.signal("STOP")?;
    cluster.delete(CONTROLLER)?;
    until_held_by(&cluster, "third")?;
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    cluster.until_ready(THE_DSC)?;
    second.calls.lock().clear();
    second.proxy.hold_events("/kserves");
    second.operator.signal("CONT")?;
    second.assert_stands_by(&cluster, || Ok(()))?;
    second.proxy.release_events();

    // It can lead again.
    assert!(third.operator.terminate()?.success());
    until_held_by(&cluster, "second")?;
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": null}))?;
    Snapshot::when_ready(&cluster, &second.operator)?.assert_same(&undisturbed);
    Ok(())
}

#[test]
fn a_new_leader_does_what_was_asked_for_while_it_stood_by() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.apply(&THE_LEASE.with_spec(json!({"holderIdentity": "upstream", "leaseDurationSeconds": 3600})))?;
    let standby = Replica::start(&cluster, "standby")?;
    cluster.apply(&THE_DSCI.with_spec(json!({"trustedCABundle": state("Managed")})))?;
    cluster.create_namespaces(&["team", APP])?;
    let asks =
        json!({"secret-generator.opendatahub.io/name": "word", "secret-generator.opendatahub.io/type": "random"});
    cluster.apply(&SECRET.at(APP, "login").with(json!({"metadata": {"annotations": asks}})))?;
    standby.assert_stands_by(&cluster, || renew(&cluster))?;

    cluster.delete(THE_LEASE)?;
    cluster.until_there(CONFIG_MAP.at("team", "odh-trusted-ca-bundle"))?;
    cluster.until_there(SECRET.at(APP, "login-generated")).map(drop)
}
