use std::{sync::mpsc, thread};

use super::*;

fn profile(id: Id, scheduling: Value) -> Object {
    let cpu = json!({"displayName": "CPU", "identifier": "cpu", "minCount": 1, "defaultCount": 2, "maxCount": 4});
    id.with_spec(json!({"identifiers": [cpu], "scheduling": scheduling}))
}

#[test]
fn a_profile_fills_in_what_is_missing_and_its_loss_blocks_no_update() -> Result<()> {
    let (cluster, address) = cluster()?;
    let _operator = serving_at(&cluster, address).start()?;
    enable(&cluster)?;
    let (placed, queued) = (HARDWARE_PROFILE.at(TEAM, "placed"), HARDWARE_PROFILE.at("default", "queued"));
    let notebook = notebook_with(json!({PROFILE: "placed"}), json!([{"resources": {"requests": {"cpu": "1"}}}]));
    assert_refused(cluster.create(&notebook), "team/placed: it does not exist");

    let node = json!({"nodeSelector": {"zone": "a"}, "tolerations": [{"key": "gpu", "operator": "Exists"}]});
    cluster.apply(&profile(placed, json!({"type": "Node", "node": node})))?;
    let mut pod = node;
    pod["containers"] = json!([{"resources": {"requests": {"cpu": "1"}, "limits": {"cpu": "4"}}}]);
    let created = cluster.create(&notebook)?;
    assert_eq!(*created.at("/spec/template/spec"), pod);
    assert_eq!(created.annotation("opendatahub.io/hardware-profile-namespace"), Some(TEAM));
    assert_eq!(*cluster.set(THE_NOTEBOOK, "/spec", notebook["spec"].clone())?.at("/spec/template/spec"), pod);

    a_pod_can_have_what_a_profile_gives(&cluster)?;
    a_profile_takes_back_only_what_it_added(&cluster)?;

    // The queue that a profile gives satisfies Kueue's rule.
    cluster.merge(NAMESPACE.named(TEAM), json!({"metadata": {"labels": {"kueue-managed": "true"}}}))?;
    cluster.until("a queue to be required", || Ok(refusal(dry_run(&cluster, &THE_MODEL.empty())).contains(QUEUE)))?;
    cluster.apply(&profile(queued, json!({"type": "Queue", "kueue": {"localQueueName": "fast"}})))?;
    let annotations = json!({PROFILE: "queued", "opendatahub.io/hardware-profile-namespace": "default"});
    let model = cluster.create(&model_with(annotations, json!({"model": {}})))?;
    assert_eq!(model.label(QUEUE), Some("fast"));
    assert_eq!(*model.at("/spec/predictor/model/resources"), json!({"requests": {"cpu": "2"}, "limits": {"cpu": "4"}}));

    cluster.delete(placed)?;
    assert_refused(dry_run(&cluster, &NOTEBOOK.at(TEAM, "b").with(annotated(PROFILE, "placed"))), "not exist");
    assert_eq!(cluster.set(THE_NOTEBOOK, "/spec", notebook["spec"].clone())?["spec"], notebook["spec"]);
    assert_refused(cluster.merge(THE_NOTEBOOK, annotated(PROFILE, "other")), "team/other");
    assert_nothing_was_denied(&cluster)
}

fn a_profile_takes_back_only_what_it_added(cluster: &Cluster) -> Result<()> {
    let newer = Kind::new("infrastructure.opendatahub.io/v1", "HardwareProfile");
    let memory = json!({"displayName": "Memory", "identifier": "memory", "minCount": 1, "defaultCount": "1Gi", "maxCount": "2Gi"});
    cluster.apply(&newer.at(TEAM, "anywhere").with_spec(json!({"identifiers": [memory]})))?;
    let (own, added) = (json!({"key": "mine", "operator": "Exists"}), json!({"key": "gpu", "operator": "Exists"}));
    let pod = json!({"tolerations": [own], "nodeSelector": {"zone": "b", "disk": "fast"}});
    let mut predictor = pod.clone();
    predictor["model"] = json!({});
    let annotations = json!({PROFILE: "placed"});
    let llm = THE_LLM.with(json!({"metadata": {"annotations": annotations}, "spec": {"template": pod}}));
    for (workload, at, server) in
        [(model_with(annotations, predictor), "/spec/predictor", "model"), (llm, "/spec/template", "containers/0")]
    {
        let placement = |stored: &Object| json!({"tolerations": stored.at(at)["tolerations"], "nodeSelector": stored.at(at)["nodeSelector"]});
        let placed = json!({"tolerations": [own, added], "nodeSelector": {"zone": "a", "disk": "fast"}});
        assert_eq!(placement(&cluster.create(&workload)?), placed);
        let moved = cluster.merge(workload.id(), annotated(PROFILE, "anywhere"))?;
        assert_eq!(placement(&moved), pod);
        assert_eq!(
            *moved.at(&format!("{at}/{server}/resources")),
            json!({"requests": {"memory": "1Gi"}, "limits": {"memory": "2Gi"}})
        );
        assert_eq!(placement(&cluster.merge(workload.id(), annotated(PROFILE, "placed"))?), placed);
        assert_eq!(placement(&cluster.merge(workload.id(), annotated(PROFILE, Value::Null))?), pod);
        cluster.delete(workload.id())?;
    }
    Ok(())
}

