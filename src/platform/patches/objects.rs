//! Reads the DSCInitialization's patches, and applies them to the objects of a plan.

use dsc_operator_api::{
    dsci::DSCInitialization,
    patches::{ObjectPatch, Target},
};
use dsc_operator_engine::{Class, digest, json::pointer, object::gvk, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::ConfigMap};
use serde_json::Value;

use super::merge;
use crate::platform::dsci_in_force;

/// Annotation of a pod: the digest of the patched ConfigMaps, as it may have read them only when it started.
const CONFIGURATION: &str = "dsc-operator.opendatahub.io/patched-configuration";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The patches of the DSCI that is in force.
pub fn read(view: &View) -> Fact<Vec<ObjectPatch>> {
    let Some(dsci) = dsci_in_force(view)? else { return Ok(Vec::new()) };
    if dsci.spec.patches.is_empty() {
        return Ok(Vec::new());
    }
    let fields = &["/spec/patches", "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration"];
    let annotated = view.find::<DSCInitialization>(Query::all().keeping(fields), None, &dsci.name_any())?;
    let Some(annotated) = annotated.filter(|annotated| annotated.spec.patches == dsci.spec.patches) else {
        let message = format!("a change of the {}'s patches is on its way", gvk::<DSCInitialization>().kind);
        return Err(Failure::new(Class::NotFound, message));
    };
    let applied = annotated.annotation(LAST_APPLIED).and_then(|text| serde_json::from_str::<Value>(text).ok());
    Ok(with_their_nulls(dsci.spec.patches, applied.unwrap_or_default().items("/spec/patches")))
}

/// A client-side `kubectl apply` drops every null from what is stored. They survive in its record of the `applied` file.
fn with_their_nulls(mut stored: Vec<ObjectPatch>, applied: &[Value]) -> Vec<ObjectPatch> {
    for (stored, applied) in stored.iter_mut().zip(applied) {
        let mut pruned = applied["patch"].clone();
        merge::remove_where(&mut pruned, &Value::is_null);
        if let Some(whole) = applied["patch"].as_object().filter(|_| pruned.as_object() == Some(&stored.patch)) {
            stored.patch = whole.clone();
        }
    }
    stored
}

/// Fails on a patch that cannot be applied to its object.
pub fn apply(objects: &mut [Desired], patches: &[ObjectPatch]) -> Result<(), Condition> {
    let mut configuration = String::new();
    for (index, ObjectPatch { target, patch }) in patches.iter().enumerate() {
        let patch = Value::Object(patch.clone());
        for desired in objects.iter_mut().filter(|desired| hits(target, &desired.object.key())) {
            if desired.object.is::<Deployment>() {
                pin(desired, &patch);
            }
            merge::into(desired, &patch).map_err(|fault| {
                let message = format!("the DSCInitialization's patches[{index}], of {target}, {fault}");
                Condition::stalled(Reason::InvalidSpec, message)
            })?;
            if desired.object.is::<ConfigMap>() && !patch["data"].is_null() {
                configuration += &patch["data"].to_string();
            }
        }
    }
    if !configuration.is_empty() {
        for Desired { object, .. } in objects.iter_mut().filter(|desired| desired.object.is::<Deployment>()) {
            object.data.set(&pointer("/spec/template/metadata/annotations", CONFIGURATION), digest::of(&configuration));
        }
    }
    Ok(())
}

pub fn hits(Target { kind, name, namespace }: &Target, key: &ObjectKey) -> bool {
    key.kind == *kind && key.name == *name && (namespace.is_none() || key.namespace == *namespace)
}

