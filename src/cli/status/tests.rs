use dsc_operator_api::{
    components::{Kserve, Ray},
    dsc::DataScienceCluster,
    dsci::DSCInitialization,
    services::Monitoring,
    status::DEPLOYMENTS,
};
use dsc_operator_engine::{
    Controller, Descriptor,
    apply::Owner,
    object::{Kind, gvk},
    prelude::*,
    status,
};
use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{overview::Overview, timeline::Timeline, tree};
use crate::cli::{
    arbitrary::{nearly_ready, seeded},
    output::Palette,
};

struct Idle;

impl Controller for Idle {
    fn descriptor(&self) -> Descriptor {
        Descriptor::new(gvk::<DataScienceCluster>(), "idle", None)
    }

    fn plan(&self, _: &View, _: &DynamicObject) -> Result<Plan, Condition> {
        Ok(Plan::default())
    }
}

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

/// With the status that the operator would write.
fn reported(mut resource: DynamicObject, conditions: &[Condition], second: i64) -> DynamicObject {
    let owner = Owner::new(Idle.descriptor(), resource.clone(), Default::default());
    let plan = Plan { conditions: conditions.into(), ..Plan::default() };
    resource.data["status"] = json!(status::compute(&Idle, &owner, &plan, &Default::default(), Vec::new(), at(second)));
    resource
}

/// Any but the DSC is the DSC's child.
fn resource<K: Kind>(conditions: &[Condition], second: i64) -> DynamicObject {
    let owner = json!({"apiVersion": "a/v1", "kind": "A", "name": "a", "uid": "DataScienceCluster"});
    let metadata = json!({"name": "a", "uid": K::kind(&()), "generation": 1, "ownerReferences": [owner]});
    let resource = json!({"apiVersion": K::api_version(&()), "kind": K::kind(&()), "metadata": metadata});
    reported(serde_json::from_value(resource).unwrap(), conditions, second)
}

fn waiting(type_: &str, reason: Reason) -> Condition {
    Condition::waiting(reason, "no mesh operator").with_type(type_)
}

/// The types of the conditions that a child with these is shown to wait for.
fn awaited<K: Kind>(conditions: &[Condition]) -> Vec<String> {
    let overview = Overview::of(&[resource::<DataScienceCluster>(&[], 0), resource::<K>(conditions, 0)]);
    overview.resources[0].children[0].awaited.iter().map(|note| note.condition.clone()).collect()
}

#[test]
fn a_wait_is_shown_once_where_it_arises_with_what_to_do() {
    let warning = Condition::warning("Routed", Reason::NotExposed, "no route");
    let in_dsc = [waiting("KserveReady", Reason::MissingOperator), warning.clone()];
    let in_kserve = [
        waiting("MeshAvailable", Reason::MissingOperator),
        waiting("ServingAvailable", Reason::Error),
        Condition::waiting(Reason::Applying, "held back"),
        warning,
    ];
    let overview = Overview::of(&[resource::<DataScienceCluster>(&in_dsc, 0), resource::<Kserve>(&in_kserve, 0)]);
    assert_eq!(
        tree::text(&overview, at(75), Palette::Plain, None, usize::MAX),
        format!(
            "… DataScienceCluster a  waiting for 1m 15s\n\
             └─ … Kserve a  waiting for 1m 15s\n   \
                ├─ MeshAvailable, 1m 15s: no mesh operator\n   \
                └─ warning: no route\n\n\
             Next: {}\n",
            Reason::MissingOperator.advice().unwrap().text()
        )
    );
}

#[test]
fn a_summary_is_shown_only_for_a_cause_of_its_own() {
    let mesh = waiting("MeshAvailable", Reason::NotReady);
    let serving = |reason| waiting("ServingAvailable", reason);
    assert_eq!(awaited::<Kserve>(&[mesh.clone(), serving(Reason::ServiceMeshNotReady)]), ["MeshAvailable"]);
    assert_eq!(awaited::<Kserve>(&[mesh, serving(Reason::MissingDomain)]), ["MeshAvailable", "ServingAvailable"]);
    assert_eq!(awaited::<Kserve>(&[serving(Reason::Error)]), ["ServingAvailable"]);
    let denied = ["MonitoringAvailable", "TempoAvailable"].map(|type_| waiting(type_, Reason::AccessDenied));
    assert_eq!(awaited::<Monitoring>(&denied), ["TempoAvailable"]);
}

