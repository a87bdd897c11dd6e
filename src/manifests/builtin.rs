//! Community KServe, from `config/builtin/kserve`. There, `$(key)` stands for a value of `params.env`.

use std::{error::Error, sync::LazyLock};

use serde_json::value::to_raw_value;

use super::{
    Rendered,
    fill::{Placeholder, token},
    tree,
};
use crate::yaml;

macro_rules! kserve_files {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../config/builtin/kserve/", $name))),+)
    };
}

/// Each file starts with a document marker.
const OBJECTS: &str =
    kserve_files!("crds.yaml", "rbac.yaml", "config.yaml", "runtimes.yaml", "controller.yaml", "webhooks.yaml");
const PARAMS: &str = kserve_files!("params.env");
const METADATA: &str = kserve_files!("component_metadata.yaml");

pub fn builtin_kserve() -> &'static Rendered {
    static KSERVE: LazyLock<Rendered> = LazyLock::new(|| parse().expect("the built-in manifests are tested"));
    &KSERVE
}

fn parse() -> Result<Rendered, Box<dyn Error>> {
    let mut text = OBJECTS.to_owned();
    let mut placeholders = Vec::new();
    for (key, own) in tree::lines(PARAMS).map(tree::split) {
        text = text.replace(&format!("$({key})"), &token(placeholders.len()));
        placeholders.push(Placeholder { key: key.into(), own: Some(own.into()), may_be_empty: false });
    }
    let objects = yaml::objects(&text)?.into_iter().map(|object| to_raw_value(&object).map(|text| (text, None)));
    Ok(Rendered {
        objects: objects.collect::<Result<_, _>>()?,
        placeholders,
        releases: tree::parse_releases(METADATA)?,
        cache_file: None,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::{Value, json};

    use super::*;
    use crate::{manifests::fill::MARK, object::Object};

    fn objects(values: &[(&str, &str)]) -> Vec<Object> {
        let values: BTreeMap<_, _> = values.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        builtin_kserve().manifests(&values).into_iter().map(|manifest| manifest.object).collect()
    }

    fn of_kind<'a>(objects: &'a [Object], suffix: &str) -> Vec<&'a Object> {
        objects.iter().filter(|object| object.text("/kind").ends_with(suffix)).collect()
    }

    fn setting(objects: &[Object], key: &str) -> Value {
        serde_json::from_str(of_kind(objects, "ConfigMap")[0].0["data"][key].as_str().unwrap()).unwrap()
    }

    #[test]
    fn nothing_is_left_unfilled_and_every_image_is_of_the_stated_release() {
        let objects = objects(&[]);
        let text = json!(objects).to_string();
        assert!(!text.contains("$(") && !text.contains(MARK) && !text.contains("<<"));
        let version = builtin_kserve().releases()[0]["version"].as_str().unwrap();
        for (_, image) in tree::lines(PARAMS).map(tree::split) {
            assert!(image.ends_with(version) && text.contains(image), "{image}");
        }
        assert_eq!(setting(&objects, "explainers")["art"]["defaultImageVersion"], version);
        for key in of_kind(&objects, "ConfigMap")[0].0["data"].as_object().unwrap().keys() {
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
        assert!(webhooks.iter().all(|webhook| webhook["clientConfig"]["service"]["name"] == service.name()));
    }
}
