//! Whatever a status holds, nothing is called ready that is not.

use dsc_operator_engine::{readiness::Readiness, workload::unfinished_rollout};
use k8s_openapi::api::apps::v1::Deployment;
use proptest::{option, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{from_value, json};

fn number() -> impl Strategy<Value = Option<i32>> {
    option::weighted(0.9, prop_oneof![4 => Just(1), 1 => select(&[i32::MIN, -1, 0, 2, i32::MAX][..])])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1564), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_prerequisite_is_ready_only_for_its_present_spec(
        observed in number(),
        type_ in "Ready|Other",
        holds in "True|False|Unknown|",
    ) {
        let resource: Deployment = from_value(json!({"metadata": {"generation": 1}}))?;
        let status = from_value(json!({"observedGeneration": observed, "conditions": [{"type": type_, "status": holds}]}))?;
        let is_ready = observed == Some(1) && type_ == "Ready" && holds == "True";
        prop_assert_eq!(Readiness::of_current_resource(&resource, &status, &[]).is_ready(), is_ready);
    }

    #[test]
    fn a_rolled_out_deployment_has_a_pod_of_its_present_generation(numbers in prop::array::uniform7(number())) {
        let [generation, observed, wanted, all, updated, ready, available] = numbers;
        let status = json!({
            "observedGeneration": observed, "replicas": all, "updatedReplicas": updated,
            "readyReplicas": ready, "availableReplicas": available,
        });
        let deployment = json!({"metadata": {"generation": generation}, "spec": {"replicas": wanted}, "status": status});
        if unfinished_rollout(&from_value(deployment)?).is_none() {
            prop_assert!(available >= Some(1) && observed.unwrap_or(0) >= generation.unwrap_or(0));
        }
    }
}
