//! The DSCInitialization's `patches`, from the first apply until they are taken out.

use crate::support::*;

const POLICY: Id = Kind::new("networking.k8s.io/v1", "NetworkPolicy").at(APP, APP);
const MODE: &str = "/spec/template/spec/containers/0/terminationMessagePolicy";

fn patch(target: Id, patch: Value) -> Value {
    json!({"target": {"kind": target.kind.name, "name": target.name}, "patch": patch})
}

fn platform(patches: &[Value]) -> [Object; 2] {
    let mut platform = raw_platform();
    platform[0]["spec"]["patches"] = json!(patches);
    platform
}

fn of_manager(fields: Value) -> Value {
    let mut manager = fields;
    manager["name"] = "manager".into();
    json!({"spec": {"replicas": 2, "template": {"spec": {"containers": [manager]}}}})
}

#[test]
fn they_change_any_object_and_are_undone() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().start()?;
    let labelled = json!({"metadata": {"labels": {"team": "a"}}});
    let sized = json!({"terminationMessagePolicy": null, "resources": {"limits": {"cpu": "3"}}});
    let patches = [
        patch(CONTROLLER, of_manager(sized)),
        patch(POLICY, labelled.clone()),
        patch(MODEL_CRD, labelled.clone()),
        patch(DEPLOYMENT.at(APP, "misspelt"), labelled),
    ];
    let file = cluster.save(&platform(&patches))?;
    let plan = output_of(&mut cluster.command(&["plan", "-f", &file]))?;
    assert!(plan.contains(r#"does not install: "Deployment misspelt""#), "{plan}");

    // kubectl drops the null from what it stores, both when it creates and when it updates.
    output_of(cluster.kubectl()?.args(["apply", "-f", &file]))?;
    cluster.until_ready(THE_DSC)?;
    let controller = cluster.until_field(CONTROLLER, MODE, json!("File"))?;
    assert_eq!(container(&controller)["resources"]["limits"]["cpu"], "3");
    assert!(controller["spec"]["replicas"] == 2 && container(&controller)["image"].is_string());
    for id in [POLICY, MODEL_CRD] {
        assert_eq!(cluster.get(id)?.label("team"), Some("a"));
    }
    let dsci = cluster.until_reason(THE_DSCI, "PatchesApplied", "UnusedEntry")?;
    assert!(dsci.message("PatchesApplied").ends_with(r#"install: "Deployment misspelt""#));
    cluster.assert_restart_writes_nothing(&mut operator)?;

    let apply = |patches: &[Value], flags: &[&str]| {
        output_of(cluster.kubectl()?.args(["apply", "-f", &cluster.save(&platform(patches))?]).args(flags))
    };
    apply(&patches[..1], &[])?;
    cluster.until_field(POLICY, "/metadata/labels/team", Value::Null)?;
    cluster.until_field(MODEL_CRD, "/metadata/labels/team", Value::Null)?;
    cluster.until_it(THE_DSCI, "to lose its warning", |dsci| dsci.condition("PatchesApplied").is_null())?;
    assert_eq!(cluster.get(CONTROLLER)?.generation(), controller.generation());

    apply(&[patch(CONTROLLER, json!({"metadata": {"name": "other"}}))], &[])?;
    cluster.until_stalled(&["patches[0], of Deployment kserve-controller-manager, may not change metadata.name"])?;
    assert_eq!(cluster.get(CONTROLLER)?.generation(), controller.generation());

    apply(&[], &[])?;
    let plain = cluster.until_field(CONTROLLER, MODE, json!("FallbackToLogsOnError"))?;
    assert!(plain["spec"]["replicas"] == 1 && container(&plain)["resources"]["limits"]["cpu"] != "3");

    apply(&patches[..1], &["--server-side", "--field-manager=gitops", "--force-conflicts"])?;
    cluster.until_field(CONTROLLER, MODE, json!("File")).map(drop)
}

#[test]
fn images_lists_the_image_of_a_patch_in_place_of_the_releases() -> Result<()> {
    let folder = Tree::empty()?;
    let patches = [patch(CONTROLLER, of_manager(json!({"image": "example.org/controller:1"})))];
    folder.write("platform.yaml", &documents(&platform(&patches)))?;
    let mut images = std::process::Command::new(BINARY);
    let listed = output_of(images.args(["images", "-f"]).arg(folder.as_ref().join("platform.yaml")))?;
    assert!(listed.contains("example.org/controller:1") && !listed.contains("kserve-controller"), "{listed}");
    Ok(())
}
