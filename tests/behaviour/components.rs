//! The components beside KServe, from tiny manifests: what each needs, and what each adds.

use sandbox::crds::{Crd, Scope};

use crate::support::*;

const ARGO: Crd = Crd("argoproj.io", "Workflow", &["v1alpha1"], Scope::Namespaced);

fn parameters(cluster: &Cluster, key: &str) -> Result<Value> {
    Ok(cluster.get(CONFIG_MAP.at(APP, &format!("{key}-parameters")))?["data"].clone())
}

#[test]
fn each_goes_as_far_as_the_cluster_lets_it_and_holds_up_no_other() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let tree = Tree::empty()?;
    let monitor = SERVICE_MONITOR.at(APP, "ray");
    tree.add(
        "ray/openshift",
        "odh-kuberay-operator-controller-image=shipped\nother=shipped\n",
        &[monitor.with_spec(json!({"selector": {}, "endpoints": []}))],
    )?;
    tree.write("ray/component_metadata.yaml", "releases: [{name: KubeRay, version: ' v1 '}, {name: Unversioned}]")?;
    tree.add("trainingoperator/rhoai", "", &[])?;
    tree.write("llamastackoperator/overlays/odh/kustomization.yaml", "resources: [missing.yaml]")?;
    cluster.kubelet.hold_only("trainingoperator");
    let image = "mirror.example.org/kuberay:1";
    let operator = cluster
        .operator()
        .manifests(&tree)
        .env("RELATED_IMAGE_ODH_KUBERAY_OPERATOR_CONTROLLER_IMAGE", image)
        .start()?;
    let keys = ["ray", "trainingoperator", "llamastackoperator", "feastoperator"];
    cluster.apply_all(&[dsci(state("Removed")), dsc(managed(&keys))])?;

    for (condition, reason) in [
        ("RayReady", "Ready"),
        ("TrainingOperatorReady", "DeploymentsNotReady"),
        ("LlamaStackOperatorReady", "BadManifests"),
        ("FeastOperatorReady", "NoManifests"),
    ] {
        cluster.until_reason(THE_DSC, condition, reason)?;
    }
    let status = cluster.until_stalled(&keys[1..])?;
    assert_eq!(cluster.workloads()?.len(), 2);
    assert_eq!(*status.at("/status/components/ray/releases"), json!([{"name": "KubeRay", "version": "v1"}]));
    assert_eq!(
        parameters(&cluster, "ray")?,
        json!({"odh-kuberay-operator-controller-image": image, "other": "shipped", "namespace": APP})
    );
    assert_eq!(cluster.get(THE_RAY)?["status"]["skipped"], json!([monitor.to_string()]));

    // Each goes on when what it lacks has come.
    cluster.install_crds(&crds::of(&[crds::MONITORING])?)?;
    cluster.kubelet.release();
    cluster.edit_components(json!({"llamastackoperator": null, "feastoperator": null}))?;
    cluster.until_there(monitor)?;
    cluster.until_field(THE_RAY, "/status/skipped", Value::Null)?;
    cluster.until_ready(THE_DSC)?;
    cluster.settle(&operator)
}

#[test]
fn the_dashboard_and_the_model_registry_wait_for_openshift() -> Result<()> {
    let (cluster, tree) = (Cluster::kubernetes()?, Tree::empty()?);
    let signed = json!({
        "metadata": {"annotations": {"service.beta.openshift.io/serving-cert-secret-name": "signed"}},
        "spec": {"ports": [{"port": 443}]},
    });
    tree.add("modelregistry/overlays/odh", "", &[SERVICE.at(APP, "signed").with(signed)])?;
    tree.write("modelregistry/overlays/odh/extras/kustomization.yaml", "configMapGenerator: [{name: extra}]")?;
    let old_profiles = Crd("dashboard.opendatahub.io", "HardwareProfile", &["v1alpha1"], Scope::Namespaced);
    tree.add("dashboard/odh", "", &[old_profiles.object()])?;
    let operator = cluster.operator().manifests(&tree).start()?;
    let keys = ["modelregistry", "dashboard"];
    cluster.apply_all(&[dsci(state("Removed")), dsc(managed(&keys))])?;
    cluster.until_reason(THE_DSC, "ModelRegistryReady", "MissingServiceCA")?;
    cluster.until_reason(THE_DSC, "DashboardReady", "MissingDomain")?;
    cluster.until_stalled(&keys)?;
    assert_eq!(cluster.workloads()?.len(), 0);

    cluster.become_openshift()?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(parameters(&cluster, "dashboard")?["dashboard-url"], format!("https://odh-dashboard-{APP}.{DOMAIN}"));
    assert_eq!(parameters(&cluster, "modelregistry")?["REGISTRIES_NAMESPACE"], "odh-model-registries");
    assert!(cluster.has(NAMESPACE.named("odh-model-registries"))?);

    // The copy of a hardware profile follows it, even one that upstream made.
    let profile = |api_version| Kind::new(api_version, "HardwareProfile").at(APP, "large");
    let (old, new) = (profile("dashboard.opendatahub.io/v1alpha1"), profile("infrastructure.opendatahub.io/v1alpha1"));
    cluster.create(
        &new.with(json!({"metadata": {"annotations": {"opendatahub.io/migrated-from": "large"}}, "spec": {}})),
    )?;
    cluster
        .apply(&old.with_spec(json!({"displayName": "Large", "enabled": true, "nodeSelector": {"size": "large"}})))?;
    let copy = cluster.until_field(new, "/spec/scheduling/node/nodeSelector/size", "large".into())?;
    assert_eq!(copy.annotation("opendatahub.io/disabled"), Some("false"));
    cluster.settle(&operator)
}

