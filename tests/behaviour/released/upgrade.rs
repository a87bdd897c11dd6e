//! Today's binary takes over a cluster that the first release installed, in format 1.

use std::{collections::BTreeSet, net::SocketAddr};

use anyhow::Context;

use super::{PACKAGES, compare::*};
use crate::support::*;

const REGISTRATION: Id = MUTATING_WEBHOOKS.named("mutating.dsc-operator.opendatahub.io");
const CERTIFICATE: Id = SECRET.at(OPERATOR_NAMESPACE, "dsc-operator-webhook-cert");
const CA_BUNDLE: Id = CONFIG_MAP.at("team", "odh-trusted-ca-bundle");
const ASKING_SECRET: Id = SECRET.at(APP, "login");
const GENERATED_SECRET: Id = SECRET.at(APP, "login-generated");
const DASHBOARD_POD: Id = DEPLOYMENT.at(APP, "dashboard");
const STORAGE: Id = Kind::new("serving.kserve.io/v1alpha1", "ClusterStorageContainer").named("default");
const PROMETHEUS_ROUTE: Id =
    Kind::new("route.openshift.io/v1", "Route").at("watchtower", "data-science-prometheus-route");
const SCHEMA: &str = "/object/spec/versions/0/schema";

/// Where the release was wrong, or names its own version. The changelog tells users of each correction.
const CORRECTED: [(Id, &str); 15] = [
    (CONFIG_MAP.at(APP, "datasciencepipelines-parameters"), "/object/data/PLATFORMVERSION"),
    (
        Kind::new("monitoring.rhobs/v1alpha1", "MonitoringStack").at("watchtower", "data-science-monitoringstack"),
        "/object/spec/prometheusConfig/enableOtlpHttpReceiver",
    ),
    (KSERVE_CONFIG, "/object/data/ingress/disableIngressCreation"),
    (CONTROLLER, "/object/spec/template"),
    (CONTROLLER, "/pods"),
    (KSERVE_CONFIG, "/object/data/ingress/disableIstioVirtualHost"),
    (KSERVE_CONFIG, "/object/data/ingress/urlScheme"),
    (KSERVE_CONFIG, "/object/data/storageInitializer/uidModelcar"),
    (STORAGE, "/object/spec/container/resources/limits/memory"),
    (CRD.named("clusterservingruntimes.serving.kserve.io"), SCHEMA),
    (CRD.named("clusterstoragecontainers.serving.kserve.io"), SCHEMA),
    (CRD.named("inferencegraphs.serving.kserve.io"), SCHEMA),
    (CRD.named("inferenceservices.serving.kserve.io"), SCHEMA),
    (CRD.named("servingruntimes.serving.kserve.io"), SCHEMA),
    (CRD.named("trainedmodels.serving.kserve.io"), SCHEMA),
];

#[test]
#[ignore = "needs FIRST_RELEASE"]
fn nothing_is_deleted_made_anew_or_forgotten_and_only_kserve_restarts() -> Result<()> {
    let released = program_in("FIRST_RELEASE")?;
    let (cluster, tree) = (Cluster::openshift_for(&released, PACKAGES)?, manifests()?);
    cluster.install_crds(&crds::of(&[crds::OBSERVABILITY, crds::TEMPO])?)?;
    cluster.answer_webhooks(WEBHOOK_SERVICE);
    let webhook = cluster.route_operator_webhook()?;

    // The release runs with all rights, as today's role need not suit it.
    let mut operator = start(Sandbox::operator(&cluster, released), &tree, webhook)?;
    install(&cluster)?;

    cluster.settle(&operator)?;
    let (mut installed, resources) = (stored(&cluster)?, ready_resources(&operator)?);
    assert!(operator.terminate()?.success());
    let earlier = cluster.writes()?.len();

    drop(Sandbox::operator(&cluster, BINARY).install_crds()?);
    let mut operator = start(cluster.operator(), &tree, webhook)?;
    // The statuses said Ready before, so only the metrics show that the new process has looked at each resource.
    cluster.until(&format!("{resources:?} to be Ready"), || Ok(ready_resources(&operator)?.is_superset(&resources)))?;
    cluster.settle(&operator)?;

    let mut upgraded = stored(&cluster)?;
    for (id, pointer) in CORRECTED {
        let path = cluster.path(id)?;
        let (parent, key) = pointer.rsplit_once('/').context(pointer)?;
        for all in [&mut installed, &mut upgraded] {
            all[&path].pointer_mut(parent).and_then(Value::as_object_mut).context(pointer)?.remove(key);
        }
    }
    pass_the_webhook_to_the_dsc(&cluster, &mut installed)?;
    close_prometheus(&cluster, &mut installed)?;
    ensure_none(&losses("", &installed, &upgraded))?;
    for (path, old) in installed.as_object().into_iter().flatten() {
        assert_eq!(old["pods"], upgraded[path]["pods"], "{path} was restarted");
    }
    let deletions = cluster.writes()?.split_off(earlier).into_iter().filter(|it| it.verb.starts_with("delete"));
    assert_eq!(deletions.map(|it| it.name).collect::<Vec<_>>(), [PROMETHEUS_ROUTE.name]);
    until_models_join_the_mesh(&cluster)?;
    cluster.assert_restart_writes_nothing(&mut operator)?;

    // The user may be about to write an AuthConfig, so a built-in KServe's policies stay though there is none.
    assert_eq!(cluster.list(AUTHORIZATION_POLICY)?.len(), 2);

    cluster.merge(THE_DSCI, json!({"spec": {"trustedCABundle": state("Removed")}}))?;
    cluster.until_gone(CA_BUNDLE)?;
    // No garbage collector runs, which would take the one with the other.
    cluster.remove(&[ASKING_SECRET, GENERATED_SECRET])?;
    cluster.edit_kserve(json!({"whenModelsExist": "Proceed"}))?;
    cluster.remove_platform()?;
    assert_eq!(cluster.existing(&[REGISTRATION, SMCP, KNATIVE, CONTROLLER, RAY_POD])?, [""; 0]);
    assert_eq!(cluster.existing(&[MODEL, MODEL_CRD, DEFAULT_QUEUE])?.len(), 3);
    Ok(())
}

