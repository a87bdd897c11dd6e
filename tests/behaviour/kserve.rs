//! The built-in KServe on plain Kubernetes.

use sandbox::crds::{Crd, Scope};

use crate::support::*;

const RUNTIME: Kind = Kind::new("serving.kserve.io/v1alpha1", "ClusterServingRuntime");
const STORAGE: Kind = Kind::new("serving.kserve.io/v1alpha1", "ClusterStorageContainer");
const STORED: Id = INFERENCE_SERVICE.at("default", "stored");
const MISSPELT: Id = INFERENCE_SERVICE.at("default", "misspelt");
const UNREADABLE: Id = STORAGE.named("unreadable");

#[test]
fn the_binary_alone_installs_a_kserve_that_takes_models() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let fuller = install_a_fuller_crd(&cluster)?;
    store_without_schemas(&cluster)?;
    let operator = cluster.operator().env("PATH", "").start()?;
    cluster.deploy(&raw_platform())?;

    assert_eq!(cluster.kserve_setting("deploy")?["defaultDeploymentMode"], "RawDeployment");
    assert_eq!(cluster.get(fuller.id())?["spec"], fuller["spec"], "a CRD with a schema was replaced");
    let runtimes = cluster.list(RUNTIME)?;
    for format in ["sklearn", "xgboost", "huggingface"] {
        let serves =
            |runtime: &Object| runtime.items("/spec/supportedModelFormats").iter().any(|it| it["name"] == format);
        assert!(runtimes.iter().any(serves), "no runtime serves {format}");
    }
    the_api_server_trusts_its_webhooks(&cluster)?;
    typos_are_refused(&cluster)?;
    what_was_stored_stays_usable(&cluster)?;
    a_change_of_configuration_restarts_it(&cluster, &operator)?;
    drop(operator);
    related_images_replace_the_shipped_ones(&cluster)
}

fn install_a_fuller_crd(cluster: &Cluster) -> Result<Object> {
    let mut crd = Crd("serving.kserve.io", "TrainedModel", &["v1alpha1"], Scope::Namespaced).object();
    let spec = json!({"type": "object", "properties": {"inferenceService": {"type": "string"}}});
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = json!({"type": "object", "properties": {"spec": spec}});
    cluster.install_crds(&[crd.clone()])?;
    cluster.get(crd.id())
}

fn detailed_model() -> Object {
    STORED.with_spec(json!({
        "predictor": {
            "minReplicas": 0,
            "tolerations": [{"key": "gpu", "operator": "Exists"}],
            "volumes": [{"name": "cache", "emptyDir": {"medium": "Memory"}}],
            "model": {
                "modelFormat": {"name": "sklearn"},
                "storage": {"key": "s3", "parameters": {"bucket": "models"}},
                "env": [{"name": "A", "value": "a"}, {"name": "B", "valueFrom": {"secretKeyRef": {"key": "b"}}}],
                "resources": {"limits": {"cpu": 0.5}},
                "readinessProbe": {"httpGet": {"port": "http"}},
            },
        },
        "transformer": {"containers": [{"name": "a", "ports": [{"containerPort": 8080}]}]},
    }))
}

/// As under the first release's CRDs.
fn store_without_schemas(cluster: &Cluster) -> Result<()> {
    let mut crds = [
        Crd("serving.kserve.io", INFERENCE_SERVICE.name, &["v1beta1"], Scope::Namespaced).object(),
        Crd("serving.kserve.io", STORAGE.name, &["v1alpha1"], Scope::Cluster).object(),
    ];
    for crd in &mut crds {
        crd["metadata"]["annotations"] = json!({"dsc-operator.opendatahub.io/minimal": "true"});
        crd["metadata"]["labels"] = json!({"platform.opendatahub.io/part-of": "kserve"});
    }
    cluster.install_crds(&crds)?;
    cluster.apply_all(&[
        detailed_model(),
        MISSPELT.with_spec(json!({"predictor": {"minReplica": 0, "maxReplicas": 2}})),
        UNREADABLE.with_spec(json!({"supportedUriFormats": ["s3://"]})),
    ])
}

fn typos_are_refused(cluster: &Cluster) -> Result<()> {
    let predictor = |predictor| MODEL.with_spec(json!({"predictor": predictor}));
    let storage = |container| STORAGE.named("a").with_spec(json!({"container": container, "supportedUriFormats": []}));
    for (field, object) in [
        ("minReplica", predictor(json!({"minReplica": 0}))),
        ("storageURI", predictor(json!({"model": {"storageURI": "s3://a"}}))),
        ("args", predictor(json!({"containers": [{"args": "--verbose"}]}))),
        ("imag", RUNTIME.named("a").with_spec(json!({"containers": [{"imag": "a"}]}))),
        ("container.name", storage(json!({}))),
        ("memory", storage(json!({"name": "a", "resources": {"limits": {"memory": "1GB"}}}))),
        ("value", storage(json!({"name": "a", "env": [{"name": "A", "value": 1}]}))),
        ("port", storage(json!({"name": "a", "startupProbe": {"tcpSocket": {"port": 1_u64 << 31}}}))),
    ] {
        let (path, name) = (cluster.path(object.id())?, format!("/{}", object.id().name));
        let dry_run = format!("{}?dryRun=All&fieldValidation=Strict", path.trim_end_matches(&name));
        cluster.until(&format!("a wrong {field} to be refused"), || {
            Ok(cluster.post(&dry_run, &object).is_err_and(|error| error.root_cause().to_string().contains(field)))
        })?;
    }
    Ok(())
}

