//! Moving a component's objects into the applications namespace, and labelling them as upstream does.

use serde_json::Value;

use super::{CRD, Manifest};
use crate::object::{Object, set};

/// Every object but a CRD gets `namespace`, since only the cluster knows which kinds have none. Namespaces are dropped:
/// a component never owns one. Like upstream, this leaves alone a namespace that is part of a longer text.
pub fn place(manifests: &mut Vec<Manifest>, namespace: &str, legacy_name: &str) {
    manifests.retain(|manifest| group_and_kind(&manifest.object) != ("", "Namespace"));
    for Manifest { object, .. } in manifests {
        object.remove(&["status"]);
        object.set_namespace(if object.is(&CRD) { "" } else { namespace });
        move_references(object, namespace);
        label(object, legacy_name);
    }
}

fn group_and_kind(object: &Object) -> (&str, &str) {
    (object.text("/apiVersion").split_once('/').map_or("", |(group, _)| group), object.text("/kind"))
}

fn move_references(object: &mut Object, namespace: &str) {
    let move_if_there = |parent: &mut Value, service: &str| {
        if let Some(field) = parent.pointer_mut(service).and_then(|service| service.get_mut("namespace")) {
            *field = namespace.into();
        }
    };
    match group_and_kind(object) {
        ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding") => {
            let accounts =
                object.items_mut("/subjects").iter_mut().filter(|subject| subject["kind"] == "ServiceAccount");
            accounts.for_each(|account| set(account, &["namespace"], namespace));
        }
        ("admissionregistration.k8s.io", "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration") => {
            object
                .items_mut("/webhooks")
                .iter_mut()
                .for_each(|webhook| move_if_there(webhook, "/clientConfig/service"));
        }
        _ if object.is(&CRD) => move_if_there(&mut object.0, "/spec/conversion/webhook/clientConfig/service"),
        _ => {}
    }
}

/// A selector cannot be changed, so taking over upstream's Deployments needs exactly these two labels in it.
fn label(object: &mut Object, legacy_name: &str) {
    let component = format!("app.opendatahub.io/{legacy_name}");
    for (key, value) in [(component.as_str(), "true"), ("app.kubernetes.io/part-of", legacy_name)] {
        object.set(&["metadata", "labels", key], value);
        if object.text("/kind") == "Deployment" {
            object.set(&["spec", "selector", "matchLabels", key], value);
            object.set(&["spec", "template", "metadata", "labels", key], value);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn placed(text: &str) -> Vec<Object> {
        let objects = crate::yaml::objects(text).unwrap();
        let mut manifests = objects.into_iter().map(|object| Manifest { object, versions: None }).collect();
        place(&mut manifests, "apps", "model-mesh");
        manifests.into_iter().map(|manifest| manifest.object).collect()
    }

    #[test]
    fn a_deployment_is_moved_and_labelled_and_a_namespace_is_dropped() {
        let objects = placed(
            "{apiVersion: v1, kind: Namespace, metadata: {name: old}}\n---\n\
             {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: old, labels: null}, status: {}}",
        );
        let labels = json!({"app.opendatahub.io/model-mesh": "true", "app.kubernetes.io/part-of": "model-mesh"});
        let expected = json!({
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"namespace": "apps", "labels": labels},
            "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}},
        });
        assert_eq!(objects, [Object(expected)]);
    }

    #[test]
    fn service_accounts_and_webhook_services_follow() {
        let objects = placed(
            "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\n\
             subjects: [{kind: ServiceAccount}, {kind: ServiceAccount, namespace: old}, {kind: Group}, 7]\n---\n\
             apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingWebhookConfiguration\n\
             webhooks: [{clientConfig: {service: {namespace: old}}}, {clientConfig: {url: u}}]\n---\n\
             apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {namespace: old}\n\
             spec: {conversion: {webhook: {clientConfig: {service: {namespace: old}}}}}",
        );
        let account = json!({"kind": "ServiceAccount", "namespace": "apps"});
        assert_eq!(objects[0].0["subjects"], json!([account, account, {"kind": "Group"}, 7]));
        let moved = json!({"clientConfig": {"service": {"namespace": "apps"}}});
        assert_eq!(objects[1].0["webhooks"], json!([moved, {"clientConfig": {"url": "u"}}]));
        assert_eq!(objects[2].at("/spec/conversion/webhook"), &moved);
        assert_eq!(objects[2].namespace(), "");
    }
}
