//! `init` on each kind of cluster. What it prints must reach Ready as it is.

use crate::support::*;

const INGRESS_CLASS: Id = Kind::new("networking.k8s.io/v1", "IngressClass").named("true");

fn init(cluster: &Cluster) -> Result<Vec<Object>> {
    let output = cluster.command(&["init"]).output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let file = parse_yaml(&String::from_utf8(output.stdout)?)?;
    assert!(cluster.command(&["check", "-f", &cluster.save(&file)?]).output()?.status.success());
    Ok(file)
}

/// Deploys the printed file, which must have these values, and removes it again.
fn expect(cluster: &Cluster, installed: &[Package], mesh: &str, kserve: &[(&str, &str)]) -> Result<()> {
    let file = init(cluster)?;
    assert_eq!(file[0]["spec"]["serviceMesh"]["managementState"], mesh);
    for (pointer, value) in kserve {
        assert_eq!(file[1]["spec"]["components"]["kserve"].pointer(pointer), Some(&json!(value)), "{pointer}");
    }
    cluster.deploy_with(&file, installed)?;
    assert_eq!(init(cluster)?[1]["spec"], cluster.get(THE_DSC)?["spec"], "a platform that runs is printed as it is");
    cluster.remove(&[THE_DSC, THE_DSCI])
}

#[test]
fn on_kubernetes_it_builds_on_what_is_there() -> Result<()> {
    let (cluster, charts) = (Cluster::kubernetes()?, Tree::charts()?);
    let _operator = cluster.operator().manifests(&charts).start()?;
    expect(&cluster, &[Package::Serverless], "Removed", &[("/serving/network", "Kourier")])?;

    cluster.apply(&INGRESS_CLASS.with_spec(json!({"controller": "example.org/edge"})))?;
    expect(&cluster, &[], "Removed", &[("/ingress/className", "true"), ("/serving/managementState", "Removed")])?;

    cluster.install_gateway_api()?;
    cluster.apply(&EDGE.with_spec(json!({"gatewayClassName": "envoy"})))?;
    expect(&cluster, &[], "Removed", &[("/ingress/gateway", "default/edge")])?;

    cluster.install_istiod()?;
    cluster.install_gateway(SERVICE.at("istio-ingress", "istio-ingress"))?;
    expect(&cluster, &[], "Unmanaged", &[("/serving/network", "Istio")])?;

    cluster.apply(&workload("default", KNATIVE_OPERATOR.name))?;
    cluster.apply(&KNATIVE.with_spec(json!({"ingress": {"kourier": {"enabled": true}}})))?;
    expect(&cluster, &[], "Removed", &[("/serving/managementState", "Unmanaged")])?;

    cluster.apply_as("helm", &workload("default", CONTROLLER.name))?;
    let file = init(&cluster)?;
    assert_eq!(file[0]["spec"]["applicationsNamespace"], "default");
    assert_eq!(file[1]["spec"]["components"]["kserve"]["adopt"], true);
    Ok(())
}

#[test]
fn on_openshift_it_takes_the_routers_domain_and_a_mesh_that_runs() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let _operator = cluster.operator().start()?;
    let file = init(&cluster)?;
    cluster.apply_all(&file)?;
    cluster.until("both Subscriptions", || Ok(cluster.list(SUBSCRIPTION)?.len() == 2))?;
    cluster.install(&[Package::Sail, Package::Serverless])?;
    cluster.until_ready(THE_DSC)?;
    cluster.remove(&[THE_DSC, THE_DSCI])?;

    cluster.install(PREREQUISITES)?;
    let certificate = ("/serving/ingressGateway/certificate/type", "OpenshiftDefaultIngress");
    expect(&cluster, &[], "Managed", &[certificate])?;

    cluster.apply(&CONTROL_PLANE.at("default", "basic").with_spec(json!({})))?;
    assert_eq!(init(&cluster)?[0]["spec"]["serviceMesh"]["controlPlane"]["name"], "basic");
    expect(&cluster, &[], "Unmanaged", &[certificate])
}
