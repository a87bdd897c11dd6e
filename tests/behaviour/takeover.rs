//! Taking over a cluster that the Open Data Hub operator 2.35 installed.

use crate::support::*;

const PLATFORM_FINALIZER: &str = "platform.opendatahub.io/finalizer";

#[test]
fn objects_as_upstream_leaves_them_are_adopted_in_place() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let (settings, unowned) = (CONFIG_MAP.at(APP, "settings"), SECRET.at(APP, "unowned"));
    let (legacy, kept) = (SERVICE_ACCOUNT.at(APP, "legacy"), CONFIG_MAP.at(APP, "kept"));
    let tree = Tree::empty()?;
    let data = |value: &str| json!({"data": {value: "1"}});
    tree.add(
        "ray/openshift",
        "",
        &[settings.with(data("new")), unowned.empty(), legacy.empty(), kept.with(data("new"))],
    )?;

    cluster.create_namespaces(&[APP])?;
    let mut initialization = dsci(state("Removed"));
    initialization["metadata"]["finalizers"] = json!(["dscinitialization.opendatahub.io/finalizer"]);
    cluster.apply(&initialization)?;
    let parent = cluster.apply(&dsc(managed(&["ray"])))?;
    let child = |id: Id, finalizers: &[&str]| {
        let bare = id.with(json!({"metadata": {"finalizers": finalizers}, "spec": {}}));
        cluster.apply_as("datasciencecluster", &as_upstream_applies(bare, "datasciencecluster", &parent))
    };
    let ray = child(THE_RAY, &[])?;
    // It was switched off while no operator ran.
    let switched_off = component("FeastOperator", "default-feastoperator");
    child(switched_off, &[PLATFORM_FINALIZER])?;

    let mut deployment = workload(APP, "ray");
    let labels = json!({"app": "ray", "app.opendatahub.io/ray": "true", "app.kubernetes.io/part-of": "ray"});
    deployment["spec"]["selector"]["matchLabels"] = labels.clone();
    deployment["spec"]["template"]["metadata"]["labels"] = labels;
    deployment["spec"]["replicas"] = 3.into();
    for object in [deployment, settings.with(data("old")), kept.with(data("old"))] {
        cluster.apply_as("ray", &as_upstream_applies(object, "ray", &ray))?;
    }
    cluster.merge(kept, json!({"metadata": {"annotations": {"opendatahub.io/managed": "false"}}}))?;
    cluster
        .apply_as("ray", &unowned.with(json!({"metadata": {"labels": {"platform.opendatahub.io/part-of": "ray"}}})))?;
    // Releases before the components' own resources made the DSC the owner.
    cluster.apply_as("manager", &as_upstream_applies(legacy.empty(), "ray", &parent))?;
    let before = cluster.get(RAY_POD)?;

    let mut operator = cluster.operator().manifests(&tree).start()?;
    cluster.until_ready(THE_DSC)?;
    let after = cluster.get(RAY_POD)?;
    assert_eq!((after.uid(), &after["spec"]), (before.uid(), &before["spec"]));
    assert_eq!(cluster.get(THE_RAY)?.uid(), ray.uid());
    assert_eq!(cluster.get(settings)?["data"], json!({"new": "1"}), "upstream's fields are ours to drop");
    assert_eq!(cluster.get(kept)?["data"], json!({"old": "1"}));
    assert!(!cluster.has(switched_off)?);
    for id in [RAY_POD, settings, unowned, legacy] {
        let owners: Vec<_> =
            cluster.get(id)?.items("/metadata/ownerReferences").iter().map(|it| it["uid"].clone()).collect();
        assert_eq!(owners, [ray.uid()], "{id}");
    }
    cluster.assert_restart_writes_nothing(&mut operator)?;

    cluster.remove(&[THE_DSC, THE_DSCI])?;
    assert_eq!(cluster.existing(&[THE_RAY, RAY_POD, settings, unowned, legacy, kept])?, [kept.to_string()]);
    Ok(())
}

#[test]
fn a_users_namespace_that_upstream_took_as_the_meshs_own_is_given_back() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Authorino])?;
    let [in_use, earlier] = ["opendatahub-auth-provider", "earlier"].map(|name| NAMESPACE.named(name));
    let parent = cluster.apply(&dsci(state("Managed")))?;
    let mesh = as_upstream_applies(THE_MESH.with_spec(state("Managed")), "dscinitialization", &parent);
    let mesh = cluster.apply_as("dscinitialization.opendatahub.io", &mesh)?;
    for theirs in [in_use, earlier] {
        cluster.apply_as("servicemesh", &as_upstream_applies(theirs.empty(), "servicemesh", &mesh))?;
    }

    let _operator = cluster.operator().start()?;
    cluster.until_ready(THE_DSCI)?;
    assert!(cluster.get(in_use)?.items("/metadata/ownerReferences").is_empty());
    cluster.remove(&[THE_DSCI])?;
    assert!(cluster.get(earlier)?.items("/metadata/ownerReferences").is_empty());
    Ok(())
}

