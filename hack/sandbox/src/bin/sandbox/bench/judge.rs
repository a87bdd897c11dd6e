//! The one test of readiness that every operator is held to, from outside.

use std::{
    collections::HashMap,
    sync::mpsc,
    time::{Duration, Instant},
};

use anyhow::Result;
use sandbox::{
    Change, Object, Sandbox,
    kinds::{DEPLOYMENT, DSC, KNATIVE_SERVING},
};

const APPLICATIONS: &str = "opendatahub";
const KSERVE: &str = "kserve-controller-manager";

pub struct Finish {
    /// `None` if the test did not pass within the limit.
    pub time: Option<Duration>,
    /// When the DataScienceCluster said Ready, if that was too soon.
    pub early_claim: Option<Duration>,
}

/// From the start of `cause` until the DataScienceCluster, Knative and every Deployment are ready at once.
pub fn time_to_ready(sandbox: &Sandbox, limit: Duration, cause: impl FnOnce() -> Result<()>) -> Result<Finish> {
    let start = Instant::now();
    cause()?;
    // Only now is Knative's kind sure to be served, and the state before the cause gone.
    let (sender, changes) = mpsc::channel();
    let watch = |kind| {
        let sender = sender.clone();
        sandbox.watch(kind, move |change| drop(sender.send((start.elapsed(), change))))
    };
    let _watches = [watch(DEPLOYMENT)?, watch(KNATIVE_SERVING)?, watch(DSC)?];

    let mut platform = Platform::default();
    while let Some(Ok((at, change))) = limit.checked_sub(start.elapsed()).map(|left| changes.recv_timeout(left)) {
        if let Some(finish) = platform.note(at, change) {
            return Ok(finish);
        }
    }
    Ok(Finish { time: None, early_claim: platform.first_claim.map(|(at, _)| at) })
}

#[derive(Default)]
struct Platform {
    objects: HashMap<String, Object>,
    /// The time and revision at which the DataScienceCluster first said Ready.
    first_claim: Option<(Duration, u64)>,
}

impl Platform {
    fn note(&mut self, at: Duration, change: Change) -> Option<Finish> {
        match change {
            Change::Applied(object) if object.id().kind == DEPLOYMENT && object.namespace() != APPLICATIONS => {}
            Change::Applied(object) => {
                if object.id().kind == DSC && object.is_ready() {
                    self.first_claim.get_or_insert((at, revision(&object)));
                }
                self.objects.insert(object.id().to_string(), object);
            }
            Change::Deleted(object) => drop(self.objects.remove(&object.id().to_string())),
        }
        let (claimed_at, claim) = self.first_claim.filter(|_| self.is_ready())?;
        let was_early = self.objects.values().any(|object| object.id().kind != DSC && revision(object) > claim);
        Some(Finish { time: Some(at), early_claim: was_early.then_some(claimed_at) })
    }

    fn is_ready(&self) -> bool {
        let has = |kind| self.objects.values().any(|object| object.id().kind == kind);
        has(DSC)
            && has(KNATIVE_SERVING)
            && self.objects.contains_key(&DEPLOYMENT.at(APPLICATIONS, KSERVE).to_string())
            && self
                .objects
                .values()
                .all(|it| if it.id().kind == DEPLOYMENT { is_rolled_out(it) } else { it.is_ready() })
    }
}

fn is_rolled_out(deployment: &Object) -> bool {
    let count = |pointer| deployment.at(pointer).as_u64().unwrap_or_default();
    deployment.is_current() && count("/status/availableReplicas") == count("/spec/replicas")
}

/// Watches overtake each other. The sandbox has one etcd, so its resource versions give the true order.
fn revision(object: &Object) -> u64 {
    object.version().parse().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use sandbox::Id;
    use serde_json::json;

    use super::*;

    const CLAIM: Id = DSC.named("default-dsc");
    const KNATIVE: Id = KNATIVE_SERVING.at("knative-serving", "knative-serving");
    const POD: Id = DEPLOYMENT.at(APPLICATIONS, KSERVE);
    const OTHER: Id = DEPLOYMENT.at(APPLICATIONS, "dashboard");

    /// One event a second, each with its revision and readiness. The result is the finish and any early claim.
    fn judge(events: &[(Id, u64, bool)]) -> Option<(u64, Option<u64>)> {
        let mut platform = Platform::default();
        let finish = (0..).zip(events).find_map(|(second, (id, revision, is_ready))| {
            let ready = json!({"type": "Ready", "status": if *is_ready { "True" } else { "False" }});
            let object = id.with(json!({
                "metadata": {"generation": 1, "resourceVersion": revision.to_string()},
                "spec": {"replicas": 1},
                "status": {"observedGeneration": 1, "availableReplicas": u8::from(*is_ready), "conditions": [ready]},
            }));
            platform.note(Duration::from_secs(second), Change::Applied(object))
        })?;
        Some((finish.time?.as_secs(), finish.early_claim.map(|at| at.as_secs())))
    }

    #[test]
    fn a_claim_is_not_enough() {
        assert_eq!(judge(&[(POD, 1, true), (CLAIM, 2, true)]), None);
        assert_eq!(judge(&[(KNATIVE, 1, true), (CLAIM, 2, true)]), None);
        assert_eq!(judge(&[(KNATIVE, 1, true), (POD, 2, true), (OTHER, 3, false), (CLAIM, 4, true)]), None);
        assert_eq!(judge(&[(KNATIVE, 1, true), (POD, 2, true), (CLAIM, 3, true)]), Some((2, None)));
    }

    #[test]
    fn a_claim_is_early_by_the_order_of_writes_and_not_of_arrival() {
        assert_eq!(judge(&[(POD, 1, true), (CLAIM, 2, true), (KNATIVE, 3, true)]), Some((2, Some(1))));
        assert_eq!(judge(&[(POD, 1, true), (CLAIM, 3, true), (KNATIVE, 2, true)]), Some((2, None)));
    }
}