#[test]
fn the_pipelines_use_a_users_argo_only_when_told_to() -> Result<()> {
    let (cluster, tree) = (Cluster::kubernetes()?, Tree::empty()?);
    tree.add_pipelines(&[ARGO.object()])?;
    cluster.install_crds(&[ARGO.object()])?;
    let operator = cluster.operator().manifests(&tree).start()?;
    cluster.apply_all(&[dsci(state("Removed")), dsc(managed(&["datasciencepipelines"]))])?;
    cluster.until_reason(THE_DSC, "DataSciencePipelinesReady", "DataSciencePipelinesDoesntOwnArgoCRD")?;
    cluster.until_stalled(&["datasciencepipelines"])?;
    assert_eq!(cluster.workloads()?.len(), 0);
    let pipelines = cluster.get(component("DataSciencePipelines", "default-datasciencepipelines"))?;
    assert!(!pipelines.is_true("ProvisioningSucceeded") && !pipelines.is_true("ArgoWorkflowAvailable"));

    cluster.edit_components(json!({"datasciencepipelines": {"argoWorkflowsControllers": state("Removed")}}))?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(parameters(&cluster, "datasciencepipelines")?["ARGOWORKFLOWSCONTROLLERS"], state("Removed").to_string());
    assert_eq!(cluster.get(ARGO.object().id())?["metadata"]["labels"], Value::Null, "their Argo was taken over");

    cluster.remove(&[ARGO.object().id()])?;
    cluster.until_reason(THE_DSC, "DataSciencePipelinesReady", "DataSciencePipelinesArgoWorkflowsCRDMissing")?;
    cluster.edit_components(json!({"datasciencepipelines": {"argoWorkflowsControllers": state("Managed")}}))?;
    cluster.until_ready(THE_DSC)?;
    assert!(cluster.has(ARGO.object().id())?);
    cluster.settle(&operator)
}

#[test]
fn kueue_moves_to_its_operator_and_kserve_wins_over_model_mesh() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let tree = Tree::kserve(&[model_crd("kserve")])?;
    tree.add("modelmeshserving/overlays/odh", "", &[model_crd("modelmesh")])?;
    tree.add("modelcontroller/base", "", &[])?;
    tree.add("trustyai/overlays/odh", "", &[])?;
    let config = json!({"data": {"controller_manager_config.yaml": "manageJobsWithoutQueueName: true"}});
    let config = CONFIG_MAP.at(APP, "kueue-manager-config").with(config);
    tree.add("kueue/rhoai", "", &[crds::of(&[crds::KUEUE])?, vec![config]].concat())?;
    let operator = cluster.operator().manifests(&tree).start()?;
    cluster.apply_all(&[dsci(state("Removed")), dsc(json!({}))])?;
    kueue_moves_to_its_operator(&cluster, &operator)?;
    kserve_wins_over_model_mesh(&cluster, &operator)
}

