//! Kubernetes objects of any kind, as JSON. Nothing here panics, whatever shape the JSON has.

use std::{borrow::Cow, fmt};

use base64::{Engine, prelude::BASE64_STANDARD};
use dsc_operator_api::status::InventoryEntry;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// An API version and a kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub api_version: Cow<'static, str>,
    pub name: Cow<'static, str>,
}

impl Kind {
    pub const fn new(api_version: &'static str, name: &'static str) -> Self {
        Self { api_version: Cow::Borrowed(api_version), name: Cow::Borrowed(name) }
    }

    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    /// An object of this kind that has only a name. `namespace` is empty for a cluster-scoped kind.
    pub fn object(&self, namespace: &str, name: &str) -> Object {
        let mut object = Object(json!({"apiVersion": self.api_version, "kind": self.name, "metadata": {"name": name}}));
        object.set_namespace(namespace);
        object
    }

    pub fn id(&self, namespace: &str, name: &str) -> Id {
        Id { group: self.group().into(), kind: self.name.to_string(), namespace: namespace.into(), name: name.into() }
    }
}

/// Which object is meant, whatever API version it is read in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Id {
    pub fn is(&self, kind: &Kind) -> bool {
        self.kind == kind.name && self.group == kind.group()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace.as_str() {
            "" => write!(f, "{} {}", self.kind, self.name),
            namespace => write!(f, "{} {namespace}/{}", self.kind, self.name),
        }
    }
}

/// One object. Readers take a JSON pointer, and treat what is missing or of another type as empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Object(pub Value);

impl Object {
    pub fn at(&self, pointer: &str) -> &Value {
        self.0.pointer(pointer).unwrap_or(&Value::Null)
    }

    pub fn text(&self, pointer: &str) -> &str {
        self.at(pointer).as_str().unwrap_or_default()
    }

    pub fn number(&self, pointer: &str) -> i64 {
        self.at(pointer).as_i64().unwrap_or_default()
    }

    pub fn items(&self, pointer: &str) -> &[Value] {
        items(self.at(pointer))
    }

    pub fn items_mut(&mut self, pointer: &str) -> &mut [Value] {
        self.0.pointer_mut(pointer).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
    }

    pub fn kind(&self) -> Kind {
        Kind { api_version: self.text("/apiVersion").to_owned().into(), name: self.text("/kind").to_owned().into() }
    }

    /// Whether this is of `kind`, in any version.
    pub fn is(&self, kind: &Kind) -> bool {
        self.0["kind"] == *kind.name && self.kind().group() == kind.group()
    }

    pub fn id(&self) -> Id {
        self.kind().id(self.namespace(), self.name())
    }

    pub fn name(&self) -> &str {
        self.0["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> &str {
        self.0["metadata"]["namespace"].as_str().unwrap_or_default()
    }

    pub fn uid(&self) -> &str {
        self.text("/metadata/uid")
    }

    pub fn version(&self) -> &str {
        self.text("/metadata/resourceVersion")
    }

    pub fn generation(&self) -> i64 {
        self.number("/metadata/generation")
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.0["metadata"]["labels"][key].as_str()
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.0["metadata"]["annotations"][key].as_str()
    }

    pub fn is_owned_by(&self, owner: &Self) -> bool {
        self.items("/metadata/ownerReferences").iter().any(|reference| reference["uid"] == owner.uid())
    }

    /// The merge patch that takes away these of its owner references.
    pub fn without_owners(&self, dropped: impl Fn(&Value) -> bool) -> Value {
        let kept: Vec<_> = self.items("/metadata/ownerReferences").iter().filter(|it| !dropped(it)).collect();
        json!({"metadata": {"ownerReferences": kept}})
    }

    /// For one of the operator's resources: what it has made, or is about to make.
    pub fn inventory(&self) -> impl Iterator<Item = InventoryEntry> {
        self.items("/status/inventory").iter().filter_map(|entry| InventoryEntry::deserialize(entry).ok())
    }

    pub fn is_terminating(&self) -> bool {
        !self.at("/metadata/deletionTimestamp").is_null()
    }

    /// The status condition of this type, or null.
    pub fn condition(&self, name: &str) -> &Value {
        self.items("/status/conditions").iter().find(|condition| condition["type"] == name).unwrap_or(&Value::Null)
    }

    pub fn is_true(&self, condition: &str) -> bool {
        self.condition(condition)["status"] == "True"
    }

    /// Whether the status was written for the current spec.
    pub fn status_is_current(&self) -> bool {
        self.at("/status/observedGeneration").as_i64() == Some(self.generation())
    }

    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        set(&mut self.0, path, value);
    }

    pub fn remove(&mut self, path: &[&str]) -> Option<Value> {
        let (last, parents) = path.split_last()?;
        parents.iter().try_fold(&mut self.0, |value, key| value.get_mut(key))?.as_object_mut()?.remove(*last)
    }

    /// An empty `namespace` removes the field.
    pub fn set_namespace(&mut self, namespace: &str) {
        match namespace {
            "" => drop(self.remove(&["metadata", "namespace"])),
            _ => self.set(&["metadata", "namespace"], namespace),
        }
    }

    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.set(&[field], value);
        self
    }

    pub fn with_label(mut self, key: &str, value: &str) -> Self {
        self.set(&["metadata", "labels", key], value);
        self
    }

    pub fn with_annotation(mut self, key: &str, value: &str) -> Self {
        self.set(&["metadata", "annotations", key], value);
        self
    }
}

/// The items of a list; none for anything else.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The text in a field of bytes, such as a Secret's; none for anything else.
pub fn decoded(bytes: &Value) -> String {
    let bytes = bytes.as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
}

/// Sets a nested field, making maps on the way. Unlike `Value`'s index operator, it replaces what is not a map.
pub fn set(target: &mut Value, path: &[&str], value: impl Into<Value>) {
    let slot = path.iter().fold(target, |parent, key| {
        if !parent.is_object() {
            *parent = Value::Object(Map::new());
        }
        &mut parent[*key]
    });
    *slot = value.into();
}
