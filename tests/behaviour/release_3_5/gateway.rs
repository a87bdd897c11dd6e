use super::*;

const CONFIG: Id = Kind::new("services.platform.opendatahub.io/v1alpha1", "GatewayConfig").named("default-gateway");
const CLASS: Kind = Kind::new("gateway.networking.k8s.io/v1", "GatewayClass");
const NAME: &str = "data-science-gateway";
const API_GATEWAY: Kind = Kind::new("gateway.networking.k8s.io/v1", "Gateway");

pub fn serve_gateways(cluster: &Cluster) -> Result<()> {
    cluster.install_gateway_api()?;
    let kinds = [
        Crd("oauth.openshift.io", "OAuthClient", &["v1"], Scope::Cluster),
        Crd("networking.istio.io", "DestinationRule", &["v1"], Namespaced),
        Crd("networking.istio.io", "EnvoyFilter", &["v1alpha3"], Namespaced),
    ];
    cluster.install_crds(&kinds.map(Crd::object))
}

pub fn program(cluster: &Cluster, namespace: &str) -> Result<()> {
    report(cluster, API_GATEWAY.at(namespace, NAME), &[("Accepted", true), ("Programmed", true)])
}

#[test]
fn on_openshift_it_uses_the_clusters_login_and_router() -> Result<()> {
    const NAMESPACE: &str = "openshift-ingress";
    let cluster = Cluster::openshift(&[])?;
    serve_gateways(&cluster)?;
    cluster.kubelet.hold_only("kube-auth-proxy");
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&[dsci_of("3.5"), dsc(json!({}))])?;
    program(&cluster, NAMESPACE)?;
    let waiting = cluster.until_it(CONFIG, "to have its Gateway", |it| it.is_true("GatewayAvailable"))?;
    assert!(!waiting.is_ready() && waiting.message("Ready").contains("kube-auth-proxy"));
    cluster.kubelet.release();
    let host = cluster.until_ready(CONFIG)?.text("/status/domain").to_owned();

    let client = cluster.get(Kind::new("oauth.openshift.io/v1", "OAuthClient").named("data-science"))?;
    let credentials = cluster.get(SECRET.at(NAMESPACE, "kube-auth-proxy-creds"))?;
    assert_eq!(credentials.secret("OAUTH2_PROXY_CLIENT_SECRET").as_deref(), client["secret"].as_str());
    assert_eq!(client["redirectURIs"], json!([format!("https://{host}/oauth2/callback")]));
    assert_eq!(cluster.get(Kind::new("route.openshift.io/v1", "Route").at(NAMESPACE, NAME))?.text("/spec/host"), host);
    cluster.assert_restart_writes_nothing(&mut operator)?;

    move_to(&cluster, "2.35")?;
    cluster.until_all_gone(&[API_GATEWAY.at(NAMESPACE, NAME), client.id()])?;
    assert_nothing_was_denied(&cluster)
}

#[test]
fn elsewhere_it_needs_istio_and_a_provider_whose_new_secret_reaches_the_proxy() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    serve_gateways(&cluster)?;
    let class = |name, controller| CLASS.named(name).with_spec(json!({"controllerName": controller}));
    cluster.apply_all(&[
        class("istio", "istio.io/gateway-controller"),
        class("traefik", "traefik.io/gateway-controller"),
    ])?;
    let _operator = cluster.operator().start()?;
    cluster.deploy(&[dsci_of("3.5"), dsc(json!({}))])?;
    cluster.until_ready(CONFIG)?;

    let edit = |spec: Value| cluster.merge(CONFIG, json!({"spec": spec}));
    edit(json!({"gatewayClassName": "traefik", "namespace": "edge", "domain": "example.org"}))?;
    cluster.until_reason(CONFIG, "Ready", "NotSupported")?;
    edit(json!({"gatewayClassName": "istio"}))?;
    cluster.until_reason(CONFIG, "Ready", "MissingLogin")?;
    assert!(cluster.list(API_GATEWAY)?.is_empty());

    let secret = |value: &str| SECRET.at("default", "client").with(json!({"stringData": {"clientSecret": value}}));
    cluster.apply(&secret("first\n"))?;
    edit(
        json!({"oidc": {"issuerURL": "https://login.example.org", "clientID": "ai", "clientSecretRef": {"name": "client"}, "secretNamespace": "default"}}),
    )?;
    program(&cluster, "edge")?;
    assert_eq!(cluster.until_ready(CONFIG)?.text("/status/domain"), "rh-ai.example.org");
    let (proxy, credentials) = (DEPLOYMENT.at("edge", "kube-auth-proxy"), SECRET.at("edge", "kube-auth-proxy-creds"));
    let before = (cluster.get(proxy)?, cluster.get(credentials)?);
    assert_eq!(before.1.secret("OAUTH2_PROXY_CLIENT_SECRET").as_deref(), Some("first"));

    cluster.apply(&secret("second"))?;
    cluster.until_it(proxy, "to get new pods", |it| it.at("/spec/template") != before.0.at("/spec/template"))?;
    let after = cluster.get(credentials)?;
    assert_eq!(after.secret("OAUTH2_PROXY_CLIENT_SECRET").as_deref(), Some("second"));
    assert_eq!(after.secret("OAUTH2_PROXY_COOKIE_SECRET"), before.1.secret("OAUTH2_PROXY_COOKIE_SECRET"));
    assert_nothing_was_denied(&cluster)
}
