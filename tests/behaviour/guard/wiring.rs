//! The test plays KServe and Knative: it writes a model's parts as they do, and writes them again.

use crate::{models::add_model, support::*};

const ENABLE_AUTH: &str = "security.opendatahub.io/enable-auth";
const GUARDED: &str = "dsc-operator.opendatahub.io/guarded";
const PREDICTOR: Id = DEPLOYMENT.at(MODEL.namespace, "iris-predictor");
const FRONT: Id = SERVICE.at(MODEL.namespace, "iris-predictor");
const POLICY: Id = NETWORK_POLICY.at(MODEL.namespace, "iris-inferenceservice-guard");

fn start(cluster: &Cluster) -> Result<Operator> {
    cluster.answer_all_webhooks();
    let address = cluster.route_operator_webhook()?;
    cluster.apply(&SERVICE_ACCOUNT.at(MODEL.namespace, "default").empty())?;
    let operator =
        cluster.operator().arg("--webhook-cert-dir=absent").arg(format!("--webhook-bind-address={address}")).start()?;
    cluster.deploy(&raw_platform())?;
    Ok(operator)
}

fn metadata(model: &Object) -> Value {
    json!({"labels": {"serving.kserve.io/inferenceservice": model.name()}, "annotations": model.at("/metadata/annotations")})
}

fn template(model: &Object) -> Value {
    json!({"metadata": metadata(model), "spec": {"containers": [{"name": "kserve-container", "image": "server"}]}})
}

fn deployment(model: &Object) -> Object {
    let selector = json!({"matchLabels": metadata(model)["labels"]});
    PREDICTOR.with(json!({"metadata": metadata(model), "spec": {"selector": selector, "template": template(model)}}))
}

fn service(model: &Object) -> Object {
    let mut metadata = metadata(model);
    metadata["ownerReferences"] = json!([model.as_owner()]);
    FRONT
        .with(json!({"metadata": metadata, "spec": {"clusterIP": "None", "ports": [{"port": 80, "targetPort": 8080}]}}))
}

fn has_guard(template: &Value) -> bool {
    template["spec"]["containers"].as_array().is_some_and(|all| all.iter().any(|it| it["name"] == "dsc-guard"))
}

fn dry_run(cluster: &Cluster, object: &Object) -> Result<Object> {
    cluster.post(&cluster.path(object.id())?.replace(&format!("/{}", object.name()), "?dryRun=All"), object)
}

#[test]
fn a_model_that_asks_is_never_open_and_its_pods_start_without_the_operator() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let mut operator = start(&cluster)?;
    let model = add_model(&cluster, json!({"annotations": {ENABLE_AUTH: "True"}}))?;
    cluster.until("the hook to be called", || {
        Ok(has_guard(dry_run(&cluster, &deployment(&model))?.at("/spec/template")))
    })?;
    let wired = cluster.create(&deployment(&model))?;
    let front = cluster.create(&service(&model))?;
    assert_eq!(front.text("/spec/ports/0/targetPort"), "guard-8080");
    assert_ne!(front.text("/spec/clusterIP"), "None");
    let policy = cluster.until_there(POLICY)?;
    let open = Vec::from_iter(policy.items("/spec/ingress/0/ports").iter().map(|port| port["port"].clone()));
    assert!(open.contains(&json!(28080)) && !open.contains(&json!(8080)), "{open:?}");
    assert_eq!(policy.text("/metadata/ownerReferences/0/uid"), model.uid());
    cluster.until_it(THE_KSERVE, "to call the model guarded", |it| it.is_true("ModelsAuthenticated"))?;

    let put_back = || cluster.set(PREDICTOR, "/spec/template", template(&model));
    assert_eq!(put_back()?.generation(), wired.generation());
    let pod = |name, mut body: Value| {
        body["metadata"]["ownerReferences"] =
            json!([{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "a", "uid": "1"}]);
        POD.at(MODEL.namespace, name).with(body)
    };
    assert!(has_guard(&cluster.create(&pod("of-an-older-template", template(&model)))?.0));
    cluster.assert_restart_writes_nothing(&mut operator)?;

    operator.kill();
    cluster.merge(PREDICTOR, json!({"spec": {"replicas": 3}}))?;
    cluster.create(&pod("new", wired.at("/spec/template").clone()))?;
    assert!(put_back().is_err() && cluster.create(&pod("open", template(&model))).is_err());
    let unrelated = INFERENCE_SERVICE.at(MODEL.namespace, "other").empty();
    cluster.create(&pod("of-another-model", template(&unrelated)))?;

    // Knative outlives KServe and the hook, and goes on putting its template back.
    operator.restart()?;
    cluster.edit_kserve(json!({"managementState": "Removed", "whenModelsExist": "Proceed"}))?;
    cluster.until_all_gone(&[THE_KSERVE, MUTATING_WEBHOOKS.named("dsc-operator-workloads.opendatahub.io")])?;
    cluster.until("the policy to refuse it", || {
        Ok(put_back().is_err_and(|why| format!("{why:#}").contains("without its guard")))
    })?;
    assert!(cluster.has(POLICY)? && has_guard(cluster.get(PREDICTOR)?.at("/spec/template")));
    Ok(())
}

