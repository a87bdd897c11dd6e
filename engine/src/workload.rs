//! The kinds that run pods, and when each is ready.

use k8s_openapi::api::{
    apps::v1::{DaemonSet, Deployment, DeploymentCondition, StatefulSet},
    batch::v1::{Job, JobCondition},
};
use kube::api::DynamicObject;
use serde_json::Value;

use crate::{
    Fact,
    json::JsonExt,
    object::{DynamicExt, Kind, MetaExt, ObjectKey, external::Cause},
};

const NOT_BEGUN: &str = "has not begun its rollout";

pub fn is_workload(key: &ObjectKey) -> bool {
    key.is::<Deployment>() || key.is::<DaemonSet>() || key.is::<StatefulSet>() || key.is::<Job>()
}

/// What keeps a workload from being ready, as the end of a sentence.
pub fn unready(live: &DynamicObject) -> Option<String> {
    fn by<K: Kind>(live: &DynamicObject, rule: fn(&K) -> Option<String>) -> Option<Fact<Option<String>>> {
        live.is::<K>().then(|| Ok(rule(&live.parse()?)))
    }
    let verdict = by(live, unfinished_rollout)
        .or_else(|| by(live, unfinished_daemon_set))
        .or_else(|| by(live, unfinished_stateful_set))
        .or_else(|| by(live, unfinished_job))?;
    verdict.unwrap_or_else(|unreadable| Some(unreadable.message))
}

/// Whether Kubernetes has given up on the rollout of a Deployment's current generation.
pub fn is_past_deadline(live: &DynamicObject) -> bool {
    let has_given_up =
        |condition: &Value| condition["reason"] == "ProgressDeadlineExceeded" && condition["status"] == "False";
    live.data.at("/status/observedGeneration").as_i64() >= live.metadata.generation
        && live.data.items("/status/conditions").iter().any(has_given_up)
}

/// What keeps the current generation from being fully rolled out with at least one pod, as the end of a sentence.
pub fn unfinished_rollout(deployment: &Deployment) -> Option<String> {
    let wanted = deployment.spec.as_ref().and_then(|spec| spec.replicas).unwrap_or(1);
    let status = deployment.status.clone().unwrap_or_default();
    let updated = status.updated_replicas.unwrap_or(0);
    let available = status.ready_replicas.min(status.available_replicas).unwrap_or(0);
    let progress = if deployment.is_terminating() {
        "is being deleted".to_owned()
    } else if wanted <= 0 {
        "is scaled to zero".to_owned()
    } else if status.observed_generation.unwrap_or(0) < deployment.metadata.generation.unwrap_or(0) {
        return Some(NOT_BEGUN.to_owned());
    } else if updated < wanted {
        format!("has {updated} of {wanted} pods updated")
    } else if status.replicas.unwrap_or(0) > updated {
        "still has old pods".to_owned()
    } else if available < wanted {
        format!("has {available} of {wanted} pods available")
    } else {
        return None;
    };
    let conditions = status.conditions.unwrap_or_default();
    let find = |(type_, bad)| conditions.iter().find(|found| found.type_ == type_ && found.status == bad).cloned();
    Some(match [("ReplicaFailure", "True"), ("Progressing", "False")].into_iter().find_map(find) {
        Some(DeploymentCondition { reason, message, .. }) => format!("{progress} ({})", Cause { reason, message }),
        None => progress,
    })
}

/// A DaemonSet that matches no node wants no pods, and so is ready.
fn unfinished_daemon_set(set: &DaemonSet) -> Option<String> {
    let status = set.status.clone().unwrap_or_default();
    let strategy = set.spec.as_ref().and_then(|spec| spec.update_strategy.as_ref()?.type_.as_deref());
    let wanted = status.desired_number_scheduled;
    let to_update = if strategy == Some("OnDelete") { 0 } else { wanted };
    if status.observed_generation < set.metadata.generation {
        return Some(NOT_BEGUN.into());
    }
    shortfall(status.updated_number_scheduled, to_update, "updated")
        .or_else(|| shortfall(status.number_available.min(Some(status.number_ready)), wanted, "available"))
}

