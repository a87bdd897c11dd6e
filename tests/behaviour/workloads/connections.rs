use super::*;

const ENV_FROM: &str = "/spec/template/spec/containers/0/envFrom";

/// One who may edit workloads, and get only the Secret `open`.
fn editor(cluster: &Cluster) -> Result<Api> {
    let rules = json!([
        {"apiGroups": ["kubeflow.org", "serving.kserve.io"], "resources": ["*"], "verbs": ["*"]},
        {"apiGroups": [""], "resources": ["secrets"], "resourceNames": ["open"], "verbs": ["get"]},
    ]);
    let binding = json!({
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "editor"},
        "subjects": [{"apiGroup": "rbac.authorization.k8s.io", "kind": "Group", "name": "system:serviceaccounts:team"}],
    });
    cluster.apply_all(&[
        SERVICE_ACCOUNT.at(TEAM, "editor").empty(),
        CLUSTER_ROLE.named("editor").with(json!({"rules": rules})),
        CLUSTER_ROLE_BINDING.named("editor").with(binding),
    ])?;
    let editor = Api::connect(&cluster.kubeconfig_for("editor", &cluster.token_for(TEAM, "editor")?)?)?;
    cluster.until("the role to count", || editor.list(NOTEBOOK).map(|_| true))?;
    Ok(editor)
}

#[test]
fn a_standby_connects_a_model_and_takes_away_only_what_it_added() -> Result<()> {
    let (cluster, address) = cluster()?;
    let _leader = serving_at(&cluster, "127.0.0.1:0".parse()?).arg("--leader-elect").start()?;
    cluster.until("a leader", || Ok(cluster.list(LEASE)?.iter().any(|it| it.namespace() == OPERATOR_NAMESPACE)))?;
    let _standby = serving_at(&cluster, address).arg("--leader-elect").replica("standby").start()?;
    enable(&cluster)?;
    cluster.apply_all(&[connection("bucket", "s3"), connection("registry", "oci-v1"), connection("link", "uri-v1")])?;
    let own = json!({"imagePullSecrets": [{"name": "mine"}], "model": {"storage": {"path": "iris"}}});
    let (model, account) =
        (model_with(json!({CONNECTIONS: "bucket"}), own.clone()), SERVICE_ACCOUNT.at(TEAM, "bucket-sa"));
    let with = |more: Value| {
        let mut predictor = own.clone();
        json_patch::merge(&mut predictor, &more);
        predictor
    };
    let connect =
        |name: Value| anyhow::Ok(cluster.merge(THE_MODEL, annotated(CONNECTIONS, name))?["spec"]["predictor"].clone());

    let on_s3 = with(json!({"serviceAccountName": "bucket-sa", "model": {"storage": {"key": "bucket"}}}));
    assert_eq!(dry_run(&cluster, &model)?["spec"]["predictor"], on_s3);
    assert!(!cluster.has(account)?, "a dry run wrote");
    assert_eq!(cluster.create(&model)?["spec"]["predictor"], on_s3);
    assert_eq!(cluster.get(account)?["secrets"], json!([{"name": "bucket"}]));

    assert_eq!(
        connect("registry".into())?,
        with(json!({"imagePullSecrets": [{"name": "mine"}, {"name": "registry"}]}))
    );
    assert_eq!(connect("link".into())?, with(json!({"model": {"storageUri": "https://example.com/link"}})));
    assert_eq!(connect(Value::Null)?, own);
    for wrong in ["absent", "link?a=b", "../link", "team/link"] {
        assert_refused(cluster.merge(THE_MODEL, annotated(CONNECTIONS, wrong)), "has none of that name");
    }

    assert_eq!(connect("bucket".into())?, on_s3);
    cluster.delete(SECRET.at(TEAM, "bucket"))?;
    cluster.merge(THE_MODEL, json!({"spec": {"transformer": {}}}))?;
    assert_eq!(connect(Value::Null)?, own);
    cluster.remove(&[THE_DSC, THE_DSCI])?;
    assert!(cluster.has(account)?);

    let mut on_secrets = cluster.requests()?;
    on_secrets.retain(|it| it.resource == "secrets" && it.object_path().contains("/team/"));
    assert!(!on_secrets.is_empty() && on_secrets.iter().all(|it| it.verb == "get"));
    assert_nothing_was_denied(&cluster)
}

