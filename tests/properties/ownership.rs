//! Whatever a live object holds, what is not ours is neither overwritten nor deleted.

use dsc_operator::{
    apply::{Owner, Step, decide, dismiss},
    catalog::KSERVE,
    kinds::{DEPLOYMENT, NAMESPACE},
    marks,
    object::Object,
    plan::{Desired, Policy},
    settings::Release,
};
use proptest::{prelude::*, sample::select};
use serde_json::json;

use crate::inputs::damaged;

fn owner() -> Owner {
    let mut object = KSERVE.resource().kind.object("", "default-kserve");
    object.set(&["metadata", "uid"], "ours");
    Owner { resource: KSERVE.resource(), object, release: Release::default() }
}

fn deployment() -> Object {
    let pod = json!({"spec": {"containers": [{"name": "manager", "resources": {"limits": {"cpu": "1"}}}]}});
    DEPLOYMENT.object("apps", "a").with("spec", json!({"replicas": 1, "template": pod}))
}

/// Ours, ours but opted out, and Helm's.
fn live() -> impl Strategy<Value = Object> {
    let written_by = |mut object: Object, manager: &str| {
        let fields = json!({"f:spec": {"f:template": {"f:spec": {"f:containers": {r#"k:{"name":"manager"}"#: {}}}}}});
        object.set(
            &["metadata", "managedFields"],
            json!([{"manager": manager, "operation": "Apply", "fieldsV1": fields}]),
        );
        object.set(&["metadata", "resourceVersion"], "7");
        object.0
    };
    let ours = owner().stamp(&deployment().into());
    let opted_out = ours.clone().with_annotation(marks::MANAGED, "false");
    select(vec![written_by(ours, "kserve"), written_by(opted_out, "kserve"), written_by(deployment(), "helm")])
        .prop_flat_map(damaged)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn only_the_platforms_objects_are_overwritten_and_only_at_the_version_seen(
        live in live(),
        policy in select(vec![Policy::Owned, Policy::OwnedUnlessTheirs, Policy::Seeded, Policy::CreateOnly, Policy::SHARED]),
    ) {
        let step = decide(&owner(), &Desired::new(policy, deployment()), Some(&live));
        prop_assert_ne!(&step, &Step::Delete);
        if let Step::Apply(form) = step {
            prop_assert!(marks::is_made_by_platform(&live, "kserve") && !marks::is_opted_out(&live));
            prop_assert!(!matches!(policy, Policy::Seeded | Policy::CreateOnly));
            prop_assert_eq!(form.version(), live.version());
        }
    }

    #[test]
    fn what_is_to_outlive_us_stops_naming_us_as_its_owner(
        live in live(),
        policy in select(vec![Policy::CreateOnly, Policy::SHARED, Policy::Namespace]),
    ) {
        let mut after = live.clone();
        if let Step::Patch(patch) = decide(&owner(), &Desired::new(policy, deployment()), Some(&live)) {
            json_patch::merge(&mut after.0, &patch);
        }
        prop_assert!(!owner().owns(&after) || live.is_terminating());
    }

    #[test]
    fn a_form_derived_from_another_version_is_not_applied(live in live()) {
        let mut form = deployment();
        form.set(&["metadata", "resourceVersion"], "earlier");
        prop_assert!(!matches!(decide(&owner(), &form.into(), Some(&live)), Step::Apply(_)));
    }

    #[test]
    fn only_what_names_us_as_its_owner_is_deleted(live in live()) {
        let step = dismiss(&owner(), &[], &live);
        prop_assert_eq!(step == Step::Delete, owner().owns(&live) && !marks::is_opted_out(&live));
    }

    #[test]
    fn a_users_namespace_keeps_its_labels_and_is_never_marked_as_ours(
        live in damaged(NAMESPACE.object("", "a").with_label("security", "privileged").0),
    ) {
        let wanted = Desired::namespace("a", &[("security", "baseline"), (marks::GENERATED_NAMESPACE, "true")]);
        let mut after = live.clone();
        match decide(&owner(), &wanted, Some(&live)) {
            Step::Patch(patch) => json_patch::merge(&mut after.0, &patch),
            step => prop_assert_eq!(step, Step::Leave),
        }
        prop_assert_eq!(after.label("security"), live.label("security").or(Some("baseline")));
        prop_assert_eq!((after.label(marks::GENERATED_NAMESPACE), after.annotation(marks::CREATED)), (None, None));
    }
}
