//! One JSON document of KServe's ConfigMap, parsed into a type without losing anything that the type does not know.

use std::ops::Deref;

use dsc_operator_engine::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

/// The name of the ConfigMap.
pub const CONFIG: &str = "inferenceservice-config";

/// A field of a document. Any JSON value parses as a field, since a wrong type in the user's `config` must reach the
/// checks in `fields.rs`, and a wrong type in the manifests must be passed on as it is.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Field<T> {
    Set(T),
    /// A null, or a value of another type than `T`.
    Other(Value),
    #[default]
    #[serde(skip)]
    Absent,
}

impl<T> Field<T> {
    pub fn get(&self) -> Option<&T> {
        if let Self::Set(value) = self { Some(value) } else { None }
    }

    pub fn set(&mut self, value: impl Into<T>) {
        *self = Self::Set(value.into());
    }

    pub fn set_if_some(&mut self, value: Option<impl Into<T>>) {
        if let Some(value) = value {
            self.set(value);
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }
}

impl Field<bool> {
    pub fn is_true(&self) -> bool {
        *self == Self::Set(true)
    }
}

impl Field<String> {
    pub fn as_str(&self) -> Option<&str> {
        self.get().map(String::as_str)
    }

    /// KServe treats most empty texts as unset.
    pub fn non_empty(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.is_empty())
    }
}

/// What a document parses into. Every JSON object must parse, so a struct has only [`Field`]s and a flattened map.
pub trait Settings: Clone + Default + PartialEq + Serialize + DeserializeOwned {}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> Settings for T {}

/// A document that is missing, or is no JSON object, reads as empty.
pub struct Document<T> {
    key: String,
    settings: T,
    original_text: Option<String>,
    /// Why the text is no JSON object. That is an error only when the document is edited.
    parse_error: Option<String>,
    is_changed: bool,
}

impl<T: Settings> Document<T> {
    pub fn parse(key: &str, text: Option<&str>) -> Self {
        let parsed = serde_json::from_str(text.unwrap_or("{}")).and_then(from_fields);
        Self {
            key: key.into(),
            original_text: text.map(Into::into),
            parse_error: parsed.as_ref().err().map(ToString::to_string),
            settings: parsed.unwrap_or_default(),
            is_changed: false,
        }
    }

    /// A document stays changed even if a later edit restores its values. Going back to the original text would alter
    /// the digest that running controllers were started with, and so restart them.
    pub fn edit(&mut self, change: impl FnOnce(&mut T)) -> Result<(), Condition> {
        if let Some(error) = &self.parse_error {
            return Err(self.bad_manifests(error));
        }
        let before = self.settings.clone();
        change(&mut self.settings);
        self.is_changed |= self.settings != before;
        Ok(())
    }

    fn bad_manifests(&self, error: &str) -> Condition {
        let message = format!("the value of {} in {CONFIG} is not a JSON object: {error}", self.key);
        Condition::stalled(Reason::BadManifests, message)
    }
}

fn from_fields<T: Settings>(fields: Map<String, Value>) -> serde_json::Result<T> {
    serde_json::from_value(fields.into())
}

impl<T> Deref for Document<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.settings
    }
}

/// A document of any type, for code that picks it by its key, as the user's `config` does.
pub trait AnyDocument {
    fn key(&self) -> &str;
    /// `None` if the document is missing, or is no JSON object.
    fn json(&self) -> Option<Value>;
    /// The text for the ConfigMap: the original if nothing was changed, and otherwise indented, with sorted keys.
    fn to_text(&self) -> Option<String>;
    /// Applies a JSON merge patch: objects are merged, null removes a key, and any other value replaces the old one.
    fn merge(&mut self, patch: Map<String, Value>) -> Result<(), Condition>;
}

impl<T: Settings> AnyDocument for Document<T> {
    fn key(&self) -> &str {
        &self.key
    }

    fn json(&self) -> Option<Value> {
        let exists = self.is_changed || self.original_text.is_some();
        (exists && self.parse_error.is_none()).then(|| json!(self.settings))
    }

    fn to_text(&self) -> Option<String> {
        if self.is_changed { Some(format!("{:#}", json!(self.settings))) } else { self.original_text.clone() }
    }

    fn merge(&mut self, patch: Map<String, Value>) -> Result<(), Condition> {
        let mut merged = json!(self.settings);
        json_patch::merge(&mut merged, &patch.into());
        let merged = serde_json::from_value(merged).map_err(|error| self.bad_manifests(&error.to_string()))?;
        self.edit(|settings| *settings = merged)
    }
}
