//! When a Deployment is ready.

use crate::object::Object;

/// What keeps the current generation from being fully rolled out with at least one pod, as the end of a sentence.
pub fn shortfall(deployment: &Object) -> Option<String> {
    let wanted = deployment.at("/spec/replicas").as_i64().unwrap_or(1);
    let [all, updated, ready, available] = ["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"]
        .map(|it| deployment.number(&format!("/status/{it}")));
    let progress = if deployment.is_terminating() {
        "is being deleted".to_owned()
    } else if wanted == 0 {
        "is scaled to zero".to_owned()
    } else if deployment.number("/status/observedGeneration") < deployment.generation() {
        return Some("has not begun its rollout".to_owned());
    } else if updated < wanted {
        format!("has {updated} of {wanted} pods updated")
    } else if all > updated {
        "still has old pods".to_owned()
    } else if ready.min(available) < wanted {
        format!("has {} of {wanted} pods available", ready.min(available))
    } else {
        return None;
    };
    let complaints = [("ReplicaFailure", "True"), ("Progressing", "False")];
    let complaint =
        complaints.iter().find_map(|(name, bad)| Some(deployment.condition(name)).filter(|it| it["status"] == *bad));
    Some(match complaint {
        Some(condition) => format!("{progress} ({})", crate::observe::verdict::says(condition)),
        None => progress,
    })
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
            let deployment =
                Object(json!({"metadata": {"generation": 5}, "spec": {"replicas": wanted}, "status": status}));
            assert_eq!(shortfall(&deployment).as_deref(), expected);
        }
    }
}
