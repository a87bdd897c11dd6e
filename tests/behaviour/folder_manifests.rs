//! KServe from the folder `DEFAULT_MANIFESTS_PATH`, through the real kustomize.

use sandbox::crds::{Crd, Scope};

use crate::support::*;

const EXTRA: Id = CONFIG_MAP.at(APP, "extra");
const KEPT: Id = CONFIG_MAP.at(APP, "kept-by-the-user");

#[test]
fn a_tree_is_rendered_cached_pruned_and_blamed_when_broken() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let crd = Crd("example.org", "Widget", &["v1"], Scope::Namespaced).object();
    let tree = Tree::kserve(&[EXTRA.empty(), KEPT.empty(), NAMESPACE.named(APP).empty(), crd.clone()])?;
    let cache = format!("--cache-dir={}", cluster.dir().join("cache").display());
    let launch = || cluster.operator().manifests(&tree).arg(&cache);

    // Without kustomize there is nothing to apply, and no quiet fall back to the built-in manifests.
    let operator = launch().env("PATH", "").start()?;
    cluster.apply_all(&raw_platform())?;
    cluster.until_awaiting(&["kustomize is not on PATH"])?;
    assert!(!cluster.has(CONTROLLER)?);
    drop(operator);

    let operator = launch().start()?;
    cluster.until_ready(THE_DSC)?;
    let controller = cluster.get(CONTROLLER)?;
    assert_eq!(container(&controller)["image"], "example.org/tiny-kserve:1");
    let selector =
        json!({"app": CONTROLLER.name, "app.kubernetes.io/part-of": "kserve", "app.opendatahub.io/kserve": "true"});
    assert_eq!(controller["spec"]["selector"]["matchLabels"], selector);
    assert_eq!(cluster.get(THE_KSERVE)?.at("/status/releases/0/version"), "v0.0.1-tiny");
    assert!(lists(&cluster.get(THE_KSERVE)?, EXTRA));
    drop(operator);

    // The cached render needs no kustomize, even for another image.
    let image = "mirror.example.org/tiny-kserve:1";
    let mut operator = launch().env("PATH", "").env("RELATED_IMAGE_ODH_KSERVE_CONTROLLER_IMAGE", image).start()?;
    cluster.until_it(CONTROLLER, "to use the mirror", |it| container(it)["image"] == image)?;
    operator.kill();

    // A broken tree is named, and what runs stays.
    tree.write("kserve/overlays/odh/objects.yaml", "kind: [")?;
    let mut operator = launch().start()?;
    cluster.until_stalled(&["objects.yaml"])?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.existing(&[CONTROLLER, EXTRA])?.len(), 2);

    // So is an object that the API server cannot take, and the others are applied.
    let (mistyped, added) = (SERVICE.at(APP, "mistyped"), CONFIG_MAP.at(APP, "added"));
    tree.set_kserve_objects(&[EXTRA.empty(), KEPT.empty(), added.empty(), mistyped.with_spec(json!({"prots": []}))])?;
    operator.restart()?;
    cluster.until_stalled(&[mistyped.name, "prots"])?;
    cluster.until_there(added)?;

    // What drops out is pruned, apart from a namespace, a CRD and what the user has claimed.
    cluster.merge(KEPT, json!({"metadata": {"annotations": {"opendatahub.io/managed": "false"}}}))?;
    tree.set_kserve_objects(&[])?;
    operator.restart()?;
    cluster.until_all_gone(&[EXTRA, added])?;
    cluster.until_ready(THE_DSC)?;
    cluster.settle(&operator)?;
    assert!(!lists(&cluster.get(THE_KSERVE)?, EXTRA));
    for id in [NAMESPACE.named(APP), crd.id(), KEPT] {
        assert!(!cluster.get(id)?.is_terminating(), "{id} was pruned");
    }
    assert_eq!(cluster.get(CONTROLLER)?.uid(), controller.uid());
    Ok(())
}

#[test]
fn a_large_crd_gets_its_schema_before_its_objects_come() -> Result<()> {
    let mut crd = Crd("serving.kserve.io", RUNTIME.name, &["v1alpha1"], Scope::Cluster).object();
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "long ".repeat(10_000).into();
    let tree = Tree::empty()?;
    tree.add("ray/openshift", "", &[crd.clone(), SKLEARN.empty()])?;
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&[dsci(state("Removed")), dsc(managed(&["ray"]))])?;

    assert_eq!(cluster.get(crd.id())?.at("/spec/versions/0/schema"), crd.at("/spec/versions/0/schema"));
    let watched = ["customresourcedefinitions", "clusterservingruntimes"];
    let writes = cluster.writes()?.into_iter().filter(|it| it.code < 300 && watched.contains(&&*it.resource));
    assert_eq!(Vec::from_iter(writes.map(|it| it.resource)), [watched[0], watched[0], watched[1]]);
    cluster.assert_restart_writes_nothing(&mut operator)
}
