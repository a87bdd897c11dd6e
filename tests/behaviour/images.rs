//! Which images run: mirrors, pull secrets, the runtimes' settings, and the command that lists them.

use std::collections::BTreeSet;

use crate::support::*;

const MIRROR: &str = "registry.example.org";

/// Each word that could be an image.
fn images_in(value: &Value) -> BTreeSet<String> {
    let is_image =
        |word: &&str| word.split_once('/').is_some_and(|(host, path)| host.contains('.') && path.contains(':'));
    value.to_string().split(['"', '\\', ' ']).filter(is_image).map(Into::into).collect()
}

#[test]
fn all_that_runs_is_from_the_mirror_and_is_listed() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_knative_operator()?;
    cluster.answer_all_webhooks();
    let mut operator = cluster.operator().env("RELATED_IMAGE_ODH_KSERV_IMAGE", "a").start()?;
    let mut platform = objects_in("config/samples/kourier.yaml")?;
    platform[0]["spec"]["prerequisites"] = state("Unmanaged");
    let mirrors =
        ["docker.io", "gcr.io"].map(|source| json!({"source": source, "mirror": format!("{MIRROR}/{source}")}));
    platform[0]["spec"]["images"] = json!({"mirrors": mirrors, "pullSecrets": ["registry"]});
    cluster.deploy(&platform)?;
    cluster.until_warned(&["RELATED_IMAGE_ODH_KSERV_IMAGE"])?;

    let [controller, config, runtime, knative] =
        [CONTROLLER, KSERVE_CONFIG, SKLEARN, KNATIVE].map(|id| cluster.get(id).unwrap());
    let secrets = [controller.at("/spec/template/spec"), &runtime["spec"], knative.at("/spec/registry")];
    assert_eq!(secrets.map(|pod| &pod["imagePullSecrets"]), [&json!([{"name": "registry"}]); 3]);
    let running = images_in(&json!([controller["spec"], config["data"], runtime["spec"], knative["spec"]]));
    assert!(running.len() > 10 && running.iter().all(|image| image.starts_with(MIRROR)), "{running:#?}");

    let listed = output_of(&mut cluster.command(&["images", "-f", &cluster.save(&platform)?]))?;
    let copies = BTreeSet::from_iter(listed.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())));
    assert!(running.is_subset(&copies) && copies.len() == listed.lines().count(), "{running:#?} {listed}");
    assert!(listed.contains("docker.io/kserve/huggingfaceserver:v0.20.0-gpu "), "{listed}");
    cluster.assert_restart_writes_nothing(&mut operator)?;

    let runtimes = json!([
        {"name": SKLEARN.name, "image": "trees:2"},
        {"name": "kserve-xgbserver", "managementState": "Removed"},
        {"name": "kserve-typo"},
    ]);
    cluster.set_kserve("runtimes", runtimes)?;
    cluster.until_warned(&["kserve-typo", SKLEARN.name])?;
    cluster.until_gone(RUNTIME.named("kserve-xgbserver"))?;
    assert_eq!(cluster.get(SKLEARN)?.text("/spec/containers/0/image"), format!("{MIRROR}/docker.io/library/trees:2"));

    cluster.edit_kserve(json!({"version": "v0.19.0"}))?;
    cluster.until_stalled(&["needs the distribution Community"])?;
    assert_eq!(cluster.get(CONTROLLER)?["spec"], controller["spec"]);
    Ok(())
}

#[test]
fn a_new_mirror_reaches_the_models_only_after_the_controller_has_pulled_from_it() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    let operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    crate::models::add_model(&cluster, json!({}))?;
    let of_models = || {
        Ok::<_, anyhow::Error>(images_in(&json!([cluster.get(SKLEARN)?["spec"], cluster.get(KSERVE_CONFIG)?["data"]])))
    };
    let before = of_models()?;

    let mut platform = raw_platform();
    platform[0]["spec"]["images"] = json!({"mirrors": [{"source": "docker.io", "mirror": MIRROR}]});
    let planned = output_of(&mut cluster.command(&["plan", "-f", &cluster.save(&platform)?]))?;
    assert!(planned.contains("It restarts 1 model: default/iris"), "{planned}");

    cluster.kubelet.hold();
    cluster.apply_all(&platform)?;
    cluster.until_it(CONTROLLER, "to use the mirror", |it| {
        it.text("/spec/template/spec/containers/0/image").starts_with(MIRROR)
    })?;
    cluster.until_awaiting(&["the models keep their images"])?;
    cluster.settle(&operator)?;
    assert_eq!(of_models()?, before);

    // The rollout that ends the hold must not bring it back, however long that takes.
    cluster.kubelet.set_delay(std::time::Duration::from_millis(500));
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC)?;
    let after = of_models()?;
    assert!(after != before && !after.iter().any(|image| image.starts_with("docker.io")), "{after:?}");
    Ok(())
}

#[test]
fn a_mirror_keeps_the_release_of_the_users_knative_operator_and_replaces_its_outdated_jobs() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_knative_operator()?;
    cluster.answer_all_webhooks();
    let operators = cluster.list(DEPLOYMENT)?;
    let theirs = operators.iter().find(|it| it.name() == "knative-operator").expect("Knative's operator");
    cluster.merge(theirs.id(), json!({"metadata": {"labels": {"app.kubernetes.io/version": "1.18.3"}}}))?;
    let _operator = cluster.operator().start()?;
    let mut platform = objects_in("config/samples/kourier.yaml")?;
    platform[0]["spec"]["prerequisites"] = state("Unmanaged");
    platform[0]["spec"]["images"] = json!({"mirrors": [{"source": "gcr.io", "mirror": format!("{MIRROR}/gcr")}]});
    cluster.deploy(&platform)?;
    let knative = cluster.get(KNATIVE)?;
    assert_eq!(knative.text("/spec/version"), "1.18.0");
    assert!(knative.text("/spec/config/deployment/registries-skipping-tag-resolving").ends_with(MIRROR));

    let job = |name, image: &str| {
        let pod = json!({"restartPolicy": "Never", "containers": [{"name": name, "image": image}]});
        let body = json!({"metadata": {"ownerReferences": [knative.as_owner()]}, "spec": {"template": {"spec": pod}}});
        cluster.create(&Kind::new("batch/v1", "Job").at(KNATIVE.namespace, name).with(body))
    };
    let current = job("cleanup", knative.text("/spec/registry/override/cleanup"))?;
    let outdated = job("migrate", "mistyped/migrate")?;
    cluster.knative.stop();
    cluster.set_status(
        &cluster.get(KNATIVE)?,
        json!({"conditions": [{"type": "Ready", "status": "False", "reason": "Error"}]}),
    )?;
    cluster.until_gone(outdated.id())?;
    assert!(cluster.has(current.id())?);
    Ok(())
}
