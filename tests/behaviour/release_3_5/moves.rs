use super::*;

fn widgets(versions: &'static [&'static str]) -> Object {
    Crd("example.org", "Widget", versions, Namespaced).object()
}

#[test]
fn a_move_waits_for_what_must_go_keeps_the_controllers_and_cannot_lose_a_stored_version() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let tree = Tree::empty()?;
    tree.add("codeflare/default", "", &[])?;
    tree.add("ray/openshift", "", &[widgets(&["v1"])])?;
    let (mut controller, service) = (workload(APP, "ray"), SERVICE.at(APP, "ray"));
    let labels = json!({"app": "kuberay"});
    (controller["spec"]["selector"]["matchLabels"], controller["spec"]["template"]["metadata"]["labels"]) =
        (labels.clone(), labels.clone());
    add(
        &tree,
        "ray/openshift",
        &[controller, service.with_spec(json!({"selector": labels, "ports": [{"port": 443}]})), widgets(&["v2", "v1"])],
    )?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    let platform = |release, keys| [dsci_of(release), dsc(managed(keys))];
    cluster.deploy(&platform("2.35", &["codeflare", "ray"]))?;
    let before = cluster.get(RAY_POD)?;

    let plan = |objects: &[Object]| {
        let mut command = cluster.command(&["plan", "-f", &cluster.save(objects)?]);
        anyhow::Ok(String::from_utf8(
            command
                .env("DEFAULT_MANIFESTS_PATH", tree.as_ref())
                .env("PATH", cluster.tools().search_path()?)
                .output()?
                .stdout,
        )?)
    };
    let printed = plan(&platform("3.5", &["codeflare", "ray"]))?;
    assert!(printed.contains("because of codeflare"), "{printed}");
    move_to(&cluster, "3.5")?;
    assert_eq!(cluster.until_awaiting(&["release 2.35 stays", "codeflare"])?.at("/status/odhRelease"), "2.35");
    assert!(!cluster.has(service)?);

    cluster.edit_components(json!({"codeflare": state("Removed")}))?;
    until_release(&cluster, "3.5")?;
    let after = cluster.get(RAY_POD)?;
    assert_eq!(after.uid(), before.uid());
    assert_eq!(cluster.get(service)?.at("/spec/selector"), after.at("/spec/selector/matchLabels"));

    move_to(&cluster, "2.35")?;
    assert_eq!(cluster.until_stalled(&["widgets.example.org as v2"])?.at("/status/odhRelease"), "3.5");
    assert!(cluster.has(service)?);
    move_to(&cluster, "3.5")?;
    until_release(&cluster, "3.5").map(drop)
}

#[test]
fn accelerators_and_sizes_become_profiles_once() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let kinds = [
        Crd("dashboard.opendatahub.io", "AcceleratorProfile", &["v1"], Namespaced),
        Crd("opendatahub.io", "OdhDashboardConfig", &["v1alpha"], Namespaced),
        Crd("kubeflow.org", "Notebook", &["v1"], Namespaced),
    ];
    cluster.install_crds(&kinds.map(Crd::object))?;
    cluster.create_namespaces(&[APP, "team"])?;
    let size = |name, cpu: &str, most: &str| json!({"name": name, "resources": {"requests": {"cpu": cpu, "memory": "8Gi"}, "limits": {"cpu": most, "memory": "8Gi"}}});
    let tolerations = json!([{"key": "gpu", "operator": "Exists"}]);
    let notebook = NOTEBOOK.at("team", "large");
    cluster.apply_all(&[
        Kind::new("opendatahub.io/v1alpha", "OdhDashboardConfig")
            .at(APP, "odh-dashboard-config")
            .with_spec(json!({"notebookSizes": [size("X Large", "4", "12"), size("Small", "500m", "2")]})),
        Kind::new("dashboard.opendatahub.io/v1", "AcceleratorProfile").at(APP, "gpu").with_spec(
            json!({"displayName": "GPU", "enabled": true, "identifier": "nvidia.com/gpu", "tolerations": tolerations}),
        ),
        notebook
            .with(json!({"metadata": {"annotations": {"notebooks.opendatahub.io/last-size-selection": "X Large"}}})),
    ])?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&[dsci_of("3.5"), dsc(json!({}))])?;
    cluster.until_there(CONFIG_MAP.at(APP, "dsc-operator-profiles-migrated"))?;

    let profiles = Kind::new("infrastructure.opendatahub.io/v1", "HardwareProfile");
    let names = || anyhow::Ok(Vec::from_iter(cluster.list(profiles)?.iter().map(|it| it.name().to_owned())).join(" "));
    let kept =
        "containersize-small-notebooks containersize-x-large-notebooks custom-serving default-profile gpu-notebooks";
    assert_eq!(names()?, format!("{kept} gpu-serving"));
    let for_notebooks = cluster.get(profiles.at(APP, "gpu-notebooks"))?;
    let cpu = for_notebooks.at("/spec/identifiers/1");
    assert_eq!((&cpu["minCount"], &cpu["maxCount"]), (&json!("500m"), &json!("12")));
    assert_eq!(*for_notebooks.at("/spec/scheduling/node/tolerations"), tolerations);
    assert_eq!(
        cluster.get(notebook)?.annotation("opendatahub.io/hardware-profile-name"),
        Some("containersize-x-large-notebooks")
    );

    cluster.delete(profiles.at(APP, "gpu-serving"))?;
    cluster.assert_restart_writes_nothing(&mut operator)?;
    assert_eq!(names()?, kept);
    assert_nothing_was_denied(&cluster)
}
