//! The CustomResourceDefinitions.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::{ApiResource, GroupVersionKind};
use schemars::{JsonSchema, Schema, json_schema, transform::Transform};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{components, dsc, dsci, infrastructure, schema, services, status::Status};

/// The CRD of every kind that the operator defines.
pub fn all() -> Vec<CustomResourceDefinition> {
    definitions().map(Definition::crd).collect()
}

pub fn definitions() -> impl Iterator<Item = &'static Definition> {
    [&dsci::DEFINITION, &dsc::DEFINITION]
        .into_iter()
        .chain(components::DEFINITIONS)
        .chain([&components::MODEL_CONTROLLER])
        .chain([&services::AUTH, &services::MONITORING, &services::SERVICE_MESH])
        .chain([&infrastructure::HARDWARE_PROFILE])
}

/// One kind: its names, and what its CRD is made from.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub group: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub short_names: &'static [&'static str],
    /// The first is the stored one. All have the same fields, so there is nothing to convert.
    pub versions: &'static [&'static str],
    pub namespaced: bool,
    /// The only name that an object may have, for a kind that allows one object.
    pub singleton: Option<&'static str>,
    pub(crate) description: &'static str,
    pub(crate) columns: &'static [Column],
    pub(crate) spec: fn() -> Schema,
    pub(crate) status: fn() -> Schema,
    /// Changes the finished schema of one version.
    pub(crate) amend: fn(version: &str, root: &mut Value),
}

impl Definition {
    /// A cluster-scoped `v1alpha1` kind, whose status is the common one plus `Details`.
    pub(crate) const fn new<Spec: JsonSchema, Details: Default + JsonSchema + Serialize>(
        group: &'static str,
        kind: &'static str,
        plural: &'static str,
        description: &'static str,
    ) -> Self {
        Self {
            group,
            kind,
            plural,
            short_names: &[],
            versions: &["v1alpha1"],
            namespaced: false,
            singleton: None,
            description,
            columns: &[READY, REASON],
            spec: schema::of::<Spec>,
            status: unobserved_status::<Details>,
            amend: |_, _| (),
        }
    }

    /// The kind in its stored version.
    pub fn api_resource(&self) -> ApiResource {
        ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(self.group, self.versions[0], self.kind), self.plural)
    }

    pub fn crd(&self) -> CustomResourceDefinition {
        let crd = json!({
            "metadata": { "name": format!("{}.{}", self.plural, self.group) },
            "spec": {
                "group": self.group,
                "names": {
                    "kind": self.kind,
                    "listKind": format!("{}List", self.kind),
                    "plural": self.plural,
                    "singular": self.kind.to_lowercase(),
                    "shortNames": unless_empty(self.short_names),
                },
                "scope": if self.namespaced { "Namespaced" } else { "Cluster" },
                "conversion": { "strategy": "None" },
                "versions": self.versions.iter().map(|version| self.version(version)).collect::<Value>(),
            },
        });
        serde_json::from_value(crd).expect("the schemas are fixed at build time, and a test converts them all")
    }

    fn version(&self, name: &str) -> Value {
        json!({
            "name": name,
            "served": true,
            "storage": name == self.versions[0],
            "subresources": { "status": {} },
            "additionalPrinterColumns": unless_empty(self.columns),
            "schema": { "openAPIV3Schema": self.schema(name) },
        })
    }

    /// The OpenAPI schema of a whole object in `version`.
    pub fn schema(&self, version: &str) -> Value {
        let mut root = json_schema!({
            "type": "object",
            "description": self.description,
            "properties": {
                "apiVersion": { "type": "string", "description": "The API group and version of this object." },
                "kind": { "type": "string", "description": "The kind of this object." },
                "metadata": { "type": "object" },
                "spec": (self.spec)(),
                "status": (self.status)(),
            },
        });
        if let Some(name) = self.singleton {
            let message = format!("there is one {}, and its name must be {name}", self.kind);
            schema::rule(&format!("self.metadata.name == '{name}'"), &message).transform(&mut root);
        }
        let mut root = root.to_value();
        root["properties"]["spec"]["description"] = json!("The state that is asked for.");
        root["properties"]["status"]["description"] = json!("The state that the operator last saw.");
        (self.amend)(version, &mut root);
        root
    }
}

/// For a kind that only the operator writes. When a server-side apply drops the last field of a block, the API server
/// turns the block into null and then refuses it. A spec that is replaced as a whole is never pruned that way.
pub(crate) fn written_whole(_: &str, root: &mut Value) {
    root["properties"]["spec"]["x-kubernetes-map-type"] = json!("atomic");
}

/// Flux and Helm take an object without a status for finished. With this default it is in progress from the start.
fn unobserved_status<Details: Default + JsonSchema + Serialize>() -> Schema {
    let mut status = schema::of::<Status<Details>>();
    status.insert("default".into(), json!({ "observedGeneration": crate::status::UNOBSERVED }));
    status
}

fn unless_empty<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}

/// A column of `kubectl get`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Column {
    pub name: &'static str,
    pub json_path: &'static str,
    pub r#type: &'static str,
}

impl Column {
    pub const fn text(name: &'static str, json_path: &'static str) -> Self {
        Self { name, json_path, r#type: "string" }
    }
}

pub(crate) const READY: Column = Column::text("Ready", r#".status.conditions[?(@.type=="Ready")].status"#);
pub(crate) const REASON: Column = Column::text("Reason", r#".status.conditions[?(@.type=="Ready")].reason"#);
pub(crate) const URL: Column = Column::text("URL", ".status.url");
