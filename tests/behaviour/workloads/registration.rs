use std::fs;

use super::*;

fn paths(cluster: &Cluster, id: Id) -> Result<Vec<String>> {
    let configuration = cluster.find(id)?.unwrap_or_default();
    let path = |webhook: &Value| {
        format!("{} {}", webhook["clientConfig"]["service"]["path"], webhook["rules"][0]["resources"][0])
    };
    Ok(configuration.items("/webhooks").iter().map(|webhook| path(webhook).replace('"', "")).collect())
}

#[test]
fn each_hook_is_registered_only_while_a_component_needs_it() -> Result<()> {
    let (cluster, address) = cluster()?;
    cluster.answer_webhooks(WEBHOOK_SERVICE);
    let _operator = serving_at(&cluster, address).start()?;
    cluster.deploy(&[dsci(state("Removed")), dsc(json!({}))])?;
    assert!(cluster.list(MUTATING_WEBHOOKS)?.is_empty() && cluster.list(VALIDATING_WEBHOOKS)?.is_empty());

    let guards = ["/guard-models deployments"; 6];
    // A profile has two entries: one for a workload that names it, and one for a workload that drops it.
    let of_models = [
        "/platform-connection-isvc inferenceservices",
        "/mutate-hardware-profile inferenceservices",
        "/mutate-hardware-profile inferenceservices",
        "/private-models inferenceservices",
    ];
    let of_models = [&of_models[..], &guards].concat();
    let of_notebooks = [
        "/platform-connection-notebook notebooks",
        "/mutate-hardware-profile notebooks",
        "/mutate-hardware-profile notebooks",
    ];
    let of_kueue = ["/validate-kueue inferenceservices"; 2];
    let raw = json!({"managementState": "Managed", "serving": state("Removed")});
    for (components, mutating, validating) in [
        (json!({"kueue": state("Unmanaged")}), &[][..], &of_kueue[..]),
        (json!({"workbenches": state("Managed")}), &of_notebooks, &[]),
        (json!({"kserve": raw, "modelmeshserving": state("Managed")}), &of_models, &[]),
        (json!({}), &[], &[]),
    ] {
        cluster.set(THE_DSC, "/spec/components", components.clone())?;
        cluster.until(&format!("the hooks of {components}"), || {
            Ok(paths(&cluster, MUTATIONS)? == mutating && paths(&cluster, VALIDATIONS)? == validating)
        })?;
    }
    cluster.until_gone(SECRET.at(OPERATOR_NAMESPACE, "dsc-operator-webhook-cert"))
}

#[test]
fn they_last_for_as_long_as_a_model_puts_the_removal_off() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_webhooks(WEBHOOK_SERVICE);
    let mut operator = serving_at(&cluster, cluster.route_operator_webhook()?).start()?;
    cluster.deploy(&[
        dsci(state("Removed")),
        kserve_dsc(json!({"serving": state("Removed"), "whenModelsExist": "Wait"})),
    ])?;
    cluster.assert_restart_writes_nothing(&mut operator)?;
    cluster.until("a model", || cluster.create(&model()).map(Some))?;
    let registered = cluster.get(MUTATIONS)?;
    cluster.edit_kserve(state("Removed"))?;
    cluster.until_awaiting(&["these models exist"])?;
    cluster.delete(THE_DSC)?;
    cluster.until_awaiting(&["being removed", "these models exist"])?;
    assert_eq!(cluster.get(THE_DSC)?.reason("Ready"), "ModelsExist");
    assert_eq!(cluster.get(MUTATIONS)?.version(), registered.version());
    cluster.delete(MODEL)?;
    cluster.until_gone(THE_DSC)?;
    assert!(cluster.list(MUTATING_WEBHOOKS)?.is_empty());
    Ok(())
}

