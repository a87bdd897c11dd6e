//! Nothing is exposed unasked, and a model that the platform cannot keep private is refused.

use sandbox::crds::{Crd, Scope};

use crate::{models::add_model, support::*};

const INGRESS: Kind = Kind::new("networking.k8s.io/v1", "Ingress");
const CLASS: Kind = Kind::new("networking.k8s.io/v1", "IngressClass");
const LLM: Id = Kind::new("serving.kserve.io/v1alpha2", "LLMInferenceService").at(MODEL.namespace, "chat");
const LLM_CRD: Crd = Crd("serving.kserve.io", "LLMInferenceService", &["v1alpha2"], Scope::Namespaced);
const ENABLE_AUTH: &str = "security.opendatahub.io/enable-auth";

/// The operator runs without its webhook here.
const NO_GUARD: Option<&str> = Some("nothing puts a guard into its pods");

/// Waits until a dry run of the object's creation is refused with these words, or with `None` is admitted.
fn until_verdict(cluster: &Cluster, object: &Object, words: Option<&str>) -> Result<()> {
    let path = cluster.path(object.id())?.replace(&format!("/{}", object.name()), "?dryRun=All");
    cluster.until(&format!("the verdict {words:?} on {}", object.id()), || match (cluster.post(&path, object), words) {
        (Err(refusal), Some(words)) if format!("{refusal:#}").contains(words) => Ok(true),
        (answer, _) => answer.map(|_| words.is_none()),
    })
}

fn trial(metadata: Value) -> Object {
    INFERENCE_SERVICE.at(MODEL.namespace, "trial").with(json!({"metadata": metadata, "spec": model()["spec"]}))
}

#[test]
fn a_wish_for_authentication_that_nothing_meets_is_refused_also_while_the_operator_is_down() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    cluster.install_crds(&[model_crd("KServe")])?;
    let asks = json!({"annotations": {ENABLE_AUTH: "True"}});
    add_model(&cluster, asks.clone())?;
    cluster.install_crds(&[LLM_CRD.object()])?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    cluster.until_warned(&["need a token", "default/iris"])?;

    operator.kill();

    let nodes = json!({"nodes": {"root": {"routerType": "Sequence"}}});
    let graph = Kind::new("serving.kserve.io/v1alpha1", "InferenceGraph").at(MODEL.namespace, "chain");
    for object in
        [trial(asks.clone()), graph.with(json!({"metadata": asks, "spec": nodes})), LLM.with(json!({"metadata": asks}))]
    {
        until_verdict(&cluster, &object, NO_GUARD)?;
    }
    let plain = cluster.create(&trial(json!({"annotations": {ENABLE_AUTH: "false"}})))?;
    assert_eq!(cluster.merge(plain.id(), json!({"metadata": asks})).err().as_ref().and_then(status_code), Some(422));
    cluster.merge(MODEL, json!({"spec": {"predictor": {"minReplicas": 2}}}))?;
    cluster.remove(&[MODEL])
}

#[test]
fn beside_open_data_hubs_kserve_a_model_is_admitted_once_something_checks_its_callers() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let tree = Tree::kserve(&[model_crd("KServe")])?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&serverless_platform())?;
    let asking = |key: &str, value: &str| trial(json!({"annotations": {ENABLE_AUTH: "true", key: value}}));
    let serverless = asking("sidecar.istio.io/inject", "true");
    until_verdict(&cluster, &serverless, NO_GUARD)?;
    until_verdict(&cluster, &asking("serving.kserve.io/deploymentMode", "RawDeployment"), None)?;
    cluster.install(&[Package::Authorino])?;
    until_verdict(&cluster, &serverless, None)?;
    until_verdict(&cluster, &asking("sidecar.istio.io/inject", "false"), NO_GUARD)?;

    // Off Service Mesh 2, nothing brings the model's namespace into the mesh.
    cluster.edit_kserve(json!({"serving": {"network": "Kourier"}}))?;
    cluster.until_stalled(&["works only with Service Mesh 2"])?;
    until_verdict(&cluster, &serverless, NO_GUARD)?;
    cluster.merge(NAMESPACE.named(MODEL.namespace), json!({"metadata": {"labels": {"istio.io/rev": "blue"}}}))?;
    until_verdict(&cluster, &serverless, None)
}

