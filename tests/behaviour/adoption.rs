//! A KServe that the real Helm or kubectl installed is taken over.

use std::process::Command;

use sandbox::crds::{Crd, Scope};

use crate::support::*;

const RELEASES: [&str; 2] = ["kserve-crd", "kserve"];
const UNRELATED: Id = CONFIG_MAP.at(APP, "unrelated");

fn helm(cluster: &Cluster, args: &[&str]) -> Result<Command> {
    let mut helm = bare_helm(cluster.dir())?;
    helm.args(args).args(["--namespace", APP]).env("KUBECONFIG", cluster.kubeconfig());
    Ok(helm)
}

/// Installs objects, under the name of a release.
type Installer = fn(&Cluster, &str, &[Object]) -> Result<()>;

fn with_helm(cluster: &Cluster, release: &str, objects: &[Object]) -> Result<()> {
    let chart = Tree::empty()?;
    chart.write("Chart.yaml", &json!({"apiVersion": "v2", "name": release, "version": "1.0.0"}).to_string())?;
    chart.write("templates/all.yaml", &documents(objects))?;
    output_of(helm(cluster, &["install", "--create-namespace", release])?.arg(chart.as_ref())).map(drop)
}

/// On the client's side, so that no field is owned through an apply.
fn with_kubectl(cluster: &Cluster, _: &str, objects: &[Object]) -> Result<()> {
    cluster.create_namespaces(&[APP])?;
    output_of(cluster.kubectl()?.args(["apply", "-f", &cluster.save(objects)?])).map(drop)
}

fn install_kserve(cluster: &Cluster, install: Installer) -> Result<()> {
    let crds = [model_crd("Helm"), Crd("serving.kserve.io", RUNTIME.name, &["v1alpha1"], Scope::Cluster).object()];
    install(cluster, RELEASES[0], &crds)?;
    crds.iter().try_for_each(|crd| cluster.until_served(crd))?;

    let mut controller = workload(APP, CONTROLLER.name);
    let pod = &mut controller["spec"]["template"]["spec"];
    pod["nodeSelector"] = json!({"pool": "platform"});
    pod["containers"] = json!([{"name": "manager", "image": "kserve/c:v0.20.0"}, {"name": "proxy", "image": "proxy"}]);
    let config = KSERVE_CONFIG.with(json!({"data": {"ingress": r#"{"ingressDomain": "models.example.org"}"#}}));
    let formats = json!([{"name": "sklearn", "autoSelect": true}]);
    let containers = json!([{"name": "kserve-container", "image": "example.org/sklearn:1"}]);
    let runtime = SKLEARN.with_spec(json!({"supportedModelFormats": formats, "containers": containers}));
    install(cluster, RELEASES[1], &[controller, config, runtime])?;
    install(cluster, "unrelated", &[UNRELATED.empty()])
}

#[test]
fn it_is_changed_in_place_and_helm_can_no_longer_delete_it() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    install_kserve(&cluster, with_helm)?;
    cluster.create(&model())?;
    let uids =
        || [MODEL, MODEL_CRD, CONTROLLER, KSERVE_CONFIG, SKLEARN].map(|id| cluster.get(id).unwrap().uid().to_owned());
    let (before, untouched) = (uids(), cluster.get(CONTROLLER)?.generation());
    let mut operator = cluster.operator().start()?;
    let mut platform = raw_platform();
    cluster.apply_all(&platform)?;
    cluster.until_stalled(&["Helm", "adopt: true", "Do not remove its CRDs"])?;

    platform[1]["spec"]["components"]["kserve"]["adopt"] = true.into();
    let plan = output_of(&mut cluster.command(&["plan", "-f", &cluster.save(&platform)?]))?;
    for words in [
        "runtimes change: default/iris",
        r#"config.ingress.ingressDomain: "models.example.org""#,
        r#"deployments[kserve-controller-manager].nodeSelector: {"pool":"platform"}"#,
        r#"runtimes[kserve-sklearnserver].image: "example.org/sklearn:1""#,
    ] {
        assert!(plan.contains(words), "no {words} in {plan}");
    }
    assert_eq!(cluster.get(CONTROLLER)?.generation(), untouched);

    cluster.deploy(&platform)?;
    cluster.until_unwarned("KserveAdoptionSeamless")?;
    let controller = cluster.get(CONTROLLER)?;
    assert_eq!(controller.items("/spec/template/spec/containers").len(), 1);
    assert_eq!(controller.annotation("meta.helm.sh/release-name"), None);
    cluster.assert_restart_writes_nothing(&mut operator)?;

    output_of(helm(&cluster, &["uninstall", "--ignore-not-found", "unrelated"])?.args(RELEASES))?;
    assert_eq!(uids(), before);
    assert!(!cluster.get(MODEL_CRD)?.is_terminating() && !cluster.has(UNRELATED)?);
    Ok(())
}

#[test]
fn what_kubectl_applied_is_changed_in_place_and_keeps_none_of_its_fields() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    install_kserve(&cluster, with_kubectl)?;
    let (model, theirs) = (cluster.create(&model())?, cluster.get(CONTROLLER)?);
    let mut operator = cluster.operator().start()?;
    cluster.apply_all(&raw_platform())?;
    cluster.until_stalled(&["adopt: true"])?;
    cluster.edit_kserve(json!({"adopt": true}))?;
    cluster.until_ready(THE_DSC)?;

    let ours = cluster.get(CONTROLLER)?;
    assert_eq!((ours.uid(), cluster.get(MODEL)?.uid()), (theirs.uid(), model.uid()));
    assert_eq!(ours.items("/spec/template/spec/containers").len(), 1);
    assert!(ours.at("/spec/template/spec/nodeSelector/pool").is_null());
    cluster.assert_restart_writes_nothing(&mut operator)
}

#[test]
fn one_in_another_namespace_is_left_alone() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.create(&workload("default", CONTROLLER.name))?;
    let _operator = cluster.operator().start()?;
    cluster.apply_all(&[dsci(state("Removed")), kserve_dsc(json!({"serving": state("Removed"), "adopt": true}))])?;
    cluster.until_stalled(&["make default the DSCInitialization's applicationsNamespace"])?;
    assert!(!cluster.has(CONTROLLER)?);
    Ok(())
}