#[test]
fn a_halt_is_shown_once_but_two_failures_of_one_reason_are_both_shown() {
    let halted: Plan = Plan::halted(waiting("ServingAvailable", Reason::ServiceMeshNotConfigured));
    assert_eq!(awaited::<Kserve>(&halted.conditions), ["ProvisioningSucceeded"]);
    let failures = ["ProvisioningSucceeded", "KnativeAvailable"].map(|type_| waiting(type_, Reason::Error));
    let conditions = [&failures[..], &[Condition::ok("MeshAvailable", "ready")]].concat();
    assert_eq!(awaited::<Kserve>(&conditions), ["ProvisioningSucceeded", "KnativeAvailable"]);
}

#[test]
fn a_rollout_does_not_hide_what_is_being_applied() {
    let conditions = [Condition::waiting(Reason::Applying, "a"), waiting(DEPLOYMENTS, Reason::DeploymentsNotReady)];
    assert_eq!(awaited::<Ray>(&conditions), ["ProvisioningSucceeded", DEPLOYMENTS]);
}

#[test]
fn another_cause_does_not_hide_a_child_that_is_not_made_yet() {
    let conditions = [Condition::waiting(Reason::MissingDSCInitialization, "a"), waiting("RayReady", Reason::Applying)];
    let overview = Overview::of(&[resource::<DataScienceCluster>(&conditions, 0)]);
    assert!(overview.resources[0].awaited.iter().any(|note| note.condition == "RayReady"));
}

#[test]
fn a_status_of_an_earlier_spec_is_neither_ready_nor_stalled() {
    for conditions in [vec![], vec![Condition::stalled(Reason::InvalidSpec, "no")]] {
        let mut dsc = resource::<DataScienceCluster>(&conditions, 0);
        let current = Overview::of(std::slice::from_ref(&dsc));
        assert_eq!((current.ready, current.stalled), (conditions.is_empty(), !conditions.is_empty()));
        dsc.metadata.generation = Some(2);
        let outdated = Overview::of(&[dsc]);
        assert_eq!((outdated.ready, outdated.stalled), (false, false));
    }
}

#[test]
fn a_dsc_is_not_ready_for_an_earlier_spec_of_the_dsci() {
    let mut dsci = resource::<DSCInitialization>(&[], 0);
    let mut dsc = resource::<DataScienceCluster>(&[], 0);
    assert!(Overview::of(&[dsci.clone(), dsc.clone()]).ready, "an older operator records no digest");
    dsc.data["status"]["initializationDigest"] = crate::platform::initialization_digest(&dsci).into();
    assert!(Overview::of(&[dsci.clone(), dsc.clone()]).ready);
    dsci.data["spec"] = json!({"images": {"pullSecrets": ["a"]}});
    let behind = Overview::of(&[dsci, dsc]);
    assert!(!behind.ready && behind.resources[1].awaited[0].reason == Reason::Unobserved);
}

#[test]
fn the_advice_is_for_what_holds_the_platform_up() {
    let advice = |reason: Reason| reason.advice().map(|advice| advice.text());
    let deleted = |reason| {
        let mut dsci = resource::<DSCInitialization>(&[Condition::waiting(reason, "a")], 0);
        dsci.metadata.deletion_timestamp = Some(k8s_openapi::apimachinery::pkg::apis::meta::v1::Time(at(0)));
        dsci
    };
    let orphan = resource::<DataScienceCluster>(&[Condition::waiting(Reason::MissingDSCInitialization, "a")], 0);
    for reason in [Reason::ModelsExist, Reason::InUse, Reason::Removing] {
        assert_eq!(Overview::of(&[deleted(reason.clone()), orphan.clone()]).next, advice(reason.clone()));
        assert_eq!(Overview::of(&[deleted(reason.clone())]).next, advice(reason));
    }
    assert_eq!(Overview::of(&[orphan]).next, advice(Reason::MissingDSCInitialization));

    let refused = [Condition::waiting(Reason::Applying, "a"), waiting("KnativeAvailable", Reason::PrerequisiteFailed)];
    let overview = Overview::of(&[resource::<DataScienceCluster>(&[], 0), resource::<Kserve>(&refused, 0)]);
    assert!(overview.next.is_some_and(|next| !next.starts_with("Wait")));
}