/// What the pods are made from. A change of it restarts them.
fn templates(cluster: &Cluster) -> Result<Vec<(String, Value)>> {
    let others = cluster.list(DEPLOYMENT)?.into_iter().filter(|it| it.name() != CONTROLLER.name);
    Ok(others.map(|it| (it.name().into(), it["spec"]["template"].clone())).collect())
}

#[test]
#[ignore = "needs UPSTREAM_OPERATOR and ../shared/data"]
fn the_real_upstream_hands_over_and_takes_back() -> Result<()> {
    let (binary, data) = (program_in("UPSTREAM_OPERATOR")?, shared_data("")?);
    let small = ["feastoperator", "llamastackoperator"];
    let tree = Tree::part_of(&data.join("manifests/odh-2.35"), &[&small[..], &["kserve", "modelcontroller"]].concat())?;
    let upstream = Upstream::new(&binary, &data.join("crds/opendatahub-2.35"), tree.as_ref())?;
    let cluster = Cluster::of_upstream(PREREQUISITES)?;
    cluster.answer_all_webhooks();
    upstream.install(&cluster)?;
    cluster.start_controller_manager()?;

    let theirs = upstream.start(&cluster)?;
    let [initialization, mut platform] = serverless_platform();
    small.iter().for_each(|key| platform["spec"]["components"][key] = state("Managed"));
    cluster.apply(&initialization)?;
    // Upstream would notice a later mesh only after a back-off.
    cluster.until_it(THE_DSCI, "to have its mesh", |it| it.is_true("CapabilityServiceMesh"))?;
    cluster.deploy(&[platform])?;
    let scaled = DEPLOYMENT.at(APP, "feast-operator-controller-manager");
    cluster.merge(scaled, json!({"spec": {"replicas": 3}}))?;
    drop(theirs);

    let lasting = [SMCP, KNATIVE, KNATIVE_MEMBER, INGRESS_GATEWAY, THE_KSERVE, THE_MESH];
    let identities = || -> Result<_> {
        let uids = lasting.iter().map(|id| Ok(cluster.get(*id)?.uid().to_owned())).collect::<Result<Vec<_>>>()?;
        Ok((cluster.workloads()?, uids, templates(&cluster)?, cluster.get(scaled)?["spec"]["replicas"].clone()))
    };
    let before = identities()?;
    assert_eq!(before.0.len(), 4);
    let take_over = || -> Result<_> {
        let written = cluster.writes()?.len();
        let ours = cluster.operator().install_crds()?.manifests(&tree).start()?;
        for id in [THE_MESH, THE_KSERVE, THE_DSC] {
            cluster.until_it(id, "to be ours and Ready", |it| {
                it.is_ready() && !it.items("/status/inventory").is_empty()
            })?;
        }
        cluster.settle(&ours)?;
        let deletions = cluster.writes()?.split_off(written).into_iter().filter(|it| it.verb == "delete");
        assert_eq!(deletions.map(|it| it.to_string()).collect::<Vec<_>>(), [""; 0]);
        Ok(ours)
    };
    drop(take_over()?);
    assert_eq!(identities()?, before);

    // The way back. Upstream's CRDs have no inventory, and upstream stamps a generation that we do not.
    upstream.install(&cluster)?;
    let theirs = upstream.start(&cluster)?;
    for id in [CONTROLLER, scaled] {
        let is_stamped = |it: &Object| it.annotation("platform.opendatahub.io/instance.generation").is_some();
        cluster.until_it(id, "to be upstream's", is_stamped)?;
    }
    cluster.until_it(THE_DSC, "to be upstream's and Ready", |it| it.is_ready() && it.condition("Stalled").is_null())?;
    assert_eq!(identities()?, before);
    cluster.edit_components(json!({"llamastackoperator": state("Removed")}))?;
    cluster.until_gone(component("LlamaStackOperator", "default-llamastackoperator"))?;
    cluster.until("upstream to remove a component", || Ok(cluster.workloads()?.len() == 3))?;
    drop(theirs);

    let _ours = take_over()?;
    cluster.edit_components(json!({"kserve": state("Removed"), "feastoperator": state("Removed")}))?;
    cluster.edit_mesh(state("Removed"))?;
    cluster.until_all_gone(&[THE_KSERVE, THE_MESH, KNATIVE, KNATIVE_MEMBER, INGRESS_GATEWAY, MODEL_WEBHOOKS])?;
    cluster.until("every Deployment to go", || Ok(cluster.workloads()?.is_empty()))?;
    cluster.until_ready(THE_DSC)?;
    for id in [SMCP, MODEL_CRD, NAMESPACE.named(APP), NAMESPACE.named("knative-serving")] {
        assert!(!cluster.get(id)?.is_terminating(), "{id} was deleted");
    }
    Ok(())
}
