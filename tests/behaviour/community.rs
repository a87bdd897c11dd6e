//! KServe's own release, through the changes of a platform's life.

use std::os::unix::fs::symlink;

use crate::support::*;

const LLM_CONTROLLER: Id = DEPLOYMENT.at(APP, "llmisvc-controller-manager");
const LLM: Id = Kind::new("serving.kserve.io/v1alpha2", "LLMInferenceService").at("default", "tiny");
const LLM_CRD: Id = CRD.named("llminferenceservices.serving.kserve.io");
const CACHE_AGENT: Id = Kind::new("apps/v1", "DaemonSet").at(APP, "kserve-localmodelnode-agent");
const NODE_GROUP: Id = Kind::new(RUNTIME.api_version, "LocalModelNodeGroup").named("workers");
const PADDLE: Id = RUNTIME.named("kserve-paddleserver");

#[test]
#[ignore = "needs ../shared/data"]
fn it_is_the_first_choice_and_changes_in_place() -> Result<()> {
    // Its manifests name no version, so one release serves as two.
    let (release, folder) = (shared_data("manifests/kserve-revisions/v0.20.0")?, Tree::empty()?);
    folder.write("kserve-community/README", "")?;
    for version in ["v0.19.0", "v0.20.0"] {
        symlink(&release, folder.as_ref().join("kserve-community").join(version))?;
    }
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().manifests(&folder).through(&proxy).start()?;
    cluster.deploy(&raw_platform())?;
    it_is_pinned_and_needs_no_cert_manager(&cluster)?;
    cluster.assert_restart_writes_nothing(&mut operator)?;

    let controller = cluster.get(CONTROLLER)?;
    the_version_is_the_specs(&cluster)?;
    a_runtime_in_use_outlasts_its_distribution(&cluster, &operator, &proxy)?;
    assert_eq!(cluster.get(CONTROLLER)?.uid(), controller.uid());
    add_ons_come_and_go(&cluster, &operator, &proxy)?;
    cluster.remove(&[THE_DSC, THE_DSCI])?;
    assert_nothing_was_denied(&cluster)
}

fn it_is_pinned_and_needs_no_cert_manager(cluster: &Cluster) -> Result<()> {
    let (kserve, runtimes) = (cluster.get(THE_KSERVE)?, cluster.list(RUNTIME)?);
    assert_eq!([kserve.text("/status/distribution"), kserve.text("/status/version")], ["Community", "v0.20.0"]);
    assert_eq!((runtimes.len(), kserve.items("/status/skipped")), (14, &[][..]));
    let texts = json!([Vec::from_iter(runtimes.iter().map(|it| &it["spec"])), cluster.get(KSERVE_CONFIG)?["data"]]);
    assert!(!texts.to_string().contains("latest"), "{texts}");
    let controller = cluster.get(CONTROLLER)?;
    assert_eq!(controller.items("/spec/template/spec/containers").len(), 1);
    assert_eq!(container(&controller)["image"], "docker.io/kserve/kserve-controller:v0.20.0");
    let trusted = cluster.get(MODEL_WEBHOOKS)?;
    assert_eq!(trusted.at("/webhooks/0/clientConfig/caBundle"), &cluster.get(WEBHOOK_CERTIFICATE)?["data"]["ca.crt"]);
    Ok(())
}

fn the_version_is_the_specs(cluster: &Cluster) -> Result<()> {
    cluster.edit_kserve(json!({"version": "v0.1.0"}))?;
    cluster.until_stalled(&["v0.1.0", "v0.19.0, v0.20.0"])?;
    cluster.edit_kserve(json!({"version": "v0.19.0"}))?;
    cluster.until_field(THE_KSERVE, "/status/version", json!("v0.19.0"))?;
    cluster.edit_kserve(json!({"version": null}))?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(container(&cluster.get(CONTROLLER)?)["image"], "docker.io/kserve/kserve-controller:v0.19.0");
    Ok(())
}

