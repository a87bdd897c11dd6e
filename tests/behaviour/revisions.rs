//! Moving between revisions of the manifests, by folder and by `devFlags`.

use sandbox::{
    crds::{Crd, Scope},
    site::{Page, Site},
};

use crate::support::*;

const OLD: Id = CONFIG_MAP.at(APP, "only-in-the-old");
const NEW: Id = CONFIG_MAP.at(APP, "only-in-the-new");
const EXPORTER: Id = DEPLOYMENT.at(APP, "exporter");
const USERS_OWN: Id = CONFIG_MAP.at(APP, "users-own");
const USERS_WIDGET: Id = Kind::new("example.org/v1", "Widget").at(APP, "users-widget");

fn exporter(revision: &str) -> Object {
    let mut exporter = workload(APP, EXPORTER.name);
    exporter.0["spec"]["selector"]["matchLabels"]["revision"] = revision.into();
    exporter.0["spec"]["template"]["metadata"]["labels"]["revision"] = revision.into();
    exporter
}

fn use_archives(cluster: &Cluster, archives: Value) -> Result<()> {
    cluster.edit_kserve(json!({"devFlags": {"manifests": archives}}))
}

fn entry(uri: &str) -> Value {
    json!({"uri": uri, "contextDir": "config"})
}

#[test]
fn a_folder_or_a_download_moves_a_component_forwards_and_backwards() -> Result<()> {
    let (cluster, site) = (Cluster::openshift(&[])?, Site::start()?);
    let crd = Crd("example.org", "Widget", &["v1"], Scope::Namespaced).object();
    let old = Tree::kserve(&[OLD.empty(), exporter("old")])?;
    let new = Tree::kserve(&[NEW.empty(), exporter("new"), crd.clone()])?;
    let launch = |tree| cluster.operator().manifests(tree).arg(format!("--allow-manifests-from={}", site.url("")));
    let until_at = |revision: &str, there: Id, gone: Id| -> Result<()> {
        cluster.until_field(EXPORTER, "/spec/selector/matchLabels/revision", revision.into())?;
        cluster.until_there(there)?;
        cluster.until_gone(gone)?;
        cluster.until_ready(THE_DSC).map(drop)
    };

    let operator = launch(&old).start()?;
    cluster.deploy(&raw_platform())?;
    let controller = cluster.get(CONTROLLER)?;
    drop(operator);
    let operator = launch(&new).start()?;
    until_at("new", NEW, OLD)?;
    cluster.apply_all(&[USERS_OWN.empty(), USERS_WIDGET.empty()])?;

    use_archives(&cluster, json!([entry(&site.put("/kserve.tgz", old.archive("kserve")?))]))?;
    until_at("old", OLD, NEW)?;
    cluster.until_field(THE_KSERVE, "/status/manifestsSource", "Download".into())?;
    cluster.settle(&operator)?;
    assert_eq!(site.requests_for("/kserve.tgz"), 1);

    cluster.edit_kserve(json!({"devFlags": null}))?;
    until_at("new", NEW, OLD)?;
    cluster.until_field(THE_KSERVE, "/status/manifestsSource", "Folder".into())?;

    drop(operator);
    let operator = launch(&old).start()?;
    until_at("old", OLD, NEW)?;
    cluster.settle(&operator)?;
    for id in [crd.id(), USERS_OWN, USERS_WIDGET] {
        assert!(!cluster.get(id)?.is_terminating(), "{id} was pruned");
    }
    assert_eq!(cluster.get(CONTROLLER)?.uid(), controller.uid());
    Ok(())
}

#[test]
fn the_running_revision_outlasts_bad_downloads_and_a_server_that_is_down() -> Result<()> {
    let (cluster, site) = (Cluster::kubernetes()?, Site::start()?);
    let cache = cluster.dir().join("cache");
    let launch = || {
        let allow = format!("--allow-manifests-from={}", site.url("/kserve"));
        cluster.operator().arg(allow).arg(format!("--cache-dir={}", cache.display()))
    };
    let operator = launch().start()?;
    cluster.deploy(&raw_platform())?;

    // A server that fails at first is asked again.
    let tree = Tree::kserve(&[NEW.empty()])?;
    let good = site.put("/kserve/good", Page::Status(503));
    use_archives(&cluster, json!([entry(&good)]))?;
    cluster.until_awaiting(&["503"])?;
    site.put("/kserve/good", tree.archive("kserve")?);
    let running = cluster.until_there(NEW)?;
    cluster.until_ready(THE_DSC)?;

    let remote = site.url("/remote.yaml");
    tree.write("kserve/remote/kustomization.yaml", &json!({"resources": [remote]}).to_string())?;
    let odd = site.put("/kserve/odd", tree.archive("kserve")?);
    for (archive, cause) in [
        (entry(&site.url("/kserve-fork")), "--allow-manifests-from"),
        (entry(&site.put("/kserve/page", Page::File("<html>".into()))), "not a gzipped tar archive"),
        (json!({"uri": odd, "contextDir": "gone"}), "no files in contextDir"),
        (json!({"uri": odd, "contextDir": "config", "sourcePath": "../.."}), "leaves its folder"),
        (json!({"uri": odd, "contextDir": "config", "sourcePath": "remote"}), "remote bases"),
    ] {
        use_archives(&cluster, json!([archive]))?;
        cluster.until_stalled(&[cause])?;
    }
    assert_eq!((site.requests_for("/kserve-fork"), site.requests_for("/remote.yaml")), (0, 0));

    // A server that hangs holds up nothing, and an entry without effect is named.
    use_archives(&cluster, json!([entry(&site.put("/kserve/hangs", Page::Silence))]))?;
    cluster.until_awaiting(&["being downloaded"])?;
    use_archives(&cluster, json!([entry(&good), entry(&odd)]))?;
    cluster.until_reason(THE_KSERVE, "DevFlagsApplied", "UnusedEntry")?;
    use_archives(&cluster, json!([entry(&good)]))?;
    cluster.until_ready(THE_DSC)?;

    // After a restart the cache serves, and without the cache nothing changes.
    drop(operator);
    site.put("/kserve/good", Page::Status(503));
    let operator = launch().start()?;
    assert!(cluster.until_reason(THE_KSERVE, "DevFlagsApplied", "DownloadFailed")?.is_ready());
    drop(operator);
    std::fs::remove_dir_all(&cache)?;
    let operator = launch().start()?;
    cluster.until_awaiting(&["503"])?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.get(NEW)?.version(), running.version());

    // KServe returns to the source that it had, although a folder could now be chosen.
    drop(operator);
    cluster.become_openshift()?;
    let _operator = launch().manifests(&tree).start()?;
    cluster.edit_kserve(json!({"devFlags": null}))?;
    cluster.until_field(THE_KSERVE, "/status/manifestsSource", "BuiltIn".into())?;
    cluster.until_gone(NEW)?;
    cluster.until_ready(THE_DSC).map(drop)
}
