//! Without OLM, on tiny charts.

use sandbox::crds;

use crate::support::*;

const KNATIVE_FINALIZER: &str = "knativeservings.operator.knative.dev";

fn installed(charts: &Tree) -> Result<(Cluster, Operator)> {
    let cluster = Cluster::kubernetes()?;
    let operator = cluster.operator().manifests(charts).start()?;
    cluster.deploy_with(&one_file()?, &[Package::Serverless])?;
    Ok((cluster, operator))
}

#[test]
fn only_what_is_needed_is_installed_and_it_outlasts_the_finalizers_that_it_runs() -> Result<()> {
    let (cluster, charts) = (Cluster::kubernetes()?, Tree::charts()?);
    cluster.start_controller_manager()?;
    // What an earlier install has left is no operator.
    cluster.install_crds(&crds::of(&[crds::KNATIVE_OPERATOR])?)?;
    let mut operator = cluster.operator().manifests(&charts).start()?;
    cluster.kubelet.hold_only(KNATIVE_OPERATOR.name);
    let mut platform = one_file()?;
    platform[0]["spec"]["images"] = json!({"mirrors": [{"source": "example.org", "mirror": "mirror.test"}]});
    cluster.apply_all(&platform)?;
    cluster.run_when_installed(Package::Serverless)?;

    let deployment = cluster.until_there(KNATIVE_OPERATOR)?;
    assert_eq!(container(&deployment)["image"], "mirror.test/operator:1.22.1");
    cluster.apply(&SERVICE_ACCOUNT.at(KNATIVE_OPERATOR.namespace, "default").empty())?;
    let mut pod = POD.at(KNATIVE_OPERATOR.namespace, "first").with_spec(deployment.at("/spec/template/spec").clone());
    pod["metadata"]["labels"] = deployment.at("/spec/selector/matchLabels").clone();
    cluster.set_status(&cluster.create(&pod)?, unpulled("mirror.test/operator:1.22.1"))?;
    cluster.until_awaiting(&["mirror.test/operator:1.22.1 cannot be pulled", "images.mirrors"])?;
    assert_eq!(cluster.existing(&[KNATIVE, SAIL_OPERATOR])?, [""; 0]);
    cluster.kubelet.release();
    [THE_DSC, THE_DSCI].into_iter().try_for_each(|id| cluster.until_ready(id).map(drop))?;

    assert!(operator.metrics()?.contains(r#"prerequisite="knative-operator""#));
    let status = String::from_utf8(cluster.command(&["status"]).output()?.stdout)?;
    assert!(status.contains("✓ Knative's operator 1.22.1 is installed"), "{status}");
    cluster.assert_restart_writes_nothing(&mut operator)?;

    // Even the garbage collector must wait.
    cluster.merge(KNATIVE, json!({"metadata": {"finalizers": [KNATIVE_FINALIZER]}}))?;
    cluster.delete_with(THE_DSCI, Cascade::Foreground)?;
    cluster.until_prerequisites_say(&["stays until KnativeServing", "delete the DataScienceCluster"])?;
    cluster.delete(THE_DSC)?;
    cluster.until_it(KNATIVE, "to be deleted", Object::is_terminating)?;
    assert_eq!(cluster.get(KNATIVE_OPERATOR)?.uid(), deployment.uid());
    cluster.merge(KNATIVE, json!({"metadata": {"finalizers": null}}))?;
    cluster.until_all_gone(&[THE_DSC, THE_DSCI, KNATIVE_OPERATOR, KNATIVE_ROLE])?;
    assert!(cluster.has(KNATIVE_CRD)?);
    assert_nothing_was_denied(&cluster)
}

#[test]
fn an_operator_that_only_some_watches_have_seen_is_not_used_before_it_runs() -> Result<()> {
    let (cluster, charts) = (Cluster::kubernetes()?, Tree::charts()?);
    cluster.install_crds(&crds::of(&[crds::KNATIVE_OPERATOR, crds::SAIL])?)?;
    cluster.kubelet.hold();
    // Neither the answer to the write nor the watch of the platform's own Deployments tells of it.
    let proxy = cluster.proxy()?;
    proxy.hold_events("labelSelector");
    proxy.fail(|call| (call.is_write() && call.path.contains("-operator/deployments")).then_some(Fault::LostReply));
    let _operator = cluster.operator().manifests(&charts).through(&proxy).start()?;

    cluster.apply_all(&one_file()?)?;
    cluster.until_awaiting(&["Knative's operator is starting"])?;
    cluster.edit_mesh(state("Managed"))?;
    cluster.until_it(THE_MESH, "to wait for Sail", |mesh| mesh.message("Ready").contains("is starting"))?;
    assert_eq!([cluster.list(KNATIVE_SERVING)?.len(), cluster.list(ISTIO)?.len()], [0, 0]);
    Ok(())
}

#[test]
fn it_stays_while_someone_uses_it_and_unmanaged_hands_it_over() -> Result<()> {
    let (cluster, charts) = (Cluster::kubernetes()?, Tree::charts()?);
    let proxy = cluster.proxy()?;
    let _operator = cluster.operator().manifests(&charts).through(&proxy).start()?;
    cluster.deploy_with(&one_file()?, &[Package::Serverless])?;
    // It counts even before a watch has told of it.
    proxy.hold_events("/knativeservings");
    let theirs = KNATIVE_SERVING.at("default", "theirs");
    cluster.apply(&theirs.with_spec(json!({})))?;
    cluster.edit_kserve(json!({"defaultDeploymentMode": "RawDeployment", "serving": state("Removed")}))?;
    cluster.until_prerequisites_say(&["stays, as KnativeServing default/theirs uses it"])?;
    proxy.release_events();
    cluster.delete(theirs)?;
    cluster.until_all_gone(&[KNATIVE_OPERATOR, KNATIVE_ROLE])?;

    cluster.edit_kserve(json!({"serving": state("Managed")}))?;
    cluster.until_ready(THE_DSC)?;
    let uid = cluster.get(KNATIVE_OPERATOR)?.uid().to_owned();
    cluster.edit_prerequisites(state("Unmanaged"))?;
    cluster.until_gone(THE_PREREQUISITES)?;
    cluster.edit_prerequisites(state("Managed"))?;
    cluster.until_prerequisites_say(&["is yours"])?;
    cluster.remove_platform()?;
    assert_eq!(cluster.get(KNATIVE_OPERATOR)?.uid(), uid);
    assert!(cluster.has(KNATIVE_ROLE)?);
    Ok(())
}

#[test]
fn a_later_copy_of_the_users_is_named_and_never_fought() -> Result<()> {
    let charts = Tree::charts()?;
    let (cluster, operator) = installed(&charts)?;
    cluster.grant_cluster_rights("default")?;
    let theirs = cluster.apply_as("helm", &workload("default", KNATIVE_OPERATOR.name))?;
    cluster.until_prerequisites_say(&["installed Knative's operator too (Deployment default/knative-operator)"])?;
    let rules = json!([{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]);
    cluster.apply_as("helm", &KNATIVE_ROLE.with(json!({"rules": rules})))?;
    cluster.settle(&operator)?;
    cluster.remove_platform()?;
    assert_eq!(cluster.get(KNATIVE_ROLE)?["rules"], rules);
    assert_eq!(cluster.existing(&[KNATIVE_OPERATOR, theirs.id()])?, [theirs.id().to_string()]);

    // Their manifests may also land right on top of ours.
    cluster.remove(&[theirs.id(), KNATIVE_ROLE])?;
    cluster.deploy_with(&one_file()?, &[])?;
    let on_top = cluster.apply_as("kubectl", &workload(KNATIVE_OPERATOR.namespace, KNATIVE_OPERATOR.name))?;
    cluster.until_prerequisites_say(&["is yours"])?;
    cluster.remove_platform()?;
    assert_eq!(cluster.get(KNATIVE_OPERATOR)?["spec"], on_top["spec"]);
    assert!(cluster.has(KNATIVE_ROLE)?);
    Ok(())
}

#[test]
fn knative_moves_one_minor_version_at_a_time() -> Result<()> {
    let charts = Tree::charts()?;
    charts.set_chart_version(KNATIVE_OPERATOR, "1.17.0")?;
    let (cluster, mut operator) = installed(&charts)?;
    assert_eq!(cluster.get(KNATIVE)?["status"]["version"], "1.17.0");

    charts.set_chart_version(KNATIVE_OPERATOR, "1.19.0")?;
    operator.restart()?;
    cluster.until_prerequisites_say(&["1.19.0, which is too far ahead", "runs 1.17.0", "to 1.18 first"])?;
    assert_eq!(container(&cluster.get(KNATIVE_OPERATOR)?)["image"], "example.org/operator:1.17.0");
    assert!(cluster.get(THE_DSC)?.is_ready());

    charts.set_chart_version(KNATIVE_OPERATOR, "1.18.2")?;
    operator.restart()?;
    cluster.until_prerequisites_say(&["1.18.2 is installed"])?;
    assert_eq!(container(&cluster.get(KNATIVE_OPERATOR)?)["image"], "example.org/operator:1.18.2");
    Ok(())
}

#[test]
fn nothing_is_installed_over_a_mesh_or_a_knative_that_has_no_operator() -> Result<()> {
    let (cluster, charts) = (Cluster::kubernetes()?, Tree::charts()?);
    cluster.install_istiod()?;
    let mut activator = workload("default", "activator");
    activator["metadata"]["labels"] = json!({"app.kubernetes.io/name": "knative-serving"});
    cluster.apply(&activator)?;
    cluster.grant_cluster_rights("default")?;
    let _operator = cluster.operator().manifests(&charts).start()?;
    cluster.apply_all(&with_prerequisites(serverless_platform()))?;
    cluster.until_awaiting(&["has an Istio from Helm", "Knative Serving runs without it", "to Unmanaged"])?;
    assert_eq!(cluster.existing(&[KNATIVE_OPERATOR, SAIL_OPERATOR])?, [""; 0]);
    Ok(())
}
