//! The built-in manifests under KServe's own controller, whose binary `KSERVE_MANAGER` names.

use std::path::Path;

use crate::support::*;

const INGRESS: Kind = Kind::new("networking.k8s.io/v1", "Ingress");
const KNATIVE_SERVICE: Kind = Kind::new("serving.knative.dev/v1", "Service");

fn with_manager(story: fn(&Path) -> Result<()>) -> Result<()> {
    let manager = program_in("KSERVE_MANAGER")?;
    isolated(|| story(&manager))
}

/// The API server learns of a new pod, or of its certificate, a moment after the DSC does.
fn create_model(cluster: &Cluster, name: &str) -> Result<Object> {
    let model = INFERENCE_SERVICE.at("default", name).with_spec(model()["spec"].clone());
    cluster.until("KServe's webhooks to admit a model", || cluster.create(&model).map(Some))
}

fn route(cluster: &Cluster, ingress: Value) -> Result<()> {
    cluster.set_kserve("ingress", ingress)?;
    cluster.until_ready(THE_DSC).map(drop)
}

fn assert_nothing_was_denied(cluster: &Cluster) -> Result<()> {
    let requests = cluster.kserve_requests()?;
    assert!(requests.iter().any(|it| it.resource == "leases" && it.code == 201), "it never became the leader");
    let denied = requests.iter().filter(|it| [401, 403].contains(&it.code));
    assert_eq!(Vec::from_iter(denied.map(ToString::to_string)), [""; 0]);
    Ok(())
}

#[test]
#[ignore = "needs KSERVE_MANAGER"]
fn a_raw_model_runs_and_is_routed_as_the_spec_says() -> Result<()> {
    with_manager(|manager| {
        let cluster = Cluster::kubernetes()?;
        cluster.run_kserve(manager)?;
        let _operator = cluster.operator().start()?;
        let class = Kind::new("networking.k8s.io/v1", "IngressClass").named("nginx");
        cluster.apply(&class.with_spec(json!({"controller": "example.org/nginx"})))?;
        let ingress = json!({"type": "Ingress", "className": "nginx", "domain": "models.example.org"});
        cluster
            .deploy(&[dsci(state("Removed")), kserve_dsc(json!({"serving": state("Removed"), "ingress": ingress}))])?;

        a_model_passes_the_webhooks_and_gets_its_workload(&cluster)?;
        its_ingress_has_the_chosen_class_or_none(&cluster)?;
        the_restarted_controller_makes_http_routes(&cluster)?;
        assert_nothing_was_denied(&cluster)
    })
}

fn a_model_passes_the_webhooks_and_gets_its_workload(cluster: &Cluster) -> Result<()> {
    let admitted = create_model(cluster, "iris")?;
    assert_eq!(admitted.annotation("serving.kserve.io/deploymentMode"), Some("Standard"));
    let misnamed = INFERENCE_SERVICE.at("default", "1st").with_spec(model()["spec"].clone());
    assert!(cluster.create(&misnamed).is_err_and(|error| format!("{error:#}").contains("validator")));

    let predictor = cluster.until_there(DEPLOYMENT.at("default", "iris-predictor"))?;
    assert!(container(&predictor)["image"].as_str().is_some_and(|image| image.contains("sklearnserver")));
    cluster.until_there(SERVICE.at("default", "iris-predictor"))?;
    cluster.until_it(MODEL, "to be Ready", |model| model.is_true("Ready")).map(drop)
}

fn its_ingress_has_the_chosen_class_or_none(cluster: &Cluster) -> Result<()> {
    let ingress = cluster.until_field(INGRESS.at("default", "iris"), "/spec/ingressClassName", json!("nginx"))?;
    assert!(ingress.items("/spec/rules").iter().any(|rule| rule["host"] == "iris-default.models.example.org"));

    route(cluster, json!({"type": "Ingress", "className": "", "domain": "models.example.org"}))?;
    create_model(cluster, "classless")?;
    assert_eq!(cluster.until_there(INGRESS.at("default", "classless"))?["spec"].get("ingressClassName"), None);
    Ok(())
}

/// Nothing touches the model, so only a restart makes KServe look at it again.
fn the_restarted_controller_makes_http_routes(cluster: &Cluster) -> Result<()> {
    cluster.install_gateway_api()?;
    cluster.create_namespaces(&["edge"])?;
    let listeners = json!([{"allowedRoutes": {"namespaces": {"from": "All"}}}]);
    cluster.apply(&EDGE.kind.at("edge", "models").with_spec(json!({"listeners": listeners})))?;
    let domain = "edge.example.org";
    route(
        cluster,
        json!({"type": "GatewayAPI", "gateway": "edge/models", "domain": domain, "pathTemplate": MODEL_PATH}),
    )?;
    let route = cluster.until_there(HTTP_ROUTE.at("default", "iris"))?;
    assert_eq!([route.text("/spec/parentRefs/0/namespace"), route.text("/spec/parentRefs/0/name")], ["edge", "models"]);
    assert_eq!(route["spec"]["hostnames"], json!(["iris-default.edge.example.org", domain]));
    assert!(route["spec"]["rules"].to_string().contains("/serving/default/iris"), "{}", route["spec"]);
    Ok(())
}

#[test]
#[ignore = "needs KSERVE_MANAGER"]
fn a_serverless_model_gets_a_knative_service_with_the_sidecar_annotations() -> Result<()> {
    with_manager(|manager| {
        let cluster = Cluster::openshift(PREREQUISITES)?;
        cluster.run_kserve(manager)?;
        let webhook = cluster.route_operator_webhook()?;
        let _operator = cluster.operator().arg(format!("--webhook-bind-address={webhook}")).start()?;
        cluster.deploy(&serverless_platform())?;
        // Knative's own, which KServe reads.
        cluster.apply(&CONFIG_MAP.at(KNATIVE.namespace, "config-autoscaler").empty())?;

        create_model(&cluster, "iris")?;
        let service = cluster.until_there(KNATIVE_SERVICE.at("default", "iris-predictor"))?;
        let pod = service.at("/spec/template/metadata/annotations");
        assert_eq!([&pod["sidecar.istio.io/inject"], &pod["sidecar.istio.io/rewriteAppHTTPProbers"]], ["true"; 2]);
        assert_nothing_was_denied(&cluster)
    })
}