fn unfinished_stateful_set(set: &StatefulSet) -> Option<String> {
    let spec = set.spec.clone().unwrap_or_default();
    let status = set.status.clone().unwrap_or_default();
    let wanted = spec.replicas.unwrap_or(1);
    let strategy = spec.update_strategy.unwrap_or_default();
    let partition = strategy.rolling_update.and_then(|rolling| rolling.partition).unwrap_or(0);
    let to_update = if strategy.type_.as_deref() == Some("OnDelete") { 0 } else { wanted.saturating_sub(partition) };
    if wanted <= 0 {
        Some("is scaled to zero".into())
    } else if status.observed_generation < set.metadata.generation {
        Some(NOT_BEGUN.into())
    } else {
        shortfall(status.updated_replicas, to_update, "updated")
            .or_else(|| shortfall(status.ready_replicas, wanted, "ready"))
    }
}

fn unfinished_job(job: &Job) -> Option<String> {
    let conditions = job.status.clone().and_then(|status| status.conditions).unwrap_or_default();
    let holding = |type_| conditions.iter().find(|found| found.type_ == type_ && found.status == "True").cloned();
    match (holding("Complete"), holding("Failed")) {
        (Some(_), _) => None,
        (_, Some(JobCondition { reason, message, .. })) => Some(format!("has failed ({})", Cause { reason, message })),
        _ => Some("has not completed".into()),
    }
}

fn shortfall(count: Option<i32>, wanted: i32, state: &str) -> Option<String> {
    let count = count.unwrap_or(0);
    (count < wanted).then(|| format!("has {count} of {wanted} pods {state}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_finished_rollout_with_a_pod_is_ready() {
        for (wanted, observed, all, updated, available, expected) in [
            (2, 5, 2, 2, 2, None),
            (0, 5, 0, 0, 0, Some("is scaled to zero")),
            (1, 4, 1, 1, 1, Some("has not begun its rollout")),
            (2, 5, 2, 1, 2, Some("has 1 of 2 pods updated")),
            (1, 5, 2, 1, 1, Some("still has old pods")),
            (2, 5, 2, 2, 1, Some("has 1 of 2 pods available")),
        ] {
            let status = json!({
                "observedGeneration": observed, "replicas": all, "updatedReplicas": updated,
                "readyReplicas": available, "availableReplicas": available,
            });
            let deployment = json!({"metadata": {"generation": 5}, "spec": {"replicas": wanted}, "status": status});
            assert_eq!(unfinished_rollout(&serde_json::from_value(deployment).unwrap()).as_deref(), expected);
        }
    }

    #[test]
    fn each_other_kind_is_judged_by_its_own_status() {
        let daemons = |updated, ready| {
            json!({
                "observedGeneration": 5, "desiredNumberScheduled": 3, "updatedNumberScheduled": updated,
                "numberReady": ready, "numberAvailable": ready,
            })
        };
        let set = |updated, ready| json!({"observedGeneration": 5, "updatedReplicas": updated, "readyReplicas": ready});
        let job = |type_| json!({"conditions": [{"type": type_, "status": "True", "reason": "Why"}]});
        let partitioned = json!({"replicas": 3, "updateStrategy": {"rollingUpdate": {"partition": 2}}});
        for (kind, spec, status, expected) in [
            ("DaemonSet", json!({}), json!({}), Some(NOT_BEGUN)),
            ("DaemonSet", json!({}), daemons(1, 3), Some("has 1 of 3 pods updated")),
            ("DaemonSet", json!({}), daemons(3, 0), Some("has 0 of 3 pods available")),
            ("DaemonSet", json!({"updateStrategy": {"type": "OnDelete"}}), daemons(0, 3), None),
            ("DaemonSet", json!({}), json!({"observedGeneration": 5}), None),
            ("StatefulSet", json!({"replicas": 3}), set(1, 3), Some("has 1 of 3 pods updated")),
            ("StatefulSet", json!({"replicas": 3}), set(3, 2), Some("has 2 of 3 pods ready")),
            ("StatefulSet", partitioned, set(1, 3), None),
            ("Job", json!({}), json!({"active": 1}), Some("has not completed")),
            ("Job", json!({}), job("Failed"), Some("has failed (Why)")),
            ("Job", json!({}), job("Complete"), None),
        ] {
            let api_version = if kind == "Job" { "batch/v1" } else { "apps/v1" };
            let live = json!({
                "apiVersion": api_version, "kind": kind, "metadata": {"generation": 5}, "spec": spec, "status": status,
            });
            assert_eq!(unready(&serde_json::from_value(live.clone()).unwrap()).as_deref(), expected, "{live}");
        }
    }
}
