//! What kube's own traits leave out for objects, typed or dynamic.

pub mod external;
mod key;
mod kind;

use dsc_operator_api::status::Status;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
pub use key::ObjectKey;
pub use kind::{Kind, gvk, parse_gvk};
use kube::{
    Resource, ResourceExt,
    api::{DynamicObject, GroupVersionKind, ObjectMeta},
    core::OwnerRefExt,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{Class, Fact, Failure};

pub fn namespaced(namespace: &str, name: &str) -> ObjectMeta {
    ObjectMeta { namespace: Some(namespace.into()), ..cluster_scoped(name) }
}

pub fn cluster_scoped(name: &str) -> ObjectMeta {
    ObjectMeta { name: Some(name.into()), ..ObjectMeta::default() }
}

pub fn to_dynamic(object: &(impl Resource + Serialize)) -> DynamicObject {
    serde_json::from_value(json!(object)).expect("a resource is a map whose metadata is an ObjectMeta")
}

/// The status of one of the operator's own resources. An unreadable status counts as empty, and the next reconcile
/// replaces it.
pub fn status_of<Details: Default + DeserializeOwned>(resource: &DynamicObject) -> Status<Details> {
    Status::deserialize(&resource.data["status"]).unwrap_or_default()
}

pub trait MetaExt: ResourceExt + Sized {
    fn label(&self, key: &str) -> Option<&str> {
        self.labels().get(key).map(String::as_str)
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations().get(key).map(String::as_str)
    }

    fn with_label(mut self, key: &str, value: &str) -> Self {
        self.labels_mut().insert(key.into(), value.into());
        self
    }

    fn with_annotation(mut self, key: &str, value: &str) -> Self {
        self.annotations_mut().insert(key.into(), value.into());
        self
    }

    fn is_terminating(&self) -> bool {
        self.meta().deletion_timestamp.is_some()
    }

    fn is_owned_by(&self, owner: &ObjectMeta) -> bool {
        owner.uid.as_ref().is_some_and(|uid| self.has_owner_reference(uid))
    }

    /// The merge patch that removes these of its owner references.
    fn without_owners(&self, is_removed: impl Fn(&OwnerReference) -> bool) -> Value {
        let kept: Vec<_> = self.owner_references().iter().filter(|owner| !is_removed(owner)).collect();
        json!({"metadata": {"ownerReferences": kept}})
    }
}

impl<K: Resource> MetaExt for K {}

pub trait DynamicExt {
    fn gvk(&self) -> GroupVersionKind;
    fn key(&self) -> ObjectKey;
    /// Whether it is of this kind, in any version.
    fn is<K: Kind>(&self) -> bool;
    fn parse<K: DeserializeOwned>(&self) -> Fact<K>;
}

impl DynamicExt for DynamicObject {
    fn gvk(&self) -> GroupVersionKind {
        self.types.as_ref().map_or_else(|| parse_gvk("", ""), |types| parse_gvk(&types.api_version, &types.kind))
    }

    fn key(&self) -> ObjectKey {
        ObjectKey::from_gvk(&self.gvk(), self.metadata.namespace.as_deref(), &self.name_any())
    }

    fn is<K: Kind>(&self) -> bool {
        self.types.as_ref().is_some_and(|types| types.kind == K::kind(&())) && self.gvk().group == K::group(&())
    }

    fn parse<K: DeserializeOwned>(&self) -> Fact<K> {
        serde_json::from_value(json!(self))
            .map_err(|error| Failure::new(Class::Terminal, format!("cannot read {}: {error}", self.key())))
    }
}