fn what_was_stored_stays_usable(cluster: &Cluster) -> Result<()> {
    let mut model = detailed_model();
    assert_eq!(cluster.get(STORED)?["spec"], model["spec"]);
    // Its author still owns each field and list, so what an apply leaves out goes.
    model["spec"]["predictor"]["model"]["env"] = json!([{"name": "A", "value": "b"}]);
    model["spec"] = json!({"predictor": model["spec"]["predictor"]});
    assert_eq!(cluster.apply(&model)?["spec"], model["spec"]);

    assert_eq!(cluster.get(MISSPELT)?["spec"], json!({"predictor": {"maxReplicas": 2}}));
    let corrected = MISSPELT.with_spec(json!({"predictor": {"minReplicas": 0}}));
    assert_eq!(cluster.apply(&corrected)?["spec"], corrected["spec"]);

    cluster.merge(UNREADABLE, json!({"metadata": {"labels": {"seen": "true"}}}))?;
    cluster
        .merge(UNREADABLE, json!({"spec": {"container": {"name": "a"}, "supportedUriFormats": [{"prefix": "a"}]}}))?;
    cluster.remove(&[STORED, MISSPELT, UNREADABLE])
}

/// The stand-in serves the certificate that the pod mounts, so the API server checks it against the `caBundle`.
fn the_api_server_trusts_its_webhooks(cluster: &Cluster) -> Result<()> {
    let policy = cluster.get(NETWORK_POLICY.at(APP, CONTROLLER.name))?;
    assert_eq!(policy["spec"]["ingress"][0], json!({"ports": [{"port": 9443, "protocol": "TCP"}]}));

    let try_a_model = || cluster.apply(&model()).and_then(|_| cluster.delete(MODEL));
    cluster.until("the webhooks to be in force", || {
        Ok(try_a_model().is_err_and(|error| format!("{error:#}").contains("failed calling webhook")))
    })?;
    cluster.answer_webhooks(WEBHOOK_SERVICE);
    try_a_model()?;

    let lost = cluster.get(WEBHOOK_CERTIFICATE)?;
    cluster.delete(WEBHOOK_CERTIFICATE)?;
    cluster.until_it(WEBHOOK_CERTIFICATE, "to be issued again", |secret| secret.uid() != lost.uid())?;
    cluster.until("the new certificate to be trusted", || try_a_model().map(Some))
}

fn a_change_of_configuration_restarts_it(cluster: &Cluster, operator: &Operator) -> Result<()> {
    let pod = || cluster.get(CONTROLLER).map(|deployment| deployment["spec"]["template"].clone());
    cluster.settle(operator)?;
    let first = pod()?;
    assert_eq!(cluster.kserve_setting("service")?["serviceClusterIPNone"], true);

    cluster.edit_kserve(json!({"defaultDeploymentMode": "RawDeployment"}))?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(pod()?, first, "a change without effect restarted KServe");

    cluster.kubelet.hold();
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    cluster.until_awaiting(&[CONTROLLER.name])?;
    assert_eq!(cluster.kserve_setting("service")?["serviceClusterIPNone"], false);
    assert_ne!(pod()?, first);
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC).map(drop)
}

fn related_images_replace_the_shipped_ones(cluster: &Cluster) -> Result<()> {
    let router = cluster.kserve_setting("router")?;
    let _operator = cluster
        .operator()
        .env("RELATED_IMAGE_ODH_KSERVE_CONTROLLER_IMAGE", "mirror.example.org/controller:1")
        .env("RELATED_IMAGE_ODH_KSERVE_AGENT_IMAGE", "mirror.example.org/agent:1")
        .env("RELATED_IMAGE_ODH_KSERVE_ROUTER_IMAGE", "")
        .start()?;
    cluster
        .until_it(CONTROLLER, "to use the mirror", |it| container(it)["image"] == "mirror.example.org/controller:1")?;
    for key in ["agent", "batcher", "logger"] {
        assert_eq!(cluster.kserve_setting(key)?["image"], "mirror.example.org/agent:1");
    }
    assert_eq!(cluster.kserve_setting("router")?, router);
    Ok(())
}
