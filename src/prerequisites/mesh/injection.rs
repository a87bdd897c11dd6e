//! The labels that make a revision of Istio give a pod its proxy.

use std::collections::BTreeMap;

use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Namespace;
use serde_json::json;

/// The revision of a control plane that has no other.
pub const DEFAULT_REVISION: &str = "default";
/// Annotation: the revision that we labelled a namespace for, to tell a user's choice from ours.
const PLANNED_REVISION: &str = "dsc-operator.opendatahub.io/planned-revision";
pub const REVISION: &str = "istio.io/rev";
/// The namespace label for the default revision. If it is set, to any value, Istio ignores the namespace's [`REVISION`]
/// label.
const INJECTION: &str = "istio-injection";

const MEMBER_OF: &str = "maistra.io/member-of";
/// Label and annotation of a pod.
pub const INJECT: &str = "sidecar.istio.io/inject";

/// Whether its labels bring a namespace into any kind of mesh.
pub fn is_in_mesh(namespace: &Namespace) -> bool {
    let has_revision = namespace.label(REVISION).or(namespace.label(MEMBER_OF)).is_some();
    namespace.label(INJECTION).map_or(has_revision, |value| value == "enabled")
}

/// [`is_in_mesh`] in CEL, of the variable `namespace`.
pub fn is_in_mesh_cel(namespace: &str) -> String {
    let label = |key| format!("{namespace}.metadata.?labels[?'{key}']");
    let has_revision = format!("{}.hasValue() || {}.hasValue()", label(REVISION), label(MEMBER_OF));
    format!("{0}.hasValue() ? {0}.value() == 'enabled' : ({has_revision})", label(INJECTION))
}

/// The labels that put another namespace into the same revision.
pub fn labels_of(namespace: &Namespace) -> BTreeMap<String, String> {
    namespace.labels().clone().into_iter().filter(|(key, _)| [INJECTION, REVISION].contains(&key.as_str())).collect()
}

/// The labels that get a pod its sidecar in a namespace that is not labelled for injection.
pub fn pod_labels(revision: Option<&str>) -> BTreeMap<String, String> {
    let named = revision.filter(|name| *name != DEFAULT_REVISION).map(|name| (REVISION, name));
    named.into_iter().chain([(INJECT, "true")]).map(|(k, v)| (k.into(), v.into())).collect()
}

/// [`pod_labels`] as a merge patch. For the default revision, it also removes a label that names an earlier revision.
pub fn relabel_pod(revision: Option<&str>) -> BTreeMap<String, Option<String>> {
    let mut labels: BTreeMap<_, _> = pod_labels(revision).into_iter().map(|(key, value)| (key, Some(value))).collect();
    if revision == Some(DEFAULT_REVISION) {
        labels.insert(REVISION.into(), None);
    }
    labels
}

/// The label that puts a namespace into `revision`, as `key=value` for `kubectl label`.
pub fn namespace_label(revision: &str) -> String {
    if revision == DEFAULT_REVISION { format!("{INJECTION}=enabled") } else { format!("{REVISION}={revision}") }
}

/// What a namespace lacks to be in the mesh. A revision or tag that the user chose stays.
pub fn label_namespace(live: &Namespace, revision: &str) -> Option<Patch> {
    let present = (live.label(INJECTION), live.label(REVISION));
    let wanted = match present.1 {
        Some(theirs) if live.annotation(PLANNED_REVISION) != Some(theirs) => (None, Some(theirs)),
        _ if revision == DEFAULT_REVISION => (Some("enabled"), None),
        _ => (None, Some(revision)),
    };
    let labels = json!({INJECTION: wanted.0, REVISION: wanted.1});
    let patch = json!({"metadata": {"labels": labels, "annotations": {PLANNED_REVISION: revision}}});
    (present != wanted).then(|| Patch::new(live, patch))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn labelled(mut namespace: Namespace, revisions: &[&str]) -> Value {
        for revision in revisions {
            if let Some(change) = label_namespace(&namespace, revision) {
                let mut patched = json!(namespace);
                json_patch::merge(&mut patched, &change.patch);
                namespace = serde_json::from_value(patched).unwrap();
            }
            assert!(label_namespace(&namespace, revision).is_none(), "it is labelled again and again");
        }
        json!(namespace.labels())
    }

    #[test]
    fn a_pod_that_moves_to_the_default_revision_names_no_other() {
        let mut labels = json!(pod_labels(Some("a")));
        json_patch::merge(&mut labels, &json!(relabel_pod(Some(DEFAULT_REVISION))));
        assert_eq!(labels, json!({"sidecar.istio.io/inject": "true"}));
    }

    #[test]
    fn our_label_follows_the_revision_and_the_users_revision_stays() {
        let bare = Namespace::default;
        assert_eq!(labelled(bare(), &["default"]), json!({INJECTION: "enabled"}));
        assert_eq!(labelled(bare(), &["default", "a", "b"]), json!({REVISION: "b"}));
        assert_eq!(labelled(bare(), &["a", "default"]), json!({INJECTION: "enabled"}));
        assert_eq!(labelled(bare().with_label(INJECTION, "disabled"), &["a"]), json!({REVISION: "a"}));
        assert_eq!(labelled(bare().with_label(REVISION, "stable"), &["a", "default"]), json!({REVISION: "stable"}));
    }
}
