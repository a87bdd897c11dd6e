//! The answer to one admission review. Pure.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value, json};

use super::registration::MODELS;
use crate::input::pointer;

const MODE: &str = "serving.kserve.io/deploymentMode";
const ANNOTATIONS: &str = "/metadata/annotations";
const MESH_ANNOTATIONS: [&str; 3] = [
    "serving.knative.openshift.io/enablePassthrough",
    "sidecar.istio.io/inject",
    "sidecar.istio.io/rewriteAppHTTPProbers",
];

/// Only what the answer depends on. kube's own type would build the whole model in memory.
#[derive(Deserialize)]
#[serde(expecting = "an AdmissionReview")]
struct Review {
    request: Request,
}

#[derive(Deserialize)]
struct Request {
    uid: String,
    operation: String,
    object: Option<Model>,
}

#[derive(Deserialize)]
struct Model {
    #[serde(default)]
    kind: String,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    annotations: Option<BTreeMap<String, Option<String>>>,
}

/// Newer KServe calls the mode `Knative`.
pub fn is_serverless(mode: &str) -> bool {
    matches!(mode, "Serverless" | "Knative")
}

/// Always allows. It fails only on what is no review.
pub fn answer(review: &[u8], is_serverless_by_default: bool) -> serde_json::Result<Value> {
    let Request { uid, operation, object } = serde_json::from_slice::<Review>(review)?.request;
    let new_model = object.filter(|it| operation == "CREATE" && MODELS.iter().any(|kind| kind.name == it.kind));
    let steps = new_model.and_then(|it| it.metadata).map_or_else(Vec::new, |it| patch(it, is_serverless_by_default));
    let mut response = json!({"uid": uid, "allowed": true});
    if !steps.is_empty() {
        response["patchType"] = "JSONPatch".into();
        response["patch"] = BASE64_STANDARD.encode(Value::from(steps).to_string()).into();
    }
    Ok(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}))
}

fn patch(Metadata { annotations }: Metadata, is_serverless_by_default: bool) -> Vec<Value> {
    let mode = annotations.as_ref().and_then(|all| all.get(MODE));
    if !mode.map_or(is_serverless_by_default, |mode| mode.as_deref().is_some_and(is_serverless)) {
        return Vec::new();
    }
    let add = |path: &str, value: Value| json!({"op": "add", "path": path, "value": value});
    let Some(present) = annotations else {
        return vec![add(ANNOTATIONS, MESH_ANNOTATIONS.into_iter().map(|key| (key, "true")).collect())];
    };
    let missing = MESH_ANNOTATIONS.into_iter().filter(|key| !present.contains_key(*key));
    missing.map(|key| add(&pointer(ANNOTATIONS, key), "true".into())).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn model(annotations: Value) -> Value {
        json!({"kind": "InferenceService", "metadata": {"generateName": "a-", "annotations": annotations}, "spec": {}})
    }

    /// The object as the API server would store it.
    fn admitted(operation: &str, mut object: Value, by_default: bool) -> Value {
        let review = json!({"request": {"uid": "a\"b", "operation": operation, "object": object}});
        let response = answer(review.to_string().as_bytes(), by_default).unwrap()["response"].take();
        assert_eq!((&response["uid"], &response["allowed"]), (&json!("a\"b"), &json!(true)));
        if let Some(patch) = response["patch"].as_str() {
            let steps: json_patch::Patch = serde_json::from_slice(&BASE64_STANDARD.decode(patch).unwrap()).unwrap();
            assert!(steps.iter().all(|step| matches!(step, json_patch::PatchOperation::Add(_))));
            json_patch::patch(&mut object, &steps).unwrap();
        }
        object
    }

    #[test]
    fn the_annotation_decides_the_mode_and_then_the_default() {
        let is_changed = |annotations: Value, by_default| {
            admitted("CREATE", model(annotations.clone()), by_default) != model(annotations)
        };
        for by_default in [true, false] {
            assert_eq!(is_changed(Value::Null, by_default), by_default);
            assert_eq!(is_changed(json!({}), by_default), by_default);
            for mode in ["Serverless", "Knative"] {
                assert!(is_changed(json!({MODE: mode}), by_default), "{mode}");
            }
            for mode in ["RawDeployment", "Standard", "ModelMesh", "serverless", ""] {
                assert!(!is_changed(json!({MODE: mode}), by_default), "{mode}");
            }
        }
    }

    #[test]
    fn all_but_a_new_model_passes_unchanged() {
        let pod = json!({"kind": "Pod", "metadata": {}});
        for (operation, object) in [("UPDATE", model(json!({}))), ("DELETE", Value::Null), ("CREATE", pod)] {
            assert_eq!(admitted(operation, object.clone(), true), object);
        }
    }

    #[test]
    fn what_is_no_review_is_an_error() {
        for text in ["", "{", "7", "{}", r#"{"request": null}"#, r#"{"request": {"uid": 1}}"#, &"[".repeat(100_000)] {
            assert!(answer(text.as_bytes(), true).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn only_what_is_missing_is_added(
            given in prop::collection::btree_map(
                prop_oneof![prop::sample::select(&MESH_ANNOTATIONS[..]).prop_map(String::from), "[a~/01\"]{0,4}"],
                "(true|false|)",
                0..6,
            ),
        ) {
            let mut wanted = BTreeMap::from(MESH_ANNOTATIONS.map(|key| (key.to_owned(), "true".to_owned())));
            wanted.extend(given.clone());
            prop_assert_eq!(admitted("CREATE", model(json!(given)), true), model(json!(wanted)));
        }
    }
}
