//! The charts and CRDs that the lock file pins. No real controller of theirs runs here.

use crate::support::*;

#[test]
#[ignore = "needs ../shared/data"]
fn sail_knative_and_the_gateway_api_arrive_together_and_leave_their_crds() -> Result<()> {
    let (cluster, folder) = (Cluster::kubernetes()?, shared_data("manifests/prerequisites")?);
    let operator = cluster.operator().manifests(&folder).start()?;
    let mut platform = with_prerequisites(serverless_platform());
    let registries = ["gcr.io", "quay.io", "registry.istio.io"];
    platform[0]["spec"]["images"]["mirrors"] =
        registries.map(|it| json!({"source": it, "mirror": "mirror.test"})).into();
    let kserve = &mut platform[1]["spec"]["components"]["kserve"];
    kserve["serving"]["ingressGateway"] = json!({"domain": "*.models.test", "certificate": {"type": "SelfSigned"}});
    kserve["ingress"] = json!({"type": "GatewayAPI", "gateway": "default/edge"});
    let run = |command| -> Result<String> {
        let mut command = cluster.command(&[command, "-f", &cluster.save(&platform)?]);
        command.env("DEFAULT_MANIFESTS_PATH", &folder).env("PATH", cluster.tools().search_path()?);
        Ok(String::from_utf8(command.env("XDG_CACHE_HOME", cluster.dir()).output()?.stdout)?)
    };
    let (plan, images) = (run("plan")?, run("images")?);
    for id in [KNATIVE_OPERATOR, SAIL_OPERATOR, ROUTE_CRD] {
        assert!(plan.contains(id.name), "{id}: {plan}");
    }
    assert!(
        images.contains("operator/cmd/webhook:v1.22.1 mirror.test/") && images.contains("/pilot:1.30.3 "),
        "{images}"
    );
    assert!(!images.contains("/pilot:1.29"), "{images}");

    cluster.apply_all(&platform)?;
    // The Gateway can be made only once the platform has installed its kind.
    cluster
        .until_served(&gateway_api().into_iter().find(|crd| crd.name().starts_with("gateways.")).expect("its CRD"))?;
    let listener =
        json!({"name": "http", "port": 80, "protocol": "HTTP", "allowedRoutes": {"namespaces": {"from": "All"}}});
    cluster.apply(&EDGE.with_spec(json!({"gatewayClassName": "any", "listeners": [listener]})))?;
    cluster.deploy_with(&platform, &[Package::Sail, Package::Serverless])?;
    assert_eq!(cluster.get(ISTIO.named(SMCP.name))?["spec"]["version"], "v1.30.3");
    for deployment in cluster.list(DEPLOYMENT)?.iter().filter(|it| it.namespace().ends_with("-operator")) {
        let pod = deployment.at("/spec/template").to_string();
        assert!(!registries.iter().any(|registry| pod.contains(registry)), "{pod}");
    }
    assert_eq!(cluster.get(THE_PREREQUISITES)?.items("/status/skipped"), [""; 0]);
    cluster.settle(&operator)?;

    // The user's own release of the Gateway API replaces ours, and is left alone.
    let mut theirs = ROUTE_CRD.with_spec(cluster.get(ROUTE_CRD)?["spec"].clone());
    theirs["metadata"]["annotations"] = json!({"gateway.networking.k8s.io/bundle-version": "v9"});
    let theirs = cluster.apply_as("kubectl", &theirs)?;
    cluster.until_prerequisites_say(&["CRDs are the cluster's"])?;
    cluster.remove_platform()?;
    assert_eq!(cluster.get(ROUTE_CRD)?["metadata"]["annotations"], theirs["metadata"]["annotations"]);
    assert_eq!(cluster.existing(&[KNATIVE_OPERATOR, SAIL_OPERATOR, KNATIVE_CRD])?, [KNATIVE_CRD.to_string()]);
    assert_nothing_was_denied(&cluster)
}
