//! KServe's ConfigMap as types. Each of its values is a JSON document inside a string. A plan parses them once, edits
//! them, and writes them back once.

use std::collections::BTreeMap;

use dsc_operator_engine::{json::pointer, object::Kind, prelude::*};
use k8s_openapi::api::core::v1::ConfigMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::document::{AnyDocument, CONFIG, Document, Field};

/// Declares a struct with the fields that the operator reads or sets. It keeps all other fields as they are.
macro_rules! settings {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)+ })+) => {$(
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$attribute])* #[serde(skip_serializing_if = "Field::is_absent")] pub $field: Field<$type>,)+
            #[serde(flatten)]
            unknown: Map<String, Value>,
        }
    )+};
}

settings! {
    Ingress {
        disable_ingress_creation: bool,
        disable_istio_virtual_host: bool,
        domain_template: String,
        enable_gateway_api: bool,
        ingress_class_name: String,
        ingress_domain: String,
        ingress_gateway: String,
        knative_local_gateway_service: String,
        kserve_ingress_gateway: String,
        local_gateway: String,
        local_gateway_service: String,
        path_template: String,
        url_scheme: String,
    }
    Deploy {
        default_deployment_mode: String,
    }
    Service {
        #[serde(rename = "serviceClusterIPNone")]
        is_headless: bool,
    }
    StorageInitializer {
        ca_bundle_config_map_name: String,
        uid_modelcar: i64,
    }
    Router {
        image_pull_secrets: Vec<String>,
    }
    LocalModel {
        enabled: bool,
        job_namespace: String,
    }
    Explainer {
        image: String,
        default_image_version: String,
    }
}

pub struct Config {
    pub ingress: Document<Ingress>,
    pub deploy: Document<Deploy>,
    pub service: Document<Service>,
    pub storage_initializer: Document<StorageInitializer>,
    pub router: Document<Router>,
    pub local_model: Document<LocalModel>,
    pub explainers: Document<BTreeMap<String, Field<Explainer>>>,
    /// The documents that only the user's `config` edits.
    others: BTreeMap<String, Document<Map<String, Value>>>,
}

impl Config {
    /// Parses the ConfigMap among KServe's manifests.
    pub fn find(objects: &mut [Desired]) -> Result<Self, Condition> {
        Ok(Self::parse(&find::<ConfigMap>(objects, CONFIG)?.object.data))
    }

    pub fn parse(config_map: &Value) -> Self {
        let data = config_map["data"].as_object().into_iter().flatten();
        let mut texts = BTreeMap::from_iter(data.filter_map(|(key, text)| Some((key.as_str(), text.as_str()?))));
        Self {
            ingress: Document::parse("ingress", texts.remove("ingress")),
            deploy: Document::parse("deploy", texts.remove("deploy")),
            service: Document::parse("service", texts.remove("service")),
            storage_initializer: Document::parse("storageInitializer", texts.remove("storageInitializer")),
            router: Document::parse("router", texts.remove("router")),
            local_model: Document::parse("localModel", texts.remove("localModel")),
            explainers: Document::parse("explainers", texts.remove("explainers")),
            others: texts.into_iter().map(|(key, text)| (key.into(), Document::parse(key, Some(text)))).collect(),
        }
    }

    /// Puts the documents into the ConfigMap among `objects`, and returns that ConfigMap.
    pub fn write(self, objects: &mut [Desired]) -> Result<&mut Desired, Condition> {
        let config_map = find::<ConfigMap>(objects, CONFIG)?;
        for document in self.documents() {
            if let Some(text) = document.to_text() {
                config_map.object.data.set(&pointer("/data", document.key()), text);
            }
        }
        Ok(config_map)
    }

    pub fn documents(&self) -> impl Iterator<Item = &dyn AnyDocument> {
        let Self { ingress, deploy, service, storage_initializer, router, local_model, explainers, others } = self;
        let typed: [&dyn AnyDocument; _] =
            [ingress, deploy, service, storage_initializer, router, local_model, explainers];
        typed.into_iter().chain(others.values().map(|document| document as _))
    }

    /// The document under `key` as JSON, or null.
    pub fn json(&self, key: &str) -> Value {
        self.documents().find(|document| document.key() == key).and_then(AnyDocument::json).unwrap_or_default()
    }

    /// The document under `key`, which starts empty if the ConfigMap has none.
    pub fn document_mut(&mut self, key: &str) -> &mut dyn AnyDocument {
        let Self { ingress, deploy, service, storage_initializer, router, local_model, explainers, others } = self;
        let typed: [&mut dyn AnyDocument; _] =
            [ingress, deploy, service, storage_initializer, router, local_model, explainers];
        match typed.into_iter().find(|document| document.key() == key) {
            Some(document) => document,
            None => others.entry(key.into()).or_insert_with(|| Document::parse(key, None)),
        }
    }
}

pub fn is(object: &DynamicObject) -> bool {
    object.is::<ConfigMap>() && object.name_any() == CONFIG
}

/// An object that KServe's manifests must have.
pub fn find<'a, K: Kind>(objects: &'a mut [Desired], name: &str) -> Result<&'a mut Desired, Condition> {
    let missing =
        || Condition::stalled(Reason::BadManifests, format!("KServe's manifests have no {} {name}", K::kind(&())));
    objects.iter_mut().find(|desired| desired.object.is::<K>() && desired.object.name_any() == name).ok_or_else(missing)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const SHIPPED: &str = r#"{"z": 1.5, "urlScheme": 7, "pathTemplate": null, "enableGatewayApi": false}"#;

    fn shipped() -> Config {
        Config::parse(&json!({"data": {"ingress": SHIPPED, "router": "[]"}}))
    }

    #[test]
    fn a_document_keeps_its_text_until_an_edit_changes_it() {
        let mut config = shipped();
        let mut text_with = |is_enabled: bool| {
            config.ingress.edit(|ingress| ingress.enable_gateway_api.set(is_enabled)).unwrap();
            config.ingress.to_text().unwrap()
        };
        assert_eq!(text_with(false), SHIPPED);
        assert!(text_with(true).contains(r#""enableGatewayApi": true"#));
        assert_eq!(text_with(false), format!("{:#}", serde_json::from_str::<Value>(SHIPPED).unwrap()));
        assert_eq!(config.deploy.to_text(), None);
    }

    #[test]
    fn text_that_is_no_object_is_passed_on_but_cannot_be_edited() {
        let mut config = shipped();
        let refusal = config.router.edit(|_| ()).unwrap_err();
        assert!(refusal.message.starts_with("the value of router in inferenceservice-config is not a JSON object"));
        assert_eq!(config.router.to_text().unwrap(), "[]");
    }
}
