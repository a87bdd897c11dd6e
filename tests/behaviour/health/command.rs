//! What `health` reads from a file or a cluster, and what it prints.

use std::{fs, path::Path, process::Command};

use sandbox::crds::{Crd, Scope};

use super::{LLM, OLDER_LLM, health, printed};
use crate::support::*;

#[test]
fn the_table_has_a_line_for_each_and_a_bad_file_is_named() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let failure = json!({"transitionStatus": "InvalidSpec", "lastFailureInfo": {"message": "one\ntwo\u{1b}[2J"}});
    let objects = [THE_DSC.empty(), KSERVE_CONFIG.empty(), MODEL.with(json!({"status": {"modelStatus": failure}}))];
    fs::write(&file, objects.map(|it| format!("---\r\n{}\r\n", it.0)).concat())?;
    let table = printed(health().arg("-f").arg(file.path()))?;
    let wanted = [
        "KIND                 NAMESPACE   NAME          HEALTH        MESSAGE",
        "DataScienceCluster   -           default-dsc   Progressing   the operator has not reported yet",
        "InferenceService     default     iris          Degraded      InvalidSpec: one two [2J",
    ];
    assert_eq!(Vec::from_iter(table.lines()), wanted);

    fs::write(&file, "a: [")?;
    assert_fails_with_one_line(health().arg("-f").arg(file.path()), "invalid YAML")?;
    assert_fails_with_one_line(health().args(["-f", "absent.yaml"]), "absent.yaml: cannot be read")?;
    assert_fails_with_one_line(&mut health(), "kubeconfig")
}

#[test]
fn the_cluster_is_read_page_by_page_or_the_cause_is_named() -> Result<()> {
    let sandbox = Sandbox::start()?;
    let with = |kubeconfig: &Path| {
        let mut command = health();
        command.args(["-o", "json", "--kubeconfig"]).arg(kubeconfig);
        command
    };
    let judged = |command: &mut Command| -> Result<Vec<Object>> { Ok(serde_json::from_str(&printed(command)?)?) };
    assert_fails_with_one_line(&mut with(sandbox.kubeconfig()), "no CRD")?;

    sandbox.install_crds(&[model_crd("test")])?;
    for number in 0..501 {
        sandbox.create(&INFERENCE_SERVICE.at(OPERATOR_NAMESPACE, &format!("model-{number}")).empty())?;
    }
    let ready = json!({"conditions": [{"type": "Ready", "status": "True"}]});
    sandbox.set_status(&sandbox.create(&model())?, ready)?;
    assert_eq!(judged(&mut with(sandbox.kubeconfig()))?.len(), 502);

    let verdict = || -> Result<String> {
        let model = judged(with(sandbox.kubeconfig()).args(["-n", MODEL.namespace]))?.remove(0);
        Ok(format!("{}: {}", model.text("/health"), model.text("/message")))
    };
    assert!(verdict()?.starts_with("Degraded: KServe's controller has gone"));
    run_controller(&sandbox, "inferenceservice.serving.kserve.io", DEPLOYMENT.at("default", CONTROLLER.name))?;
    assert!(verdict()?.starts_with("Progressing: it has no ready pod"));
    sandbox.merge(MODEL, json!({"spec": {"predictor": {"minReplicas": 0}}}))?;
    a_model_is_healthy_only_with_its_controllers_and_its_gateway(&sandbox, &verdict)?;
    let mut pod = POD.at(MODEL.namespace, "iris").with_spec(json!({"containers": [{"name": "manager", "image": "a"}]}));
    pod["metadata"]["labels"] = json!({"serving.kserve.io/inferenceservice": MODEL.name});
    sandbox.apply(&SERVICE_ACCOUNT.at(MODEL.namespace, "default").empty())?;
    let pod = sandbox.set_status(&sandbox.create(&pod)?, unpulled("absent:1"))?;
    assert_eq!(verdict()?, "Progressing: the image absent:1 cannot be pulled");
    sandbox.set_status(&pod, json!({"conditions": [{"type": "Ready", "status": "True"}]}))?;

    drop(sandbox.operator(BINARY).install_crds()?);
    sandbox.apply_all(&raw_platform())?;
    let all = judged(&mut with(sandbox.kubeconfig()))?;
    let first = Vec::from_iter(all[..3].iter().map(|it| [it.text("/name"), it.text("/health")]));
    assert_eq!(first, [[THE_DSCI.name, "Progressing"], [THE_DSC.name, "Progressing"], [MODEL.name, "Healthy"]]);
    assert_eq!(judged(with(sandbox.kubeconfig()).args(["-n", MODEL.namespace]))?, [all[2].clone()]);

    sandbox.create(&SERVICE_ACCOUNT.at("default", "nobody").empty())?;
    let nobody = sandbox.kubeconfig_for("nobody", &sandbox.token_for("default", "nobody")?)?;
    assert_fails_with_one_line(&mut with(&nobody), "forbidden")?;
    llms_are_listed_in_a_served_version_and_hide_nothing_else(&sandbox, &nobody)?;
    sandbox.stop_api_server();
    assert_fails_with_one_line(&mut with(sandbox.kubeconfig()), "cannot use the cluster at")
}