#[test]
fn a_rule_for_many_models_reaches_one_that_runs_and_can_be_taken_back() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let operator = start(&cluster)?;
    let model = add_model(&cluster, json!({"annotations": {ENABLE_AUTH: "false"}}))?;
    let plain = cluster.create(&deployment(&model))?;
    cluster.create(&service(&model))?;
    let old_pod = cluster.create(&POD.at(MODEL.namespace, "old").with(template(&model)))?;
    let by_hand = cluster.create(
        &SERVICE
            .at(MODEL.namespace, "by-hand")
            .with(json!({"metadata": metadata(&model), "spec": service(&model)["spec"]})),
    )?;

    let mut required = raw_platform();
    required[1]["spec"]["components"]["kserve"]["authentication"] = "Required".into();
    let planned = output_of(&mut cluster.command(&["plan", "-f", &cluster.save(&required)?]))?;
    assert!(planned.contains("It restarts 1 model: default/iris"), "{planned}");
    cluster.apply_all(&required)?;
    cluster.until_warned(&["1 of the 1 models", "default/iris"])?;
    cluster.until_it(PREDICTOR, "to get the guard", |it| has_guard(it.at("/spec/template")))?;
    cluster.settle(&operator)?;
    assert!(!cluster.has(POLICY)? && cluster.get(FRONT)?.label(GUARDED).is_none(), "the old pod was cut off");

    cluster.delete(old_pod.id())?;
    cluster.until_gone(FRONT)?;
    cluster.create(&service(&model))?;
    cluster.until_there(POLICY)?;
    cluster.until_unwarned("ModelsAuthenticated")?;
    let shared =
        json!({"metadata": {"annotations": {"serving.kserve.io/deploymentMode": "ModelMesh"}}, "spec": model["spec"]});
    let shared = INFERENCE_SERVICE.at(MODEL.namespace, "shared").with(shared);
    cluster.until("a refusal", || {
        Ok(dry_run(&cluster, &shared).is_err_and(|why| format!("{why:#}").contains("share their pods")))
    })?;

    let label = |value: Value| {
        cluster.merge(NAMESPACE.named(MODEL.namespace), json!({"metadata": {"labels": {ENABLE_AUTH: value}}}))
    };
    label("true".into())?;
    cluster.edit_kserve(json!({"authentication": null}))?;
    cluster.until_ready(THE_DSC)?;
    cluster.settle(&operator)?;
    assert!(cluster.has(POLICY)? && has_guard(cluster.get(PREDICTOR)?.at("/spec/template")));

    label(Value::Null)?;
    cluster.until_all_gone(&[POLICY, FRONT])?;
    cluster.until_field(PREDICTOR, "/spec/template", plain.at("/spec/template").clone())?;
    assert_eq!(cluster.get(by_hand.id())?, by_hand);
    Ok(())
}

#[test]
fn either_label_makes_a_model_private_until_it_is_taken_off() -> Result<()> {
    const KNATIVE_LABEL: &str = "networking.knative.dev/visibility";
    const KSERVE_LABEL: &str = "networking.kserve.io/visibility";
    let cluster = Cluster::kubernetes()?;
    cluster.install_crds(&[model_crd("KServe")])?;
    add_model(&cluster, json!({"labels": {KNATIVE_LABEL: "cluster-local"}}))?;
    let _operator = start(&cluster)?;
    cluster.until_it(MODEL, "to get the label that its mode reads", |it| it.label(KSERVE_LABEL).is_some())?;

    let label = |value: Value| cluster.merge(MODEL, json!({"metadata": {"labels": {KNATIVE_LABEL: value}}}));
    assert_eq!(label(Value::Null)?.label(KSERVE_LABEL), None);
    assert_eq!(label("cluster-local".into())?.label(KSERVE_LABEL), Some("cluster-local"));
    Ok(())
}
