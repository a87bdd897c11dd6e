//! A plan's conditions, merged into those of a status.

use std::cmp::Reverse;

use dsc_operator_api::{
    Reason,
    status::{self, ConditionStatus, DEPLOYMENTS, PROVISIONING, READY, RECONCILING, STALLED, Status},
};
use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

use crate::{Condition, Severity, plan::Details};

/// Kubernetes' own limit on a condition's message.
const MAX_MESSAGE_BYTES: usize = 32_768;
/// The limit on one cause. A parent repeats the messages of all its children, so each must leave room for the others.
const MAX_CAUSE_BYTES: usize = 8192;

/// A condition as a status holds it, but for its dates.
pub fn stored(type_: &str, status: impl Into<ConditionStatus>, reason: &Reason, message: &str) -> status::Condition {
    let type_ = type_.into();
    let status = status.into();
    let reason = reason.to_string();
    let message = message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)].into();
    status::Condition { type_, status, reason, message, ..status::Condition::default() }
}

/// `Ready`, then `Reconciling` or `Stalled` if one holds, then one condition of each type in `all`.
pub fn merge(all: &[Condition], ready_message: Option<&str>) -> Vec<status::Condition> {
    let mut merged = match sum_up(READY, all.iter().filter(|condition| condition.blocks_ready()).collect()) {
        Some((severity, ready)) => {
            let type_ = if severity == Severity::Stalled { STALLED } else { RECONCILING }.into();
            vec![ready.clone(), status::Condition { type_, status: ConditionStatus::True, ..ready }]
        }
        None => {
            let rollout = all.iter().find(|found| found.type_ == DEPLOYMENTS && found.severity == Severity::Ok);
            let message = ready_message.or(rollout.map(|rollout| &*rollout.message));
            vec![stored(READY, true, &Reason::Ready, message.unwrap_or("everything is in place"))]
        }
    };
    let mut types: Vec<_> = all.iter().map(|condition| condition.type_.as_str()).collect();
    types.sort_by_key(|&type_| (type_ != PROVISIONING, type_));
    types.dedup();
    let of_type = |type_: &str| all.iter().filter(|condition| condition.type_ == type_).collect();
    merged.extend(types.into_iter().filter_map(|type_| Some(sum_up(type_, of_type(type_))?.1)));
    merged
}

/// Merges `parts` into one condition. The worst gives the severity and the reason. The message joins those of all parts
/// that block Ready, the worst first, or else those of the worst severity.
fn sum_up(type_: &str, mut parts: Vec<&Condition>) -> Option<(Severity, status::Condition)> {
    parts.sort_by_key(|part| Reverse(part.severity));
    let worst = *parts.first()?;
    parts.retain(|part| part.severity >= worst.severity.min(Severity::Waiting));
    if type_ == READY && !parts.iter().all(|part| part.is_copy) {
        parts.retain(|part| !part.is_copy);
    }
    let mut seen = std::collections::HashSet::new();
    parts.retain(|part| seen.insert(&part.message));
    // Each cause has its own share of the message, so that a long one crowds no other out.
    let share = (MAX_MESSAGE_BYTES / parts.len()).saturating_sub("...; ".len());
    let cut = |part: &&Condition| {
        let limit = if part.is_from_child { share } else { share.min(MAX_CAUSE_BYTES) };
        let (kept, rest) = part.message.split_at(part.message.floor_char_boundary(limit));
        format!("{kept}{}", if rest.is_empty() { "" } else { "..." })
    };
    let messages = Vec::from_iter(parts.iter().map(cut));
    let sum = stored(type_, worst.severity == Severity::Ok, &worst.reason, &messages.join("; "));
    Some((worst.severity, status::Condition { severity: worst.severity.field().map(Into::into), ..sum }))
}

/// Gives each condition the status's generation, and the time at which it last changed between true and false.
pub fn date(status: &mut Status<Details>, earlier: &Status<Details>, now: Timestamp) {
    // The API server stores whole seconds, and a status must equal the one that is read back.
    let now = Timestamp::from_second(now.as_second()).ok().map(Time);
    for condition in &mut status.conditions {
        let unchanged = earlier.condition(&condition.type_).filter(|earlier| earlier.status == condition.status);
        condition.last_transition_time =
            unchanged.and_then(|earlier| earlier.last_transition_time.clone()).or(now.clone());
        condition.observed_generation = Some(status.observed_generation);
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn conditions() -> impl Strategy<Value = Vec<Condition>> {
        use Severity::*;
        let one = (prop::sample::select(vec![Ok, Info, Warning, Waiting, Stalled]), "[A-C]", "\\PC{1,40}")
            .prop_map(|(severity, type_, message)| Condition::new(severity, &type_, Reason::Error, message));
        prop::collection::vec(one, 0..6)
    }

    fn reported(earlier: &Status<Details>, conditions: &[Condition], second: i64) -> Status<Details> {
        let mut status = Status { conditions: merge(conditions, None), ..Status::default() };
        date(&mut status, earlier, Timestamp::from_second(second).unwrap());
        status
    }

    #[test]
    fn ready_says_each_cause_once() {
        let cause = Condition::waiting(Reason::NotReady, "no mesh");
        let of_child = Condition::waiting(Reason::NotReady, "child: no mesh");
        let all = [cause.copy_as("Mesh"), of_child.clone(), of_child.with_type("Other")];
        assert_eq!(merge(&all, None)[0].message, "child: no mesh");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1564), ..ProptestConfig::default() })]

        #[test]
        fn exactly_one_state_holds_and_it_is_the_worst_conditions(conditions in conditions()) {
            let status = reported(&Status::default(), &conditions, 1);
            let expected = match conditions.iter().map(|condition| condition.severity).max() {
                Some(Severity::Stalled) => STALLED,
                Some(Severity::Waiting) => RECONCILING,
                _ => READY,
            };
            let holding: Vec<_> = [READY, RECONCILING, STALLED].into_iter().filter(|name| status.is_true(name)).collect();
            prop_assert_eq!(holding, [expected]);
            for cause in conditions.iter().filter(|condition| condition.blocks_ready()) {
                prop_assert!(status.condition(READY).unwrap().message.contains(&cause.message));
            }
            prop_assert!(status.conditions.iter().all(|each| !each.reason.is_empty() && !each.message.is_empty()));
        }

        #[test]
        fn a_transition_time_moves_only_with_its_status(first in conditions(), second in conditions()) {
            let before = reported(&Status::default(), &first, 1);
            prop_assert_eq!(&reported(&before, &first, 2), &before);
            for new in reported(&before, &second, 2).conditions {
                let old = before.condition(&new.type_).cloned().unwrap_or_default();
                prop_assert_eq!(old.status == new.status, old.last_transition_time == new.last_transition_time);
            }
        }
    }

    #[test]
    fn a_long_cause_crowds_no_other_out() {
        let long = (0..9).map(|number| Condition::stalled(Reason::Refused, format!("{number}{}", "é".repeat(40_000))));
        let all = Vec::from_iter(long.chain([Condition::waiting(Reason::NotReady, "the mesh is starting")]));
        let ready = &merge(&all, None)[0];
        assert!(ready.message.ends_with("the mesh is starting") && ready.message.len() <= MAX_MESSAGE_BYTES);
    }
}
