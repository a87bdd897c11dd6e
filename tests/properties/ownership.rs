//! Whatever a live object holds, what is not ours is neither overwritten nor deleted.

use dsc_operator_engine::{
    Descriptor,
    apply::{Action, Owner, decide, decide_prune},
    object::parse_gvk,
    ownership,
    plan::YieldTo,
    prelude::*,
};
use proptest::{prelude::*, sample::select};
use serde_json::{Value, from_value, json};

use crate::inputs::damaged;

const SHARED: Policy = Policy::Shared(YieldTo::None);

fn owner() -> Owner {
    let descriptor =
        Descriptor::new(parse_gvk("components.platform.opendatahub.io/v1alpha1", "Widget"), "widget", None);
    Owner::new(descriptor, from_value(json!({"metadata": {"name": "a", "uid": "ours"}})).unwrap(), Default::default())
}

fn deployment() -> DynamicObject {
    let pod = json!({"spec": {"containers": [{"name": "manager", "resources": {"limits": {"cpu": "1"}}}]}});
    let spec = json!({"replicas": 1, "template": pod});
    from_value(
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": namespaced("apps", "a"), "spec": spec}),
    )
    .unwrap()
}

/// Those damaged objects that an API server could still hold.
fn stored(sound: Value) -> impl Strategy<Value = DynamicObject> {
    damaged(sound).prop_filter_map("its metadata is malformed", |object| from_value(object).ok())
}

/// Ours, ours but opted out, ours but claimed by Helm, Helm's, and one that was written under our manager's name.
fn live() -> impl Strategy<Value = DynamicObject> {
    let written_by = |object: DynamicObject, manager: &str| {
        let fields = json!({"f:spec": {"f:template": {"f:spec": {"f:containers": {r#"k:{"name":"manager"}"#: {}}}}}});
        let mut object = json!(object);
        object["metadata"]["managedFields"] = json!([{"manager": manager, "operation": "Apply", "fieldsV1": fields}]);
        object["metadata"]["resourceVersion"] = "7".into();
        object
    };
    let ours = owner().mark(&deployment().into());
    let opted_out = ours.clone().with_annotation(ownership::MANAGED, "false");
    let claimed = ours.clone().with_label("app.kubernetes.io/managed-by", "Helm");
    let as_widget = [ours, opted_out, claimed, deployment()].map(|object| written_by(object, "widget"));
    select([&as_widget[..], &[written_by(deployment(), "helm")]].concat()).prop_flat_map(stored)
}

fn after(action: Action, live: &DynamicObject) -> DynamicObject {
    let mut object = json!(live);
    if let Action::Patch(patch) = action {
        json_patch::merge(&mut object, &patch);
    }
    from_value(object).unwrap()
}

#[test]
fn a_restored_object_is_pruned_but_no_copy_no_mesh_and_nothing_that_was_released() {
    let mut successor = owner();
    successor.object.metadata.uid = Some("new".into());
    let ownerless = |policy, name: &str| {
        let mut object = owner().mark(&Desired::with_policy(policy, deployment()));
        (object.metadata.owner_references, object.metadata.name) = (None, Some(name.into()));
        object
    };
    assert_eq!(decide_prune(&successor, &[], &ownerless(Policy::Owned, "a")), Action::Delete);
    assert_eq!(decide_prune(&successor, &[], &ownerless(Policy::Owned, "copy")), Action::Leave);
    assert_eq!(decide_prune(&successor, &[], &ownerless(Policy::CreateOnce, "a")), Action::Leave);
    assert_eq!(decide_prune(&owner(), &[], &ownerless(Policy::Owned, "a")), Action::Leave);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn only_the_platforms_objects_are_overwritten_and_only_at_the_version_seen(
        live in live(),
        policy in select(vec![Policy::Owned, Policy::OwnedUnlessTheirs, Policy::CreateOnce, Policy::CreateAndOrphan, SHARED]),
    ) {
        let action = decide(&owner(), &Desired::with_policy(policy.clone(), deployment()), Some(&live));
        prop_assert_ne!(&action, &Action::Delete);
        if let Action::Apply(object) = action {
            prop_assert!(ownership::is_marked(&live) && live.label("app.kubernetes.io/managed-by") != Some("Helm") && !ownership::is_opted_out(&live));
            prop_assert!(!matches!(policy, Policy::CreateOnce | Policy::CreateAndOrphan));
            prop_assert_eq!(object.resource_version(), live.resource_version());
        }
    }

    #[test]
    fn what_is_to_outlive_us_stops_naming_us_as_its_owner(
        live in live(),
        policy in select(vec![Policy::CreateAndOrphan, SHARED, Policy::Namespace]),
    ) {
        let action = decide(&owner(), &Desired::with_policy(policy, deployment()), Some(&live));
        prop_assert!(!owner().owns(&after(action, &live)) || live.is_terminating());
    }

    #[test]
    fn an_object_derived_from_another_version_is_not_applied(live in live()) {
        let mut derived = deployment();
        derived.metadata.resource_version = Some("earlier".into());
        prop_assert!(!matches!(decide(&owner(), &derived.into(), Some(&live)), Action::Apply(_)));
    }

    #[test]
    fn only_what_is_provably_ours_is_deleted(live in live()) {
        let action = decide_prune(&owner(), &[], &live);
        let is_theirs = ownership::is_opted_out(&live) || ownership::is_claimed(&live, "widget", None);
        prop_assert_eq!(action == Action::Delete, (owner().owns(&live) || owner().inherits(&live)) && !is_theirs);
    }

    #[test]
    fn a_users_namespace_keeps_its_labels_and_is_never_marked_as_ours(
        live in stored(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a", "labels": {"security": "privileged"}}})),
    ) {
        let wanted = Desired::namespace("a", &[("security", "baseline"), (ownership::GENERATED_NAMESPACE, "true")]);
        let action = decide(&owner(), &wanted, Some(&live));
        prop_assert!(matches!(action, Action::Patch(_) | Action::Leave));
        let after = after(action, &live);
        prop_assert_eq!(after.label("security"), live.label("security").or(Some("baseline")));
        prop_assert_eq!((after.label(ownership::GENERATED_NAMESPACE), after.annotation(ownership::CREATED)), (None, None));
    }
}
