//! Whatever a status holds, nothing is called ready that is not.

use dsc_operator::{
    health::{self, Health},
    kinds::{DEPLOYMENT, DSC, INFERENCE_SERVICE},
    object::{Kind, Object},
    observe::Verdict,
    overview::{Overview, text, timeline::Timeline},
    plan::Plan,
    status::{self, rollout},
};
use jiff::Timestamp;
use proptest::prelude::*;

use crate::inputs::{damaged, ready};

fn nearly_ready(kind: &Kind) -> impl Strategy<Value = Object> + use<> {
    damaged(ready(&kind.api_version, &kind.name))
}

fn is_ready(object: &Object) -> bool {
    object.is_true("Ready") && object.status_is_current()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_prerequisite_is_ready_only_for_its_present_spec(resource in nearly_ready(&DSC)) {
        prop_assert_eq!(Verdict::of_current_resource(&resource, &["R"]).is_ready(), is_ready(&resource));
    }

    #[test]
    fn a_rolled_out_deployment_has_a_pod_of_its_present_generation(deployment in nearly_ready(&DEPLOYMENT)) {
        if rollout::shortfall(&deployment).is_none() {
            prop_assert!(deployment.number("/status/availableReplicas") >= 1);
            prop_assert!(deployment.number("/status/observedGeneration") >= deployment.generation());
        }
    }

    #[test]
    fn status_and_health_call_only_a_ready_dsc_ready(dsc in nearly_ready(&DSC), child in nearly_ready(&Kind::new("a/v1", "Ray"))) {
        let (objects, now) = ([dsc.clone(), child], Timestamp::UNIX_EPOCH);
        let (overview, mut timeline) = (Overview::of(&objects), Timeline::default());
        timeline.note(&objects, now);
        prop_assert_eq!(overview.ready, dsc.is(&DSC) && is_ready(&dsc));
        prop_assert!(!text::tree(&overview, now, text::Look::PLAIN).contains('\x1b'));
        prop_assert!(timeline.text(now, text::Look::PLAIN).starts_with("Timeline"));
        if health::judge(&dsc).is_some_and(|it| it.health == Health::Healthy) {
            prop_assert!(dsc.is_true("Ready"));
        }
    }

    #[test]
    fn a_healthy_model_has_no_false_condition(model in nearly_ready(&INFERENCE_SERVICE)) {
        if health::judge(&model).is_some_and(|it| it.health == Health::Healthy) {
            prop_assert!(model.items("/status/conditions").iter().all(|it| it["status"] != "False"));
        }
    }

    #[test]
    fn one_report_mends_any_earlier_status(owner in nearly_ready(&DSC)) {
        let report = |owner: &Object| status::report(owner, &Plan::default(), &Default::default(), &[], Timestamp::UNIX_EPOCH);
        let reported = owner.clone().with("status", report(&owner));
        prop_assert!(is_ready(&reported));
        prop_assert_eq!(&report(&reported), reported.at("/status"));
    }
}
