//! The ingress gateway's certificate, in its three types.

use x509_parser::{extensions::GeneralName, pem::parse_x509_pem};

use crate::support::*;

#[test]
fn each_type_stays_current_and_none_is_made_anew_without_cause() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&serverless_platform())?;

    a_copy_follows_the_router(&cluster)?;
    a_self_signed_one_follows_the_domain(&cluster, &mut operator)?;
    a_provided_one_is_never_touched(&cluster)
}

fn set_gateway(cluster: &Cluster, gateway: Value) -> Result<()> {
    cluster.edit_kserve(json!({"serving": {"ingressGateway": gateway}}))
}

fn covers(secret: &Object, host: &str) -> bool {
    let names = || {
        let pem = parse_x509_pem(secret.secret("tls.crt")?.as_bytes()).ok()?.1;
        let certificate = pem.parse_x509().ok().filter(|certificate| certificate.validity().is_valid())?;
        Some(certificate.subject_alternative_name().ok()??.value.general_names.contains(&GeneralName::DNSName(host)))
    };
    names() == Some(true)
}

fn a_copy_follows_the_router(cluster: &Cluster) -> Result<()> {
    let is_copied = |source: Object| cluster.until_field(INGRESS_CERTIFICATE, "/data", source["data"].clone());
    let copy = is_copied(cluster.get(SECRET.at("openshift-ingress", "router-certs-default"))?)?;
    assert_eq!(copy["type"], "kubernetes.io/tls");
    is_copied(cluster.issue_router_certificate("router-certs-default")?)?;

    // The router is told of another Secret before that exists.
    let router = INGRESS_CONTROLLER.at("openshift-ingress-operator", "default");
    cluster.merge(router, json!({"spec": {"defaultCertificate": {"name": "bought"}}}))?;
    cluster.until_awaiting(&["bought"])?;
    assert!(cluster.has(INGRESS_CERTIFICATE)?, "the gateway lost its certificate meanwhile");
    is_copied(cluster.issue_router_certificate("bought")?).map(drop)
}

fn a_self_signed_one_follows_the_domain(cluster: &Cluster, operator: &mut Operator) -> Result<()> {
    let issued_for = |domain: &str| {
        set_gateway(cluster, json!({"domain": domain, "certificate": {"type": "SelfSigned"}}))?;
        cluster.until_field(INGRESS_GATEWAY, "/spec/servers/0/hosts", json!([domain]))?;
        cluster.until_it(INGRESS_CERTIFICATE, &format!("to cover {domain}"), |secret| covers(secret, domain))
    };
    let first = issued_for("*.models.example.org")?;

    operator.restart()?;
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    cluster.until_ready(THE_DSC)?;
    cluster.settle(operator)?;
    assert_eq!(cluster.get(INGRESS_CERTIFICATE)?["data"], first["data"]);

    issued_for("*.serving.example.org")?;
    cluster.merge(INGRESS_CERTIFICATE, json!({"data": {"tls.crt": "YnJva2Vu"}}))?;
    issued_for("*.serving.example.org").map(drop)
}

fn a_provided_one_is_never_touched(cluster: &Cluster) -> Result<()> {
    let id = SECRET.at(MESH_NAMESPACE, "from-the-user");
    set_gateway(cluster, json!({"certificate": {"type": "Provided", "secretName": id.name}}))?;
    cluster.until_awaiting(&["from-the-user does not exist"])?;
    let mut expired = rcgen::CertificateParams::default();
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    let expired = expired.self_signed(&rcgen::KeyPair::generate()?)?.pem();
    cluster.create(&id.with(json!({"stringData": {"tls.crt": expired}})))?;
    cluster.until_awaiting(&["expired at 2001-01-01"])?;
    cluster.delete(id)?;
    let provided = cluster.apply(&Authority::new("user")?.issue(&["*.serving.example.org"])?.secret(id))?;
    cluster.until_unwarned("CertificateAvailable")?;
    cluster.until_field(INGRESS_GATEWAY, "/spec/servers/0/tls/credentialName", json!(id.name))?;
    cluster.until_ready(THE_DSC)?;
    cluster.until_gone(INGRESS_CERTIFICATE)?;

    cluster.remove(&[THE_DSC])?;
    assert_eq!(cluster.get(id)?, provided);
    Ok(())
}

