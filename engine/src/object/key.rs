use std::fmt;

use dsc_operator_api::status::InventoryEntry;
use kube::{ResourceExt, api::GroupVersionKind};
use serde::{Serialize, Serializer};

use super::{Kind, gvk, parse_gvk};

/// Which object is meant. Unlike kube's `ObjectRef`, it is the same in every API version of the object's kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectKey {
    pub group: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectKey {
    pub fn new<K: Kind>(namespace: Option<&str>, name: &str) -> Self {
        Self::from_gvk(&gvk::<K>(), namespace, name)
    }

    pub fn of<K: Kind>(object: &K) -> Self {
        Self::new::<K>(object.meta().namespace.as_deref(), &object.name_any())
    }

    pub fn from_gvk(gvk: &GroupVersionKind, namespace: Option<&str>, name: &str) -> Self {
        let namespace = namespace.filter(|namespace| !namespace.is_empty()).map(Into::into);
        Self { group: gvk.group.clone(), kind: gvk.kind.clone(), namespace, name: name.into() }
    }

    pub fn is<K: Kind>(&self) -> bool {
        self.kind == K::kind(&()) && self.group == K::group(&())
    }
}

impl From<&InventoryEntry> for ObjectKey {
    fn from(entry: &InventoryEntry) -> Self {
        Self::from_gvk(&parse_gvk(&entry.api_version, &entry.kind), Some(&entry.namespace), &entry.name)
    }
}

impl fmt::Display for ObjectKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            None => write!(f, "{} {}", self.kind, self.name),
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind, self.name),
        }
    }
}

impl Serialize for ObjectKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
