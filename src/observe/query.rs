//! What a watch follows, and how much of each object it keeps.

use std::fmt;

use serde_json::Value;

use crate::{
    kinds::{CRD, NAMESPACE},
    marks,
    object::{Kind, Object},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    Whole,
    /// The server sends only the metadata.
    Metadata,
    /// Only the object's name and these fields are kept, and a change to any other wakes nobody.
    Fields(&'static [&'static [&'static str]]),
}

/// An empty namespace, name or selector matches all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
    pub labels: String,
    pub detail: Detail,
}

impl Query {
    pub fn all(kind: &Kind) -> Self {
        let any = String::new;
        Self { kind: kind.clone(), namespace: any(), name: any(), labels: any(), detail: Detail::Whole }
    }

    /// The watch that holds the platform's objects of a kind. Namespaces and CRDs need not be ours to be used.
    pub fn platform(kind: &Kind) -> Self {
        if [&CRD, &NAMESPACE].contains(&kind) {
            Self::all(kind).keeping(Detail::Metadata)
        } else if marks::is_platform_group(kind.group()) {
            Self::all(kind)
        } else {
            Self::all(kind).labelled(marks::PART_OF)
        }
    }

    pub fn within(self, namespace: &str) -> Self {
        Self { namespace: namespace.into(), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn labelled(self, selector: &str) -> Self {
        Self { labels: selector.into(), ..self }
    }

    pub fn keeping(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    pub(super) fn field_selector(&self) -> Option<String> {
        let escaped = self.name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=");
        (!self.name.is_empty()).then(|| format!("metadata.name={escaped}"))
    }

    /// Cuts an object down to what is worth keeping in memory.
    pub(super) fn reduce(&self, mut object: Object) -> Object {
        if let Detail::Fields(paths) = self.detail {
            let mut kept = self.kind.object(object.namespace(), object.name());
            for path in paths {
                if let Some(value) = object.remove(path) {
                    kept.set(path, value);
                }
            }
            return kept;
        }
        object.remove(&["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"]);
        if self.kind == NAMESPACE {
            object.remove(&["metadata", "managedFields"]);
        }
        for entry in object.items_mut("/metadata/managedFields").iter_mut().filter_map(Value::as_object_mut) {
            if entry.get("operation").is_none_or(|operation| operation != "Apply") {
                entry.remove("fieldsV1");
            }
        }
        object.with("apiVersion", &*self.kind.api_version).with("kind", &*self.kind.name)
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "{} objects", self.kind.name),
            name => self.kind.id(&self.namespace, name).fmt(f),
        }
    }
}
