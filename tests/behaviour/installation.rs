//! Installing with kubectl and through OLM. No pod runs, so the binary is run as the installed Deployment would run it.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    process::Command,
};

use anyhow::Context;
use dsc_operator::testing::{CERTIFICATE_FOLDER, registration};
use sandbox::crds::{Crd, Scope};

use crate::support::*;

const OWN_DEPLOYMENT: Id = DEPLOYMENT.at(OPERATOR_NAMESPACE, "dsc-operator");
const ROLE: Kind = Kind::new(CLUSTER_ROLE.api_version, "Role");

#[test]
fn one_kubectl_apply_installs_an_operator_that_does_the_main_job_and_can_uninstall() -> Result<()> {
    let sandbox = Sandbox::start()?;
    let mut kubectl = sandbox.kubectl()?;
    // The namespace warns of a pod that the restricted standard would refuse.
    output_of(
        kubectl.args(["apply", "--server-side", "--warnings-as-errors", "-k"]).arg(in_repository("config/default")),
    )?;

    let _operator = run_pod(&sandbox, registration::SERVICE)?;
    do_the_main_job(&sandbox, &objects_in("config/samples/platform.yaml")?)?;

    ask_to_uninstall(&sandbox)?;
    sandbox.until_it(NAMESPACE.named(APP), "to be deleted", Object::is_terminating)?;
    assert!(sandbox.list(MUTATING_WEBHOOKS)?.is_empty(), "a webhook is left behind");
    assert_nothing_was_denied(&sandbox)?;

    let profile = HARDWARE_PROFILE.at(OPERATOR_NAMESPACE, "small");
    sandbox.apply(&profile.with_spec(json!({})))?;
    output_of(sandbox.kubectl()?.args(["delete", "-k"]).arg(in_repository("config/operator")))?;
    assert!(!sandbox.has(OWN_DEPLOYMENT)? && !sandbox.has(CLUSTER_ROLE.named("dsc-operator"))?);
    for id in
        [profile, NAMESPACE.named(OPERATOR_NAMESPACE), CRD.named("hardwareprofiles.infrastructure.opendatahub.io")]
    {
        assert!(!sandbox.get(id)?.is_terminating(), "{id} goes with the operator");
    }
    Ok(())
}

#[test]
#[ignore = "needs OLM_BINARY and ../shared/data"]
fn olm_installs_the_bundle() -> Result<()> {
    let (binary, olm_crds) = (program_in("OLM_BINARY")?, shared_data("crds/olm")?);
    // OLM listens on port 8080 of every interface, and has no flag to change that.
    isolated(|| install_through_olm(&binary, &olm_crds))
}

fn install_through_olm(binary: &Path, olm_crds: &Path) -> Result<()> {
    let sandbox = Sandbox::start()?;
    let further = ["OLMConfig", "Operator"].map(|kind| Crd("operators.coreos.com", kind, &["v1"], Scope::Cluster));
    sandbox.install_crds(&[objects_below(olm_crds)?, crds::of(&[&further])?].concat())?;
    let mut olm = Command::new(binary);
    olm.args(["--namespace", "default"]).env_clear().env("KUBECONFIG", sandbox.kubeconfig());
    let _olm = sandbox.spawn("olm", &mut olm)?;

    // With no catalog to serve it, the Subscription is only checked against its schema.
    sandbox.apply_all(&objects_in("config/olm/subscription.yaml")?)?;
    let csv = carry_out_the_install_plan(&sandbox)?;
    sandbox.until("the CSV to succeed", || {
        let status = sandbox.get(csv.id())?["status"].clone();
        anyhow::ensure!(status["phase"] == "Succeeded", "{}: {}", status["reason"], status["message"]);
        Ok(true)
    })?;

    let _operator = run_pod(&sandbox, "dsc-operator-service")?;
    // Where there is OLM, the Serverless operator makes it.
    sandbox.create_namespaces(&[KNATIVE.namespace])?;
    let examples: Vec<Object> = serde_json::from_str(csv.annotation("alm-examples").context("no examples")?)?;
    do_the_main_job(&sandbox, &examples)?;
    let mut ours = sandbox.list(MUTATING_WEBHOOKS)?;
    ours.retain(|it| it.text("/webhooks/0/clientConfig/service/namespace") == OPERATOR_NAMESPACE);
    let owners = Vec::from_iter(ours.iter().map(|it| it.label("olm.owner")));
    assert_eq!(
        owners,
        [None, Some(csv.name()), Some(csv.name())],
        "only the workloads' hooks are the operator's to register"
    );

    let subscription = sandbox.get(SUBSCRIPTION.at(OPERATOR_NAMESPACE, "dsc-operator"))?;
    sandbox.set_status(&subscription, json!({"installedCSV": csv.name(), "lastUpdated": jiff::Timestamp::now()}))?;
    ask_to_uninstall(&sandbox)?;
    sandbox.until_gone(subscription.id())?;
    sandbox.until_gone(csv.id())
}