#[test]
fn nothing_stalled_is_told_to_wait() {
    let rolling = resource::<Ray>(&[waiting(DEPLOYMENTS, Reason::DeploymentsNotReady)], 0);
    for reason in [Reason::Error, Reason::NotReady, Reason::DataSciencePipelinesDoesntOwnArgoCRD] {
        let stalled = [Condition::stalled(reason, "mend it")];
        for (in_dsc, in_kserve) in [(&stalled[..], &[][..]), (&[], &stalled)] {
            let all = [resource::<DataScienceCluster>(in_dsc, 0), resource::<Kserve>(in_kserve, 0), rolling.clone()];
            assert!(!Overview::of(&all).next.unwrap().contains("Wait"), "{stalled:?}");
        }
    }
}

#[test]
fn a_parents_own_cause_is_shown_whatever_its_child_says() {
    let own = [Condition::stalled(Reason::InvalidSpec, "two blocks disagree").with_type("RayReady")];
    let others = [waiting(DEPLOYMENTS, Reason::DeploymentsNotReady), Condition::stalled(Reason::InvalidSpec, "other")];
    for in_ray in [&[][..], &others[..1], &others[1..]] {
        let overview = Overview::of(&[resource::<DataScienceCluster>(&own, 0), resource::<Ray>(in_ray, 0)]);
        assert_eq!(overview.resources[0].awaited[0].message, "two blocks disagree");
        assert_eq!(overview.next, Reason::InvalidSpec.advice().map(|advice| advice.text()));
    }
}

#[test]
fn no_dsc_is_not_ready() {
    assert!(!Overview::of(&[]).ready);
}

#[test]
fn each_bar_starts_where_the_last_ended() {
    let mut timeline = Timeline::default();
    for (done, second) in [(0, 0), (1, 6), (2, 9)] {
        let mut steps =
            ["MeshAvailable", "KnativeAvailable", DEPLOYMENTS].map(|type_| waiting(type_, Reason::NotReady));
        steps[..done].iter_mut().for_each(|step| step.severity = Severity::Ok);
        timeline.record(&[resource::<Kserve>(&steps, second)], at(second));
    }
    assert_eq!(
        timeline.text(at(10), Palette::Plain).lines().collect::<Vec<_>>(),
        [
            "Timeline, 10.0 s in all:",
            "  Kserve: mesh     █████████████████               6.0 s",
            "  Kserve: Knative                   ████████       3.0 s",
            "  Kserve: rollout                           ███    1.0 s so far",
        ]
    );
}

/// The API server sends no object whose metadata cannot be read.
fn nearly_ready_resource<K: Kind>() -> impl Strategy<Value = DynamicObject> {
    nearly_ready::<K>().prop_filter_map("malformed metadata", |object| serde_json::from_value(object).ok())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn only_a_ready_dsc_is_called_ready(
        dsc in nearly_ready_resource::<DataScienceCluster>(),
        child in nearly_ready_resource::<Ray>(),
    ) {
        let resources = [dsc.clone(), child];
let mut timeline = Timeline::default();
        let overview = Overview::of(&resources);
        if overview.ready {
            let is_ready = |condition: &Value| condition["type"] == "Ready" && condition["status"] == "True";
            prop_assert!(dsc.data.items("/status/conditions").iter().any(is_ready));
            prop_assert_eq!(dsc.data.at("/status/observedGeneration"), dsc.metadata.generation.unwrap_or_default());
        }
        timeline.record(&resources, at(0));
        prop_assert!(timeline.text(at(0), Palette::Plain).starts_with("Timeline"));
        let [whole, narrow] = [usize::MAX, 80].map(|columns| tree::text(&overview, at(0), Palette::Plain, None, columns));
        prop_assert!(!whole.contains('\x1b'));
        prop_assert!(narrow.lines().all(|line| line.chars().count() <= 80));
        let letters = |text: &str| text.replace([' ', '\n', '│'], "");
        prop_assert_eq!(letters(&narrow), letters(&whole));
    }

    #[test]
    fn one_report_mends_any_earlier_status(dsc in nearly_ready_resource::<DataScienceCluster>()) {
        let mended = reported(dsc, &[], 0);
        prop_assert_eq!(Overview::of(std::slice::from_ref(&mended)).ready, mended.is::<DataScienceCluster>());
        prop_assert_eq!(reported(mended.clone(), &[], 1), mended);
    }
}
