//! The operator is killed after its writes. Each start costs a second, so CI takes every fourth and `hack/soak` each.

use std::{collections::HashSet, env, num::NonZero, sync::Arc};

use parking_lot::Mutex;
use sandbox::crds::{Crd, Scope};

use crate::support::*;

const BINDING: Id = CLUSTER_ROLE_BINDING.named("tiny");
const DROPPED: Id = CONFIG_MAP.at(APP, "dropped");
const ADDED: Id = CONFIG_MAP.at(APP, "added");

/// The second release adds an object, drops one, edits one, and must replace one.
fn release(number: u32) -> Vec<Object> {
    let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": format!("v{number}")});
    let mut crd = Crd("example.org", "Widget", &["v1"], Scope::Namespaced).object();
    crd["spec"]["names"]["shortNames"] = json!([format!("w{number}")]);
    vec![
        crd,
        BINDING.with(json!({"roleRef": role})),
        if number == 1 { DROPPED } else { ADDED }.empty(),
        fail_closed_webhook("widgets", "example.org", &["widgets"]),
    ]
}

/// Lets the fatal write through, and none after it until the operator has been killed.
#[derive(Default)]
struct Trap {
    passed: HashSet<String>,
    sprung_by: Option<String>,
    has_landed: bool,
}

impl Trap {
    fn rearm(&mut self) {
        (self.sprung_by, self.has_landed) = (None, false);
    }
}

/// What makes a write new. A status is written many times, and counts when it records more or gives another verdict.
fn identity(call: &Call) -> Option<String> {
    let body = Object(serde_json::from_slice(&call.body).unwrap_or_default());
    let status = Object(body.at("/1/value").clone());
    let verdict = (status.items("/inventory").len(), status.text("/conditions/0/status"));
    let finalizers = body.at("/metadata/finalizers");
    let counts = call.is_write() && !call.path.contains("/events");
    counts.then(|| format!("{} {} {finalizers} {verdict:?}", call.method, call.path))
}

fn set_trap(proxy: &Proxy, every: NonZero<usize>) -> Arc<Mutex<Trap>> {
    let trap = Arc::new(Mutex::new(Trap::default()));
    let (before, after) = (trap.clone(), trap.clone());
    proxy.fail(move |call| {
        let (write, mut trap) = (identity(call)?, before.lock());
        if trap.sprung_by.is_some() {
            return Some(Fault::Reset);
        }
        if (trap.passed.len() + 1) % every != 0 {
            trap.passed.insert(write);
        } else if !trap.passed.contains(&write) {
            trap.sprung_by = Some(write);
        }
        None
    });
    proxy.after_each(move |call, code| {
        let mut trap = after.lock();
        if let Some(write) = identity(call).filter(|write| trap.sprung_by.as_ref() == Some(write)) {
            // One that was refused has not happened yet.
            trap.has_landed = code < 300 || code == 404;
            if trap.has_landed {
                trap.passed.insert(write);
            } else {
                trap.sprung_by = None;
            }
        }
    });
    trap
}

/// Starts the operator again after each fatal write until `is_done`.
fn crash_until(proxy: &Proxy, operator: &mut Operator, cluster: &Cluster, is_done: Probe) -> Result<()> {
    let earlier = cluster.writes()?.len();
    let trap = set_trap(proxy, env::var("CRASH_AFTER_EVERY").as_deref().unwrap_or("4").parse()?);
    operator.restart()?;
    loop {
        cluster.until("a new write, or the end", || Ok(trap.lock().has_landed || is_done(cluster)?))?;
        // Read while the trap is set, as the operator may go on writing afterwards.
        let written = cluster.writes()?.split_off(earlier);
        if trap.lock().sprung_by.is_none() {
            proxy.heal();
            let counted = &trap.lock().passed;
            println!("{} writes", counted.len());
            for write in written.iter().filter(|it| it.code < 300) {
                assert!(counted.iter().any(|it| it.contains(&write.object_path())), "the trap missed {write}");
            }
            return Ok(());
        }
        cluster.until("the write to land", || {
            Ok(Some(trap.lock()).is_some_and(|it| it.has_landed || it.sprung_by.is_none()))
        })?;
        if trap.lock().has_landed {
            operator.restart()?;
            // Only now, as the last requests of the old process must not spring the trap.
            trap.lock().rearm();
        }
    }
}

type Probe = fn(&Cluster) -> Result<bool>;
/// Starts the operator, and sees a step through.
type Drive = fn(&Proxy, &mut Operator, &Cluster, Probe) -> Result<()>;

fn is_installed(cluster: &Cluster) -> Result<bool> {
    Ok(cluster.get(THE_DSC)?.is_ready() && cluster.get(THE_DSCI)?.is_ready())
}

fn is_upgraded(cluster: &Cluster) -> Result<bool> {
    let kserve = cluster.get(THE_KSERVE)?;
    Ok(lists(&kserve, ADDED) && !lists(&kserve, DROPPED) && kserve.is_ready() && is_installed(cluster)?)
}

fn is_removed(cluster: &Cluster) -> Result<bool> {
    Ok(cluster.existing(&[THE_DSC, THE_DSCI])?.is_empty())
}

