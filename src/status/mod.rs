//! The last step of a pass: `(findings, outcomes, old status) → status`. Pure, but for `announce`.

pub mod announce;
mod conditions;
mod outcomes;
pub mod pace;
pub mod rollout;

pub use conditions::{READY, RECONCILING, STALLED};
use dsc_operator_api::status::InventoryEntry;
use jiff::Timestamp;
pub use outcomes::{DEPLOYMENTS, applying, contested};
use serde_json::{Value, json};

use crate::{
    apply::{Outcome, Outcomes},
    kinds::DSCI,
    object::Object,
    plan::{Finding, Plan},
};

pub fn report(owner: &Object, plan: &Plan, outcomes: &Outcomes, inventory: &[InventoryEntry], now: Timestamp) -> Value {
    let findings: Vec<Finding> = plan.findings.iter().cloned().chain(outcomes::findings(plan, outcomes)).collect();
    let mut conditions = conditions::from_findings(&findings);
    let phase = match owner.is(&DSCI) {
        true => conditions::add_upstreams_for_dsci(&mut conditions),
        false if findings.iter().any(Finding::blocks) => "Not Ready",
        false => "Ready",
    };
    let skipped = outcomes.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Skipped));

    let mut status = owner.at("/status").as_object().cloned().unwrap_or_default();
    status.extend(plan.details.clone());
    status.extend([
        ("phase".into(), phase.into()),
        ("observedGeneration".into(), owner.generation().into()),
        ("conditions".into(), conditions::dated(conditions, owner, now)),
        ("inventory".into(), json!(inventory)),
        ("skipped".into(), skipped.map(|(id, _)| id.to_string()).collect()),
    ]);
    status.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    status.into()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{kinds::DSC, plan::Level};

    fn finding() -> impl Strategy<Value = Finding> {
        let level = prop::sample::select(vec![Level::Fine, Level::Off, Level::Warning, Level::Waiting, Level::Stalled]);
        (level, "[A-C]", "[A-Z][a-z]{3}", "\\PC{1,40}")
            .prop_map(|(level, name, reason, text)| Finding::new(level, &name, &reason, text))
    }

    fn reported(owner: &Object, findings: &[Finding], second: i64) -> Object {
        let plan = Plan { findings: findings.to_vec(), ..Plan::default() };
        let status = report(owner, &plan, &Outcomes::new(), &[], Timestamp::from_second(second).unwrap());
        owner.clone().with("status", status)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1564), ..ProptestConfig::default() })]

        #[test]
        fn exactly_one_state_holds_and_it_is_the_worst_findings(findings in prop::collection::vec(finding(), 0..6), dsci: bool) {
            let object = reported(&if dsci { DSCI } else { DSC }.object("", "a"), &findings, 1);
            let expected = match findings.iter().map(|finding| finding.level).max() {
                Some(Level::Stalled) => STALLED,
                Some(Level::Waiting) => RECONCILING,
                _ => READY,
            };
            let holding: Vec<_> = [READY, RECONCILING, STALLED].into_iter().filter(|name| object.is_true(name)).collect();
            prop_assert_eq!(holding, [expected]);
            for finding in findings.iter().filter(|finding| finding.blocks()) {
                prop_assert!(object.condition(READY)["message"].as_str().unwrap().contains(&finding.message));
            }
            for condition in object.items("/status/conditions") {
                prop_assert!(condition["reason"].is_string() && condition["message"].is_string());
            }
        }

        #[test]
        fn a_transition_time_moves_only_with_its_status(
            first in prop::collection::vec(finding(), 0..6),
            second in prop::collection::vec(finding(), 0..6),
        ) {
            let before = reported(&DSC.object("", "a"), &first, 1);
            prop_assert_eq!(&reported(&before, &first, 2), &before);
            for new in reported(&before, &second, 2).items("/status/conditions") {
                let old = before.condition(new["type"].as_str().unwrap());
                prop_assert_eq!(old["status"] == new["status"], old["lastTransitionTime"] == new["lastTransitionTime"]);
            }
        }
    }
}
