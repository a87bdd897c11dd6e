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
