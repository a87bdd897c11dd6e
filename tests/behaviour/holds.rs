//! Nothing goes from under a model, whichever edit or deletion asks for it.

use sandbox::crds::{Crd, Scope};

use crate::{models::add_model, support::*};

const CERTIFICATE: Id = SECRET.at(KNATIVE.namespace, INGRESS_CERTIFICATE.name);
const SERVED_SECRET: &str = "/spec/config/kourier/certs-secret-name";

fn on_kourier() -> Result<(Cluster, Operator)> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    cluster.install_knative_operator()?;
    let operator = cluster.operator().start()?;
    let gateway = json!({"domain": "example.org", "certificate": {"type": "SelfSigned"}});
    let serving = json!({"managementState": "Managed", "network": "Kourier", "ingressGateway": gateway});
    cluster.deploy(&[dsci(state("Removed")), kserve_dsc(json!({"serving": serving}))])?;
    Ok((cluster, operator))
}

#[test]
fn an_edit_waits_for_the_models_that_need_what_it_removes() -> Result<()> {
    let (cluster, operator) = on_kourier()?;
    let route = Kind::new("serving.knative.dev/v1", "Route").at(MODEL.namespace, "iris-predictor");
    cluster.install_crds(&[Crd("serving.knative.dev", "Route", &["v1"], Scope::Namespaced).object()])?;
    cluster.apply(
        &route.with(json!({"metadata": {"finalizers": ["routes.serving.knative.dev", "example.org/theirs"]}})),
    )?;
    add_model(&cluster, json!({}))?;
    let needed = [KNATIVE, CONTROLLER, SKLEARN, CERTIFICATE]
        .map(|id| cluster.get(id))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let assert_all_stays = || {
        cluster.settle(&operator)?;
        for before in &needed {
            assert_eq!(cluster.get(before.id())?.uid(), before.uid(), "{}", before.id());
        }
        assert_eq!(cluster.get(KNATIVE)?["spec"], needed[0]["spec"]);
        Ok::<_, anyhow::Error>(())
    };

    cluster.until_it(THE_KSERVE, "to be marked as in use", |it| {
        it.annotation("dsc-operator.opendatahub.io/held").is_some()
    })?;
    let deleted = cluster.get(THE_KSERVE)?;
    cluster.delete(THE_KSERVE)?;
    cluster.until_it(THE_KSERVE, "to be made again", |it| it.uid() != deleted.uid() && it.is_ready())?;
    assert_all_stays()?;

    cluster.edit_kserve(json!({"runtimes": [{"name": SKLEARN.name, "managementState": "Removed"}]}))?;
    cluster.until_awaiting(&["the runtime kserve-sklearnserver stays", "default/iris"])?;
    for serving in [json!({"network": "GatewayAPI"}), json!({"network": "Kourier", "name": "other"}), state("Removed")]
    {
        cluster.edit_kserve(json!({"runtimes": null, "serving": serving}))?;
        cluster.until_awaiting(&["Knative stays", "default/iris"])?;
    }
    assert_all_stays()?;
    cluster.delete(WEBHOOK_SERVICE)?;
    cluster.until_there(WEBHOOK_SERVICE)?;
    assert_eq!(cluster.get(route)?.items("/metadata/finalizers").len(), 2);

    cluster.edit_kserve(json!({"whenModelsExist": "Proceed"}))?;
    cluster.until_gone(KNATIVE)?;
    cluster.until_field(route, "/metadata/finalizers", json!(["example.org/theirs"]))?;
    cluster.until_ready(THE_DSC).map(drop)
}

