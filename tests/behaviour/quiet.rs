//! A Ready platform costs the API server nothing.

use crate::support::*;

#[test]
fn once_ready_it_only_watches_and_a_restart_writes_nothing() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().through(&proxy).start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.until_reason(THE_DSCI, "CapabilityServiceMeshAuthorization", "Ready")?;

    // Other people's objects are none of its business, even in its namespaces.
    cluster.assert_costs_no_request(&operator, || {
        let name = "theirs";
        cluster.apply_all(&[CONFIG_MAP.at(APP, name).empty(), SECRET.at(APP, name).empty(), workload(APP, name)])?;
        cluster.until_marked(&format!("deployment {name} ready")).map(drop)
    })?;

    let (written, events) = (cluster.writes()?.len(), cluster.list(EVENT)?.len());
    proxy.cut_watches();
    cluster.settle(&operator)?;
    let before = Snapshot::versions(&cluster)?;
    operator.restart()?;
    cluster
        .until("a first pass", || Ok(operator.metrics()?.contains(r#"dsc_component_ready{component="kserve"} 1"#)))?;
    Snapshot::versions(&cluster)?.assert_same(&before);
    cluster.settle(&operator)?;
    assert_eq!(cluster.writes()?[written..].iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(cluster.list(EVENT)?.len(), events);
    Ok(())
}
