use super::*;

fn labelled(key: &str, value: impl Into<Value>) -> Value {
    json!({"metadata": {"labels": {key: value.into()}}})
}

#[test]
fn each_kind_needs_a_queue_where_kueue_manages_unless_it_is_older_than_the_rule() -> Result<()> {
    let (cluster, address) = cluster()?;
    let _operator = serving_at(&cluster, address).start()?;
    let older = PYTORCH_JOB.at("new-label", "older");
    cluster.apply(&NAMESPACE.named("new-label").with(labelled("kueue.openshift.io/managed", "true")))?;
    cluster.apply(&NAMESPACE.named("old-label").with(labelled("kueue-managed", "true")))?;
    cluster.create(&older.empty())?;
    enable(&cluster)?;

    let alpha = |kind: Kind<'static>| Kind::new("ray.io/v1alpha1", kind.name);
    for kind in [INFERENCE_SERVICE, NOTEBOOK, PYTORCH_JOB, RAY_CLUSTER, alpha(RAY_CLUSTER), alpha(RAY_JOB)] {
        dry_run(&cluster, &kind.at(TEAM, "a").empty())?;
        for id in ["new-label", "old-label"].map(|namespace| kind.at(namespace, "a")) {
            cluster.until(&format!("{id} to need a queue"), || {
                Ok(refusal(dry_run(&cluster, &id.empty())).contains(QUEUE))
            })?;
            assert_refused(dry_run(&cluster, &id.with(labelled(QUEUE, ""))), QUEUE);
            dry_run(&cluster, &id.with(labelled(QUEUE, "default")))?;
        }
    }

    cluster.merge(older, json!({"spec": {"suspend": true}}))?;
    cluster.merge(older, labelled(QUEUE, "default"))?;
    assert_refused(cluster.merge(older, labelled(QUEUE, Value::Null)), QUEUE);
    cluster.edit_components(json!({"kueue": state("Removed")}))?;
    cluster.until_gone(VALIDATIONS)?;
    cluster.until("the rule to end", || cluster.merge(older, labelled(QUEUE, Value::Null)).map(Some)).map(drop)
}