/// The one migration: KServe's resource owned these, and now the DSC does.
fn pass_the_webhook_to_the_dsc(cluster: &Cluster, installed: &mut Value) -> Result<()> {
    let dsc = cluster.get(THE_DSC)?;
    for id in [REGISTRATION, CERTIFICATE] {
        let metadata = &mut installed[cluster.path(id)?]["object"]["metadata"];
        metadata["labels"]["platform.opendatahub.io/part-of"] = "datasciencecluster".into();
        metadata["annotations"]["platform.opendatahub.io/instance.name"] = dsc.name().into();
        metadata["annotations"]["platform.opendatahub.io/instance.uid"] = dsc.uid().into();
        json_patch::merge(&mut metadata["ownerReferences"][0], &dsc.as_owner());
        let inventory = installed[cluster.path(THE_KSERVE)?]["object"]["status"]["inventory"].as_array_mut();
        inventory.context("no inventory")?.retain(|entry| entry["name"] != id.name);
        assert!(lists(&dsc, id), "{id} is in no inventory");
    }
    Ok(())
}

/// The release published Prometheus with no login.
fn close_prometheus(cluster: &Cluster, installed: &mut Value) -> Result<()> {
    installed.as_object_mut().context("no objects")?.remove(&cluster.path(PROMETHEUS_ROUTE)?);
    let monitoring = cluster.path(Kind::new(SERVICE_MESH.api_version, "Monitoring").named("default-monitoring"))?;
    let inventory = installed[monitoring]["object"]["status"]["inventory"].as_array_mut();
    inventory.context("no inventory")?.retain(|entry| entry["name"] != PROMETHEUS_ROUTE.name);
    Ok(())
}

fn start(launch: Launch, tree: &Tree, webhook: SocketAddr) -> Result<Operator> {
    launch
        .manifests(tree)
        .env("RELATED_IMAGE_ODH_KUBERAY_OPERATOR_CONTROLLER_IMAGE", "mirror.example.org/kuberay:1")
        .arg("--leader-elect")
        .arg("--webhook-cert-dir=absent")
        .arg(format!("--webhook-bind-address={webhook}"))
        .start()
}

/// There is no KServe among them, so the built-in one is used.
fn manifests() -> Result<Tree> {
    let tree = Tree::empty()?;
    let monitor = SERVICE_MONITOR.at(APP, "ray").with_spec(json!({"selector": {}, "endpoints": []}));
    tree.add("ray/openshift", "odh-kuberay-operator-controller-image=shipped\n", &[monitor])?;
    tree.add("kueue/rhoai", "", &crds::of(&[crds::KUEUE])?)?;
    tree.add_pipelines(&[])?;
    for overlay in ["dashboard/odh", "modelcontroller/base", "modelregistry/overlays/odh", "trustyai/overlays/odh"] {
        tree.add(overlay, "", &[])?;
    }
    tree.write("modelregistry/overlays/odh/extras/kustomization.yaml", "configMapGenerator: [{name: extra}]")?;
    Ok(tree)
}

