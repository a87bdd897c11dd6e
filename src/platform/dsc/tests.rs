use dsc_operator_api::{
    ManagementState::Removed,
    status::{READY, RECONCILING, STALLED},
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::Value;

use super::*;
use crate::platform::{Definition, Request, Settings, snapshots::assert_plan};

const NAMES: [(&str, &str); 3] = [("ray", "Ray"), ("codeflare", "CodeFlare"), ("kueue", "Kueue")];

/// `state` is the type of the one condition that is true, and `observed` the generation that it speaks of.
fn child((name, kind): (&'static str, &str), request: Request<Value>, state: &str, observed: i64) -> Child {
    let ready = json!({"type": READY, "status": if state == READY { "True" } else { "False" }, "message": "as it is"});
    let conditions = [ready, json!({"type": state, "status": "True"})];
    let status = json!({"observedGeneration": observed, "conditions": conditions, "releases": [{"name": kind}]});
    let live = serde_json::from_value(json!({"metadata": {"generation": 2}, "status": status})).unwrap();
    let gvk = kube::api::GroupVersionKind::gvk("components.platform.opendatahub.io", "v1alpha1", kind);
    Child {
        definition: Definition::new(name),
        gvk,
        name,
        request,
        live: Ok(Some(live)),
        holds: Default::default(),
        initialization_digest: None,
    }
}

fn planned(children: Vec<Child>) -> Plan<DataScienceClusterDetails> {
    let dsc = DataScienceCluster::new("a", Default::default());
    let release = PlatformRelease { version: "1".into(), ..Settings::default().release() };

    plan(
        &dsc,
        &Facts {
            unknown_images: None,
            admission: None,
            uninitialized: None,
            children,
            unsupported_settings: Vec::new(),
            releases: Releases::default(),
            release,
        },
    )
}

#[test]
fn one_ready_one_stalled_and_one_removed() {
    let enabled = || Request::Enabled(Managed, json!({}));
    let children = vec![
        child(NAMES[0], enabled(), READY, 2),
        child(NAMES[1], enabled(), STALLED, 2),
        child(NAMES[2], Request::Removed, READY, 2),
    ];
    assert_plan!(planned(children));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1564), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_dsc_is_ready_exactly_if_each_enabled_component_is(
        states in prop::array::uniform3((select(vec![Managed, Removed]), select(vec![READY, READY, RECONCILING, STALLED]), 1..3i64)),
    ) {
        let request = |wanted| if wanted == Managed { Request::Enabled(Managed, json!({})) } else { Request::Removed };
        let children = NAMES.into_iter().zip(states);
        let children = children.map(|(name, (wanted, state, observed))| child(name, request(wanted), state, observed));
        let plan = planned(children.collect());
        let is_ready = states.iter().all(|&(wanted, state, observed)| wanted == Removed || (state, observed) == (READY, 2));
        prop_assert_eq!(!plan.conditions.iter().any(Condition::blocks_ready), is_ready);
        prop_assert_eq!(plan.objects.len() + plan.retired.len(), NAMES.len());
    }
}
