//! Findings, merged into conditions.

use dsc_operator_api::status::{Condition, ConditionStatus};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::DEPLOYMENTS;
use crate::{
    object::Object,
    plan::{Finding, Level, PROVISIONING},
};

pub const READY: &str = "Ready";
pub const RECONCILING: &str = "Reconciling";
pub const STALLED: &str = "Stalled";

/// Kubernetes' own limit on a condition's message.
const LONGEST_MESSAGE: usize = 32_768;

fn condition(name: &str, holds: impl Into<ConditionStatus>, reason: &str, message: &str) -> Condition {
    let message = message[..message.floor_char_boundary(LONGEST_MESSAGE)].into();
    Condition { type_: name.into(), status: holds.into(), reason: reason.into(), message, ..Condition::default() }
}

/// The worst finding gives the level and the reason. The message has all that is worth saying, the worst first.
fn merge(name: &str, mut findings: Vec<&Finding>) -> Option<(Level, Condition)> {
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.level));
    let worst = findings.first()?;
    let mut messages = Vec::<&str>::new();
    for finding in findings.iter().filter(|finding| finding.level >= worst.level.min(Level::Waiting)) {
        // A parent says its child's conditions, and also its child's Ready, which holds them all.
        if !messages.iter().any(|said| said.contains(&finding.message)) {
            messages.retain(|said| !finding.message.contains(said));
            messages.push(&finding.message);
        }
    }
    let severity = match worst.level {
        Level::Off => Some("Info".into()),
        Level::Warning => Some("Warning".into()),
        _ => None,
    };
    let merged = condition(name, worst.level == Level::Fine, &worst.reason, &messages.join("; "));
    Some((worst.level, Condition { severity, ..merged }))
}

/// `Ready`, then `Reconciling` or `Stalled` if one holds, then each condition that a finding names.
pub fn from_findings(findings: &[Finding]) -> Vec<Condition> {
    let mut conditions = match merge(READY, findings.iter().filter(|finding| finding.blocks()).collect()) {
        Some((level, ready)) => {
            let state = if level == Level::Stalled { STALLED } else { RECONCILING };
            vec![ready.clone(), condition(state, true, &ready.reason, &ready.message)]
        }
        None => {
            let is_summary =
                |it: &&Finding| it.level == Level::Fine && [DEPLOYMENTS, "ComponentsReady"].contains(&&*it.condition);
            let summary = findings.iter().find(is_summary).map_or("everything is in place", |it| &it.message);
            vec![condition(READY, true, READY, summary)]
        }
    };
    let mut names: Vec<_> = findings.iter().map(|finding| finding.condition.as_str()).collect();
    names.sort_by_key(|&name| (name != PROVISIONING, name));
    names.dedup();
    let about = |name: &str| findings.iter().filter(|finding| finding.condition == name).collect();
    conditions.extend(names.into_iter().filter_map(|name| Some(merge(name, about(name))?.1)));
    conditions
}

/// Adds the conditions that scripts written for upstream's DSCI read, and returns its phase. As upstream's, they speak
/// only of the DSCI's own objects: `Ready` is the one that also waits for the mesh.
pub fn add_upstreams_for_dsci(conditions: &mut Vec<Condition>) -> &'static str {
    let own = conditions.iter().find(|it| it.type_ == PROVISIONING).cloned().unwrap_or_default();
    let done = own.status == ConditionStatus::True;
    let (phase, reason) = match own.reason.as_str() {
        _ if done => ("Ready", "ReconcileCompleted"),
        "Applying" | "Removing" => ("Progressing", "ReconcileInit"),
        _ => ("Error", "ReconcileFailed"),
    };
    let finished = if done { ConditionStatus::True } else { ConditionStatus::Unknown };
    let statuses = [
        ("ReconcileComplete", finished),
        ("Available", done.into()),
        ("Progressing", (!done).into()),
        ("Degraded", ConditionStatus::False),
        ("Upgradeable", finished),
    ];
    conditions.extend(statuses.map(|(name, status)| condition(name, status, reason, &own.message)));
    phase
}

/// Gives each condition the owner's generation, and the time at which its status last changed.
pub fn dated(conditions: Vec<Condition>, owner: &Object, now: Timestamp) -> Value {
    let now = json!(format!("{now:.0}"));
    let date = |condition: Condition| {
        let earlier = owner.condition(&condition.type_);
        let condition = Object(json!(Condition { observed_generation: Some(owner.generation()), ..condition }));
        let since = earlier.get("lastTransitionTime").filter(|_| earlier["status"] == condition.0["status"]);
        condition.with("lastTransitionTime", since.unwrap_or(&now).clone()).0
    };
    conditions.into_iter().map(date).collect()
}
