//! Moving a component's objects into the applications namespace, and labelling them as upstream does.

use dsc_operator_engine::{json::pointer, prelude::*};
use k8s_openapi::{
    api::{
        admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration},
        core::v1::Namespace,
        rbac::v1::{ClusterRoleBinding, RoleBinding},
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde_json::Value;

/// The key of the label that a component puts on the objects of its manifests.
pub fn component_label(legacy_name: &str) -> String {
    format!("app.opendatahub.io/{legacy_name}")
}

/// A selector cannot be changed, so taking over upstream's Deployments needs exactly these two labels in it.
pub fn component_labels(legacy_name: &str) -> [(String, String); 2] {
    [(component_label(legacy_name), "true".into()), ("app.kubernetes.io/part-of".into(), legacy_name.into())]
}

/// Every object but a CRD gets `namespace`, since only the cluster knows which kinds have none. Namespaces are dropped:
/// a component never owns one. Like upstream, this leaves alone a namespace that is part of a longer text.
pub fn place(objects: &mut Vec<Desired>, namespace: &str, labels: &[(String, String)], in_selectors: bool) {
    objects.retain(|desired| !desired.object.is::<Namespace>());
    for Desired { object, .. } in objects {
        object.data.unset("/status");
        object.metadata.namespace = (!object.is::<CustomResourceDefinition>()).then(|| namespace.into());
        move_references(object, namespace);
        label(object, labels, in_selectors);
    }
}

fn move_references(object: &mut DynamicObject, namespace: &str) {
    let move_if_there = |parent: &mut Value, service: &str| {
        if let Some(field) = parent.pointer_mut(service).and_then(|service| service.get_mut("namespace")) {
            *field = namespace.into();
        }
    };
    if object.is::<RoleBinding>() || object.is::<ClusterRoleBinding>() {
        let subjects = object.data.items_mut("/subjects");
        for account in subjects.iter_mut().filter(|subject| subject["kind"] == "ServiceAccount") {
            account.set("/namespace", namespace);
        }
    } else if object.is::<MutatingWebhookConfiguration>() || object.is::<ValidatingWebhookConfiguration>() {
        for webhook in object.data.items_mut("/webhooks") {
            move_if_there(webhook, "/clientConfig/service");
        }
    } else if object.is::<CustomResourceDefinition>() {
        move_if_there(&mut object.data, "/spec/conversion/webhook/clientConfig/service");
    }
}

fn label(object: &mut DynamicObject, labels: &[(String, String)], in_selectors: bool) {
    for (key, value) in labels.iter().cloned() {
        if in_selectors && object.gvk().kind == "Deployment" {
            object.data.set(&pointer("/spec/selector/matchLabels", &key), &*value);
            object.data.set(&pointer("/spec/template/metadata/labels", &key), &*value);
        }
        object.labels_mut().insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn placed(text: &str) -> Vec<Value> {
        let mut objects = crate::Rendered::embedded(text, "", "").unwrap().objects(&Default::default());
        place(&mut objects, "apps", &component_labels("widgets"), true);
        objects.iter().map(|desired| json!(desired.object)).collect()
    }

    #[test]
    fn a_deployment_is_moved_and_labelled_and_a_namespace_is_dropped() {
        let objects = placed(
            "{apiVersion: v1, kind: Namespace, metadata: {name: old}}\n---\n\
             {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: old, labels: null}, status: {}}",
        );
        let labels = json!({"app.opendatahub.io/widgets": "true", "app.kubernetes.io/part-of": "widgets"});
        let expected = json!({
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"namespace": "apps", "labels": labels},
            "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}},
        });
        assert_eq!(objects, [expected]);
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
        assert_eq!(objects[0]["subjects"], json!([account, account, {"kind": "Group"}, 7]));
        let moved = json!({"clientConfig": {"service": {"namespace": "apps"}}});
        assert_eq!(objects[1]["webhooks"], json!([moved, {"clientConfig": {"url": "u"}}]));
        assert_eq!(objects[2].at("/spec/conversion/webhook"), &moved);
        assert_eq!(objects[2]["metadata"].get("namespace"), None);
    }
}