/// A platform with most features on, and the marks that users leave on one.
fn install(cluster: &Cluster) -> Result<()> {
    let mut initialization = dsci(state("Managed"));
    initialization["spec"]["trustedCABundle"] = json!({"managementState": "Managed", "customCABundle": "ours"});
    initialization["spec"]["monitoring"] = json!({
        "managementState": "Managed", "namespace": "watchtower",
        "metrics": {"storage": {}}, "traces": {"storage": {"backend": "pv"}}, "alerting": {},
    });
    let mut components = managed(&["dashboard", "datasciencepipelines", "kueue", "modelregistry", "ray", "trustyai"]);
    components["ray"]["deployments"] = json!([{
        "name": RAY_POD.name, "replicas": 2, "resources": {"limits": {"memory": "1Gi"}},
        "nodeSelector": {"pool": "ml"}, "tolerations": [{"key": "ml", "operator": "Exists"}],
    }]);
    components["kserve"] = json!({
        "managementState": "Managed", "serving": state("Managed"),
        "config": {"storageInitializer": {"memoryLimit": "2Gi"}},
        "deployments": [{"name": CONTROLLER.name, "replicas": 2}],
    });
    let wish =
        json!({"secret-generator.opendatahub.io/name": "word", "secret-generator.opendatahub.io/type": "random"});
    cluster.deploy(&[
        NAMESPACE.named("team").with(json!({"metadata": {"labels": {"kueue-managed": "true"}}})),
        NAMESPACE.named(APP).empty(),
        ASKING_SECRET.with(json!({"metadata": {"annotations": wish}})),
        initialization,
        dsc(components),
    ])?;
    for id in [REGISTRATION, CA_BUNDLE, GENERATED_SECRET, AUTHORIZATION_POLICY.at(MESH_NAMESPACE, "kserve-predictor")] {
        cluster.until_there(id)?;
    }
    until_models_join_the_mesh(cluster)?;
    cluster.create(&model())?;
    cluster.merge(DASHBOARD_POD, json!({"spec": {"replicas": 3}}))?;
    cluster.until_field(DASHBOARD_POD, "/status/availableReplicas", 3.into())?;
    [THE_DSCI, THE_DSC].into_iter().try_for_each(|id| cluster.until_ready(id).map(drop))
}

fn until_models_join_the_mesh(cluster: &Cluster) -> Result<()> {
    let trial = INFERENCE_SERVICE.at(MODEL.namespace, "trial").with_spec(model()["spec"].take());
    let dry_run = cluster.path(trial.id())?.replace("/trial", "?dryRun=All");
    cluster.until("the operator's webhook to annotate a model", || {
        Ok(cluster.post(&dry_run, &trial)?.annotation("sidecar.istio.io/inject") == Some("true"))
    })
}

fn ready_resources(operator: &Operator) -> Result<BTreeSet<String>> {
    let is_ready = |line: &&str| line.starts_with("dsc_component_ready{") && line.ends_with(" 1");
    Ok(operator.metrics()?.lines().filter(is_ready).map(Into::into).collect())
}

/// What must last of each object that either binary has written, by its path.
fn stored(cluster: &Cluster) -> Result<Value> {
    let paths: BTreeSet<_> = cluster.writes()?.iter().map(Request::object_path).collect();
    let mut objects = json!({});
    for path in paths {
        if let Some(object) = cluster.find_path(&path)? {
            objects[path] = lasting_part(object);
        }
    }
    Ok(objects)
}

/// All but the bookkeeping that a rewrite changes, and of the status only the inventory.
fn lasting_part(mut object: Object) -> Value {
    let pods = object.at("/spec/template").clone();
    let is_terminating = object.is_terminating();
    object["status"] = json!({"inventory": object.items("/status/inventory")});
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, _| !["resourceVersion", "generation", "managedFields"].contains(&key.as_str()));
    }
    if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
        let changing = ["/digest", "/nudge", "/version", "/instance.generation"];
        annotations.retain(|key, _| !changing.iter().any(|end| key.ends_with(end)));
    }
    // KServe's settings and some annotations are JSON inside text, and may gain keys too.
    for pointer in ["/data", "/metadata/annotations"] {
        let texts = object.pointer_mut(pointer).and_then(Value::as_object_mut);
        for text in texts.into_iter().flat_map(|texts| texts.values_mut()) {
            *text = serde_json::from_str(text.as_str().unwrap_or_default()).unwrap_or_else(|_| text.take());
        }
    }
    json!({"object": object, "pods": pods, "terminating": is_terminating})
}
