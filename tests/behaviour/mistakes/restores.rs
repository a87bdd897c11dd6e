//! The server is the truth: what is ours is found again, whatever the operator or its status remembered.

use super::acts::*;
use crate::support::*;

const RAY_SETTINGS: Id = CONFIG_MAP.at(APP, "ray-parameters");

#[test]
fn kserve_is_looked_after_again_when_etcd_goes_back_to_before_its_removal() -> Result<()> {
    // The contract orders events by resource version, which a restore takes back.
    let cluster = Cluster::of_upstream(&[])?;
    let operator = cluster.operator().install_crds()?.start()?;
    cluster.deploy(&raw_platform())?;
    cluster.settle(&operator)?;
    cluster.back_up_etcd()?;

    // So many that the restored server does not soon reach the versions that the operator has seen.
    for count in 0..300 {
        cluster.apply(&CONFIG_MAP.at("default", "counter").with(json!({"data": {"count": count.to_string()}})))?;
    }
    cluster.edit_kserve(state("Removed"))?;
    cluster.until_all_gone(&[THE_KSERVE, WEBHOOK_SERVICE])?;
    cluster.until_ready(THE_DSC)?;

    cluster.restore_etcd()?;
    let restored = cluster.until_there(WEBHOOK_SERVICE)?;
    cluster.delete(WEBHOOK_SERVICE)?;
    cluster.until_it(WEBHOOK_SERVICE, "to be made again", |service| service.uid() != restored.uid())?;
    assert!(cluster.has(CONTROLLER)?);
    Ok(())
}

#[test]
fn nothing_leaks_after_a_lost_status_a_restore_or_an_orphaning() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    cluster.start_controller_manager()?;
    let tree = Tree::kserve(&[])?;
    tree.add("ray/openshift", "", &[])?;
    let mut operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&serverless_platform())?;

    operator.kill();
    lose_status(&cluster, THE_KSERVE)?;
    cluster.edit_kserve(json!({"serving": state("Removed")}))?;
    operator.restart()?;
    cluster.until_all_gone(&[KNATIVE, KNATIVE_MEMBER, INGRESS_GATEWAY, INGRESS_CERTIFICATE])?;

    // The spec changes before the operator has seen what was restored.
    cluster.edit_components(json!({"ray": state("Managed"), "kserve": in_pool(CONTROLLER, "large")}))?;
    cluster.until_ready(THE_DSC)?;
    operator.kill();
    let backup = [CONTROLLER, KSERVE_CONFIG, RAY_POD, RAY_SETTINGS, THE_KSERVE, THE_RAY, THE_DSC];
    restore(&cluster, &get_all(&cluster, &backup)?)?;
    let restored = get_all(&cluster, &[CONTROLLER, KSERVE_CONFIG])?;
    cluster.edit_components(json!({"ray": null, "kserve": {"deployments": null}}))?;
    operator.restart()?;
    cluster.until_all_gone(&[THE_RAY, RAY_POD, RAY_SETTINGS])?;
    cluster.until_field(CONTROLLER, POOL, Value::Null)?;

    cluster.edit_components(managed(&["ray"]))?;
    cluster.until_ready(THE_DSC)?;
    let ray = get_all(&cluster, &[THE_RAY, RAY_POD])?;
    cluster.delete_with(THE_DSC, Cascade::Orphan)?;
    cluster.until_gone(THE_DSC)?;
    cluster.settle(&operator)?;
    assert_kept(&cluster, &ray)?;
    let [_, without_ray] = raw_platform();
    cluster.deploy(&[without_ray])?;
    cluster.until_all_gone(&[THE_RAY, RAY_POD, RAY_SETTINGS])?;
    assert_kept(&cluster, &restored)?;

    cluster.remove(&[THE_DSC])?;
    cluster.until_all_gone(&[THE_KSERVE, CONTROLLER, KSERVE_CONFIG])
}

#[test]
fn an_orphaning_that_is_seen_before_the_deletion_is_not_repaired() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.start_controller_manager()?;
    let proxy = cluster.proxy()?;
    let operator = cluster.operator().through(&proxy).start()?;
    cluster.deploy(&raw_platform())?;
    cluster.settle(&operator)?;
    let (running, earlier) = (get_all(&cluster, &[THE_KSERVE, CONTROLLER])?, cluster.requests()?.len());

    proxy.hold_events("datascienceclusters");
    cluster.delete_with(THE_DSC, Cascade::Orphan)?;
    cluster.until_it(THE_DSC, "to wait only for us", |dsc| dsc.items("/metadata/finalizers").len() == 1)?;
    let paths = [cluster.path(THE_DSC)?, cluster.path(THE_KSERVE)?];
    cluster.until("the operator to act on the lost reference", || {
        Ok(cluster.requests_since(earlier)?.iter().any(|request| paths.contains(&request.object_path())))
    })?;
    proxy.release_events();
    cluster.until_gone(THE_DSC)?;
    assert_kept(&cluster, &running)
}

#[test]
fn the_search_ends_though_the_server_never_answers_for_all_kinds_at_once() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().through(&proxy).start()?;
    cluster.deploy(&serverless_platform())?;

    operator.kill();
    lose_status(&cluster, THE_KSERVE)?;
    cluster.edit_kserve(json!({"serving": state("Removed")}))?;
    let mut lists = 0;
    proxy.fail(move |call| {
        let is_search = call.query.contains("part-of%3Dkserve") && !call.is_watch();
        lists += usize::from(is_search);
        (is_search && lists % 3 == 0).then_some(Fault::Status(503))
    });
    operator.restart()?;
    cluster.until_all_gone(&[KNATIVE, KNATIVE_MEMBER, INGRESS_GATEWAY, INGRESS_CERTIFICATE])?;
    cluster.until_ready(THE_DSC)?;
    assert!(proxy.faults() > 0);
    Ok(())
}
