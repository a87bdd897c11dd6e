//! Objects as plain JSON, and names for them.

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

use anyhow::Result;
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind<'a> {
    pub api_version: &'a str,
    pub name: &'a str,
}

impl<'a> Kind<'a> {
    pub const fn new(api_version: &'a str, name: &'a str) -> Self {
        Self { api_version, name }
    }

    /// A cluster-scoped object of this kind.
    pub const fn named(self, name: &'a str) -> Id<'a> {
        self.at("", name)
    }

    pub const fn at(self, namespace: &'a str, name: &'a str) -> Id<'a> {
        Id { kind: self, namespace, name }
    }
}

/// Which object is meant. The namespace is empty for a cluster-scoped one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id<'a> {
    pub kind: Kind<'a>,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl Id<'_> {
    /// The object with this identity and the top-level fields of `body`.
    pub fn with(self, mut body: Value) -> Object {
        body["apiVersion"] = self.kind.api_version.into();
        body["kind"] = self.kind.name.into();
        body["metadata"]["name"] = self.name.into();
        if !self.namespace.is_empty() {
            body["metadata"]["namespace"] = self.namespace.into();
        }
        Object(body)
    }

    pub fn with_spec(self, spec: Value) -> Object {
        self.with(json!({"spec": spec}))
    }

    pub fn empty(self) -> Object {
        self.with(json!({}))
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{slash}{}", self.kind.name, self.namespace, self.name)
    }
}

/// Index it like a [`Value`], or read it by JSON pointer. What is missing reads as empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Object(pub Value);

impl Object {
    pub fn at(&self, pointer: &str) -> &Value {
        self.pointer(pointer).unwrap_or(&Value::Null)
    }

    pub fn text(&self, pointer: &str) -> &str {
        self.at(pointer).as_str().unwrap_or_default()
    }

    pub fn items(&self, pointer: &str) -> &[Value] {
        self.at(pointer).as_array().map_or(&[], Vec::as_slice)
    }

    pub fn id(&self) -> Id<'_> {
        Kind::new(self.text("/apiVersion"), self.text("/kind")).at(self.namespace(), self.name())
    }

    pub fn name(&self) -> &str {
        self.text("/metadata/name")
    }

    pub fn namespace(&self) -> &str {
        self.text("/metadata/namespace")
    }

    pub fn uid(&self) -> &str {
        self.text("/metadata/uid")
    }

    pub fn version(&self) -> &str {
        self.text("/metadata/resourceVersion")
    }

    pub fn generation(&self) -> i64 {
        self["metadata"]["generation"].as_i64().unwrap_or_default()
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self["metadata"]["labels"][key].as_str()
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self["metadata"]["annotations"][key].as_str()
    }

    pub fn is_terminating(&self) -> bool {
        !self["metadata"]["deletionTimestamp"].is_null()
    }

    /// The status condition of this type, or null.
    pub fn condition(&self, name: &str) -> &Value {
        self.items("/status/conditions").iter().find(|condition| condition["type"] == name).unwrap_or(&Value::Null)
    }

    pub fn is_true(&self, condition: &str) -> bool {
        self.condition(condition)["status"] == "True"
    }

    pub fn reason(&self, condition: &str) -> &str {
        self.condition(condition)["reason"].as_str().unwrap_or_default()
    }

    pub fn message(&self, condition: &str) -> &str {
        self.condition(condition)["message"].as_str().unwrap_or_default()
    }

    /// Whether the status was written for the current spec.
    pub fn is_current(&self) -> bool {
        self["status"]["observedGeneration"] == self.generation()
    }

    /// Whether `Ready` is true of the current spec.
    pub fn is_ready(&self) -> bool {
        self.is_current() && self.is_true("Ready")
    }

    /// One decoded value of a Secret.
    pub fn secret(&self, key: &str) -> Option<String> {
        String::from_utf8(BASE64_STANDARD.decode(self["data"][key].as_str()?).ok()?).ok()
    }

    /// An entry for another object's `ownerReferences`.
    pub fn as_owner(&self) -> Value {
        json!({"apiVersion": self["apiVersion"], "kind": self["kind"], "name": self.name(), "uid": self.uid()})
    }
}

impl Deref for Object {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl DerefMut for Object {
    fn deref_mut(&mut self) -> &mut Value {
        &mut self.0
    }
}

/// The objects of a YAML or JSON stream, without empty documents and with each `List` opened.
pub fn parse_yaml(text: &str) -> Result<Vec<Object>> {
    let documents: Vec<Object> = serde_saphyr::from_multiple(text.trim_start_matches('\u{feff}'))?;
    let open = |document: Object| match document.text("/kind") {
        "List" => document.items("/items").iter().cloned().map(Object).collect(),
        _ => vec![document],
    };
    Ok(documents.into_iter().filter(|document| !document.is_null()).flat_map(open).collect())
}

/// The smallest valid Deployment. Its pods have the label `app: <name>`.
pub fn workload(namespace: &str, name: &str) -> Object {
    let labels = json!({"app": name});
    crate::kinds::DEPLOYMENT.at(namespace, name).with_spec(json!({
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": name}]}},
    }))
}
