//! Serverless on Istio from Helm and on Sail, and beside a Knative that the user runs.

use crate::support::*;

const KNATIVE_NAMESPACE: Id = NAMESPACE.named("knative-serving");

fn own_domain() -> Object {
    let gateway = json!({"domain": "*.models.example.org", "certificate": {"type": "SelfSigned"}});
    kserve_dsc(json!({"serving": {"managementState": "Managed", "ingressGateway": gateway}}))
}

/// Every Gateway and local Service leads to these pods, and KServe names only ones that exist.
fn requests_enter_through(cluster: &Cluster, gateway: Id) -> Result<()> {
    let (namespace, selector) = (gateway.namespace, cluster.get(gateway)?["spec"]["selector"].take());
    cluster.until_field(INGRESS_GATEWAY, "/spec/selector", selector.clone())?;
    cluster.until_ready(THE_DSC)?;
    let ingress = cluster.kserve_setting("ingress")?;
    for key in ["ingressGateway", "localGateway"] {
        let (namespace, name) = ingress[key].as_str().and_then(|it| it.split_once('/')).unwrap_or_default();
        assert_eq!(cluster.get(GATEWAY.at(namespace, name))?["spec"]["selector"], selector, "{key}");
    }
    assert_eq!(ingress["localGatewayService"], format!("knative-local-gateway.{namespace}.svc.cluster.local"));
    let name = "kserve-local-gateway";
    for id in [SERVICE.at(namespace, "knative-local-gateway"), SERVICE.at(namespace, name), GATEWAY.at(namespace, name)]
    {
        assert_eq!(cluster.get(id)?["spec"]["selector"], selector, "{id}");
    }
    assert!(cluster.has(SECRET.at(namespace, INGRESS_CERTIFICATE.name))?);
    let address = "/spec/config/istio/gateway.knative-serving.knative-ingress-gateway";
    assert_eq!(cluster.get(KNATIVE)?.text(address), format!("{}.{namespace}.svc.cluster.local", gateway.name));
    Ok(())
}

#[test]
fn istio_from_helm_is_awaited_and_its_gateway_is_used() -> Result<()> {
    let (first, second) = (SERVICE.at(MESH_NAMESPACE, "istio-ingress"), SERVICE.at("inner", "istio-ingressgateway"));
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().start()?;
    let opted_out =
        json!({"labels": {"istio-injection": "disabled"}, "annotations": {"opendatahub.io/managed": "false"}});
    cluster.create_namespaces(&[KNATIVE_NAMESPACE.name])?;
    cluster.merge(KNATIVE_NAMESPACE, json!({"metadata": opted_out}))?;

    cluster.apply_all(&[dsci(state("Managed")), own_domain()])?;
    cluster.until_awaiting(&["servicemeshoperator3", "sailoperator", "Helm", "Knative's operator"])?;
    cluster.edit_mesh(state("Unmanaged"))?;
    cluster.install_knative_operator()?;
    cluster.kubelet.hold_only("istiod");
    cluster.kubelet.hold_only(first.name);
    cluster.install_istiod()?;
    cluster.until_awaiting(&["Deployment istio-system/istiod"])?;
    cluster.until_field(THE_MESH, "/status/provider", json!("Istio"))?;
    cluster.kubelet.release();
    cluster.until_awaiting(&["no ingress gateway", "ingressGateway.service"])?;
    cluster.kubelet.hold_only(first.name);
    cluster.install_gateway(first)?;
    cluster.until_awaiting(&["Deployment istio-system/istio-ingress"])?;
    assert_eq!(cluster.existing(&[KNATIVE, CONTROLLER])?, [""; 0]);

    cluster.kubelet.release();
    cluster.until_awaiting(&["label it istio-injection=enabled yourself"])?;
    cluster.merge(KNATIVE_NAMESPACE, json!({"metadata": {"annotations": null}}))?;
    requests_enter_through(&cluster, first)?;
    assert_eq!(cluster.get(KNATIVE_NAMESPACE)?["metadata"]["labels"]["istio-injection"], "enabled");
    assert_eq!(cluster.get(KNATIVE)?["spec"]["config"]["domain"], json!({"models.example.org": ""}));
    assert!(!lists(&cluster.get(THE_KSERVE)?, INGRESS_GATEWAY), "it is the Knative Operator's");
    cluster.assert_restart_writes_nothing(&mut operator)?;

    // A second gateway changes nothing until it is chosen.
    cluster.install_gateway(second)?;
    cluster.install_gateway(SERVICE.at(MESH_NAMESPACE, second.name))?;
    cluster.until_reason(THE_KSERVE, "GatewayChosen", "SeveralGateways")?;
    requests_enter_through(&cluster, first)?;
    let choose = |name| cluster.edit_kserve(json!({"serving": {"ingressGateway": {"service": name}}}));
    assert!(choose("a/b/c").is_err());
    choose("inner/typo")?;
    cluster.until_awaiting(&["inner/typo does not exist"])?;
    assert!(cluster.kserve_setting("ingress")?["localGatewayService"].to_string().contains(".istio-system."));
    choose("inner/istio-ingressgateway")?;
    requests_enter_through(&cluster, second)?;
    cluster.until_gone(SECRET.at(first.namespace, INGRESS_CERTIFICATE.name))?;

    cluster.edit_kserve(json!({"serving": state("Removed")}))?;
    cluster.until_all_gone(&[KNATIVE, SECRET.at(second.namespace, INGRESS_CERTIFICATE.name)])?;
    cluster.edit_kserve(json!({"serving": state("Managed")}))?;
    cluster.until_ready(THE_DSC)?;

    cluster.edit_mesh(state("Managed"))?;
    cluster.until_reason(THE_DSCI, "Stalled", "InvalidSpec")?;
    cluster.until_awaiting(&["cannot be Managed"])?;
    cluster.remove(&[THE_DSC, THE_DSCI])?;
    assert!(!cluster.has(KNATIVE)? && cluster.has(second)? && !cluster.get(KNATIVE_NAMESPACE)?.is_terminating());
    a_knative_of_the_users_is_awaited(&cluster)
}