#[test]
fn nobody_gets_at_a_secret_that_they_may_not_read() -> Result<()> {
    let (cluster, address) = cluster()?;
    let _operator = serving_at(&cluster, address).start()?;
    enable(&cluster)?;
    cluster.apply_all(&[connection("open", "uri-v1"), connection("closed", "uri-v1"), connection("bucket", "s3")])?;
    let (editor, own) = (editor(&cluster)?, json!({"prefix": "MY_", "secretRef": {"name": "open"}}));
    let notebook = |list: &str| notebook_with(json!({CONNECTIONS: list}), json!([{"name": "main", "envFrom": [own]}]));
    let entry = |name| json!({"secretRef": {"name": name}});

    for name in ["closed", "bucket", "absent"] {
        assert_refused(dry_run(&editor, &notebook(&format!("team/open,team/{name}"))), "no permission");
        assert_refused(editor.create(&model_with(json!({CONNECTIONS: name}), json!({"model": {}}))), "no permission");
    }
    assert!(!cluster.has(SERVICE_ACCOUNT.at(TEAM, "bucket-sa"))?);
    assert_refused(cluster.create(&notebook("default/open")), "team/NAME");
    assert_eq!(*editor.create(&notebook("team/open"))?.at(ENV_FROM), json!([own, entry("open")]));

    // With another's connection, they may stop the Notebook but not change what it runs.
    let both = cluster.merge(THE_NOTEBOOK, annotated(CONNECTIONS, "team/open, team/closed"))?;
    assert_eq!(*both.at(ENV_FROM), json!([own, entry("open"), entry("closed")]));
    editor.merge(THE_NOTEBOOK, annotated("kubeflow-resource-stopped", "now"))?;
    let change_image = || editor.set(THE_NOTEBOOK, "/spec/template/spec/containers/0/image", "theirs".into());
    assert_refused(change_image(), "no permission");
    cluster.delete(SECRET.at(TEAM, "closed"))?;
    change_image()?;
    assert_eq!(*editor.merge(THE_NOTEBOOK, annotated(CONNECTIONS, Value::Null))?.at(ENV_FROM), json!([own]));
    Ok(())
}

#[test]
fn a_connection_of_release_3_5_has_a_protocol_and_a_path_and_serves_an_llm_too() -> Result<()> {
    const PATH: &str = "opendatahub.io/connection-path";
    let (cluster, address) = cluster()?;
    let _operator = serving_at(&cluster, address).start()?;
    enable(&cluster)?;
    for (name, protocol) in [("bucket", "s3"), ("link", "uri"), ("registry", "oci")] {
        let mut body = annotated("opendatahub.io/connection-type-protocol", protocol);
        body["stringData"] = json!({"AWS_S3_BUCKET": "models\n", "https-host": "https://example.com/a"});
        cluster.apply(&SECRET.at(TEAM, name).with(body))?;
    }
    let annotations = json!({CONNECTIONS: "bucket", PATH: "iris"});
    let storage = "/spec/predictor/model/storage";
    assert_eq!(
        *cluster.create(&model_with(annotations.clone(), json!({"model": {}})))?.at(storage),
        json!({"key": "bucket", "path": "iris"})
    );
    assert_eq!(
        *cluster.merge(THE_MODEL, annotated(PATH, "rose"))?.at(storage),
        json!({"key": "bucket", "path": "rose"})
    );
    assert_eq!(
        cluster.merge(THE_MODEL, annotated(CONNECTIONS, "link"))?["spec"]["predictor"],
        json!({"model": {"storageUri": "https://example.com/a"}})
    );

    let llm = cluster.create(&THE_LLM.with(json!({"metadata": {"annotations": annotations}, "spec": {}})))?;
    assert_eq!(
        llm["spec"],
        json!({"model": {"uri": "s3://models/iris"}, "template": {"serviceAccountName": "bucket-sa"}})
    );
    let llm = cluster.merge(THE_LLM, annotated(CONNECTIONS, "registry"))?;
    assert_eq!(
        llm["spec"],
        json!({"model": {"uri": "s3://models/iris"}, "template": {"imagePullSecrets": [{"name": "registry"}]}})
    );
    Ok(())
}
