//! Why a model is not running, in one line, for the commands that show models.

use dsc_operator_engine::{Client, json::pointer_to, prelude::*, status::pods};
use k8s_openapi::api::core::v1::Pod;
use kube::api::ApiResource;
use serde_json::Value;

use super::connect::{optional, promptly};

const MAX_BYTES: usize = 300;

/// The cause from the newest of the model's pods that shows one, or else a missing object that the newest pod waits to
/// mount.
pub async fn cause_in_pods(client: &Client, mut all: Vec<Pod>) -> Fact<Option<String>> {
    all.retain(|pod| !pod.is_terminating());
    all.sort_by_key(|pod| std::cmp::Reverse(pod.creation_timestamp()));
    if let Some(trouble) = all.iter().find_map(pods::trouble) {
        return Ok(Some(trouble));
    }
    let Some(newest) = all.first() else { return Ok(None) };
    let client = client.metadata_only();
    let namespace = newest.metadata.namespace.as_deref();
    for (kind, name) in pods::awaited_mounts(newest) {
        if optional(promptly(client.get(&ApiResource::from_gvk(&kind), namespace, name)).await)? == Some(None) {
            return Ok(Some(pods::missing(&ObjectKey::from_gvk(&kind, namespace, name))));
        }
    }
    Ok(None)
}

/// The first cause in the model's status. One is enough, as KServe's conditions mostly repeat each other.
pub fn cause_in_status(model: &Value) -> Option<String> {
    let has_failed =
        matches!(model.text("/status/modelStatus/transitionStatus"), "BlockedByFailedLoad" | "InvalidSpec");
    let failure = has_failed.then(|| model.at("/status/modelStatus/lastFailureInfo"));
    let unmet = model.items("/status/conditions").iter().filter(|each| each["status"] != "True");
    let last_line = |entry: &Value| {
        entry.text("/message").lines().rfind(|line| !line.trim().is_empty()).map(|line| first_bytes(line.trim()))
    };
    let unresolved = |entry: &Value| {
        let message = entry.text("/message");
        let image = message
            .split_once("fetch image \"")?
            .1
            .split('"')
            .next()
            .filter(|_| message.contains("failed to resolve image to digest"))?;
        Some(format!(
            "Knative's controller cannot ask the registry for the digest of {}: mend the image's name, or add its \
             registry to serving.knative.config.deployment.registries-skipping-tag-resolving",
            first_bytes(image)
        ))
    };
    let entries = Vec::from_iter(failure.into_iter().chain(unmet));
    entries.iter().copied().find_map(unresolved).or_else(|| entries.into_iter().find_map(last_line))
}

/// As much of a cause as a line can take.
pub fn first_bytes(cause: &str) -> String {
    cause[..cause.floor_char_boundary(MAX_BYTES)].into()
}

/// Each `storageUri` of an InferenceService, with the pointer to it.
pub fn storage_uris(model: &Value) -> impl Iterator<Item = (String, String)> + use<> {
    let fields = |parent: &Value| Vec::from_iter(parent.as_object().into_iter().flat_map(|map| map.keys().cloned()));
    let mut found = Vec::new();
    for component in fields(&model["spec"]) {
        for server in fields(&model["spec"][&component]) {
            let pointer = pointer_to(["spec", &component, &server, "storageUri"]);
            found.extend(model.at(&pointer).as_str().map(|uri| (pointer.clone(), uri.into())));
        }
    }
    found.into_iter()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_tag_that_knative_cannot_resolve_is_named_with_its_cure() {
        let unmet = |message: &str| json!({"status": "False", "message": message});
        let long = r#"Revision "a-00001" failed with message: Unable to fetch image "r.test/a:1": failed to resolve image to digest: x509"#;
        let cause =
            cause_in_status(&json!({"status": {"conditions": [unmet("no ready Revision"), unmet(long)]}})).unwrap();
        assert!(cause.contains("digest of r.test/a:1: ") && cause.ends_with("tag-resolving"), "{cause}");
    }
}
