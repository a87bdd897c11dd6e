use std::collections::BTreeSet;

use dsc_operator_api::{
    ManagementState::Managed,
    components::Distribution::BuiltIn,
    services::{MeshProvider, ServiceMeshSpec},
};
use dsc_operator_engine::{Class, object::Kind};
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Namespace, Secret},
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{
    distribution::{builtin, certificates, choice::Choice, installation},
    network::istio,
    *,
};
use crate::{
    platform::snapshots::{self, assert_plan},
    prerequisites::{
        authorino::Installation,
        knative::{Knative, KnativeServing},
        mesh::{Mesh, gateway::Gateway},
    },
};

/// The least that KServe's manifests must have, and one object of each kind that it treats in its own way.
const MANIFESTS: &str = r#"
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: inferenceservices.serving.kserve.io}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: inferenceservice-config}, data: {ingress: '{"localGatewayService": "a.istio-system"}'}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: kserve-controller-manager}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: models}, webhooks: [{name: a, clientConfig: {service: {name: kserve-webhook-server-service}}}]}"#;

fn ready() -> Readiness {
    Readiness::Ready("ready".into())
}

fn raw() -> Facts {
    let routing = config::exposure::Facts {
        serves_http_routes: true,
        ingress_classes: Ok(vec![]),
        gateways: Ok(vec![]),
        tenants: Default::default(),
    };
    Facts {
        installation: installation::Installation {
            choice: Choice::new(BuiltIn, &Default::default()),
            release: None,
            of_3_5: None,
            llm: Default::default(),
            controllers: Vec::new(),
            adoption: None,
            certificates: Vec::new(),
            conditions: Vec::new(),
            optional_kinds: Vec::new(),
            running_version: None,
        },
        mesh_state: Managed,
        yet_to_be_adopted: Vec::new(),
        config: config::Facts {
            live_mode: None,
            live_ingress: None,
            named_type: None,
            knative: config::Knative { is_served: true, gateway_namespace: Some("mesh".into()), ..Default::default() },
            routing,
            downloads: Default::default(),
        },
        authorization: None,
        network: None,
        users_knative: None,
        knative_goes_with_mesh: false,
        mirrored_knative: None,
        is_mesh_going: false,
        still_needed: Vec::new(),
        forbidden_download: None,
        knative_leftovers: Plan::default(),
        protection: Default::default(),
        open_models: Vec::new(),
        recorded: Default::default(),
        inventory: Vec::new(),
        model_controller_deployments: Vec::new(),
    }
}

fn on_maistra(mesh: &Readiness, member: &Readiness, knative: &Readiness) -> Facts {
    let namespace = "mesh".into();
    let selector = [("knative".into(), "ingressgateway".into())].into();
    let network = istio::Facts {
        gateway: Ok(Gateway {
            namespace,
            service: None,
            selector,
            passed_over: vec![],
            is_unnamed: false,
            readiness: mesh.clone(),
        }),
        mesh: Mesh {
            operator: ready(),
            ..Mesh::new(Some(MeshProvider::Maistra), &ServiceMeshSpec::default(), mesh.clone())
        },
        membership: istio::Membership::Member(member.clone()),
        knative: Knative { exists: true, operator: ready(), readiness: knative.clone(), is_community: Ok(false) },
        has_olm: true,
        domain: Ok("*.example.org".into()),
        certificate: None,
    };
    Facts { network: Some(network::Facts::Istio(network.into())), ..raw() }
}

fn on_istio(facts: &mut Facts) -> &mut istio::Facts {
    let Some(network::Facts::Istio(istio)) = &mut facts.network else { panic!("it is not on Istio") };
    istio
}

#[test]
fn serverless_on_maistra_with_authorino() {
    let mut facts = on_maistra(&ready(), &ready(), &Readiness::Progressing("starting".into()));
    let is_installed = Ok(true);
    let deployment = Ok(None);
    let authorino = Installation {
        namespace: "auth".into(),
        is_installed,
        operator: ready(),
        readiness: ready(),
        deployment,
        member: None,
    };
    let mesh = on_istio(&mut facts).mesh.clone();

    facts.authorization =
        Some(authorization::Facts { authorino, mesh, has_policies: Ok(false), has_model_controller: true });
    assert_plan!(snapshots::planned(&Kserve, json!({}), &facts, MANIFESTS).unwrap());
}

#[test]
fn serverless_through_the_community_operator() {
    let mut facts = on_maistra(&ready(), &ready(), &ready());
    on_istio(&mut facts).knative.is_community = Ok(true);
    assert_plan!(snapshots::planned(&Kserve, json!({}), &facts, MANIFESTS).unwrap());
}

#[test]
fn raw_and_built_in() {
    let certificate: Secret =
        serde_json::from_value(json!({"metadata": {"name": "cert"}, "data": {"ca.crt": "cGVt"}})).unwrap();
    let certificates = vec![certificates::Certificate { controller: &MODELS, secret: certificate }];
    let mut facts = raw();
    facts.installation.certificates = certificates;
    assert_plan!(snapshots::planned(&Kserve, without_serving(json!({})), &facts, MANIFESTS).unwrap());
}

