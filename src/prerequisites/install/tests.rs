use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use super::{
    lifecycle::{Facts, Installer},
    presence::{Presence, Theirs, User},
    *,
};
use crate::{
    platform::snapshots::assert_plan,
    prerequisites::{
        knative::KnativeServing,
        table::{CLUSTER_WIDE, ROW},
    },
};

fn user(version: &str, is_theirs: bool) -> User {
    User {
        key: ObjectKey::new::<KnativeServing>(Some("a"), "b"),
        is_theirs,
        version: Some(version.into()),
        is_pinned: false,
    }
}

#[test]
fn a_subscription_takes_the_specs_catalog_channel_and_approval() {
    let settings = json!({"name": "serverless-operator", "source": "mirror", "channel": "stable-1.37", "installPlanApproval": "Manual"});
    let spec = serde_json::from_value(json!({"subscriptions": [{"name": "servicemeshoperator"}, settings]})).unwrap();
    let installer = Some(Installer::Olm { lacks_group: true, readiness: None });
    let facts = Facts { is_needed: true, presence: Presence::default(), recorded: None, installer };
    assert_plan!(lifecycle::plan(&KNATIVE, &spec, &facts).0);
}

#[test]
fn a_removal_waits_for_our_resources_and_yields_to_anyone_elses() {
    let finalize = |users, theirs| lifecycle::finalize(&KNATIVE, &Presence { users, theirs, ..Presence::default() });
    assert_eq!(finalize(vec![], None), Plan::default());
    assert_eq!(finalize(vec![user("", false)], None).keep, [Selection::All]);
    let shared = finalize(vec![user("", true), user("", false)], None);
    assert_eq!((shared.keep, shared.orphan), (vec![], vec![Selection::Label(ROW, KNATIVE.name)]));

    let key = ObjectKey::new::<k8s_openapi::api::apps::v1::Deployment>(Some("elsewhere"), KNATIVE.name);
    let replaced = finalize(vec![user("", false)], Some(Theirs { key, readiness: Readiness::Ready(String::new()) }));
    assert_eq!((replaced.keep, replaced.orphan), (vec![], vec![Selection::Label(CLUSTER_WIDE, KNATIVE.name)]));
}

#[test]
fn a_pinned_knative_stays_for_as_long_as_its_operator_carries_it() {
    let why = |running| chart::skipped_version(&KNATIVE, "1.22.1", &[User { is_pinned: true, ..user(running, false) }]);
    assert_eq!(["1.19.8", "1.22.0"].map(why), [None, None]);
    for running in ["1.18.2", "1.23.0"] {
        assert!(why(running).unwrap().contains(&format!("does not carry {running}")));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(22), ..ProptestConfig::default() })]

    #[test]
    fn no_minor_version_is_skipped(pinned in 15u32..25, running in 15u32..25, patch in 0..20, noise in "\\PC{0,12}") {
        let users = [user(&format!("x{noise}"), true), user(&format!("1.{running}.{patch}"), false)];
        let why = chart::skipped_version(&KNATIVE, &format!("1.{pinned}.1"), &users);
        prop_assert_eq!(why.is_some(), pinned.abs_diff(running) > 1);
        let next = if pinned > running { running + 1 } else { running - 1 };
        let names_the_next = why.is_none_or(|why| why.contains(&format!("to 1.{next} first")));
        prop_assert!(names_the_next);
    }
}