/// Says that the patch's values are no edit of a user's, so that they are enforced, and undone when the patch goes.
fn pin(Desired { object, pinned, .. }: &mut Desired, patch: &Value) {
    const POD: &str = "/spec/template/spec";
    pinned.extend(patch.pointer("/spec/replicas").map(|_| "replicas".into()));
    let sized = patch.at(POD).items("/containers").iter().filter(|container| container.get("resources").is_some());
    pinned.extend(sized.map(|container| format!("resources/{}", container.text("/name"))));
    let fields = patch.at(POD).as_object().into_iter().flatten();
    let added = fields.filter(|(field, _)| object.data.at(POD)[field].is_null());
    pinned.extend(added.map(|(field, _)| format!("{POD}/{field}")));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn patched(patch: Value) -> Result<Desired, Condition> {
        let containers = json!([{"name": "a", "args": ["-x"], "env": [{"name": "A"}, {"name": "B"}]}, {"name": "b"}]);
        let spec = json!({"replicas": 1, "template": {"spec": {"containers": containers}}});
        let web = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec});
        let patches = json!([{"target": {"kind": "Deployment", "name": "web"}, "patch": patch}]);
        let mut objects = [Desired::new(serde_json::from_value(web).unwrap())];
        apply(&mut objects, &serde_json::from_value::<Vec<_>>(patches).unwrap()).map(|()| objects[0].clone())
    }

    fn of_containers(containers: Value) -> Value {
        json!({"spec": {"template": {"spec": {"containers": containers}}}})
    }

    #[test]
    fn named_things_are_merged_removed_or_replaced() {
        let containers =
            |patch| patched(of_containers(patch)).unwrap().object.data.at("/spec/template/spec/containers").clone();
        let env = json!([{"name": "A", "$patch": "delete"}, {"name": "C", "value": null}]);
        assert_eq!(
            containers(json!([{"name": "a", "args": null, "env": env}])),
            json!([{"name": "a", "env": [{"name": "B"}, {"name": "C"}]}, {"name": "b"}])
        );
        assert_eq!(containers(json!([{"$patch": "replace"}, {"name": "c"}])), json!([{"name": "c"}]));
        assert_eq!(containers(json!([{"name": "a", "args": {"$patch": "delete"}}]))[0].get("args"), None);
    }

    #[test]
    fn a_broken_patch_is_named_with_its_fault() {
        for (patch, fault) in [
            (json!({"metadata": {"name": "other"}}), "may not change metadata.name"),
            (json!({"metadata": null}), "may not change metadata"),
            (json!({"metadata": {"$patch": "delete"}}), "may not change metadata"),
            (json!({"metadata": {"ownerReferences": []}}), "may not change metadata.ownerReferences"),
            (json!({"kind": "Job"}), "may not change kind"),
            (json!({"metadata": {"labels": {"platform.opendatahub.io/part-of": "x"}}}), "part-of"),
            (json!({"metadata": {"annotations": {"opendatahub.io/managed": "false"}}}), "managed"),
            (json!({"metadata": {"labels": {"a": 1}}}), "labels and annotations"),
            (json!({"spec": 5}), "must have a map at spec"),
            (of_containers(json!({"name": "a"})), "must have a list at spec.template.spec.containers"),
            (of_containers(json!([{"name": "a", "args": "-y"}])), "containers[a].args"),
            (json!({"spec": {"$patch": "merge"}}), "$patch"),
            (json!({"$patch": "delete"}), "$patch"),
        ] {
            let message = patched(patch).unwrap_err().message;
            assert!(message.contains("patches[0], of Deployment web") && message.contains(fault), "{message}");
        }
    }

    #[test]
    fn kubectls_record_gives_nulls_back_only_while_it_is_current() {
        let stored = |patch: Value| ObjectPatch { patch: serde_json::from_value(patch).unwrap(), ..Default::default() };
        let applied = [json!({"patch": {"a": [{"b": null}]}})];
        assert_eq!(with_their_nulls(vec![stored(json!({"a": [{}]}))], &applied), [stored(json!({"a": [{"b": null}]}))]);
        assert_eq!(with_their_nulls(vec![stored(json!({"a": 1}))], &applied), [stored(json!({"a": 1}))]);
    }
}
