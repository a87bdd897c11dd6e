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

/// For what a tenant could have made.
fn assert_only_offered(cluster: &Cluster, name: &str) -> Result<()> {
    let text = output_of(&mut cluster.command(&["init"]))?;
    let mentions = Vec::from_iter(text.lines().filter(|line| line.contains(name)));
    assert!(mentions.len() == 1 && mentions[0].trim().starts_with('#'), "{name} is not just offered in {text}");
    Ok(())
}

/// Only an admin can point a webhook configuration at the namespace `default`.
fn vouch_for_default(cluster: &Cluster) -> Result<()> {
    cluster.apply(&fail_closed_webhook("evidence", "example.org", &["widgets"])).map(drop)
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
    assert_only_offered(&cluster, "default/edge")?;
    cluster.apply(&EDGE.kind.at("kube-system", "edge").with(json!({"spec": cluster.get(EDGE)?["spec"]})))?;
    assert_eq!(init(&cluster)?[1]["spec"]["components"]["kserve"]["ingress"]["gateway"], "kube-system/edge");

    cluster.install_istiod()?;
    cluster.install_gateway(SERVICE.at("istio-ingress", "istio-ingress"))?;
    assert_only_offered(&cluster, "istio-ingress/istio-ingress")?;
    cluster.install_gateway(SERVICE.at(MESH_NAMESPACE, "istio-ingressgateway"))?;
    expect(&cluster, &[], "Unmanaged", &[("/serving/network", "Istio")])?;

    cluster.apply_as("helm", &workload("default", CONTROLLER.name))?;
    assert_eq!(init(&cluster)?[0]["spec"]["applicationsNamespace"], APP);
    cluster.delete(DEPLOYMENT.at("default", CONTROLLER.name))?;

    vouch_for_default(&cluster)?;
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
    assert_only_offered(&cluster, "default/basic")?;
    vouch_for_default(&cluster)?;
    assert_eq!(init(&cluster)?[0]["spec"]["serviceMesh"]["controlPlane"]["name"], "basic");
    expect(&cluster, &[], "Unmanaged", &[certificate])
}

#[test]
fn it_keeps_all_of_an_existing_initialization() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let spec = json!({
        "images": {"mirrors": [{"source": "docker.io", "mirror": "mirror.example.org"}], "pullSecrets": ["pull"]},
        "trustedCABundle": {"managementState": "Managed", "customCABundle": "first\n \n\n  last\n"},
        "monitoring": {"managementState": "Managed", "namespace": "watching"},
        "prerequisites": state("Unmanaged"),
        "serviceMesh": state("Removed"),
        "patches": [{"target": {"kind": "Service", "name": "a"}, "patch": {"spec": {"type": null}}}],
    });
    let live = cluster.apply(&DSCI.named("mine").with(json!({"metadata": {"labels": {"team": "a"}}, "spec": spec})))?;
    let printed = &init(&cluster)?[0];
    assert_eq!((printed.name(), printed.label("team"), &printed["spec"]), ("mine", Some("a"), &live["spec"]));
    Ok(())
}
