//! Serverless on Kourier and on the Gateway API, and on a Knative of the user's.

use sandbox::crds::{Crd, Scope};

use crate::support::*;

const KNATIVE_CERTIFICATE: Id = SECRET.at(KNATIVE.namespace, INGRESS_CERTIFICATE.name);

#[test]
fn knative_runs_on_each_network_with_no_mesh() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().start()?;
    let mut platform = objects_in("config/samples/kourier.yaml")?;
    platform[0]["spec"]["prerequisites"] = state("Unmanaged");
    let activator = json!([{"name": "activator", "replicas": 3}]);
    platform[1]["spec"]["components"]["kserve"]["serving"]["knative"] = json!({"workloads": activator});
    cluster.apply_all(&platform)?;
    cluster.until_awaiting(&["Knative's operator"])?;
    cluster.install_knative_operator()?;
    cluster.until_ready(THE_DSC)?;

    let knative = cluster.get(KNATIVE)?;
    assert_eq!(knative["spec"]["ingress"]["kourier"]["enabled"], true);
    assert_eq!(knative["spec"]["config"]["domain"], json!({"models.example.com": ""}));
    assert_eq!(
        [knative.at("/spec/workloads/0/name"), knative.at("/spec/workloads/0/replicas")],
        [&json!("activator"), &json!(3)]
    );
    assert!(cluster.has(KNATIVE_CERTIFICATE)?);
    assert_eq!(cluster.kserve_setting("ingress")?["disableIstioVirtualHost"], true);
    cluster.assert_restart_writes_nothing(&mut operator)?;

    cluster.edit_kserve(json!({"ingress": {"pathTemplate": MODEL_PATH}}))?;
    cluster.until_stalled(&["pathTemplate", "VirtualServices"])?;

    cluster.edit_kserve(json!({"ingress": null, "serving": {"network": "GatewayAPI"}}))?;
    cluster.until_awaiting(&["GatewayClass"])?;
    assert_eq!(cluster.get(KNATIVE)?["spec"], knative["spec"], "Kourier has gone before its successor came");
    cluster.install_gateway_api()?;
    cluster.apply(&Kind::new(HTTP_ROUTE.api_version, "GatewayClass").named("envoy").empty())?;
    let mut crd = Crd("operator.knative.dev", "KnativeServing", &["v1beta1"], Scope::Namespaced).object();
    let open = crd["spec"]["versions"].clone();
    let object =
        |properties| json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": properties});
    let older = object(json!({"spec": object(json!({"ingress": object(json!({"istio": object(json!({}))}))}))}));
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = older;
    cluster.set(crd.id(), "/spec/versions", crd["spec"]["versions"].clone())?;
    cluster.until_awaiting(&["cannot install net-gateway-api"])?;
    cluster.set(crd.id(), "/spec/versions", open)?;
    cluster.until_field(KNATIVE, "/spec/ingress/gateway-api/enabled", true.into())?;
    let own = cluster.until_there(EDGE.kind.at(KNATIVE.namespace, INGRESS_GATEWAY.name))?;
    assert_eq!(own.at("/spec/listeners/1/hostname"), "*.models.example.com");
    assert_eq!(own.at("/spec/listeners/1/tls/certificateRefs/0/name"), KNATIVE_CERTIFICATE.name);

    cluster.apply(&EDGE.with_spec(json!({"gatewayClassName": "envoy"})))?;
    cluster.edit_kserve(json!({"ingress": {"gateway": "default/edge"}}))?;
    cluster.until_awaiting(&["Gateway default/edge", "allowedRoutes"])?;
    cluster.merge(EDGE, json!({"spec": {"listeners": [{"allowedRoutes": {"namespaces": {"from": "All"}}}]}}))?;
    cluster.until_gone(own.id())?;
    assert!(cluster.get(KNATIVE)?.text("/spec/config/gateway/external-gateways").contains("default/edge"));
    cluster.until_there(SECRET.at(EDGE.namespace, KNATIVE_CERTIFICATE.name))?;
    cluster.until_ready(THE_DSC)?;
    cluster.remove_platform()
}

#[test]
fn kserve_follows_the_network_and_the_namespace_of_the_users_knative() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_knative_operator()?;
    cluster.create_namespaces(&["functions"])?;
    let theirs = KNATIVE_SERVING.at("functions", "theirs");
    cluster.apply(&theirs.with_spec(json!({})))?;
    // Its webhook shows that it is an admin's.
    let mut webhook = fail_closed_webhook("knative", "serving.knative.dev", &["routes"]);
    webhook["webhooks"][0]["clientConfig"]["service"]["namespace"] = theirs.namespace.into();
    cluster.apply(&webhook)?;
    let _operator = cluster.operator().start()?;
    cluster.deploy(&[dsci(state("Removed")), kserve_dsc(json!({"serving": state("Unmanaged")}))])?;
    let on_istio = cluster.kserve_setting("ingress")?;
    assert_eq!(on_istio["ingressGateway"], "functions/knative-ingress-gateway");
    assert_eq!(on_istio["disableIstioVirtualHost"], false);
    let told = json!({"name": "KNATIVE_CONFIG_AUTOSCALER_NAMESPACE", "value": "functions"});
    assert!(container(&cluster.get(CONTROLLER)?)["env"].as_array().is_some_and(|all| all.contains(&told)));

    cluster.apply(&theirs.with_spec(json!({"ingress": {"kourier": {"enabled": true}}})))?;
    cluster.until("KServe to leave Istio out", || {
        Ok(cluster.kserve_setting("ingress")?["disableIstioVirtualHost"] == true)
    })
}
