//! KServe's `ingress` and `config`, and each component's `deployments`.

use crate::support::*;

const ROUTING: &str = "RoutingAvailable";
const OVERRIDES: &str = "OverridesApplied";

/// KServe's configuration and its pod template.
fn running(cluster: &Cluster) -> Result<[Value; 2]> {
    Ok([cluster.get(KSERVE_CONFIG)?["data"].clone(), cluster.get(CONTROLLER)?["spec"]["template"].clone()])
}

#[test]
fn kserve_is_only_ever_given_a_configuration_that_it_can_run() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    let shipped = running(&cluster)?;

    a_missing_class_is_awaited(&cluster)?;
    bad_values_change_nothing(&cluster)?;
    the_gateway_api_is_waited_for(&cluster, &operator)?;

    let stored_null = json!({"uidModelcar": null, "memoryLimit": "4Gi"});
    cluster.set_kserve("config", json!({"storageInitializer": stored_null, "logger": r#"{"defaultUrl": null}"#}))?;
    cluster.until_ready(THE_DSC)?;
    let initializer = cluster.kserve_setting("storageInitializer")?;
    assert_eq!([&initializer["memoryLimit"], &initializer["cpuLimit"]], ["4Gi", "1"]);
    assert_eq!((initializer.get("uidModelcar"), cluster.kserve_setting("logger")?.get("defaultUrl")), (None, None));
    cluster.assert_restart_writes_nothing(&mut operator)?;

    // Blocks that are emptied, rather than removed, are the hard case for a server-side apply.
    cluster.set_kserve("ingress", json!({}))?;
    cluster.set_kserve("config", json!({"storageInitializer": {}}))?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(running(&cluster)?, shipped);
    Ok(())
}

fn a_missing_class_is_awaited(cluster: &Cluster) -> Result<()> {
    cluster.set_kserve("ingress", json!({"type": "Ingress", "className": "nginx"}))?;
    cluster.until_reason(THE_KSERVE, ROUTING, "MissingIngressClass")?;
    cluster.until_awaiting(&["IngressClass nginx"])?;
    assert_eq!(cluster.kserve_setting("ingress")?["ingressClassName"], "nginx");
    let class = Kind::new("networking.k8s.io/v1", "IngressClass").named("nginx");
    cluster.apply(&class.with_spec(json!({"controller": "example.org/nginx"})))?;
    cluster.until_unwarned(ROUTING).map(drop)
}

fn bad_values_change_nothing(cluster: &Cluster) -> Result<()> {
    let before = running(cluster)?;
    for (field, value) in [
        ("ingress", json!({"gateway": "edge"})),
        ("ingress", json!({"className": "Not a class"})),
        ("ingress", json!({"domainTemplate": "models.example.org"})),
        ("deployments", json!([{"name": CONTROLLER.name, "replicas": 3_000_000_000_u32}])),
        ("deployments", json!([{"name": CONTROLLER.name}, {"name": CONTROLLER.name}])),
    ] {
        let refusal = cluster.set_kserve(field, value.clone()).err();
        assert_eq!(refusal.as_ref().and_then(status_code), Some(422), "{value}");
    }
    cluster.edit_kserve(json!({"ingress": {"pathTemplate": "/{{ .Name }"}}))?;
    cluster.until_stalled(&["pathTemplate", "never closed"])?;
    cluster.edit_kserve(json!({"ingress": {"pathTemplate": null}, "config": {"agent": {"cpuLimit": 2}}}))?;
    cluster.until_stalled(&["agent.cpuLimit"])?;
    assert_eq!(running(cluster)?, before);
    Ok(())
}

fn the_gateway_api_is_waited_for(cluster: &Cluster, operator: &Operator) -> Result<()> {
    let before = running(cluster)?;
    cluster.set_kserve("config", json!({"ingress": {"enableGatewayApi": true}}))?;
    cluster.until_awaiting(&["HTTPRoute"])?;
    cluster.edit_kserve(json!({"config": null, "ingress": {"type": "GatewayAPI", "gateway": "default/edge"}}))?;
    cluster.until_awaiting(&["HTTPRoute"])?;
    cluster.settle(operator)?;
    assert_eq!(running(cluster)?, before);

    cluster.delete(KSERVE_CONFIG)?;
    cluster.until_there(KSERVE_CONFIG)?;
    assert_eq!(cluster.kserve_setting("ingress")?["enableGatewayApi"], false);

    cluster.install_gateway_api()?;
    cluster.until_reason(THE_KSERVE, ROUTING, "MissingGateway")?;
    cluster.until_awaiting(&["Gateway default/edge"])?;
    assert_eq!(cluster.kserve_setting("ingress")?["enableGatewayApi"], true);
    assert_ne!(running(cluster)?[1], before[1]);
    cluster.apply(&EDGE.empty())?;
    cluster.until_reason(THE_KSERVE, ROUTING, "NotExposed")?;
    cluster.apply(&EDGE.with_spec(json!({"listeners": [{"allowedRoutes": {"namespaces": {"from": "All"}}}]})))?;
    cluster.until_unwarned(ROUTING).map(drop)
}

#[test]
fn an_override_wins_over_an_edit_and_leaves_nothing_behind() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let tree = Tree::empty()?;
    tree.add("ray/openshift", "", &[])?;
    tree.add("modelmeshserving/overlays/odh", "", &[])?;
    tree.add("modelcontroller/base", "", &[])?;
    cluster.install_crds(&[model_crd("KServe")])?;
    let mut operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&[dsci(state("Removed")), dsc(managed(&["ray", "modelmeshserving"]))])?;
    let (shipped, shared) = (cluster.get(RAY_POD)?["spec"].clone(), DEPLOYMENT.at(APP, "modelcontroller"));

    cluster.merge(RAY_POD, json!({"spec": {"replicas": 5}}))?;
    let resources = json!({"requests": {"cpu": "250m"}, "limits": {"memory": "1Gi"}});
    let (nodes, taints) = (json!({"pool": "ml"}), json!([{"key": "ml", "operator": "Exists"}]));
    let ray =
        json!({"name": "ray", "replicas": 2, "resources": resources, "nodeSelector": nodes, "tolerations": taints});
    cluster.edit_components(json!({
        "ray": {"deployments": [ray, {"name": "rya", "replicas": 2}]},
        "modelmeshserving": {"deployments": [{"name": shared.name, "replicas": 3}]},
    }))?;
    let live = cluster.until_field(RAY_POD, "/spec/replicas", json!(2))?;
    let pod = live.at("/spec/template/spec");
    assert_eq!(
        [&container(&live)["resources"], &pod["nodeSelector"], &pod["tolerations"]],
        [&resources, &nodes, &taints]
    );
    cluster.until_field(shared, "/spec/replicas", json!(3))?;
    let warning = cluster.until_ready(THE_DSC)?.message(OVERRIDES).to_owned();
    assert!(warning.contains("rya") && !warning.contains(shared.name), "{warning}");

    cluster
        .merge(RAY_POD, json!({"spec": {"replicas": 7, "template": {"spec": {"nodeSelector": {"pool": "web"}}}}}))?;
    cluster.until_field(RAY_POD, "/spec", live["spec"].clone())?;
    cluster.assert_restart_writes_nothing(&mut operator)?;

    cluster.edit_components(json!({"ray": {"deployments": null}, "modelmeshserving": {"deployments": null}}))?;
    cluster.until_field(RAY_POD, "/spec", shipped)?;
    cluster.until_field(shared, "/spec/replicas", json!(1))?;
    cluster.until_unwarned(OVERRIDES).map(drop)
}
