//! What one kind's CRD is made from.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceColumnDefinition, CustomResourceConversion, CustomResourceDefinition, CustomResourceValidation,
};
use kube::{
    CustomResourceExt,
    core::{
        ApiResource, GroupVersionKind,
        crd::merge_crds,
        object::{HasSpec, HasStatus},
    },
};
use schemars::{JsonSchema, Schema, json_schema, transform::Transform};
use serde_json::{Value, json};

use crate::{limits, schema};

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
    pub(crate) derived: fn() -> CustomResourceDefinition,
    pub(crate) spec: fn() -> Schema,
    pub(crate) status: fn() -> Schema,
    /// Changes the finished schema of one version.
    pub(crate) amend: fn(version: &str, root: &mut Value),
}

impl Definition {
    /// A cluster-scoped `v1alpha1` kind. The names repeat those of `K`, which kube does not give as constants.
    pub(crate) const fn new<K: CustomResourceExt + HasSpec<Spec: JsonSchema> + HasStatus<Status: JsonSchema>>(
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
            derived: K::crd,
            spec: schema::of::<K::Spec>,
            status: unobserved_status::<K::Status>,
            amend: |_, _| (),
        }
    }

    /// The kind in its stored version.
    pub fn api_resource(&self) -> ApiResource {
        ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(self.group, self.versions[0], self.kind), self.plural)
    }

    pub fn crd(&self) -> CustomResourceDefinition {
        const FIXED: &str = "the CRDs are fixed at build time, and a test builds them all";
        let in_version = |name: &&str| {
            let mut crd = (self.derived)();
            let version = &mut crd.spec.versions[0];
            version.name = name.to_string();
            version.schema = Some(CustomResourceValidation {
                open_api_v3_schema: serde_json::from_value(self.schema(name)).expect(FIXED),
            });
            version.additional_printer_columns =
                (!self.columns.is_empty()).then(|| self.columns.iter().map(Into::into).collect());
            crd
        };
        let mut crd = merge_crds(self.versions.iter().map(in_version).collect(), self.versions[0]).expect(FIXED);
        crd.spec.names.list_kind = Some(format!("{}List", self.kind));
        crd.spec.conversion = Some(CustomResourceConversion { strategy: "None".into(), webhook: None });
        crd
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
        limits::restrict(self.kind, &mut root["properties"]["spec"]);
        root
    }
}

/// For a kind that only the operator writes. When a server-side apply drops the last field of a block, the API server
/// turns the block into null and then refuses it. A spec that is replaced as a whole is never pruned that way.
pub(crate) fn written_whole(_: &str, root: &mut Value) {
    root["properties"]["spec"]["x-kubernetes-map-type"] = json!("atomic");
}

/// Flux and Helm take an object without a status for finished. With this default it is in progress from the start.
fn unobserved_status<Status: JsonSchema>() -> Schema {
    let mut status = schema::of::<Status>();
    status.insert("default".into(), json!({ "observedGeneration": crate::status::UNOBSERVED }));
    status
}

/// A column of `kubectl get`.
#[derive(Clone, Copy, Debug)]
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

impl From<&Column> for CustomResourceColumnDefinition {
    fn from(&Column { name, json_path, r#type }: &Column) -> Self {
        Self { name: name.into(), json_path: json_path.into(), type_: r#type.into(), ..Self::default() }
    }
}

pub(crate) const READY: Column = Column::text("Ready", r#".status.conditions[?(@.type=="Ready")].status"#);
pub(crate) const REASON: Column = Column::text("Reason", r#".status.conditions[?(@.type=="Ready")].reason"#);
pub(crate) const URL: Column = Column::text("URL", ".status.url");
