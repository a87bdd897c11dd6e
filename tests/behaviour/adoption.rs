//! A KServe that the real Helm or kubectl installed is taken over.

use std::process::Command;

use sandbox::crds::{Crd, Scope};

use crate::support::*;

const RELEASES: [&str; 2] = ["kserve-crd", "kserve"];
const FLUX: &str = "flux-system";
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
    let manager =
        json!({"name": "manager", "image": "kserve/c:v0.20.0", "env": [{"name": "TOKEN", "value": "s3cret"}]});
    pod["containers"] = json!([manager, {"name": "proxy", "image": "proxy"}]);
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
    let plan = cluster.command(&["plan", "-f", &cluster.save(&platform)?]).output()?;
    assert_eq!(plan.status.code(), Some(1));
    let plan = String::from_utf8(plan.stdout)?;
    // The last two are fields that only Helm had set.
    for words in ["runtimes change: default/iris", "-        pool: platform", "-    meta.helm.sh/release-name: kserve"]
    {
        assert!(plan.contains(words), "no {words} in {plan}");
    }
    cluster.apply_all(&platform)?;
    let stalled = cluster.until_stalled(&[
        r#"kserve.config.ingress.ingressDomain: "models.example.org""#,
        r#"Deployment kserve-controller-manager with spec.template.spec.nodeSelector.pool: "platform""#,
        r#"kserve-sklearnserver with spec.containers[kserve-container].image: "example.org/sklearn:1""#,
        "containers[manager].env[TOKEN].value",
    ])?;
    assert_eq!(stalled.reason("Stalled"), "SettingsLost");
    assert!(!stalled["status"].to_string().contains("s3cret"));
    assert!(output_of(&mut helm(&cluster, &["list"])?)?.contains(RELEASES[0]));
    assert_eq!(cluster.get(CONTROLLER)?.generation(), untouched);

    platform[1]["spec"]["components"]["kserve"]["acceptLosses"] = true.into();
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
    cluster.edit_kserve(json!({"adopt": true, "acceptLosses": true}))?;
    cluster.until_ready(THE_DSC)?;

    let ours = cluster.get(CONTROLLER)?;
    assert_eq!((ours.uid(), cluster.get(MODEL)?.uid()), (theirs.uid(), model.uid()));
    assert_eq!(ours.items("/spec/template/spec/containers").len(), 1);
    assert!(ours.at("/spec/template/spec/nodeSelector/pool").is_null());
    // Until it has our label, an object may get a watch of its own. None may be left.
    let is_own_watch = |line: &str| {
        line.starts_with("apiserver_longrunning_requests")
            && line.contains(r#"resource="clusterservingruntimes",scope="resource""#)
            && !line.ends_with(" 0")
    };
    cluster.until("the runtime's own watch to end", || Ok(!cluster.read("/metrics")?.lines().any(is_own_watch)))?;
    cluster.assert_restart_writes_nothing(&mut operator)
}

#[test]
fn one_in_another_namespace_is_left_alone() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.create(&workload("default", CONTROLLER.name))?;
    // Without a webhook that leads there, it could be a tenant's.
    cluster.create(&fail_closed_webhook("evidence", "example.org", &["widgets"]))?;
    let _operator = cluster.operator().start()?;
    cluster.apply_all(&[dsci(state("Removed")), kserve_dsc(json!({"serving": state("Removed"), "adopt": true}))])?;
    cluster.until_stalled(&["make default the DSCInitialization's applicationsNamespace"])?;
    assert!(!cluster.has(CONTROLLER)?);
    Ok(())
}

