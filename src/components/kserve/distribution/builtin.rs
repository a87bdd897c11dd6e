//! The built-in KServe, from `config/builtin/kserve`. There, `$(key)` stands for a value of `params.env`.

use std::sync::{Arc, LazyLock};

use dsc_operator_engine::{plan::YieldTo, prelude::*};
use dsc_operator_manifests::{Rendered, component_label};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

use crate::components::kserve::definitions::MODEL_MESH;

macro_rules! files {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../../config/builtin/kserve/", $name))),+)
    };
}

/// Each file starts with a document marker.
const OBJECTS: &str =
    files!("crds.yaml", "rbac.yaml", "users.yaml", "config.yaml", "runtimes.yaml", "controller.yaml", "webhooks.yaml");
const PARAMS: &str = files!("params.env");
const METADATA: &str = files!("component_metadata.yaml");

/// Annotation: a CRD of these manifests, which has no schema.
const MINIMAL: &str = "dsc-operator.opendatahub.io/minimal";

pub fn manifests() -> Arc<Rendered> {
    static MANIFESTS: LazyLock<Arc<Rendered>> = LazyLock::new(|| {
        Rendered::embedded(OBJECTS, PARAMS, METADATA).expect("the built-in manifests are tested").into()
    });
    MANIFESTS.clone()
}

/// What users may do with models and runtimes. KServe's own releases have no such roles.
pub fn user_roles() -> Arc<Rendered> {
    static ROLES: LazyLock<Arc<Rendered>> = LazyLock::new(|| {
        Rendered::embedded(files!("users.yaml"), "", "releases: []").expect("the built-in manifests are tested").into()
    });
    ROLES.clone()
}

pub fn sklearn_image() -> &'static str {
    PARAMS.lines().find_map(|line| line.strip_prefix("kserve-sklearnserver=")).unwrap_or_default()
}

/// The built-in CRDs have no full schemas, so they never replace a CRD that has one. ModelMesh's older CRDs are the
/// exception, as they would drop KServe's newer fields.
pub fn yield_to_full_schemas(objects: &mut [Desired]) {
    for Desired { object, policy, .. } in objects.iter_mut().filter(|it| it.object.is::<CustomResourceDefinition>()) {
        object.annotations_mut().insert(MINIMAL.into(), "true".into());
        *policy = Policy::Shared(YieldTo::AllButMarked(vec![MINIMAL.into(), component_label(MODEL_MESH.legacy_name)]));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::{Value, json};

    use super::*;

    fn objects(values: &[(&str, &str)]) -> Vec<Value> {
        let values: BTreeMap<_, _> = values.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        manifests().objects(&values).into_iter().map(|desired| json!(desired.object)).collect()
    }

    fn of_kind<'a>(objects: &'a [Value], suffix: &str) -> Vec<&'a Value> {
        objects.iter().filter(|object| object.text("/kind").ends_with(suffix)).collect()
    }

    fn setting(objects: &[Value], key: &str) -> Value {
        serde_json::from_str(of_kind(objects, "ConfigMap")[0]["data"][key].as_str().unwrap()).unwrap()
    }

    #[test]
    fn nothing_is_left_unfilled_and_every_image_is_of_the_stated_release() {
        let objects = objects(&[]);
        let text = json!(objects).to_string();
        assert!(!text.contains("$(") && !text.contains("dscparameter") && !text.contains("<<"));
        let version = manifests().releases()[0].version.clone().unwrap();
        for (_, image) in PARAMS.lines().filter_map(|line| line.split_once('=')) {
            assert!(image.ends_with(&version) && text.contains(image), "{image}");
        }
        assert_eq!(setting(&objects, "explainers")["art"]["defaultImageVersion"], version);
        for key in of_kind(&objects, "ConfigMap")[0]["data"].as_object().unwrap().keys() {
            assert!(setting(&objects, key).is_object(), "{key}");
        }
    }

    #[test]
    fn images_are_replaced_by_upstreams_keys() {
        let objects = objects(&[
            ("kserve-controller", "c"),
            ("kserve-agent", "a"),
            ("kserve-router", "r"),
            ("kserve-storage-initializer", "s"),
        ]);
        let [deployment] = of_kind(&objects, "Deployment")[..] else { panic!("expected one Deployment") };
        assert_eq!(deployment.text("/spec/template/spec/containers/0/image"), "c");
        assert_eq!(of_kind(&objects, "ClusterStorageContainer")[0].text("/spec/container/image"), "s");
        let images = ["agent", "logger", "batcher", "router", "storageInitializer"]
            .map(|key| setting(&objects, key)["image"].take());
        assert_eq!(images, ["a", "a", "a", "r", "s"]);
    }

    #[test]
    fn every_webhook_leads_to_the_controllers_open_port() {
        let objects = objects(&[]);
        let [service, policy, deployment] =
            ["Service", "NetworkPolicy", "Deployment"].map(|kind| of_kind(&objects, kind)[0]);
        let port = deployment.at("/spec/template/spec/containers/0/ports/0");
        assert_eq!(service.at("/spec/ports/0/targetPort"), &port["name"]);
        assert_eq!(policy.at("/spec/ingress/0/ports/0/port"), &port["containerPort"]);
        assert_eq!(service.at("/spec/selector"), deployment.at("/spec/selector/matchLabels"));
        assert_eq!(policy.at("/spec/podSelector"), deployment.at("/spec/selector"));

        let configurations = of_kind(&objects, "WebhookConfiguration");
        let webhooks: Vec<_> = configurations.iter().flat_map(|object| object.items("/webhooks")).collect();
        assert_eq!(webhooks.len(), 7);
        assert!(
            webhooks.iter().all(|webhook| webhook["clientConfig"]["service"]["name"] == service.text("/metadata/name"))
        );
    }
}