fn remove(drive: Drive, proxy: &Proxy, operator: &mut Operator, cluster: &Cluster) -> Result<()> {
    operator.kill();
    [THE_DSC, THE_DSCI].into_iter().try_for_each(|id| cluster.delete(id))?;
    drive(proxy, operator, cluster, is_removed)?;
    cluster.remove_platform()
}

/// What an install, an upgrade and a removal each leave.
fn life(drive: Drive) -> Result<Vec<Snapshot>> {
    let (cluster, tree) = (Cluster::openshift(PREREQUISITES)?, Tree::kserve(&release(1))?);
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().manifests(&tree).through(&proxy).start()?;

    operator.kill();
    cluster.apply_all(&serverless_platform())?;
    drive(&proxy, &mut operator, &cluster, is_installed)?;
    let installed = Snapshot::when_ready(&cluster, &operator)?;

    operator.kill();
    tree.set_kserve_objects(&release(2))?;
    drive(&proxy, &mut operator, &cluster, is_upgraded)?;
    let upgraded = Snapshot::when_ready(&cluster, &operator)?;
    assert_eq!(cluster.get(BINDING)?["roleRef"]["name"], "v2");
    cluster.assert_restart_writes_nothing(&mut operator)?;

    remove(drive, &proxy, &mut operator, &cluster)?;
    Ok(vec![installed, upgraded, Snapshot::shapes(&cluster)?])
}

/// What an install of prerequisites and its removal each leave.
fn life_of_prerequisites(drive: Drive, is_openshift: bool) -> Result<Vec<Snapshot>> {
    let (cluster, charts) =
        (if is_openshift { Cluster::openshift(&[]) } else { Cluster::kubernetes() }?, Tree::charts()?);
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().manifests(&charts).through(&proxy).start()?;

    // Only the mesh, as the writes of KServe have had their turn.
    operator.kill();
    cluster.apply_all(&with_prerequisites([dsci(state("Managed")), dsc(json!({}))]))?;
    drive(&proxy, &mut operator, &cluster, |cluster| {
        Ok(cluster.has(SAIL_OPERATOR)?
            || cluster.has(SUBSCRIPTION.at("openshift-operators", "servicemeshoperator3"))?)
    })?;
    cluster.settle(&operator)?;
    operator.kill();
    if is_openshift { cluster.install(&[Package::Sail]) } else { cluster.run_when_installed(Package::Sail) }?;
    drive(&proxy, &mut operator, &cluster, is_installed)?;
    let installed = Snapshot::when_ready(&cluster, &operator)?;

    remove(drive, &proxy, &mut operator, &cluster)?;
    assert_eq!([cluster.list(CSV)?.len(), cluster.list(SUBSCRIPTION)?.len(), cluster.list(DEPLOYMENT)?.len()], [0; 3]);
    Ok(vec![installed, Snapshot::shapes(&cluster)?])
}

/// The same for the README's file, with routes through the Gateway API.
fn life_of_one_file(drive: Drive) -> Result<Vec<Snapshot>> {
    let (cluster, charts) = (Cluster::kubernetes()?, Tree::charts()?);
    charts.add_gateway_api()?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().manifests(&charts).through(&proxy).start()?;

    operator.kill();
    let mut platform = one_file()?;
    platform[1]["spec"]["components"]["kserve"]["ingress"] = json!({"type": "GatewayAPI", "gateway": "default/edge"});
    cluster.apply_all(&platform)?;
    drive(&proxy, &mut operator, &cluster, |cluster| cluster.has(KNATIVE_OPERATOR))?;
    cluster.settle(&operator)?;
    operator.kill();
    cluster.run_when_installed(Package::Serverless)?;
    drive(&proxy, &mut operator, &cluster, is_installed)?;
    let installed = Snapshot::when_ready(&cluster, &operator)?;

    remove(drive, &proxy, &mut operator, &cluster)?;
    assert_eq!(cluster.existing(&[KNATIVE, KNATIVE_OPERATOR, ROUTE_CRD])?, [ROUTE_CRD.to_string()]);
    Ok(vec![installed, Snapshot::shapes(&cluster)?])
}

fn assert_crashes_change_nothing(life: impl Fn(Drive) -> Result<Vec<Snapshot>>) -> Result<()> {
    let undisturbed = life(|_, operator, cluster, is_done| {
        operator.restart()?;
        cluster.until("the step to end", || is_done(cluster))
    })?;
    let crashed = life(crash_until)?;
    crashed.iter().zip(&undisturbed).for_each(|(crashed, undisturbed)| crashed.assert_same(undisturbed));
    Ok(())
}

#[test]
fn an_install_an_upgrade_and_a_removal_end_as_if_nothing_had_happened() -> Result<()> {
    assert_crashes_change_nothing(life)
}

#[test]
fn so_do_the_install_and_the_removal_of_a_chart() -> Result<()> {
    assert_crashes_change_nothing(|drive| life_of_prerequisites(drive, false))
}

#[test]
fn so_do_those_of_a_subscription() -> Result<()> {
    assert_crashes_change_nothing(|drive| life_of_prerequisites(drive, true))
}

#[test]
#[ignore = "needs CRASH_AFTER_EVERY"]
fn so_do_those_of_knative_and_the_gateway_api() -> Result<()> {
    assert_crashes_change_nothing(life_of_one_file)
}
