//! Whatever the spec and the facts, plans keep their order and say what they wait for.

use std::collections::BTreeSet;

use dsc_operator::{
    catalog::COMPONENTS,
    kinds::{CONFIG_MAP, CRD, DEPLOYMENT, DSC, KNATIVE_SERVING, NAMESPACE},
    manifests::builtin_kserve,
    object::Kind,
    observe::{
        Verdict,
        knative::Knative,
        kserve::{Facts, Membership, Serverless},
        mesh::{Mesh, gateway::Gateway},
        routing,
    },
    plan::{Finding, Level, Plan, dsc, kserve},
    settings::Release,
};
use dsc_operator_api::{ManagementState::Managed, components::KserveSpec, dsci::DsciSpec, services::MeshProvider};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::inputs::{damaged, json, ready, verdict};

fn facts(serverless: Option<Serverless>) -> Facts {
    let mut platform = DsciSpec::default();
    platform.service_mesh.management_state = Managed;
    let routing = routing::Facts { serves_http_routes: true, ingress_classes: Ok(vec![]), gateways: Ok(vec![]) };
    let (webhook_certificate, live_config, authorization, users_knative, gateway_namespace) = Default::default();
    Facts {
        platform,
        webhook_certificate,
        live_config,
        serves_knative: true,
        knative_goes_with_mesh: false,
        authorization,
        serverless,
        users_knative,
        gateway_namespace,
        routing,
    }
}

fn on_maistra(mesh: &Verdict, member: &Verdict, knative: &Verdict) -> Facts {
    let (installed, namespace) = (Verdict::Ready("installed".into()), "istio-system".to_owned());
    facts(Some(Serverless {
        gateway: Ok(Gateway {
            namespace: namespace.clone(),
            service: None,
            selector: Default::default(),
            passed_over: vec![],
            verdict: mesh.clone(),
        }),
        mesh: Mesh {
            provider: Some(MeshProvider::Maistra),
            operator: installed.clone(),
            control_plane: Ok(None),
            name: "mesh".into(),
            namespace,
            revision: None,
            verdict: mesh.clone(),
        },
        membership: Membership::Member(member.clone()),
        knative: Knative { operator: installed, verdict: knative.clone(), is_community: Ok(false) },
        has_olm: true,
        domain: Ok("*.example.org".into()),
        certificate: Ok(None),
    }))
}

fn planned(spec: &KserveSpec, facts: &Facts) -> Result<Plan, Finding> {
    kserve::plan(spec, facts, builtin_kserve(), &Default::default())
}

fn may_create(plan: &Plan, kind: &Kind) -> bool {
    plan.stages.iter().any(|stage| stage.open && stage.objects.iter().any(|it| it.object.is(kind)))
}

fn raw(mut settings: Value) -> Option<KserveSpec> {
    settings["serving"] = json!({"managementState": "Removed"});
    serde_json::from_value(settings).ok()
}

fn setting(plan: &Plan, key: &str) -> Value {
    let config = plan.objects().find(|it| it.object.is(&CONFIG_MAP)).expect("KServe has its ConfigMap");
    serde_json::from_str(config.object.0["data"][key].as_str().unwrap_or("null")).expect("each value stays JSON")
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn verdicts_open_gates_in_order_and_never_change_what_is_wanted(mesh in verdict(), member in verdict(), knative in verdict()) {
        let (spec, ready) = (KserveSpec::default(), Verdict::Ready("ready".into()));
        let plan = planned(&spec, &on_maistra(&mesh, &member, &knative)).unwrap();
        let has_joined = mesh.is_ready() && member.is_ready();
        prop_assert!(may_create(&plan, &CRD));
        prop_assert_eq!(may_create(&plan, &KNATIVE_SERVING), has_joined);
        prop_assert_eq!(may_create(&plan, &DEPLOYMENT), has_joined && knative.is_ready());
        prop_assert_eq!(plan.findings.iter().any(Finding::blocks), !may_create(&plan, &DEPLOYMENT));
        prop_assert!(plan.findings.iter().all(|it| it.level != Level::Stalled));

        let wanted = |plan: &Plan| plan.objects().map(|it| it.object.0.to_string()).collect::<BTreeSet<_>>();
        prop_assert_eq!(wanted(&plan), wanted(&planned(&spec, &on_maistra(&ready, &ready, &ready)).unwrap()));
        prop_assert!(plan.objects().all(|it| !it.policy.is_owned() || !it.object.is(&CRD) && !it.object.is(&NAMESPACE)));
    }

    #[test]
    fn a_merged_value_arrives_as_it_is_and_leaves_the_other_keys(text in "\\PC*") {
        let shipped = planned(&raw(json!({})).unwrap(), &facts(None)).unwrap();
        let merged = planned(&raw(json!({"config": {"logger": {"defaultUrl": text}}})).unwrap(), &facts(None)).unwrap();
        let mut expected = setting(&shipped, "logger");
        expected["defaultUrl"] = text.into();
        prop_assert_eq!(setting(&merged, "logger"), expected);
        prop_assert_eq!(setting(&merged, "ingress"), setting(&shipped, "ingress"));
    }

    #[test]
    fn no_override_leaves_a_configuration_that_kserve_cannot_start_with(
        key in "ingressGateway|enableGatewayApi|domainTemplate|pathTemplate|ingressDomain",
        value in json(),
    ) {
        let spec = raw(json!({"config": {"ingress": {key: value}}})).unwrap();
        match planned(&spec, &facts(None)) {
            Err(refusal) => prop_assert_eq!(refusal.level, Level::Stalled),
            Ok(plan) => {
                let ingress = setting(&plan, "ingress");
                prop_assert!(ingress["ingressGateway"].as_str().is_some_and(|it| !it.is_empty()));
                prop_assert!(ingress["enableGatewayApi"].is_boolean() || ingress["enableGatewayApi"].is_null());
            }
        }
    }

    #[test]
    fn a_dsc_is_ready_only_if_each_enabled_component_is(
        components in damaged(json!({
            "kserve": {"managementState": "Managed", "nim": {}},
            "ray": {"managementState": "Removed"},
            "aipipelines": {"managementState": "Managed"},
            "datasciencepipelines": {},
        })),
        child in damaged(ready("a/v1", "Child")),
    ) {
        let cluster = DSC.object("", "a").with("spec", json!({"components": components}));
        let lives = COMPONENTS.iter().map(|&component| (component, Ok(Some(child.clone())))).collect();
        let facts = dsc::Facts { initialization: Ok(()), model_controller_is_skipped: None, components: lives };
        let plan = dsc::plan(&cluster, &facts, &Release::default());
        if plan.objects().next().is_some() && !plan.findings.iter().any(Finding::blocks) {
            prop_assert!(child.is_true("Ready") && child.status_is_current());
        }
        prop_assert!(plan.objects().all(|wanted| plan.retired.iter().all(|retired| retired.id() != wanted.object.id())));
    }
}