fn kueue_moves_to_its_operator(cluster: &Cluster, operator: &Operator) -> Result<()> {
    let (team, pod) = (NAMESPACE.named("team"), DEPLOYMENT.at(APP, "kueue"));
    cluster.apply(&team.with(json!({"metadata": {"labels": {"kueue-managed": "true"}}})))?;
    cluster.edit_components(managed(&["kueue"]))?;
    cluster.until_ready(THE_DSC)?;
    let local_queue = Kind::new("kueue.x-k8s.io/v1beta1", "LocalQueue").at(team.name, "default");
    assert_eq!(cluster.get(local_queue)?["spec"]["clusterQueue"], DEFAULT_QUEUE.name);
    assert_eq!(cluster.get(team)?.label("kueue.openshift.io/managed"), Some("true"));
    users_own_queues_share_one_watch(cluster, operator, local_queue.kind)?;
    let edited = cluster.merge(DEFAULT_QUEUE, json!({"spec": {"resourceGroups": []}}))?;

    cluster.edit_components(json!({"kueue": state("Unmanaged")}))?;
    cluster.until_reason(THE_DSC, "KueueReady", "MissingOperator")?;
    cluster.edit_components(managed(&["kueue"]))?;
    cluster.apply(&OPERATOR_CONDITION.at("openshift-operators", "kueue-operator.v1.0.0").empty())?;
    cluster.until_stalled(&["kueue-operator", "Unmanaged"])?;

    // The old Kueue stays until its configuration has been handed on.
    cluster.edit_components(json!({"kueue": state("Unmanaged")}))?;
    cluster.until_awaiting(&["kueue.openshift.io/v1"])?;
    cluster.settle(operator)?;
    assert!(cluster.has(pod)?);
    cluster.install_crds(&[Crd("kueue.openshift.io", "Kueue", &["v1"], Scope::Cluster).object()])?;
    cluster.until_gone(pod)?;
    cluster.until_ready(THE_DSC)?;
    let theirs = cluster.get(Kind::new("kueue.openshift.io/v1", "Kueue").named("cluster"))?;
    assert_eq!(theirs.at("/spec/config/workloadManagement/labelPolicy"), "None");
    assert_eq!(cluster.get(DEFAULT_QUEUE)?.version(), edited.version());
    Ok(())
}

fn users_own_queues_share_one_watch(cluster: &Cluster, operator: &Operator, kind: Kind) -> Result<()> {
    let lists = || {
        anyhow::Ok(cluster.requests()?.iter().filter(|it| it.verb == "list" && it.resource == "localqueues").count())
    };
    let earlier = lists()?;
    for team in ["red", "green", "blue"] {
        cluster.create_namespaces(&[team])?;
        let theirs = cluster.apply(&kind.at(team, "default").with_spec(json!({"clusterQueue": "theirs"})))?;
        cluster.merge(NAMESPACE.named(team), json!({"metadata": {"labels": {"kueue-managed": "true"}}}))?;
        cluster.until_it(NAMESPACE.named(team), "to be seen", |it| it.label("kueue.openshift.io/managed").is_some())?;
        cluster.settle(operator)?;
        assert_eq!(cluster.get(theirs.id())?.version(), theirs.version());
    }
    assert_eq!(lists()? - earlier, 1);
    Ok(())
}

fn kserve_wins_over_model_mesh(cluster: &Cluster, operator: &Operator) -> Result<()> {
    let author_after = |patch: Value| -> Result<String> {
        cluster.edit_components(patch)?;
        cluster.until_ready(THE_DSC)?;
        cluster.settle(operator)?;
        Ok(cluster.get(MODEL_CRD)?.text("/spec/versions/0/schema/openAPIV3Schema/description").into())
    };
    let kserve = json!({"managementState": "Managed", "serving": state("Removed")});

    // TrustyAI waits for that CRD from either of them.
    cluster.edit_components(
        json!({"trustyai": {"managementState": "Managed", "eval": {"lmeval": {"permitOnline": "allow"}}}}),
    )?;
    cluster.until_awaiting(&["trustyai", MODEL_CRD.name])?;
    assert!(!cluster.has(DEPLOYMENT.at(APP, "trustyai"))?);
    assert_eq!(author_after(managed(&["modelmeshserving"]))?, "modelmesh");
    let permits = json!({"eval.lmeval.permitCodeExecution": "false", "eval.lmeval.permitOnline": "true"});
    assert_eq!(cluster.get(CONFIG_MAP.at(APP, "trustyai-dsc-config"))?["data"], permits);
    assert_eq!(parameters(cluster, "modelcontroller")?["kserve-state"], "removed");

    assert_eq!(author_after(json!({"kserve": kserve}))?, "kserve");
    assert_eq!(parameters(cluster, "modelcontroller")?["kserve-state"], "managed");
    assert_eq!(author_after(json!({"modelmeshserving": state("Removed")}))?, "kserve");
    assert_eq!(author_after(managed(&["modelmeshserving"]))?, "kserve");
    // Stored models have fields that only KServe's revision knows.
    assert_eq!(author_after(json!({"kserve": state("Removed")}))?, "kserve");
    Ok(())
}
