//! What shortens the way to a first prediction, and what it must not cost.

use crate::support::*;

#[test]
fn only_kserves_own_probe_is_made_quicker() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_webhooks(WEBHOOK_SERVICE);
    let address = cluster.route_operator_webhook()?;
    let launch = cluster.operator().arg("--webhook-cert-dir=absent").arg(format!("--webhook-bind-address={address}"));
    let mut operator = launch.start()?;
    cluster.deploy(&raw_platform())?;
    cluster.apply(&SERVICE_ACCOUNT.at("default", "default").empty())?;
    let hooks = json!(Vec::from_iter(cluster.list(MUTATING_WEBHOOKS)?.into_iter().map(|it| it.0))).to_string();
    assert!(!hooks.contains("/mutate-serving-kserve-io-v1alpha1-inferencegraph"), "there is no mesh: {hooks}");

    cluster.until("a model", || cluster.create(&model()).map(Some))?;
    let timing = |label: &str, probe: &Value| {
        let server = json!({"name": "kserve-container", "image": "a", "readinessProbe": probe});
        let labels = json!({"serving.kserve.io/inferenceservice": MODEL.name, label: "a"});
        let pod =
            POD.at("default", "a").with(json!({"metadata": {"labels": labels}, "spec": {"containers": [server]}}));
        let pod = cluster.post("/api/v1/namespaces/default/pods?dryRun=All", &pod)?;
        let probe = pod.at("/spec/containers/0/readinessProbe");
        anyhow::Ok(json!([probe["periodSeconds"], probe["failureThreshold"]]))
    };
    let (kserves, slow) = (json!({"tcpSocket": {"port": 9000}}), json!([10, 3]));
    cluster.until("the hook", || Ok(timing("a", &kserves)? == json!([1, 30])))?;
    assert_eq!(timing("serving.knative.dev/revision", &kserves)?, slow);
    assert_eq!(timing("a", &json!({"httpGet": {"port": 9000}}))?, slow);
    assert_eq!(timing("a", &json!({"tcpSocket": {"port": 9000}, "initialDelaySeconds": 30}))?, slow);

    cluster.set(MODEL, "/spec/predictor/model/readinessProbe", kserves.clone())?;
    assert_eq!(timing("a", &kserves)?, slow, "it is the user's");
    cluster.delete(MODEL)?;
    assert_eq!(timing("a", &kserves)?, slow, "a pod needs no model");
    operator.kill();
    assert_eq!(timing("a", &kserves)?, slow, "a pod needs no operator");
    Ok(())
}

#[test]
fn kserve_starts_beside_knative_and_may_own_objects_of_a_kind_that_is_new() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_knative_operator()?;
    let _operator = cluster.operator().start()?;
    let mut platform = objects_in("config/samples/kourier.yaml")?;
    platform[0]["spec"]["prerequisites"] = state("Unmanaged");
    let probes = json!([{"container": "activator", "periodSeconds": 7}]);
    let workloads = json!({"workloads": [{"name": "activator", "readinessProbes": probes}]});
    platform[1]["spec"]["components"]["kserve"]["serving"]["knative"] = workloads;
    cluster.knative.hold();
    cluster.apply_all(&platform)?;
    let started = cluster.until_field(CONTROLLER, "/status/availableReplicas", 1.into())?;
    cluster.until_awaiting(&["KnativeServing"])?;
    cluster.knative.release();
    cluster.until_ready(THE_DSC)?;
    assert_eq!(cluster.get(CONTROLLER)?["spec"], started["spec"], "it was restarted");

    let knative = cluster.get(KNATIVE)?;
    let probes_of =
        |name: &str| &knative.items("/spec/workloads").iter().find(|it| it["name"] == name).unwrap()["readinessProbes"];
    assert_eq!(*probes_of("activator"), probes);
    assert_eq!(probes_of("3scale-kourier-gateway")[0]["periodSeconds"], 1);

    let token = cluster.token_for(APP, started.text("/spec/template/spec/serviceAccountName"))?;
    let as_kserve = sandbox::Api::connect(&cluster.kubeconfig_for("kserve", &token)?)?;
    let owner =
        json!({"apiVersion": "example.org/v1", "kind": "Unheard", "name": "a", "uid": "a", "blockOwnerDeletion": true});
    let owned = json!({"metadata": {"ownerReferences": [owner]}, "spec": {"ports": [{"port": 80}]}});
    as_kserve.create(&SERVICE.at("default", "owned").with(owned)).map(drop)
}