/// A Deployment that is ready, and a webhook configuration that points to its namespace.
fn run_controller(sandbox: &Sandbox, webhooks: &str, deployment: Id) -> Result<()> {
    let client = json!({"service": {"namespace": deployment.namespace, "name": "webhook"}});
    let hook =
        json!({"name": webhooks, "clientConfig": client, "sideEffects": "None", "admissionReviewVersions": ["v1"]});
    sandbox.apply(&VALIDATING_WEBHOOKS.named(webhooks).with(json!({"webhooks": [hook]})))?;
    let labels = json!({"app": deployment.name});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "manager", "image": "a"}]}});
    sandbox.apply(&deployment.with_spec(json!({"selector": {"matchLabels": labels}, "template": pod})))?;
    sandbox.until_it(deployment, "to run", |it| *it.at("/status/availableReplicas") == 1).map(drop)
}

fn a_model_is_healthy_only_with_its_controllers_and_its_gateway(
    sandbox: &Sandbox,
    verdict: &impl Fn() -> Result<String>,
) -> Result<()> {
    let assert_verdict =
        |start: &str| verdict().map(|printed| assert!(printed.starts_with(start), "{start}: {printed}"));
    assert_verdict("Healthy")?;
    let ingress = Kind::new("networking.k8s.io/v1", "Ingress").at(MODEL.namespace, MODEL.name);
    let spec = json!({"ingressClassName": "edge", "rules": [{"host": "iris.example.org"}]});
    sandbox.apply(
        &ingress.with(json!({"metadata": {"ownerReferences": [sandbox.get(MODEL)?.as_owner()]}, "spec": spec})),
    )?;
    assert_verdict("Degraded: its IngressClass edge has gone")?;
    sandbox.delete(ingress)?;

    sandbox.merge(MODEL, json!({"metadata": {"annotations": {"serving.kserve.io/deploymentMode": "Serverless"}}}))?;
    assert_verdict("Degraded: Knative's controller has gone")?;
    run_controller(sandbox, "validation.webhook.serving.knative.dev", DEPLOYMENT.at("default", "controller"))?;
    assert_verdict("Healthy")?;

    let mut routes = Crd("networking.internal.knative.dev", "Ingress", &["v1alpha1"], Scope::Namespaced).object();
    routes["metadata"]["name"] = "ingresses.networking.internal.knative.dev".into();
    routes["spec"]["names"]["plural"] = "ingresses".into();
    sandbox.install_crds(&[routes])?;
    let route = Kind::new("networking.internal.knative.dev/v1alpha1", "Ingress").at(MODEL.namespace, "iris-predictor");
    let route = sandbox
        .apply(&route.with(json!({"metadata": {"labels": {"serving.kserve.io/inferenceservice": MODEL.name}}})))?;
    let balancer = json!({"ingress": [{"domainInternal": "kourier.default.svc.cluster.local"}]});
    sandbox.set_status(&route, json!({"privateLoadBalancer": balancer}))?;
    assert_verdict("Degraded: its gateway, the Service default/kourier, has gone")?;
    sandbox.apply(&SERVICE.at("default", "kourier").with_spec(json!({"ports": [{"port": 80}]})))?;
    assert_verdict("Healthy")
}

