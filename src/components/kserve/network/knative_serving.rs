//! The KnativeServing, as far as it is the same on every network.

use dsc_operator_api::components::ServingSpec;
use dsc_operator_engine::{
    json::{merge_by_name, pointer},
    prelude::*,
};
use dsc_operator_manifests::Store;
use serde_json::{Map, Value, json};

use crate::{
    platform::or_default_name,
    prerequisites::knative::{DOMAIN_TEMPLATE, KnativeServing, NAMESPACE},
};

/// The fields of a pod that Knative refuses unless it is told otherwise, and that models use.
const POD_FIELDS: [&str; 10] = [
    "affinity",
    "fieldref",
    "init-containers",
    "nodeselector",
    "persistent-volume-claim",
    "persistent-volume-write",
    "runtimeclassname",
    "schedulername",
    "securitycontext",
    "tolerations",
];

pub fn name(serving: &ServingSpec) -> String {
    or_default_name(&serving.name, ServingSpec::default().name)
}

/// Knative's operator applies whatever `manifests` and `additionalManifests` name, with its own rights. So they are held to
/// the places that `devFlags` may download from.
pub fn forbidden_download(serving: &ServingSpec, store: &Store) -> Option<Condition> {
    let spec = json!(serving.knative);
    ["manifests", "additionalManifests"].into_iter().find_map(|field| {
        // One entry can be a list, with commas.
        let mut urls = spec
            .items(&format!("/{field}"))
            .iter()
            .flat_map(|entry| entry.as_object())
            .flat_map(Map::values)
            .filter_map(Value::as_str)
            .flat_map(|text| text.split(','));
        let refusal = urls.find_map(|url| store.allows(url).err())?;
        let message = format!("serving.knative.{field}: {refusal}, so the KnativeServing is left as it is");
        Some(Condition::stalled(Reason::DownloadRefused, message))
    })
}

/// The KnativeServing, with `network` merged into its spec. `None` if it needs the `domain` and that is not known.
pub fn resource(
    serving: &ServingSpec,
    network: Value,
    domain: Option<&str>,
    is_community: bool,
) -> Option<DynamicObject> {
    let features = POD_FIELDS.map(|field| format!("kubernetes.podspec-{field}")).into_iter();
    let features = features.chain(["multi-container-probing".into()]).map(|feature| (feature, json!("enabled")));
    let mut spec = json!({
        "config": {"autoscaler": {"allow-zero-initial-scale": "true"}, "features": Map::from_iter(features)},
    });
    // OpenShift's operator takes the cluster's domain by itself.
    if is_community || serving.ingress_gateway.domain.as_ref().is_some_and(|domain| !domain.is_empty()) {
        spec.set(&pointer("/config/domain", domain?.trim_start_matches("*.")), "");
    }
    if is_community {
        // A wildcard certificate covers one label, and Knative's own template has two.
        spec.set(&pointer("/config/network", DOMAIN_TEMPLATE), "{{.Name}}-{{.Namespace}}.{{.Domain}}");
        merge_by_name(&mut spec, super::probes::spec(serving));
    }
    merge_by_name(&mut spec, network);
    merge_by_name(&mut spec, serving.knative.clone().unwrap_or_default().into());
    let resource = KnativeServing::manifest(namespaced(NAMESPACE, &name(serving)), spec);
    Some(resource.with_annotation("serverless.openshift.io/default-enable-http2", "true"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_things_merge_by_name_and_other_lists_are_replaced() {
        let mut spec = json!({"workloads": [{"name": "a", "labels": {"x": "1"}}, {"name": "b"}], "hosts": ["a"]});
        merge_by_name(&mut spec, json!({"workloads": [{"name": "a", "replicas": 3}, {"name": "c"}], "hosts": ["b"]}));
        let workloads = json!([{"name": "a", "labels": {"x": "1"}, "replicas": 3}, {"name": "b"}, {"name": "c"}]);
        assert_eq!(spec, json!({"workloads": workloads, "hosts": ["b"]}));
    }
}