/// Flux keeps Helm's records beside its HelmRelease, and labels the objects with that.
fn with_flux(cluster: &Cluster, release: &str, objects: &[Object]) -> Result<()> {
    let mut objects = objects.to_vec();
    for object in &mut objects {
        object["metadata"]["labels"]["helm.toolkit.fluxcd.io/name"] = release.into();
        object["metadata"]["labels"]["helm.toolkit.fluxcd.io/namespace"] = FLUX.into();
    }
    with_helm(cluster, release, &objects)?;
    let name = format!("sh.helm.release.v1.{release}.v1");
    let record = cluster.get(SECRET.at(APP, &name))?;
    let copy =
        json!({"metadata": {"labels": record["metadata"]["labels"]}, "type": record["type"], "data": record["data"]});
    // A tenant's release of the same name is none of the operator's business.
    for namespace in [FLUX, "default"] {
        cluster.create(&SECRET.at(namespace, &name).with(copy.clone()))?;
    }
    cluster.delete(record.id())
}

#[test]
fn flux_can_no_longer_delete_what_was_adopted() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.create_namespaces(&[FLUX])?;
    install_kserve(&cluster, with_flux)?;
    cluster.create(&model())?;
    let pruned = json!({"metadata": {"labels": {"kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": FLUX}}});
    for id in [NAMESPACE.named(APP), MODEL_CRD, KSERVE_CONFIG] {
        cluster.merge(id, pruned.clone())?;
    }
    let tracked = json!({"argocd.argoproj.io/tracking-id": "runtimes:serving.kserve.io/ClusterServingRuntime:/a"});
    cluster.merge(SKLEARN, json!({"metadata": {"annotations": tracked}}))?;
    cluster.install_crds(&[
        Crd("helm.toolkit.fluxcd.io", "HelmRelease", &["v2"], Scope::Namespaced).object(),
        Crd("kustomize.toolkit.fluxcd.io", "Kustomization", &["v1"], Scope::Namespaced).object(),
        Crd("argoproj.io", "Application", &["v1alpha1"], Scope::Namespaced).object(),
    ])?;
    let sources = [
        Kind::new("helm.toolkit.fluxcd.io/v2", "HelmRelease").at(FLUX, RELEASES[0]),
        Kind::new("kustomize.toolkit.fluxcd.io/v1", "Kustomization").at(FLUX, "apps"),
        Kind::new("argoproj.io/v1alpha1", "Application").at(FLUX, "runtimes"),
    ];
    for source in sources {
        cluster.create(&source.with_spec(json!({"syncPolicy": {"automated": {}}})))?;
    }
    let _operator = cluster.operator().start()?;
    cluster.apply_all(&raw_platform())?;
    cluster.edit_kserve(json!({"adopt": true, "acceptLosses": true}))?;
    cluster.until_stalled(&[
        "suspend helmrelease kserve-crd",
        "suspend kustomization apps",
        "automated sync of Application",
    ])?;
    assert!(cluster.get(CONTROLLER)?.annotation("meta.helm.sh/release-name").is_some());
    for source in sources {
        cluster.merge(source, json!({"spec": {"suspend": true, "syncPolicy": null}}))?;
    }
    cluster.until_ready(THE_DSC)?;

    let mut uninstall = bare_helm(cluster.dir())?;
    uninstall.args(["uninstall", "--ignore-not-found", "-n", FLUX]).args(RELEASES);
    output_of(uninstall.env("KUBECONFIG", cluster.kubeconfig()))?;
    let crd = cluster.get(MODEL_CRD)?;
    assert!(!crd.is_terminating() && cluster.has(MODEL)?);
    // A Kustomization prunes what has its labels, unless an annotation forbids that.
    assert_eq!(cluster.get(KSERVE_CONFIG)?.label("kustomize.toolkit.fluxcd.io/name"), None);
    for left in [crd, cluster.get(NAMESPACE.named(APP))?] {
        assert_eq!(left.annotation("kustomize.toolkit.fluxcd.io/prune"), Some("disabled"));
    }
    assert_eq!(cluster.get(SECRET.at("default", "sh.helm.release.v1.kserve.v1"))?.label("owner"), Some("helm"));
    Ok(())
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_file_that_init_prints_adopts_kserves_charts_with_every_setting() -> Result<()> {
    let folder = Tree::empty()?;
    folder.write("kserve-community/README", "")?;
    let release = shared_data("manifests/kserve-revisions/v0.20.0")?;
    std::os::unix::fs::symlink(release, folder.as_ref().join("kserve-community/v0.20.0"))?;
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    cluster.create_namespaces(&[APP])?;
    let values = "kserve.controller.gateway.domain=models.example.org,kserve.servingruntime.enabled=true,\
                  kserve.controller.image=mirror.example.org/kserve-controller,kserve.controller.imagePullSecrets[0].name=pull";
    cluster.install_crds(&[
        Crd("cert-manager.io", "Certificate", &["v1"], Scope::Namespaced).object(),
        Crd("cert-manager.io", "Issuer", &["v1"], Scope::Namespaced).object(),
    ])?;
    // The runtimes come before the webhook that would judge them, as nothing gives that a certificate.
    for chart in ["kserve-crd", "kserve-runtime-configs", "kserve-resources"] {
        let path = shared_data(&format!("charts/{chart}"))?;
        let install = || output_of(helm(&cluster, &["upgrade", "--install", chart, "--set", values])?.arg(&path));
        cluster.until(chart, || install().map(|_| true))?;
        if chart == "kserve-runtime-configs" {
            let mut runtime = cluster.get(SKLEARN)?["spec"].clone();
            runtime["volumes"] = json!([{"name": "shm", "emptyDir": {"medium": "Memory"}}]);
            runtime["containers"][0]["volumeMounts"] = json!([{"name": "shm", "mountPath": "/dev/shm"}]);
            runtime["containers"][0]["resources"]["limits"] = json!({"memory": "8Gi"});
            cluster.merge(SKLEARN, json!({"spec": runtime}))?;
        }
    }
    let flags = "/spec/template/spec/containers/0/args";
    cluster.set(CONTROLLER, flags, json!(["--leader-elect", "--zap-log-level=debug"]))?;
    let account = Kind::new("v1", "ServiceAccount").at(APP, CONTROLLER.name);
    cluster.merge(account, json!({"metadata": {"annotations": {"eks.amazonaws.com/role-arn": "arn"}}}))?;
    let settings = [
        (CONTROLLER, flags),
        (CONTROLLER, "/spec/template/spec/containers/0/image"),
        (account, "/imagePullSecrets"),
        (SKLEARN, "/spec/volumes"),
        (SKLEARN, "/spec/containers/0/resources"),
        (SKLEARN, "/spec/containers/0/volumeMounts"),
        (account, "/metadata/annotations/eks.amazonaws.com~1role-arn"),
    ];
    let read = || settings.map(|(id, pointer)| cluster.get(id).unwrap().at(pointer).clone());
    let before = read();
    assert!(!before.contains(&Value::Null), "{before:?}");

    // `init` has no manifests. Beside a stalled adoption, it completes the file that was applied.
    let init = || parse_yaml(&output_of(&mut cluster.command(&["init"]))?);
    let fresh = init()?;
    let _operator = cluster.operator().manifests(&folder).start()?;
    cluster.apply_all(&[dsci(state("Removed")), kserve_dsc(json!({"serving": state("Removed"), "adopt": true}))])?;
    cluster.until_stalled(&["ingressDomain", "--zap-log-level", "/dev/shm", "limits.cpu: null", "images.mirrors"])?;
    assert_eq!(init()?[0]["spec"]["patches"], fresh[0]["spec"]["patches"]);
    output_of(cluster.kubectl()?.args(["apply", "-f", &cluster.save(&fresh)?]))?;
    cluster.until_ready(THE_DSC)?;
    assert!(cluster.get(CONTROLLER)?.label("platform.opendatahub.io/part-of").is_some());
    assert_eq!(read(), before);
    assert_eq!(cluster.kserve_setting("ingress")?["ingressDomain"], "models.example.org");
    assert_eq!(cluster.get(CONTROLLER)?.items("/spec/template/spec/containers").len(), 1);
    assert!(cluster.get(THE_DSCI)?.condition("PatchesApplied").is_null());
    Ok(())
}
