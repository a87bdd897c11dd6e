//! Carries the configuration of a Kueue that ran from manifests over to the Kueue operator's own form.

use std::collections::BTreeSet;

use dsc_operator_engine::{
    external_kinds,
    json::{items, pointer},
    prelude::*,
};
use serde_json::{Value, json};

external_kinds! {
    pub Kueue("kueue.openshift.io", "v1", "kueues");
}

/// The only name that the Kueue operator accepts.
pub const NAME: &str = "cluster";

const ALWAYS: [&str; 6] = ["Deployment", "Pod", "PyTorchJob", "RayCluster", "RayJob", "StatefulSet"];
const FRAMEWORKS: [(&str, &str); 14] = [
    ("batch/job", "BatchJob"),
    ("deployment", "Deployment"),
    ("jobset.x-k8s.io/jobset", "JobSet"),
    ("kubeflow.org/mpijob", "MPIJob"),
    ("kubeflow.org/paddlejob", "PaddleJob"),
    ("kubeflow.org/pytorchjob", "PyTorchJob"),
    ("kubeflow.org/tfjob", "TFJob"),
    ("kubeflow.org/xgboostjob", "XGBoostJob"),
    ("leaderworkerset.x-k8s.io/leaderworkerset", "LeaderWorkerSet"),
    ("pod", "Pod"),
    ("ray.io/raycluster", "RayCluster"),
    ("ray.io/rayjob", "RayJob"),
    ("statefulset", "StatefulSet"),
    ("workload.codeflare.dev/appwrapper", "AppWrapper"),
];

pub fn resource(old: &Value) -> DynamicObject {
    Kueue::manifest(cluster_scoped(NAME), json!({"managementState": "Managed", "config": for_operator(old)}))
}

fn for_operator(old: &Value) -> Value {
    let names = |key: &str| items(&old["integrations"][key]).iter().filter_map(Value::as_str);
    let renamed =
        |key| names(key).filter_map(|old| FRAMEWORKS.iter().find(|(name, _)| *name == old)).map(|(_, new)| *new);
    let lists: [(_, BTreeSet<_>); 3] = [
        ("frameworks", renamed("frameworks").chain(ALWAYS).collect()),
        ("externalFrameworks", renamed("externalFrameworks").collect()),
        ("labelKeys", names("labelKeys").collect()),
    ];
    let mut config = Value::Null;
    for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        config.set(&pointer("/integrations", key), json!(list));
    }
    if let Some(without_name) = old["manageJobsWithoutQueueName"].as_bool() {
        config.set("/workloadManagement/labelPolicy", if without_name { "None" } else { "QueueName" });
    }
    let waiting = &old["waitForPodsReady"];
    if waiting["enable"] == true {
        let admission = if waiting["blockAdmission"] == true { "Sequential" } else { "Parallel" };
        config.set("/gangScheduling", json!({"policy": "ByWorkload", "byWorkload": {"admission": admission}}));
        waiting.get("timeout").inspect(|&timeout| config.set("/gangScheduling/byWorkload/timeout", timeout.clone()));
    }
    match &old["fairSharing"] {
        Value::Null => {}
        sharing if sharing["enable"] == true => {
            config.set("/preemption", json!({"preemptionPolicy": "FairSharing", "fairSharing": sharing}))
        }
        _ => config.set("/preemption/preemptionPolicy", "Classical"),
    }
    config
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_an_earlier_kueue_only_the_usual_frameworks_are_set() {
        assert_eq!(for_operator(&Value::Null), json!({"integrations": {"frameworks": ALWAYS}}));
    }

    #[test]
    fn settings_are_carried_over_and_unknown_frameworks_dropped() {
        let config = for_operator(&json!({
            "integrations": {"frameworks": ["batch/job", "example.com/other"]},
            "manageJobsWithoutQueueName": true,
            "waitForPodsReady": {"enable": true, "blockAdmission": false},
            "fairSharing": {"enable": false},
        }));
        assert_eq!(config["integrations"]["frameworks"], json!([&["BatchJob"][..], &ALWAYS].concat()));
        assert_eq!(config["workloadManagement"], json!({"labelPolicy": "None"}));
        assert_eq!(config["gangScheduling"], json!({"policy": "ByWorkload", "byWorkload": {"admission": "Parallel"}}));
        assert_eq!(config["preemption"], json!({"preemptionPolicy": "Classical"}));
    }
}