fn llms_are_listed_in_a_served_version_and_hide_nothing_else(sandbox: &Sandbox, nobody: &Path) -> Result<()> {
    let until_it_gives = |kubeconfig: &Path, status: i32, kinds: &[Id], complaint: &str| {
        sandbox.until(&format!("health to give {status} and {complaint:?}"), || {
            let output = health().args(["-o", "json", "-n", LLM.namespace, "--kubeconfig"]).arg(kubeconfig).output()?;
            let judged: Vec<Object> = serde_json::from_slice(&output.stdout)?;
            Ok(output.status.code() == Some(status)
                && judged.iter().map(|it| it.text("/kind")).eq(kinds.iter().map(|id| id.kind.name))
                && String::from_utf8(output.stderr)?.contains(complaint))
        })
    };
    let crd = |versions| Crd("serving.kserve.io", LLM.kind.name, versions, Scope::Namespaced).object();
    sandbox.install_crds(&[crd(&["v1alpha1"])])?;
    sandbox.create(&OLDER_LLM.empty())?;
    until_it_gives(sandbox.kubeconfig(), 0, &[MODEL, LLM], "")?;

    let rbac = |kind| Kind::new("rbac.authorization.k8s.io/v1", kind).at(LLM.namespace, "models");
    let rule = json!({"apiGroups": ["serving.kserve.io"], "resources": ["inferenceservices"], "verbs": ["list"]});
    sandbox.create(&rbac("Role").with(json!({"rules": [rule]})))?;
    sandbox.create(&rbac("RoleBinding").with(json!({
        "roleRef": {"kind": "Role", "name": "models"},
        "subjects": [{"kind": "ServiceAccount", "name": "nobody"}],
    })))?;
    until_it_gives(nobody, 0, &[MODEL], "warning: cannot list llminferenceservices")?;

    let mut both = crd(&["v1alpha1", "v1alpha2"]);
    let client = json!({"service": {"namespace": LLM.namespace, "name": "absent"}});
    both["spec"]["conversion"] =
        json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client}});
    sandbox.apply(&both)?;
    until_it_gives(sandbox.kubeconfig(), 1, &[MODEL], "cannot list llminferenceservices")
}

#[test]
fn an_unsupported_uri_is_named_and_an_abandoned_revision_is_not() -> Result<()> {
    let sandbox = Sandbox::start()?;
    sandbox.install_crds(&[model_crd("KServe")])?;
    sandbox.create(&SERVICE_ACCOUNT.at(MODEL.namespace, "default").empty())?;
    let message = || {
        let judged =
            printed(health().args(["-A", "-n", "other", "-o", "json", "--kubeconfig"]).arg(sandbox.kubeconfig()))?;
        Ok::<_, anyhow::Error>(serde_json::from_str::<Vec<Object>>(&judged)?[0].text("/message").to_owned())
    };
    let mut file = model();
    file["spec"]["predictor"]["model"]["storageUri"] = "ftp://iris".into();
    std::fs::write(sandbox.dir().join("model.json"), file.to_string())?;
    let checked = Command::new(BINARY).args(["check", "-f"]).arg(sandbox.dir().join("model.json")).output()?;
    assert!(
        String::from_utf8([checked.stdout, checked.stderr].concat())?.contains("storageUri: KServe does not support")
    );

    let stored = sandbox.create(&file)?;
    let subject =
        json!({"kind": "InferenceService", "namespace": MODEL.namespace, "name": MODEL.name, "uid": stored.uid()});
    let event = json!({"involvedObject": subject, "reason": "InternalError", "message": "StorageUri [ftp://iris] is not supported"});
    sandbox.create(&Kind::new("v1", "Event").at(MODEL.namespace, "iris.1").with(event))?;
    assert_eq!(message()?, "KServe does not support its storageUri: ftp://iris");
    sandbox.merge(MODEL, json!({"spec": model()["spec"]}))?;
    assert!(!message()?.contains("ftp"));

    let labels = json!({"serving.kserve.io/inferenceservice": MODEL.name, "serving.knative.dev/revision": "second"});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "manager", "image": "a"}]}});
    sandbox.set_status(&sandbox.create(&POD.at(MODEL.namespace, "second").with(pod))?, unpulled("mistyped"))?;
    for (latest, is_named) in [("second", true), ("third", false)] {
        let predictor = json!({"latestCreatedRevision": latest, "latestReadyRevision": "first"});
        sandbox.set_status(&sandbox.get(MODEL)?, json!({"components": {"predictor": predictor}}))?;
        assert_eq!(message()?.contains("mistyped"), is_named);
    }
    Ok(())
}