fn a_knative_of_the_users_is_awaited(cluster: &Cluster) -> Result<()> {
    cluster.apply_all(&[dsci(state("Unmanaged")), kserve_dsc(json!({"serving": state("Unmanaged")}))])?;
    cluster.until_awaiting(&["Knative Serving is not installed"])?;
    cluster.kubelet.hold_only("activator");
    cluster
        .apply_all(&["activator", "autoscaler", "controller", "webhook"].map(|it| workload(KNATIVE.namespace, it)))?;
    cluster.until_awaiting(&["knative-serving/activator"])?;
    assert!(!cluster.has(CONTROLLER)?);
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC)?;

    cluster.knative.stop();
    cluster.apply(&KNATIVE_SERVING.at(KNATIVE.namespace, "theirs").with_spec(json!({})))?;
    cluster.until_awaiting(&["KnativeServing knative-serving/theirs"]).map(drop)
}

#[test]
fn sail_gets_an_istio_the_cni_and_a_gateway_and_the_users_istio_stays() -> Result<()> {
    const OURS: Id = ISTIO.named(SMCP.name);
    const CNI: Id = ISTIO_CNI.named("default");
    const PROVIDERS: &str = "/spec/values/meshConfig/extensionProviders";
    const POD_LABELS: &str = "/spec/template/metadata/labels";
    let name = "knative-ingressgateway";
    let pods = DEPLOYMENT.at(MESH_NAMESPACE, name);
    let cluster = Cluster::openshift(&[Package::Sail, Package::Serverless, Package::Authorino])?;
    let tree = Tree::kserve(&[])?;
    let mut operator = cluster.operator().manifests(&tree).start()?;

    cluster.mesh.hold();
    cluster.apply_all(&serverless_platform())?;
    cluster.until_awaiting(&["IstiodNotReady"])?;
    cluster.until_there(CNI)?;
    assert_eq!(cluster.existing(&[pods, KNATIVE])?, [""; 0]);
    cluster.kubelet.hold_only(name);
    cluster.mesh.release();
    cluster.until_awaiting(&["Deployment istio-system/knative-ingressgateway"])?;
    assert!(!cluster.has(KNATIVE)?);
    cluster.kubelet.release();
    requests_enter_through(&cluster, SERVICE.at(MESH_NAMESPACE, name))?;

    assert_ne!(cluster.get(THE_KSERVE)?["status"]["distribution"], "OpenDataHub", "that needs Service Mesh 2");
    assert_eq!(cluster.get(pods)?.at(POD_LABELS)["istio.io/rev"], OURS.name);
    assert_eq!(cluster.get(KNATIVE_NAMESPACE)?["metadata"]["labels"]["istio.io/rev"], OURS.name);
    let authorino = DEPLOYMENT.at("opendatahub-auth-provider", "authorino");
    cluster.until_it(authorino, "to get a sidecar", |it| it.at(POD_LABELS)["istio.io/rev"] == OURS.name)?;
    assert_eq!(cluster.get(OURS)?.at(PROVIDERS)[0]["name"], authorino.namespace);

    // The choice holds when Service Mesh 2 comes. The mesh's stand-in plays the package that is named last.
    cluster.install(&[Package::ServiceMesh, Package::Sail])?;
    cluster.assert_restart_writes_nothing(&mut operator)?;
    assert_eq!(cluster.get(THE_MESH)?["status"]["provider"], "Sail");
    assert_eq!(cluster.existing(&[SMCP, KNATIVE_MEMBER])?, [""; 0]);
    cluster.remove(&[THE_DSC, THE_DSCI])?;
    assert_eq!(cluster.existing(&[OURS, CNI, pods])?, [""; 0]);

    // With both operators, the user's Istio decides, wherever it runs.
    cluster.create_namespaces(&["their-mesh"])?;
    let theirs = cluster.apply(&ISTIO.named("default").with_spec(json!({"namespace": "their-mesh"})))?;
    cluster.until_ready(theirs.id())?;
    cluster.deploy(&serverless_platform())?;
    requests_enter_through(&cluster, SERVICE.at("their-mesh", name))?;
    cluster.edit_kserve(json!({"distribution": "OpenDataHub"}))?;
    cluster.until_reason(THE_KSERVE, "NetworkSupported", "NotSupported")?;
    cluster.until_there(AUTHORIZATION_POLICY.at("their-mesh", "kserve-predictor"))?;
    let labels = cluster.get(KNATIVE_NAMESPACE)?["metadata"]["labels"].take();
    assert_eq!((&labels["istio-injection"], &labels["istio.io/rev"]), (&json!("enabled"), &Value::Null));
    assert_eq!(cluster.existing(&[OURS, SMCP])?, [""; 0]);

    cluster.remove(&[THE_DSC, THE_DSCI])?;
    let kept = cluster.get(theirs.id())?;
    assert!(kept.uid() == theirs.uid() && kept.items(PROVIDERS).is_empty() && cluster.has(CNI)?);
    Ok(())
}

#[test]
fn knatives_namespace_is_made_for_a_community_operator_beside_olm() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh])?;
    cluster.install_knative_operator()?;
    let _operator = cluster.operator().start()?;
    assert!(cluster.deploy(&serverless_platform())?.is_ready());
    assert!(cluster.has(KNATIVE_MEMBER)?);
    Ok(())
}
