//! A Ready platform costs the API server nothing.

use crate::support::*;

#[test]
fn once_ready_it_only_watches_and_a_restart_writes_nothing() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().through(&proxy).start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.until_reason(THE_DSCI, "CapabilityServiceMeshAuthorization", "Ready")?;
    // Ready does not wait for this list, and a request is logged only when it ends.
    let lists_models = |it: &Request| it.verb == "list" && it.resource == "inferenceservices" && it.code == 200;
    cluster.until("the first list of models", || Ok(cluster.requests()?.iter().any(lists_models)))?;
    cluster.settle(&operator)?;

    // Other people's objects are none of its business, even in its namespaces.
    let sent = cluster.requests()?.len();
    let neighbour = workload(APP, "neighbour");
    cluster.apply_all(&[CONFIG_MAP.at(APP, "neighbour").empty(), SECRET.at(APP, "neighbour").empty(), neighbour])?;
    cluster.until_marked("deployment neighbour ready")?;
    cluster.provoke(&operator)?;
    let since = cluster.requests()?.split_off(sent);
    assert_eq!(since.iter().filter(|it| !it.is_upkeep()).map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);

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