#[test]
fn a_takeover_changes_no_workload_and_an_outage_stops_only_those_that_ask() -> Result<()> {
    let (cluster, address) = cluster()?;
    // As upstream has left them. Their Secret is gone since, and their profile says something else now.
    let both = |connection: &str| json!({CONNECTIONS: connection, PROFILE: "small"});
    let wired = json!([{"name": "main", "envFrom": [{"secretRef": {"name": "gone"}}]}]);
    let mut before = [
        model_with(both("gone"), json!({"serviceAccountName": "gone-sa", "model": {}})),
        notebook_with(both("team/gone"), wired),
    ];
    for workload in &mut before {
        workload["metadata"]["finalizers"] = json!(["example.org/held"]);
        *workload = cluster.create(workload)?;
    }
    let node = json!({"type": "Node", "node": {"nodeSelector": {"zone": "new"}}});
    cluster.apply(&HARDWARE_PROFILE.at(TEAM, "small").with_spec(json!({"scheduling": node})))?;
    let mut operator = serving_at(&cluster, address).start()?;
    enable(&cluster)?;
    cluster.apply(&NAMESPACE.named("queued").with(json!({"metadata": {"labels": {"kueue-managed": "true"}}})))?;
    let unlabelled = RAY_CLUSTER.at("queued", "a").empty();
    cluster.until("a queue to be required", || Ok(refusal(dry_run(&cluster, &unlabelled)).contains(QUEUE)))?;
    cluster.settle(&operator)?;
    for workload in &before {
        assert_eq!(cluster.get(workload.id())?.version(), workload.version());
        assert_eq!(cluster.merge(workload.id(), annotated("example.org/seen", "1"))?["spec"], workload["spec"]);
    }

    operator.kill();
    for kind in [INFERENCE_SERVICE, NOTEBOOK] {
        let plain = cluster.create(&kind.at(TEAM, "plain").with_spec(json!({})))?;
        cluster.merge(plain.id(), json!({"spec": {"edited": true}}))?;
        cluster.create(&kind.at("queued", "a").with(json!({"metadata": {"labels": {QUEUE: "default"}}})))?;
        for key in [CONNECTIONS, PROFILE] {
            assert_refused(cluster.create(&kind.at(TEAM, "asks").with(annotated(key, "a"))), "failed calling webhook");
        }
    }
    assert_refused(cluster.create(&unlabelled), "failed calling webhook");
    for id in [THE_MODEL, THE_NOTEBOOK] {
        cluster.merge(id, annotated("example.org/seen", "2"))?;
        cluster.merge(id, json!({"metadata": {"annotations": {PROFILE: null}}, "spec": {"edited": true}}))?;
        cluster.delete(id)?;
        cluster.merge(id, json!({"metadata": {"annotations": null, "finalizers": null}}))?;
        assert!(!cluster.has(id)?);
    }
    Ok(())
}

#[test]
fn with_a_mounted_certificate_they_go_the_way_of_its_registration() -> Result<()> {
    let (cluster, address) = cluster()?;
    let (authority, service) = (Authority::new("olm")?, SERVICE.at(OPERATOR_NAMESPACE, "dsc-operator-service"));
    let identity = authority.issue(&["dsc-operator-service.dsc-operator-system.svc"])?;
    fs::write(cluster.dir().join("tls.crt"), identity.certificate)?;
    fs::write(cluster.dir().join("tls.key"), identity.key)?;
    cluster.apply(&service.with_spec(json!({"ports": [{"port": 443}]})))?;
    cluster.forward(service, address);
    let launch = cluster.operator().arg(format!("--webhook-bind-address={address}"));
    let _operator = launch.arg(format!("--webhook-cert-dir={}", cluster.dir().display())).start()?;
    cluster.apply_all(&[dsci(state("Removed")), dsc(managed(&["workbenches"]))])?;
    cluster.until_it(THE_DSC, "to warn", |it| it.message("AdmissionWebhookRegistered").contains("is mounted"))?;

    let bundle =
        Identity { certificate: authority.pem(), key: String::new() }.secret(service)["data"]["tls.crt"].clone();
    let webhook = json!({
        "name": "minferenceservice-v1beta1.dsc-operator.opendatahub.io",
        "clientConfig": {"service": {"namespace": service.namespace, "name": service.name}, "caBundle": bundle},
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    });
    cluster.apply(&MUTATING_WEBHOOKS.named("olms").with(json!({"webhooks": [webhook]})))?;
    until_called(&cluster)?;
    cluster.until_it(THE_DSC, "to warn no more", |it| it.condition("AdmissionWebhookRegistered").is_null())?;
    cluster.remove(&[THE_DSC])?;
    assert_eq!(cluster.list(MUTATING_WEBHOOKS)?.iter().map(Object::name).collect::<Vec<_>>(), ["olms"]);
    Ok(())
}