fn objects_below(folder: &Path) -> Result<Vec<Object>> {
    let files = fs::read_dir(folder)?.map(|file| parse_yaml(&fs::read_to_string(file?.path())?));
    Ok(files.collect::<Result<Vec<_>>>()?.concat())
}

/// Stands in for OLM's catalog operator, another program, which needs pods to unpack a bundle. Returns the CSV.
fn carry_out_the_install_plan(sandbox: &Sandbox) -> Result<Object> {
    let (mut crds, mut others): (Vec<_>, Vec<_>) =
        objects_below(&in_repository("config/bundle/manifests"))?.into_iter().partition(|it| it.id().kind == CRD);
    crds.iter_mut().for_each(|crd| crd["metadata"]["labels"]["olm.managed"] = "true".into());
    sandbox.install_crds(&crds)?;
    others.iter_mut().for_each(|object| object["metadata"]["namespace"] = OPERATOR_NAMESPACE.into());
    sandbox.apply_all(&others)?;

    let csv = sandbox.list(CSV)?.into_iter().find(|csv| csv.namespace() == OPERATOR_NAMESPACE).context("no CSV")?;
    let labels = json!({
        "olm.managed": "true", "olm.owner": csv.name(), "olm.owner.kind": CSV.name, "olm.owner.namespace": csv.namespace(),
    });
    let make = |id: Id, mut body: Value| {
        body["metadata"]["labels"] = labels.clone();
        if !id.namespace.is_empty() {
            body["metadata"]["ownerReferences"] = json!([csv.as_owner()]);
        }
        sandbox.apply(&id.with(body))
    };
    for (field, kind, namespace) in
        [("permissions", ROLE, OPERATOR_NAMESPACE), ("clusterPermissions", CLUSTER_ROLE, "")]
    {
        let rights = Object(csv["spec"]["install"]["spec"][field][0].clone());
        let (account, name) = (rights.text("/serviceAccountName"), format!("{}-{}", csv.name(), field.to_lowercase()));
        make(SERVICE_ACCOUNT.at(OPERATOR_NAMESPACE, account), json!({}))?;
        make(kind.at(namespace, &name), json!({"rules": rights["rules"]}))?;
        let binding = json!({
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": kind.name, "name": name},
            "subjects": [{"kind": SERVICE_ACCOUNT.name, "namespace": OPERATOR_NAMESPACE, "name": account}],
        });
        make(Kind::new(kind.api_version, &format!("{}Binding", kind.name)).at(namespace, &name), binding)?;
    }
    Ok(csv)
}