#[test]
fn a_certificate_stays_until_the_next_is_there_and_a_users_key_is_never_written_over() -> Result<()> {
    let (cluster, mut operator) = on_kourier()?;
    let use_certificate =
        |certificate| cluster.set(THE_DSC, "/spec/components/kserve/serving/ingressGateway/certificate", certificate);
    let authority = Authority::new("site")?;
    let site = SECRET.at(KNATIVE.namespace, "site");
    let mut mismatched = authority.issue(&["*.example.org"])?;
    mismatched.key = authority.issue(&["other"])?.key;

    use_certificate(json!({"type": "Provided", "secretName": site.name}))?;
    cluster.until_awaiting(&["the present certificate stays", "site does not exist"])?;
    cluster.apply(&mismatched.secret(site))?;
    cluster.until_awaiting(&["the present certificate stays", "its certificate's key"])?;
    assert!(cluster.has(CERTIFICATE)? && cluster.get(KNATIVE)?.at(SERVED_SECRET) == CERTIFICATE.name);
    cluster.apply(&authority.issue(&["*.example.org"])?.secret(site))?;
    cluster.until_field(KNATIVE, SERVED_SECRET, site.name.into())?;
    cluster.until_gone(CERTIFICATE)?;

    // The user puts their key into our Secret, and only then says so.
    use_certificate(json!({"type": "SelfSigned"}))?;
    cluster.until_field(KNATIVE, SERVED_SECRET, CERTIFICATE.name.into())?;
    let theirs = authority.issue(&["*.example.org"])?;
    cluster.apply(&theirs.secret(CERTIFICATE))?;
    for (type_, served) in [
        ("SelfSigned", "knative-serving-cert-issued"),
        ("Provided", CERTIFICATE.name),
        ("SelfSigned", "knative-serving-cert-issued"),
    ] {
        use_certificate(json!({"type": type_}))?;
        cluster.until_field(KNATIVE, SERVED_SECRET, served.into())?;
        cluster.until_ready(THE_DSC)?;
    }
    cluster.assert_restart_writes_nothing(&mut operator)?;
    cluster.remove_platform()?;
    assert_eq!(cluster.get(CERTIFICATE)?.secret("tls.key"), Some(theirs.key));
    Ok(())
}

#[test]
fn what_protects_a_model_stays_even_with_proceed() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    let tree = Tree::kserve(&[model_crd("KServe")])?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&serverless_platform())?;
    let policy = cluster.until_there(AUTHORIZATION_POLICY.at(MESH_NAMESPACE, "kserve-predictor"))?;
    add_model(&cluster, json!({"annotations": {"security.opendatahub.io/enable-auth": "true"}}))?;

    cluster.edit_kserve(json!({"whenModelsExist": "Proceed", "distribution": "BuiltIn"}))?;
    cluster.until_awaiting(&["Open Data Hub's KServe stays", "default/iris"])?;
    cluster.remove(&[THE_DSC])?;
    cluster.delete(THE_DSCI)?;
    cluster.until_it(THE_DSCI, "to keep the mesh", |it| it.message("Ready").contains("the mesh stays"))?;
    assert_eq!(cluster.get(policy.id())?.uid(), policy.uid());
    assert!(!cluster.get(SMCP)?.is_terminating());
    cluster.delete(MODEL)?;
    cluster.until_all_gone(&[THE_DSCI, SMCP])
}

#[test]
fn model_mesh_and_its_model_controller_stay_for_their_models() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let tree = Tree::empty()?;
    tree.add("modelmeshserving/overlays/odh", "", &[])?;
    tree.add("modelcontroller/base", "", &[])?;
    cluster.install_crds(&[model_crd("KServe")])?;
    let operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&[dsci(state("Removed")), dsc(managed(&["modelmeshserving"]))])?;
    add_model(&cluster, json!({"annotations": {"serving.kserve.io/deploymentMode": "ModelMesh"}}))?;
    let pods = ["modelmeshserving", "modelcontroller"].map(|name| DEPLOYMENT.at(APP, name));

    cluster.edit_components(json!({"modelmeshserving": state("Removed")}))?;
    cluster.until_awaiting(&["ModelMesh stays", "default/iris"])?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.existing(&pods)?.len(), 2);

    cluster.edit_kserve(json!({"managementState": "Removed", "whenModelsExist": "Proceed"}))?;
    cluster.until_all_gone(&pods)?;
    cluster.until_ready(THE_DSC).map(drop)
}