fn a_runtime_in_use_outlasts_its_distribution(cluster: &Cluster, operator: &Operator, proxy: &Proxy) -> Result<()> {
    // The model counts even before its watch has told of it.
    cluster.settle(operator)?;
    proxy.hold_events("/inferenceservices");
    let mut model = model();
    model["spec"]["predictor"]["model"]["modelFormat"]["name"] = "paddle".into();
    cluster.create(&model)?;
    cluster.edit_kserve(json!({"distribution": "BuiltIn"}))?;
    cluster.until_gone(RUNTIME.named("kserve-lgbserver"))?;
    cluster.until_ready(THE_DSC)?;
    assert!(cluster.has(PADDLE)?);
    proxy.release_events();
    cluster.delete(MODEL)?;
    cluster.until_gone(PADDLE)?;
    cluster.edit_kserve(json!({"distribution": "Community"}))?;
    cluster.until_there(PADDLE).map(drop)
}

fn add_ons_come_and_go(cluster: &Cluster, operator: &Operator, proxy: &Proxy) -> Result<()> {
    let cache = json!({"managementState": "Managed", "cacheSize": "5Gi", "nodeNames": ["gpu-1"]});
    cluster.edit_kserve(json!({"llm": state("Managed"), "modelCache": cache, "whenModelsExist": "Wait"}))?;
    cluster.until_awaiting(&["llm needs the Gateway API", "HTTPRoute"])?;
    assert!(!cluster.has(LLM_CONTROLLER)?);
    cluster.install_gateway_api()?;
    let on_nodes = |count: u8| {
        let counts = [
            "currentNumberScheduled",
            "desiredNumberScheduled",
            "updatedNumberScheduled",
            "numberAvailable",
            "numberReady",
        ];
        let mut status = Value::from_iter(counts.map(|field| (field, count)));
        json_patch::merge(&mut status, &json!({"numberMisscheduled": 0, "observedGeneration": 1}));
        cluster.set_status(&cluster.until_there(CACHE_AGENT)?, status)
    };
    on_nodes(0)?;
    cluster.until_awaiting(&["no node runs the model cache's agent"])?;
    on_nodes(1)?;
    cluster.until_warned(&["kserve-ingress-gateway does not exist"])?;

    let certificate = cluster.get(SECRET.at(APP, "llmisvc-webhook-server-cert"))?;
    let converter = cluster.get(LLM_CRD)?.at("/spec/conversion/webhook/clientConfig").clone();
    assert_eq!(
        (&converter["caBundle"], &converter["service"]["namespace"]),
        (&certificate["data"]["ca.crt"], &json!(APP))
    );
    assert_eq!(cluster.get(NODE_GROUP)?["spec"]["storageLimit"], "5Gi");
    assert!(cluster.get(CACHE_AGENT)?.at("/spec/template/spec/affinity").to_string().contains("gpu-1"));
    let rights = cluster.get(CLUSTER_ROLE_BINDING.named("dsc-operator-kserve-owners"))?["subjects"].to_string();
    assert!(rights.contains("kserve-localmodelnode-agent"), "{rights}");
    assert_eq!(cluster.kserve_setting("localModel")?["enabled"], true);

    // The model counts even before its watch has told of it.
    cluster.settle(operator)?;
    proxy.hold_events("/llminferenceservices");
    let held = json!({"metadata": {"finalizers": ["serving.kserve.io/llmisvc-finalizer"]}, "spec": {"model": {"uri": "hf://a"}}});
    cluster.create(&LLM.with(held))?;
    let pod = POD
        .at(APP, "stopping")
        .with_spec(json!({"serviceAccountName": LLM_CONTROLLER.name, "containers": [{"name": "a", "image": "a"}]}));
    cluster.create(&pod)?;
    cluster.merge(pod.id(), json!({"metadata": {"labels": {"control-plane": LLM_CONTROLLER.name}}}))?;
    cluster.edit_kserve(json!({"llm": null, "distribution": "BuiltIn"}))?;
    cluster.until_awaiting(&["llm stays", "default/tiny"])?;
    assert_eq!(cluster.get(THE_KSERVE)?.text("/status/distribution"), "Community");
    assert!(cluster.has(LLM_CONTROLLER)?);
    proxy.release_events();

    cluster.edit_kserve(json!({"modelCache": null, "distribution": "Community", "whenModelsExist": "Proceed"}))?;
    cluster.until_all_gone(&[LLM_CONTROLLER, CACHE_AGENT, NODE_GROUP, SECRET.at(APP, certificate.name())])?;
    cluster.until_awaiting(&["once the pods of llmisvc-controller-manager have gone"])?;
    cluster.remove(&[pod.id(), LLM])
}