#[test]
fn model_mesh_yields_to_kserves_crds() {
    let planned = |kserve_brings_crds| {
        let facts = model_mesh::Facts { kserve_brings_crds, model_controller_deployments: Vec::new() };
        snapshots::planned(&ModelMesh, json!({}), &facts, MANIFESTS.split("---").next().unwrap()).unwrap()
    };
    assert_eq!(planned(true).objects, []);
    assert_plan!(planned(false));
}

fn without_serving(mut spec: Value) -> Value {
    spec["serving"] = json!({"managementState": "Removed"});
    spec
}

fn built_in(spec: Value, facts: &Facts) -> Result<Plan<KserveDetails>, Condition> {
    Kserve.plan(
        &serde_json::from_value(spec).unwrap(),
        facts,
        &Manifests::of(definitions::KSERVE, builtin::manifests()),
    )
}

fn may_create<K: Kind>(plan: &Plan<KserveDetails>) -> bool {
    plan.objects.iter().any(|desired| desired.gate.is_open && desired.object.is::<K>())
}

fn setting(plan: &Plan<KserveDetails>, key: &str) -> Value {
    let config = plan.objects.iter().find(|desired| desired.object.is::<ConfigMap>()).unwrap();
    serde_json::from_str(config.object.data["data"][key].as_str().unwrap_or("null")).expect("each value stays JSON")
}

fn readiness() -> impl Strategy<Value = Readiness> {
    let unknown = |class| Readiness::Unknown(Failure::new(class, "hidden"));
    let unready = vec![
        Readiness::Absent("absent".into()),
        Readiness::Progressing("starting".into()),
        Readiness::Failed("failed".into()),
        unknown(Class::Transient),
        unknown(Class::Forbidden),
    ];
    prop_oneof![2 => Just(ready()), 1 => select(unready)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1564), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn prerequisites_open_gates_in_order_and_never_change_what_is_wanted(
        mesh in readiness(),
        member in readiness(),
        knative in readiness(),
    ) {
        let plan = built_in(json!({}), &on_maistra(&mesh, &member, &knative)).unwrap();
        let has_joined = mesh.is_ready() && member.is_ready();
        prop_assert!(may_create::<CustomResourceDefinition>(&plan));
        prop_assert_eq!(may_create::<KnativeServing>(&plan), has_joined);
        prop_assert_eq!(may_create::<Deployment>(&plan), has_joined && knative.is_ready());
        prop_assert_eq!(plan.conditions.iter().any(Condition::blocks_ready), !may_create::<Deployment>(&plan));
        prop_assert!(plan.conditions.iter().all(|condition| condition.severity != Severity::Stalled));

        let wanted = |plan: &Plan<_>| BTreeSet::from_iter(plan.objects.iter().map(|each| json!(each.object).to_string()));
        prop_assert_eq!(wanted(&plan), wanted(&built_in(json!({}), &on_maistra(&ready(), &ready(), &ready())).unwrap()));
        let mut owned = plan.objects.iter().filter(|desired| desired.policy.is_owned());
        prop_assert!(!owned.any(|desired| desired.object.is::<CustomResourceDefinition>() || desired.object.is::<Namespace>()));
    }

    #[test]
    fn a_merged_value_arrives_as_it_is_and_leaves_the_other_keys(text in "\\PC*") {
        let shipped = built_in(without_serving(json!({})), &raw()).unwrap();
        let merged = built_in(without_serving(json!({"config": {"logger": {"defaultUrl": text}}})), &raw()).unwrap();
        let mut expected = setting(&shipped, "logger");
        expected["defaultUrl"] = text.into();
        prop_assert_eq!(setting(&merged, "logger"), expected);
        prop_assert_eq!(setting(&merged, "ingress"), setting(&shipped, "ingress"));
    }

    #[test]
    fn no_override_leaves_a_configuration_that_kserve_cannot_start_with(
        key in "ingressGateway|enableGatewayApi|domainTemplate|pathTemplate|ingressDomain",
        value in prop_oneof![
            select(vec![Value::Null, json!(true), json!(-1), json!("true"), json!("/"), json!("{{"), json!([]), json!({"a": 1})]),
            "\\PC{0,8}".prop_map(Value::from),
        ],
    ) {
        match built_in(without_serving(json!({"config": {"ingress": {key: value}}})), &raw()) {
            Err(refusal) => prop_assert_eq!(refusal.severity, Severity::Stalled),
            Ok(plan) => {
                let ingress = setting(&plan, "ingress");
                prop_assert!(ingress["ingressGateway"].as_str().is_some_and(|gateway| !gateway.is_empty()));
                prop_assert!(ingress["enableGatewayApi"].is_boolean() || ingress["enableGatewayApi"].is_null());
            }
        }
    }
}