#[test]
fn a_private_model_needs_a_gateway_of_its_own_and_outside_http_is_redirected() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    cluster.install_knative_on_gateway_api()?;
    cluster.apply(&Kind::new(HTTP_ROUTE.api_version, "GatewayClass").named("envoy").empty())?;
    let _operator = cluster.operator().start()?;
    let gateway = json!({"domain": "*.example.org", "certificate": {"type": "SelfSigned"}});
    let serving = json!({"managementState": "Managed", "network": "GatewayAPI", "ingressGateway": gateway});
    cluster.deploy(&[dsci(state("Removed")), kserve_dsc(json!({"serving": serving}))])?;
    let redirect = HTTP_ROUTE.at(KNATIVE.namespace, INGRESS_GATEWAY.name);
    assert_eq!(cluster.get(redirect)?.at("/spec/rules/0/filters/0/requestRedirect/scheme"), "https");
    let routing = cluster.kserve_setting("ingress")?;
    assert_eq!((&routing["urlScheme"], &routing["disableIngressCreation"]), (&json!("https"), &json!(true)));

    let private = json!({"labels": {"networking.knative.dev/visibility": "cluster-local"}});
    until_verdict(&cluster, &trial(private.clone()), Some("local-gateways"))?;
    let local = json!({"config": {"gateway": {"local-gateways": "- {class: envoy, gateway: edge/internal}"}}});
    cluster.edit_kserve(json!({"serving": {"knative": local}, "ingress": {"urlScheme": "http"}}))?;
    add_model(&cluster, private)?;
    cluster.until_gone(redirect)?;
    assert_eq!(cluster.until_ready(KNATIVE)?.at("/spec/config/network/http-protocol"), &Value::Null);
    cluster.edit_kserve(json!({"serving": {"knative": null}}))?;
    cluster.until_awaiting(&["answer from outside", "default/iris"])?;

    let spec = cluster.get(KNATIVE)?["spec"].take();
    cluster.edit_kserve(
        json!({"serving": {"knative": {"additionalManifests": [{"URL": "https://example.org/a.yaml"}]}}}),
    )?;
    cluster.until_stalled(&["additionalManifests", "--allow-manifests-from"])?;
    assert_eq!(cluster.get(KNATIVE)?["spec"], spec);
    Ok(())
}

#[test]
fn an_llm_that_is_labelled_private_is_refused_a_route() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    cluster.install_crds(&[LLM_CRD.object()])?;
    let _operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    let routed = json!({"router": {"route": {}}});
    let private =
        |label: &str, spec: &Value| LLM.with(json!({"metadata": {"labels": {label: "cluster-local"}}, "spec": spec}));
    let labels = ["networking.kserve.io/visibility", "networking.knative.dev/visibility"];
    for label in labels {
        for spec in [&routed, &json!({"router": {"ingress": {}}}), &json!({"baseRefs": [{"name": "shared"}]})] {
            until_verdict(&cluster, &private(label, spec), Some("whatever its labels say"))?;
        }
        for spec in [json!({}), json!({"router": {"scheduler": {}}, "baseRefs": []})] {
            until_verdict(&cluster, &private(label, &spec), None)?;
        }
    }
    until_verdict(&cluster, &LLM.with_spec(routed.clone()), None)?;
    cluster.create(&private(labels[0], &json!({})))?;
    assert_eq!(cluster.merge(LLM, json!({"spec": routed})).err().as_ref().and_then(status_code), Some(422));
    Ok(())
}

#[test]
fn a_models_route_goes_when_the_spec_no_longer_asks_for_it() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.answer_all_webhooks();
    cluster.install_gateway_api()?;
    cluster.apply(&CLASS.named("nginx").with_spec(json!({"controller": "example.org/nginx"})))?;
    cluster.apply(&EDGE.with_spec(json!({"listeners": [{"allowedRoutes": {"namespaces": {"from": "All"}}}]})))?;
    let operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    let model = add_model(&cluster, json!({}))?;
    let [ingress, route] = [INGRESS, HTTP_ROUTE].map(|kind| kind.at(MODEL.namespace, MODEL.name));
    let rules = json!({"rules": [{"host": "iris.example.org"}]});
    let make =
        |id: Id| cluster.apply(&id.with(json!({"metadata": {"ownerReferences": [model.as_owner()]}, "spec": rules})));
    let by_hand = cluster.apply(&INGRESS.at(MODEL.namespace, "by-hand").with_spec(rules.clone()))?;

    // One from an earlier release may be the model's only way in.
    make(ingress)?;
    cluster.until_warned(&["default/iris", "write ingress.type"])?;
    cluster.set_kserve("ingress", json!({"type": "Ingress", "className": "nginx"}))?;
    cluster.until_unwarned("RoutingAvailable")?;
    cluster.set_kserve("ingress", json!({"type": "Ingress", "className": "ngnix"}))?;
    cluster.until_awaiting(&["IngressClass ngnix does not exist"])?;
    assert_eq!(cluster.kserve_setting("ingress")?["ingressClassName"], "nginx");

    cluster.set_kserve("ingress", json!({"type": "GatewayAPI", "gateway": "default/edge"}))?;
    cluster.until_warned(&["still expose", "default/iris"])?;
    cluster.settle(&operator)?;
    assert!(cluster.has(ingress)?);
    make(route)?;
    cluster.until_gone(ingress)?;
    let label = |value: Value| {
        cluster.merge(MODEL, json!({"metadata": {"labels": {"networking.kserve.io/visibility": value}}}))
    };
    label("cluster-local".into())?;
    cluster.until_gone(route)?;
    label(Value::Null)?;
    cluster.settle(&operator)?;
    make(route)?;
    cluster.edit_kserve(json!({"ingress": null}))?;
    cluster.until_gone(route)?;
    assert!(cluster.has(by_hand.id())?);
    cluster.until_unwarned("RoutingAvailable").map(drop)
}
