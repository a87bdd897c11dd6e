use super::*;

/// With these components of release 2.35, and all of release 3.5.
fn both_releases(older: &[&str]) -> Result<Tree> {
    let tree = Tree::part_of(&shared_data("manifests/odh-2.35")?, older)?;
    std::os::unix::fs::symlink(shared_data("manifests/odh-3.5")?, tree.as_ref().join(FOLDER))?;
    Ok(tree)
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_component_moves_to_3_5_and_becomes_ready() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    gateway::serve_gateways(&cluster)?;
    cluster.install_crds(&[Crd("jobset.x-k8s.io", "JobSet", &["v1alpha2"], Namespaced).object()])?;
    cluster.answer_all_webhooks();
    let tree = both_releases(&["kserve", "modelcontroller", "trustyai"])?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    let mut components = managed(&["kserve", "trustyai"]);
    components["kserve"]["serving"] = state("Removed");
    cluster.deploy(&[dsci_of("2.35"), dsc(components)])?;
    let before = cluster.workloads()?;

    move_to(&cluster, "3.5")?;
    until_release(&cluster, "3.5")?;
    let after = cluster.workloads()?;
    assert_eq!(Vec::from_iter(before.iter().filter(|(name, uid)| after.get(*name) != Some(uid))), []);
    assert!(cluster.has(DEPLOYMENT.at(APP, "llmisvc-controller-manager"))?);

    let built_in = ["aipipelines", "modelregistry", "ogx", "ray", "sparkoperator", "trainer", "trainingoperator"];
    cluster.edit_components(managed(
        &[&built_in[..], &["aigateway", "dashboard", "feastoperator", "mlflowoperator", "workbenches"]].concat(),
    ))?;
    gateway::program(&cluster, "openshift-ingress")?;
    let dashboard = component("Dashboard", "default-dashboard");
    assert!(cluster.until_there(dashboard)?.text("/spec/gateway/domain").starts_with("rh-ai."));
    for resource in [
        dashboard,
        component("AIGateway", "default-aigateway"),
        component("FeastOperator", "default-feastoperator"),
        component("Workbenches", "default-workbenches"),
    ] {
        report(&cluster, resource, &[("Ready", true)])?;
    }
    cluster.until_ready(THE_DSC)?;
    move_to(&cluster, "2.35")?;
    cluster.until_stalled(&["which release 2.35 cannot read"])?;
    assert_nothing_was_denied(&cluster)
}
