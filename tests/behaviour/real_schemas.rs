//! The other stories meet other projects' real schemas when the test data is there. This one shows that they bite.

use crate::support::*;

#[test]
#[ignore = "needs ../shared/data"]
fn a_misspelt_field_of_another_project_is_refused() -> Result<()> {
    shared_data("crds")?;
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Sail, Package::Serverless, Package::Authorino])?;
    for kind in [
        AUTHORINO,
        AUTHORIZATION_POLICY,
        CONTROL_PLANE,
        ENVOY_FILTER,
        GATEWAY,
        ISTIO,
        ISTIO_CNI,
        KNATIVE_SERVING,
        MEMBER,
        POD_MONITOR,
        SERVICE_MONITOR,
    ] {
        let misspelt = kind.named("default").with_spec(json!({"selectr": {}}));
        let refusal = cluster.apply(&misspelt).err().map(|error| format!("{error:#}")).unwrap_or_default();
        assert!(refusal.contains("selectr"), "{} was not refused for its field: {refusal}", kind.name);
    }

    let tree = Tree::empty()?;
    tree.add("ray/openshift", "", &[GATEWAY.at(APP, "ray").with_spec(json!({"selectr": {}}))])?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    cluster.apply_all(&[dsci(state("Removed")), dsc(managed(&["ray"]))])?;
    assert_eq!(cluster.until_stalled(&["selectr"])?.reason("RayReady"), "Refused");
    Ok(())
}