#[test]
fn deleting_a_webhooks_secret_rotates_it_and_what_is_served_stays_trusted() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    let mut issued = vec![cluster.get(WEBHOOK_CERTIFICATE)?["data"]["tls.crt"].take()];
    let served = cluster.get(WEBHOOK_CERTIFICATE)?.secret("tls.crt").unwrap_or_default();
    for is_operator_down in [false, true] {
        cluster.settle(&operator)?;
        if is_operator_down {
            operator.kill();
        }
        cluster.delete(WEBHOOK_CERTIFICATE)?;
        if is_operator_down {
            operator.restart()?;
        }
        let new = cluster.until_there(WEBHOOK_CERTIFICATE)?;
        assert!(!issued.contains(&new["data"]["tls.crt"]), "the old certificate came back");
        issued.push(new["data"]["tls.crt"].clone());
        cluster.until_field(MODEL_WEBHOOKS, "/webhooks/0/clientConfig/caBundle", new["data"]["ca.crt"].clone())?;
        assert!(new.secret("ca.crt").is_some_and(|trusted| trusted.contains(served.trim())));
    }
    Ok(())
}

#[test]
fn a_deleted_key_is_not_put_back_from_a_watch_that_still_has_it() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let proxy = cluster.proxy()?;
    let operator = cluster.operator().through(&proxy).start()?;
    cluster.deploy(&raw_platform())?;
    cluster.settle(&operator)?;
    let old = cluster.get(WEBHOOK_CERTIFICATE)?;

    // The Secret is watched by its label for repairs, and by its name for its key. Only the second is held.
    proxy.hold_events(&format!("/namespaces/{APP}/secrets"));
    cluster.delete(WEBHOOK_CERTIFICATE)?;
    cluster.until_awaiting(&[WEBHOOK_CERTIFICATE.name, "made anew"])?;
    proxy.release_events();
    assert_ne!(cluster.until_there(WEBHOOK_CERTIFICATE)?["data"]["tls.key"], old["data"]["tls.key"]);
    Ok(())
}

#[test]
fn kourier_is_told_of_each_new_certificate_and_keeps_the_old_one_until_cert_manager_has_issued() -> Result<()> {
    use sandbox::crds::{Crd, Scope};
    let cluster = Cluster::kubernetes()?;
    cluster.install_knative_operator()?;
    cluster.answer_all_webhooks();
    let _operator = cluster.operator().start()?;
    let mut platform = objects_in("config/samples/kourier.yaml")?;
    platform[0]["spec"]["prerequisites"] = state("Unmanaged");
    cluster.deploy(&platform)?;
    let kourier = || Ok::<_, anyhow::Error>(cluster.get(KNATIVE)?.at("/spec/config/kourier").clone());
    let self_signed = kourier()?;

    let secret = SECRET.at(KNATIVE.namespace, "site");
    let issuer = json!({"kind": "ClusterIssuer", "name": "acme"});
    set_gateway(
        &cluster,
        json!({"certificate": {"type": "CertManager", "secretName": secret.name, "issuerRef": issuer}}),
    )?;
    cluster.until_awaiting(&["has no cert-manager"])?;
    cluster.install_crds(&[Crd("cert-manager.io", "Certificate", &["v1"], Scope::Namespaced).object()])?;
    let request =
        cluster.until_there(Kind::new("cert-manager.io/v1", "Certificate").at(secret.namespace, secret.name))?;
    let host = "*.models.example.com";
    assert_eq!(
        request["spec"],
        json!({"secretName": "site", "commonName": host, "dnsNames": [host], "issuerRef": issuer})
    );
    let report = |status: &str| {
        let ready = json!({"type": "Ready", "status": status, "message": "rate limited"});
        cluster.set_status(&cluster.get(request.id())?, json!({"conditions": [ready]}))
    };
    report("False")?;
    cluster.until_awaiting(&["rate limited"])?;
    assert_eq!(kourier()?, self_signed);

    let issue = |host: &str| {
        let mut issued = Authority::new("acme")?.issue(&[host])?.secret(secret);
        issued["metadata"]["annotations"] = json!({"cert-manager.io/certificate-name": secret.name});
        cluster.apply(&issued)
    };
    issue("*.models.example.com")?;
    report("True")?;
    let first = cluster.until_field(KNATIVE, "/spec/config/kourier/certs-secret-name", json!("site"))?["spec"].take();
    cluster.until_gone(SECRET.at(KNATIVE.namespace, "knative-serving-cert"))?;
    issue("iris-team.models.example.com")?;
    cluster.until_it(KNATIVE, "to be told of the renewal", |it| it["spec"] != first)?;
    cluster.until_warned(&["does not cover *.models.example.com"])?;
    issue("*.example.org")?;
    cluster.until_awaiting(&["for [*.example.org], which does not cover"]).map(drop)
}
