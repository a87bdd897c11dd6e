//! Why a workload is not ready, as its pods tell. They are watched only for as long as it is not.

use std::fmt;

use dsc_operator_api::{Reason, status::DEPLOYMENTS};
use k8s_openapi::{
    api::core::v1::{ConfigMap, ContainerStatus, Pod, Secret},
    apimachinery::pkg::apis::meta::v1::LabelSelector,
};
use kube::{
    ResourceExt,
    api::{DynamicObject, GroupVersionKind},
    core::Selector,
};
use serde::Deserialize;

use crate::{
    Condition,
    apply::{Outcome, Outcomes},
    cache::{Query, View},
    json::JsonExt,
    object::{MetaExt, ObjectKey, gvk},
    workload,
};

/// The reasons of a container that is waiting in the ordinary course of a start.
const STARTING: [&str; 2] = ["ContainerCreating", "PodInitializing"];
/// The limit on what is quoted from a crashed container's termination message.
const MAX_MESSAGE_BYTES: usize = 300;

/// Why a pod does not run. It prints as a part of a sentence.
pub struct Trouble {
    message: String,
    /// The node cannot pull one of the pod's images.
    pub is_image_pull: bool,
}

impl From<String> for Trouble {
    fn from(message: String) -> Self {
        Self { message, is_image_pull: false }
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// One condition for each workload whose trouble has a known cause. Pods that cannot be read name none.
pub(crate) fn conditions(view: &View, outcomes: &Outcomes) -> Vec<Condition> {
    let applied = outcomes.iter().filter_map(|(key, outcome)| match outcome {
        Outcome::Done(live) if workload::unready(live).is_some() => Some((key, &**live)),
        _ => None,
    });
    let condition = |(key, live): (&ObjectKey, &DynamicObject)| {
        let cause = cause(view, live).map(|trouble| trouble.message);
        let condition = match (workload::is_past_deadline(live), cause) {
            (false, cause) => Condition::waiting(Reason::DeploymentsNotReady, format!("{}: {}", key.name, cause?)),
            (true, cause) => {
                let cause = cause.unwrap_or("its rollout has passed its deadline".into());
                Condition::stalled(Reason::ProgressDeadlineExceeded, format!("{}: {cause}", key.name))
            }
        };
        Some(condition.with_type(DEPLOYMENTS))
    };
    applied.filter_map(condition).collect()
}

/// What keeps the pods of a workload from running, if that is known.
pub fn cause(view: &View, workload: &DynamicObject) -> Option<Trouble> {
    pods(view, workload)?
        .iter()
        .find_map(|pod| pod_trouble(pod).or_else(|| missing_mount(view, pod).map(Trouble::from)))
}

/// The newest first, as they are of the revision that is being rolled out.
fn pods(view: &View, workload: &DynamicObject) -> Option<Vec<Pod>> {
    let selector = Selector::try_from(LabelSelector::deserialize(workload.data.at("/spec/selector")).ok()?).ok()?;
    let fields = &["/status", "/spec/volumes", "/metadata/creationTimestamp", "/metadata/deletionTimestamp"];
    let query =
        selector.into_iter().fold(Query::all(), Query::selecting).within(workload.metadata.namespace.as_deref());
    let mut pods = view.list::<Pod>(query.keeping(fields)).unwrap_or_default();
    pods.retain(|pod| !pod.is_terminating());
    pods.sort_by_key(|pod| std::cmp::Reverse(pod.creation_timestamp()));
    Some(pods)
}

/// Why the pod does not run, if its status tells. The words stay the same from one of the kubelet's tries to the next,
/// so that our status is not rewritten each time.
pub fn trouble(pod: &Pod) -> Option<String> {
    pod_trouble(pod).map(|trouble| trouble.message)
}

fn pod_trouble(pod: &Pod) -> Option<Trouble> {
    let status = pod.status.as_ref()?;
    let mut conditions = status.conditions.iter().flatten();
    if let Some(unfit) = conditions.find(|found| found.type_ == "PodScheduled" && found.status == "False") {
        let why = unfit.message.as_deref().or(unfit.reason.as_deref()).unwrap_or_default();
        // The scheduler goes on to say why preemption would not help.
        return Some(format!("its pod fits no node: {}", why.split(". ").next().unwrap_or_default()).into());
    }
    let containers = status.init_container_statuses.iter().chain(&status.container_statuses).flatten();
    containers.filter(|container| !container.ready).find_map(container_trouble)
}

fn container_trouble(ContainerStatus { name, image, state, last_state, .. }: &ContainerStatus) -> Option<Trouble> {
    let waiting = state.as_ref().and_then(|state| state.waiting.as_ref());
    let reason = waiting.and_then(|waiting| waiting.reason.as_deref()).filter(|reason| !STARTING.contains(reason));
    let end = [state, last_state].into_iter().flatten().find_map(|state| state.terminated.as_ref());
    match (reason, end.filter(|end| end.exit_code != 0)) {
        (Some("ErrImagePull" | "ImagePullBackOff" | "ErrImageNeverPull" | "InvalidImageName"), _) => {
            Some(Trouble { message: format!("the image {image} cannot be pulled"), is_image_pull: true })
        }
        (None | Some("CrashLoopBackOff"), Some(end)) => {
            let last_line = end.message.as_deref().and_then(|text| text.lines().rfind(|line| !line.trim().is_empty()));
            let why = last_line.or(end.reason.as_deref()).unwrap_or_default().trim();
            let why = &why[..why.floor_char_boundary(MAX_MESSAGE_BYTES)];
            Some(format!("the container {name} crashed with status {}: {why}", end.exit_code).into())
        }
        (Some(reason), _) => {
            let why = waiting.and_then(|waiting| waiting.message.as_deref()).unwrap_or(reason);
            Some(format!("the container {name} cannot start: {why}").into())
        }
        (None, None) => None,
    }
}

/// Whether the pod takes requests.
pub fn is_ready(pod: &Pod) -> bool {
    let mut conditions = pod.status.iter().flat_map(|status| status.conditions.iter().flatten());
    !pod.is_terminating() && conditions.any(|found| found.type_ == "Ready" && found.status == "True")
}

/// The Secrets and ConfigMaps without which a pending pod cannot start. The kubelet tells of a missing one only in Events.
pub fn awaited_mounts(pod: &Pod) -> Vec<(GroupVersionKind, &str)> {
    let is_pending = pod.status.as_ref().is_some_and(|status| status.phase.as_deref() == Some("Pending"));
    let volumes = pod.spec.iter().filter(|_| is_pending).flat_map(|spec| spec.volumes.iter().flatten());
    let mounts = volumes.filter_map(|volume| match (&volume.secret, &volume.config_map) {
        (Some(secret), _) => Some((gvk::<Secret>(), secret.secret_name.as_deref()?, secret.optional)),
        (_, Some(config)) => Some((gvk::<ConfigMap>(), config.name.as_str(), config.optional)),
        _ => None,
    });
    mounts.filter(|(.., optional)| *optional != Some(true)).map(|(gvk, name, _)| (gvk, name)).collect()
}

pub fn missing(mount: &ObjectKey) -> String {
    format!("its pod mounts {mount}, which does not exist")
}

fn missing_mount(view: &View, pod: &Pod) -> Option<String> {
    let namespace = pod.metadata.namespace.as_deref();
    awaited_mounts(pod).into_iter().find_map(|(gvk, name)| {
        let found = view.find_dynamic(&gvk, Query::all().within(namespace).named(name).keeping(&[]), namespace, name);
        (found == Ok(None)).then(|| missing(&ObjectKey::from_gvk(&gvk, namespace, name)))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_trouble_is_named_and_an_ordinary_start_is_not() {
        let container = |state, last| json!({"containerStatuses": [{"name": "c", "image": "i:1", "state": state, "lastState": last}]});
        let waiting = |reason| json!({"waiting": {"reason": reason, "message": "secret \"s\" not found"}});
        let crash = json!({"terminated": {"exitCode": 2, "reason": "Error", "message": "starting\nno config\n"}});
        let unfit = json!({"type": "PodScheduled", "status": "False", "message": "0/1 nodes fit. preemption: no"});
        for (status, expected) in [
            (container(waiting("ContainerCreating"), json!({})), None),
            (container(json!({"terminated": {"exitCode": 0}}), json!({})), None),
            (container(waiting("ImagePullBackOff"), json!({})), Some("the image i:1 cannot be pulled")),
            (
                container(waiting("CrashLoopBackOff"), crash.clone()),
                Some("the container c crashed with status 2: no config"),
            ),
            (container(json!({"running": {}}), crash), Some("the container c crashed with status 2: no config")),
            (
                container(waiting("CreateContainerConfigError"), json!({})),
                Some("the container c cannot start: secret \"s\" not found"),
            ),
            (json!({"conditions": [unfit]}), Some("its pod fits no node: 0/1 nodes fit")),
        ] {
            assert_eq!(trouble(&serde_json::from_value(json!({"status": status})).unwrap()).as_deref(), expected);
        }
    }
}
