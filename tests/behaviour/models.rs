//! What the platform does for users' models, and says of them.

use crate::support::*;

const FINALIZER: &str = "inferenceservice.finalizers";

pub fn add_model(cluster: &Cluster, metadata: Value) -> Result<Object> {
    let model = MODEL.with(json!({"metadata": metadata, "spec": model()["spec"]}));
    cluster.until("a model to be admitted", || cluster.apply(&model).map(Some))
}

#[test]
fn a_removal_names_the_models_and_lets_them_be_deleted() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    add_model(&cluster, json!({"finalizers": [FINALIZER, "example.org/theirs"]}))?;

    let removed = json!({"managementState": "Removed", "whenModelsExist": "Proceed"});
    let file = cluster.dir().join("removed.json");
    std::fs::write(&file, dsc(json!({"kserve": removed})).to_string())?;
    assert!(output_of(cluster.command(&["plan", "-f"]).arg(&file))?.contains("new pods: default/iris"));

    cluster.edit_kserve(removed)?;
    cluster.until_warned(&["without KServe", "default/iris"])?;
    assert_eq!(cluster.get(MODEL)?["metadata"]["finalizers"], json!(["example.org/theirs"]));
    let names_it = |event: &Object| event["reason"] == "ModelsLeft" && event.text("/note").contains("default/iris");
    cluster.until("an Event", || Ok(cluster.list(EVENT)?.iter().any(names_it)))?;
    cluster.assert_restart_writes_nothing(&mut operator)?;

    cluster.merge(MODEL, json!({"metadata": {"finalizers": null}}))?;
    cluster.delete(MODEL)?;
    cluster.until_unwarned("KserveReleased").map(drop)
}

#[test]
fn with_wait_all_that_a_model_needs_stays_however_it_is_removed() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    cluster.answer_all_webhooks();
    cluster.start_controller_manager()?;
    let operator = cluster.operator().start()?;
    let delete = |cascade| [THE_DSCI, THE_DSC].into_iter().try_for_each(|id| cluster.delete_with(id, cascade));
    let ways: [&dyn Fn() -> Result<()>; 3] = [
        &|| cluster.edit_kserve(state("Removed")).and(cluster.edit_mesh(state("Removed"))),
        &|| delete(Cascade::Background),
        &|| delete(Cascade::Foreground),
    ];
    for remove in ways {
        cluster.deploy(&objects_in("config/samples/platform.yaml")?)?;
        add_model(&cluster, json!({}))?;
        cluster.settle(&operator)?;
        let needed = [CONTROLLER, KNATIVE, SMCP, INGRESS_GATEWAY].map(|id| cluster.get(id));

        remove()?;
        for parent in [THE_DSC, THE_DSCI] {
            cluster.until_it(parent, "to name the model, and to wait only for us", |it| {
                it.message("Ready").contains("exist: default/iris") && it.items("/metadata/finalizers").len() == 1
            })?;
        }
        for before in needed {
            let (now, before) = before.and_then(|before| Ok((cluster.get(before.id())?, before)))?;
            assert!(now.uid() == before.uid() && !now.is_terminating(), "{} was deleted", now.id());
        }
        cluster.delete(WEBHOOK_SERVICE)?;
        cluster.until_there(WEBHOOK_SERVICE)?;
        cluster.delete(MODEL)?;
        cluster.until_all_gone(&[THE_KSERVE, THE_MESH, CONTROLLER, KNATIVE, SMCP])?;
        cluster.remove(&[THE_DSC, THE_DSCI])?;
    }
    Ok(())
}

#[test]
fn with_wait_a_model_counts_before_its_watch_has_told_of_it() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    cluster.answer_all_webhooks();
    let proxy = cluster.proxy()?;
    let operator = cluster.operator().through(&proxy).start()?;
    cluster.deploy(&objects_in("config/samples/platform.yaml")?)?;
    cluster.settle(&operator)?;
    proxy.hold_events("/inferenceservices");
    add_model(&cluster, json!({}))?;

    let until_held = |id| cluster.until_it(id, "to name the model", |it| it.message("Ready").contains("default/iris"));
    cluster.delete(THE_DSCI)?;
    until_held(THE_DSCI)?;
    cluster.edit_kserve(state("Removed"))?;
    until_held(THE_DSC)?;
    assert!(!cluster.get(THE_KSERVE)?.is_terminating() && !cluster.get(THE_MESH)?.is_terminating());

    proxy.release_events();
    cluster.delete(MODEL)?;
    cluster.until_all_gone(&[THE_KSERVE, THE_DSCI])
}

#[test]
fn the_last_of_a_burst_of_models_is_noticed() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    let _operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    add_model(&cluster, json!({}))?;
    cluster.edit_kserve(state("Removed"))?;
    cluster.until_awaiting(&["exist: default/iris"])?;
    let create =
        |name: &str| cluster.create(&INFERENCE_SERVICE.at(MODEL.namespace, name).with_spec(model()["spec"].take()));
    (0..20).try_for_each(|number| create(&format!("quiet-{number}")).map(drop))?;
    create("last")?;
    cluster.until_awaiting(&["default/iris, default/last"]).map(drop)
}

#[test]
fn downloads_get_the_settings_and_the_trusted_bundle() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    let stricter = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    cluster.apply(&NAMESPACE.named(APP).with(json!({"metadata": {"labels": stricter}})))?;
    let operator = cluster.operator().start()?;
    let [mut initialization, mut platform] = raw_platform();
    initialization["spec"]["trustedCABundle"] = json!({"managementState": "Managed", "customCABundle": "private"});
    let settings = json!({"memoryLimit": "8Gi", "image": "example.org/downloader:1"});
    platform["spec"]["components"]["kserve"]["config"] = json!({"storageInitializer": settings});
    cluster.deploy(&[initialization, platform])?;

    let storage = cluster.get(Kind::new("serving.kserve.io/v1alpha1", "ClusterStorageContainer").named("default"))?;
    assert_eq!(storage.at("/spec/container/resources/limits/memory"), "8Gi");
    assert_eq!(storage.at("/spec/container/image"), "example.org/downloader:1");
    assert_eq!(cluster.get(NAMESPACE.named(APP))?.label("pod-security.kubernetes.io/enforce"), Some("restricted"));
    let named = cluster.kserve_setting("storageInitializer")?["caBundleConfigMapName"].take();
    let bundle = CONFIG_MAP.at(APP, named.as_str().unwrap_or_default());
    assert!(cluster.get(bundle)?.text("/data/cabundle.crt").starts_with("private\n"));

    cluster.merge(
        THE_DSCI,
        json!({"spec": {"trustedCABundle": {"managementState": "Unmanaged", "customCABundle": ""}}}),
    )?;
    cluster.settle(&operator)?;
    assert!(cluster.get(bundle)?.text("/data/cabundle.crt").starts_with("private\n"));
    cluster.merge(THE_DSCI, json!({"spec": {"trustedCABundle": state("Removed")}}))?;
    cluster.until_gone(bundle)?;
    assert_eq!(cluster.kserve_setting("storageInitializer")?.get("caBundleConfigMapName"), None);
    Ok(())
}