fn a_pod_can_have_what_a_profile_gives(cluster: &Cluster) -> Result<()> {
    let range = |name: &str, default: &str, most: &str| json!({"displayName": name, "identifier": name, "minCount": 0, "defaultCount": default, "maxCount": most});
    let ranges = [range("cpu", "2", "4"), range("nvidia.com/gpu", "1", "4"), range("hugepages-2Mi", "4Mi", "8Mi")];
    cluster.apply(&HARDWARE_PROFILE.at(TEAM, "ranges").with_spec(json!({"identifiers": ranges})))?;
    cluster.apply(&SERVICE_ACCOUNT.at(TEAM, "default").empty())?;
    let admit =
        |own: Value| dry_run(cluster, &model_with(json!({PROFILE: "ranges"}), json!({"model": {"resources": own}})));
    for own in
        [json!({}), json!({"limits": {"cpu": 1, "nvidia.com/gpu": 2}}), json!({"requests": {"nvidia.com/gpu": 3}})]
    {
        let container =
            json!({"name": "a", "image": "a", "resources": admit(own)?.at("/spec/predictor/model/resources")});
        dry_run(cluster, &POD.at(TEAM, "trial").with_spec(json!({"containers": [container]})))?;
    }
    assert_refused(admit(json!({"requests": {"cpu": 8}})), "must not exceed its limit");

    // Without a maximum, the model would inherit its runtime's limits.
    let runtimes = Crd("serving.kserve.io", "ServingRuntime", &["v1alpha1"], Namespaced);
    cluster.install_crds(&[runtimes.object()])?;
    cluster.apply(&Kind::new("serving.kserve.io/v1alpha1", "ServingRuntime").at(TEAM, "small").with_spec(json!({
        "supportedModelFormats": [{"name": "sklearn", "autoSelect": true}],
        "containers": [{"name": "kserve-container", "resources": {"limits": {"cpu": "1", "memory": "2Gi"}}}],
    })))?;
    let mut open = [range("cpu", "2", ""), range("memory", "1Gi", "")];
    open.iter_mut().filter_map(Value::as_object_mut).for_each(|identifier| drop(identifier.remove("maxCount")));
    cluster.apply(&HARDWARE_PROFILE.at(TEAM, "open").with_spec(json!({"identifiers": open})))?;
    for (format, limits) in [("sklearn", json!({"cpu": "2"})), ("onnx", json!({}))] {
        let model = model_with(json!({PROFILE: "open"}), json!({"model": {"modelFormat": {"name": format}}}));
        assert_eq!(*dry_run(cluster, &model)?.at("/spec/predictor/model/resources/limits"), limits);
    }
    Ok(())
}

#[test]
fn large_reviews_wait_for_the_api_server_side_by_side() -> Result<()> {
    const REVIEWS: usize = 6;
    let (cluster, address) = cluster()?;
    let proxy = cluster.proxy()?;
    let _operator = serving_at(&cluster, address).through(&proxy).start()?;
    enable(&cluster)?;
    cluster.apply(&profile(HARDWARE_PROFILE.at(TEAM, "slow"), json!({"type": "Node", "node": {}})))?;

    // No read of the profile is answered until all have been sent.
    let is_read = |call: &Call| call.path.ends_with("/hardwareprofiles/slow");
    let (sent, all_sent) = mpsc::channel::<()>();
    let mut senders = vec![sent; REVIEWS];
    proxy.fail(move |call| {
        senders.truncate(senders.len().saturating_sub(is_read(call).into()));
        None
    });
    proxy.after_each(move |call, _| _ = is_read(call).then(|| all_sent.recv()));
    let large = notebook_with(json!({PROFILE: "slow", "padding": "x".repeat(20 << 10)}), json!([{}]));
    let api: &Api = &cluster;
    thread::scope(|scope| {
        let creations = Vec::from_iter((0..REVIEWS).map(|_| scope.spawn(|| dry_run(api, &large))));
        creations.into_iter().try_for_each(|creation| creation.join().unwrap().map(drop))
    })
}