/// Runs the operator with the account, arguments, environment and certificate of its Deployment, behind `service`.
fn run_pod(sandbox: &Sandbox, service: &str) -> Result<Operator> {
    let deployment = sandbox.get(OWN_DEPLOYMENT)?;
    let (pod, manager) = (Object(deployment["spec"]["template"].clone()), Object(container(&deployment).clone()));
    assert_eq!(manager["command"], json!(["dsc-operator", "run"]));
    let token = sandbox.token_for(OPERATOR_NAMESPACE, pod.text("/spec/serviceAccountName"))?;
    let mut launch = sandbox.operator(BINARY).token(token);
    for arg in manager.items("/args").iter().filter_map(Value::as_str) {
        launch = launch.arg(arg);
    }
    for variable in manager.items("/env").iter().cloned().map(Object) {
        let value = match variable.text("/valueFrom/fieldRef/fieldPath") {
            "" => variable.text("/value"),
            field => deployment.text(&format!("/{}", field.replace('.', "/"))),
        };
        launch = launch.env(variable.text("/name"), value);
    }

    let certificates = sandbox.dir().join("serving-certs");
    if let Some(mount) = manager.items("/volumeMounts").iter().find(|it| it["mountPath"] == CERTIFICATE_FOLDER) {
        let volume = pod.items("/spec/volumes").iter().find(|it| it["name"] == mount["name"]).context("no volume")?;
        let volume = Object(volume["secret"].clone());
        let secret = sandbox.get(SECRET.at(OPERATOR_NAMESPACE, volume.text("/secretName")))?;
        fs::create_dir(&certificates)?;
        for item in volume.items("/items").iter().cloned().map(Object) {
            fs::write(certificates.join(item.text("/path")), secret.secret(item.text("/key")).context("no such key")?)?;
        }
    }

    let service = sandbox.get(SERVICE.at(OPERATOR_NAMESPACE, service))?;
    let selector = service["spec"]["selector"].as_object().context("no selector")?;
    assert!(selector.iter().all(|(key, value)| pod.label(key) == value.as_str()), "{} misses the pods", service.id());
    assert!(manager.items("/ports").iter().any(|it| it["containerPort"] == *service.at("/spec/ports/0/targetPort")));
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, free_port()?));
    sandbox.forward(service.id(), address);
    launch
        .arg(format!("--webhook-bind-address={address}"))
        .arg(format!("--webhook-cert-dir={}", certificates.display()))
        .start()
}

/// From the user's resources to a Ready KServe in Serverless mode, and a model that our webhook has annotated and connected.
fn do_the_main_job(sandbox: &Sandbox, resources: &[Object]) -> Result<()> {
    sandbox.install_without_olm(PREREQUISITES)?;
    sandbox.answer_webhooks(WEBHOOK_SERVICE);
    sandbox.apply_all(resources)?;
    // The sample counts on OpenShift's domain, which this cluster lacks.
    let kserve = json!({"serving": {"ingressGateway": {"domain": "*.apps.example.com"}}});
    sandbox.merge(THE_DSC, json!({"spec": {"components": {"kserve": kserve}}}))?;
    sandbox.until_ready(THE_DSC)?;
    assert!(sandbox.has(KNATIVE)? && sandbox.list(LEASE)?.iter().any(|it| it.namespace() == OPERATOR_NAMESPACE));
    sandbox.until("a new model to get a sidecar", || {
        let created = sandbox.create(&model())?;
        sandbox.delete(MODEL)?;
        Ok(created.annotation("sidecar.istio.io/inject") == Some("true"))
    })?;

    let annotated = |key: &str, value: &str| json!({"metadata": {"annotations": {key: value}}});
    sandbox.apply(&SECRET.at(MODEL.namespace, "bucket").with(annotated("opendatahub.io/connection-type-ref", "s3")))?;
    let mut connected = model();
    json_patch::merge(&mut connected, &annotated("opendatahub.io/connections", "bucket"));
    sandbox.until("a new model to get its connection", || {
        let created = sandbox.create(&connected)?;
        sandbox.delete(MODEL)?;
        Ok(created.text("/spec/predictor/serviceAccountName") == "bucket-sa")
    })
}

fn ask_to_uninstall(sandbox: &Sandbox) -> Result<()> {
    let labelled = json!({"metadata": {"labels": {"api.openshift.com/addon-managed-odh-delete": "true"}}});
    sandbox.apply(&CONFIG_MAP.at(OPERATOR_NAMESPACE, "uninstall").with(labelled))?;
    [THE_DSC, THE_DSCI].into_iter().try_for_each(|id| sandbox.until_gone(id))
}
