//! Which objects of a kind a watch follows, and how much of each it keeps.

use std::hash::{Hash, Hasher};

use k8s_openapi::{
    api::core::v1::Namespace, apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::{
    ResourceExt,
    api::{DynamicObject, GroupVersionKind, ObjectMeta},
    core::{Expression, Selector, SelectorExt},
};
use serde_json::{Value, json};

use crate::{
    json::JsonExt,
    object::{DynamicExt, gvk},
    ownership,
};

/// In a watch of all namespaces, a field that is larger than this is not kept, as a tenant chose its size.
const MAX_FIELD_BYTES: usize = 8 << 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub(super) namespace: Option<String>,
    pub(super) name: Option<String>,
    pub(super) labels: Selector,
    pub(super) projection: Projection,
    pub(super) is_rate_limited: bool,
    /// Set by `View::double_checked`, so that the query gets a new watch and not the one that has been open all along.
    pub(super) is_double_check: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Projection {
    #[default]
    Whole,
    Metadata,
    Fields(&'static [&'static str]),
}

impl Query {
    pub fn all() -> Self {
        Self::default()
    }

    /// The query that finds the platform's objects of a kind: usually those with our label. For our own kinds it finds
    /// all, and so it does for namespaces and CRDs, as we also use those that others made.
    pub fn managed(kind: &GroupVersionKind) -> Self {
        if [gvk::<CustomResourceDefinition>(), gvk::<Namespace>()].contains(kind) {
            Self::all().metadata_only()
        } else if ownership::is_platform_group(&kind.group) {
            Self::all()
        } else {
            Self::all().selecting(Expression::Exists(ownership::PART_OF.into()))
        }
    }

    pub fn within<'a>(self, namespace: impl Into<Option<&'a str>>) -> Self {
        Self { namespace: namespace.into().map(Into::into), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn labelled(self, key: &str, value: &str) -> Self {
        self.selecting(Expression::Equal(key.into(), value.into()))
    }

    pub fn without_label(self, key: &str) -> Self {
        self.selecting(Expression::DoesNotExist(key.into()))
    }

    pub fn selecting(mut self, expression: Expression) -> Self {
        self.labels.extend([expression]);
        self
    }

    /// The server sends only the metadata.
    pub fn metadata_only(self) -> Self {
        Self { projection: Projection::Metadata, ..self }
    }

    /// Only the object's name and the fields at these pointers are kept, and a change to any other wakes nobody.
    pub fn keeping(self, pointers: &'static [&'static str]) -> Self {
        Self { projection: Projection::Fields(pointers), ..self }
    }

    /// For users' objects, which may come by the hundred. The first wakes a reader at once, and further changes at most
    /// once a second. What is read is as current as ever.
    pub fn rate_limited(self) -> Self {
        Self { is_rate_limited: true, ..self }
    }

    /// Whether the object's name and namespace are asked for, whatever its labels.
    fn covers(&self, object: &ObjectMeta) -> bool {
        (self.namespace.is_none() || self.namespace == object.namespace)
            && (self.name.is_none() || self.name == object.name)
    }

    pub(crate) fn selects(&self, object: &DynamicObject) -> bool {
        self.covers(&object.metadata) && self.labels.matches(object.labels())
    }

    pub(super) fn needs_only_metadata(&self) -> bool {
        match self.projection {
            Projection::Whole => false,
            Projection::Metadata => true,
            Projection::Fields(pointers) => pointers.iter().all(|pointer| pointer.starts_with("/metadata")),
        }
    }

    /// A page is held whole while it is read, so it is short where the objects are large, or a tenant can make them so.
    pub(super) fn page_size(&self) -> u32 {
        match self.projection {
            Projection::Whole if self.namespace.is_none() && !self.labels.selects_all() => 16,
            Projection::Fields(_) => 25,
            _ => 250,
        }
    }

    /// Cuts an object down to what is worth keeping in memory.
    pub(super) fn project(&self, mut object: DynamicObject) -> Value {
        if let Projection::Fields(pointers) = self.projection {
            let metadata =
                ObjectMeta { namespace: object.namespace(), name: object.metadata.name.clone(), ..Default::default() };
            let mut kept = json!(DynamicObject { types: object.types.clone(), metadata, data: json!({}) });
            let is_from_anyone = self.namespace.is_none() && object.metadata.namespace.is_some();
            let mut whole = json!(object);
            for pointer in pointers {
                if let Some(value) =
                    whole.unset(pointer).filter(|value| !is_from_anyone || value.to_string().len() <= MAX_FIELD_BYTES)
                {
                    kept.set(pointer, value);
                }
            }
            return kept;
        }
        if self.projection == Projection::Metadata {
            object.data = json!({});
        }
        if object.is::<Namespace>() {
            object.metadata.managed_fields = None;
        }
        if let Some(annotations) = &mut object.metadata.annotations {
            annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        }
        for entry in object.metadata.managed_fields.iter_mut().flatten() {
            entry.fields_v1.take_if(|_| entry.operation.as_deref() != Some("Apply"));
        }
        json!(object)
    }

    /// What it follows, for a message.
    pub(super) fn describe(&self, kind: &str) -> String {
        match (&self.namespace, &self.name) {
            (_, None) => format!("{kind} objects"),
            (None, Some(name)) => format!("{kind} {name}"),
            (Some(namespace), Some(name)) => format!("{kind} {namespace}/{name}"),
        }
    }
}

/// A `Selector` cannot be hashed. Leaving it out is sound, as equal queries still get equal hashes.
impl Hash for Query {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.namespace, &self.name, self.projection).hash(state);
    }
}
