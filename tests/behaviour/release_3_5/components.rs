use super::*;

const FEAST: Id = component("FeastOperator", "default-feastoperator");
const MODULE_POD: Id = DEPLOYMENT.at(APP, "feast-module");

#[test]
fn a_component_names_its_release_and_gets_its_certificates_without_openshift() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let (secret, webhooks) = (SECRET.at(APP, "ogx-cert"), VALIDATING_WEBHOOKS.named("ogx"));
    let asks = json!({"service.beta.openshift.io/serving-cert-secret-name": secret.name});
    let service =
        SERVICE.at(APP, "down").with(json!({"metadata": {"annotations": asks}, "spec": {"ports": [{"port": 443}]}}));
    let mut configuration = fail_closed_webhook("ogx", "ogx.io", &["ogxservers"]);
    configuration["metadata"]["annotations"] = json!({"service.beta.openshift.io/inject-cabundle": "true"});
    let constraints = Kind::new("security.openshift.io/v1", "SecurityContextConstraints").named("ogx").empty();
    let tree = Tree::empty()?;
    add(&tree, "ogx/overlays/odh", &[workload(APP, "ogx"), service, configuration, constraints])?;
    let mut operator = cluster.operator().manifests(&tree).start()?;

    cluster.apply_all(&[THE_DSCI.with_spec(json!({})), dsc(managed(&["ogx"]))])?;
    cluster.until_stalled(&["ogx", "release: \"3.5\""])?;
    move_to(&cluster, "3.5")?;
    assert!(until_release(&cluster, "3.5")?.is_true("OGXReady"));
    assert_eq!(cluster.get(webhooks)?.at("/webhooks/0/clientConfig/caBundle"), cluster.get(secret)?.at("/data/ca.crt"));
    assert!(cluster.get(secret)?.secret("tls.crt").is_some());
    cluster.assert_restart_writes_nothing(&mut operator)?;

    // The release stays when the spec no longer names it, even if both statuses are lost.
    cluster.apply(&THE_DSCI.with_spec(json!({})))?;
    cluster.merge(THE_DSCI, json!({"spec": {"release": null}}))?;
    operator.terminate()?;
    for id in [THE_DSCI, THE_DSC] {
        let path = format!("{}/status", cluster.path(id)?);
        cluster.call(http::Method::PATCH, &path, "application/merge-patch+json", Some(&json!({"status": null})))?;
    }
    let before = cluster.workloads()?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    until_release(&cluster, "3.5")?;
    assert_eq!(cluster.workloads()?, before);

    cluster.edit_components(managed(&["codeflare"]))?;
    cluster.until_stalled(&["release 3.5 has no codeflare"])?;
    cluster.remove_platform()?;
    assert_nothing_was_denied(&cluster)
}

#[test]
fn a_module_takes_the_place_of_its_namesake_and_is_as_ready_as_its_operator_says() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let tree = Tree::empty()?;
    tree.add("feastoperator/overlays/odh", "", &[])?;
    add_feast_module(&tree)?;
    let older_pod = DEPLOYMENT.at(APP, "feastoperator");
    let _operator =
        cluster.operator().manifests(&tree).env("RELATED_IMAGE_ODH_FEATURE_SERVER_IMAGE", "mine").start()?;
    cluster.deploy(&[dsci_of("2.35"), dsc(managed(&["feastoperator"]))])?;

    move_to(&cluster, "3.5")?;
    cluster.until_awaiting(&["its operator has not reported"])?;
    let manager = container(&cluster.until_there(MODULE_POD)?).clone();
    assert!(!cluster.has(older_pod)?);
    assert!(
        manager["image"].as_str().is_some_and(|image| image.contains("odh-feast-module-operator@sha256:")),
        "{manager}"
    );
    for (name, value) in [("APPLICATIONS_NAMESPACE", APP), ("RELATED_IMAGE_ODH_FEATURE_SERVER_IMAGE", "mine")] {
        assert!(
            manager["env"].as_array().is_some_and(|all| all.contains(&json!({"name": name, "value": value}))),
            "{manager}"
        );
    }
    assert_eq!(
        cluster.until_there(CONFIG_MAP.at(APP, "odh-feastoperator-config"))?.text("/data/platformVersion"),
        "3.5.0"
    );

    report(&cluster, FEAST, &[("Ready", true), ("Degraded", true)])?;
    cluster.until_awaiting(&["degraded"])?;
    report(&cluster, FEAST, &[("Ready", true)])?;
    let ready = until_release(&cluster, "3.5")?;
    assert!(ready.is_true("FeastOperatorReady") && ready.is_true("ModulesReady"));
    assert_eq!(ready.at("/status/components/feastoperator/releases/0/version"), "3.5.0");

    // Its operator stays until it has finalized the resource, and only then does the namesake come back.
    cluster.merge(FEAST, json!({"metadata": {"finalizers": ["example.org/module"]}}))?;
    move_to(&cluster, "2.35")?;
    cluster.until_it(FEAST, "to be deleted", Object::is_terminating)?;
    cluster.until_awaiting(&["other release is being removed"])?;
    assert_eq!(cluster.existing(&[MODULE_POD, older_pod])?, [MODULE_POD.to_string()]);
    cluster.merge(FEAST, json!({"metadata": {"finalizers": null}}))?;
    until_release(&cluster, "2.35")?;
    assert_eq!(cluster.existing(&[MODULE_POD, older_pod])?, [older_pod.to_string()]);
    assert_nothing_was_denied(&cluster)
}

#[test]
fn what_upstream_3_5_runs_is_taken_over_in_place() -> Result<()> {
    take_over(&Cluster::kubernetes()?, "3.5.0")
}

#[test]
fn so_is_what_it_runs_without_olm_where_it_knows_no_version() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_crds(&[Crd("config.opendatahub.io", "Platform", &["v1alpha1"], Scope::Cluster).object()])?;
    take_over(&cluster, "0.0.0")
}

fn take_over(cluster: &Cluster, version: &str) -> Result<()> {
    let tree = Tree::empty()?;
    add_feast_module(&tree)?;
    cluster.create_namespaces(&[APP])?;
    let initialization = cluster.apply(&THE_DSCI.with_spec(json!({})))?;
    let upstreams = json!({"status": {"release": {"name": "Open Data Hub", "version": version}}});
    let path = format!("{}/status", cluster.path(initialization.id())?);
    let parent = cluster.apply(&dsc(managed(&["feastoperator"])))?;
    cluster.call(http::Method::PATCH, &path, "application/merge-patch+json", Some(&upstreams))?;
    let mut before = Vec::new();
    for object in [workload(APP, MODULE_POD.name), FEAST.with_spec(json!({}))] {
        before.push(cluster.apply_as("modules", &as_upstream_applies(object, "platform", &parent))?);
    }
    report(cluster, FEAST, &[("Ready", true)])?;

    let _operator = cluster.operator().manifests(&tree).start()?;
    until_release(cluster, "3.5")?;
    for old in before {
        let now = cluster.get(old.id())?;
        assert_eq!((now.uid(), now.text("/metadata/ownerReferences/0/kind")), (old.uid(), "Module"));
    }
    assert_eq!(cluster.get(FEAST)?.reason("Ready"), "Seen");
    Ok(())
}
