//! The labels that make a revision of Istio give a pod its proxy.

use serde_json::{Map, Value, json};

use crate::{marks::PLANNED_REVISION, object::Object, observe::mesh::DEFAULT_REVISION, plan::Amendment};

const REVISION: &str = "istio.io/rev";
/// It stands for the default revision, and whatever its value, it hides [`REVISION`].
const INJECTION: &str = "istio-injection";

/// For a pod in a namespace that has no such label.
pub fn pod_labels(revision: Option<&str>) -> Map<String, Value> {
    let named = revision.filter(|name| *name != DEFAULT_REVISION).map(|name| (REVISION, name));
    named.into_iter().chain([("sidecar.istio.io/inject", "true")]).map(|(k, v)| (k.into(), v.into())).collect()
}

/// The same as a merge patch, for a pod that may name an earlier revision.
pub fn relabel_pod(revision: Option<&str>) -> Map<String, Value> {
    let mut labels = pod_labels(revision);
    if revision == Some(DEFAULT_REVISION) {
        labels.insert(REVISION.into(), Value::Null);
    }
    labels
}

/// What a namespace lacks to be in the mesh. A revision or tag that the user chose stays.
pub fn label_namespace(live: &Object, revision: &str) -> Option<Amendment> {
    let present = (live.label(INJECTION), live.label(REVISION));
    let wanted = match present.1 {
        Some(theirs) if live.annotation(PLANNED_REVISION) != Some(theirs) => (None, Some(theirs)),
        _ if revision == DEFAULT_REVISION => (Some("enabled"), None),
        _ => (None, Some(revision)),
    };
    let labels = json!({INJECTION: wanted.0, REVISION: wanted.1});
    let patch = json!({"metadata": {"labels": labels, "annotations": {PLANNED_REVISION: revision}}});
    (present != wanted).then(|| Amendment { live: live.clone(), patch })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::NAMESPACE;

    fn labelled(mut namespace: Object, revisions: &[&str]) -> Value {
        for revision in revisions {
            if let Some(amendment) = label_namespace(&namespace, revision) {
                json_patch::merge(&mut namespace.0, &amendment.patch);
            }
            assert!(label_namespace(&namespace, revision).is_none(), "it is labelled again and again");
        }
        namespace.at("/metadata/labels").clone()
    }

    #[test]
    fn a_pod_that_moves_to_the_default_revision_names_no_other() {
        let mut labels = Value::Object(pod_labels(Some("a")));
        json_patch::merge(&mut labels, &relabel_pod(Some(DEFAULT_REVISION)).into());
        assert_eq!(labels, json!({"sidecar.istio.io/inject": "true"}));
    }

    #[test]
    fn our_label_follows_the_revision_and_the_users_revision_stays() {
        let bare = || NAMESPACE.object("", "knative-serving");
        assert_eq!(labelled(bare(), &["default"]), json!({INJECTION: "enabled"}));
        assert_eq!(labelled(bare(), &["default", "a", "b"]), json!({REVISION: "b"}));
        assert_eq!(labelled(bare(), &["a", "default"]), json!({INJECTION: "enabled"}));
        assert_eq!(labelled(bare().with_label(INJECTION, "disabled"), &["a"]), json!({REVISION: "a"}));
        assert_eq!(labelled(bare().with_label(REVISION, "stable"), &["a", "default"]), json!({REVISION: "stable"}));
    }
}
