//! Other projects' kinds, for which no crate has types. Each is declared with only the fields that are read.

use std::fmt;

use kube::api::ObjectMeta;
use serde::{Deserialize, Serialize};
use serde_with::{DefaultOnNull, serde_as};

/// Declares kinds as kube resources: `pub Widget("example.org", "v1", "widgets"), spec: Spec, status: Status;`.
///
/// kube's derive does not fit, as it requires a spec, which the cache may have left out. Objects of these kinds are
/// written as manifests are: `Widget::manifest(metadata, json!({...}))`.
#[macro_export]
macro_rules! external_kinds {
    ($($(#[$doc:meta])* $visibility:vis $kind:ident($group:literal, $version:literal, $plural:literal)
        $(, $field:ident: $type:ty)*;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, serde::Deserialize)]
        #[serde(default)]
        $visibility struct $kind {
            pub metadata: kube::api::ObjectMeta,
            $(pub $field: $type,)*
        }

        impl k8s_openapi::Resource for $kind {
            const API_VERSION: &str = concat!($group, "/", $version);
            const GROUP: &str = $group;
            const KIND: &str = stringify!($kind);
            const VERSION: &str = $version;
            const URL_PATH_SEGMENT: &str = $plural;
            type Scope = kube::core::DynamicResourceScope;
        }

        impl k8s_openapi::Metadata for $kind {
            type Ty = kube::api::ObjectMeta;

            fn metadata(&self) -> &Self::Ty {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut Self::Ty {
                &mut self.metadata
            }
        }

        impl $crate::object::external::External for $kind {}
    )*};
}

pub trait External: super::Kind {
    fn manifest(metadata: ObjectMeta, spec: serde_json::Value) -> kube::api::DynamicObject {
        let types = Some(kube::api::TypeMeta::resource::<Self>());
        kube::api::DynamicObject { types, metadata, data: serde_json::json!({"spec": spec}) }
    }
}

/// The part of a status that follows the Kubernetes API conventions.
#[serde_as]
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Conditions {
    pub observed_generation: Option<i64>,
    #[serde_as(as = "DefaultOnNull")]
    pub conditions: Vec<ExternalCondition>,
}

impl Conditions {
    pub fn get(&self, type_: &str) -> Option<&ExternalCondition> {
        self.conditions.iter().find(|condition| condition.type_ == type_)
    }

    /// The condition of this type, if it is true.
    pub fn holding(&self, type_: &str) -> Option<&ExternalCondition> {
        self.get(type_).filter(|condition| condition.status == "True")
    }

    /// What the condition of this type gives as its cause.
    pub fn cause(&self, type_: &str) -> Cause {
        self.get(type_).map(|condition| condition.cause.clone()).unwrap_or_default()
    }

    /// Whether the status was written for the current spec.
    pub fn is_current(&self, metadata: &ObjectMeta) -> bool {
        self.observed_generation == Some(metadata.generation.unwrap_or_default())
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ExternalCondition {
    #[serde(rename = "type")]
    pub type_: String,
    pub status: String,
    #[serde(flatten)]
    pub cause: Cause,
}

/// The reason and the message of a condition, or of any status that has them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cause {
    pub reason: Option<String>,
    pub message: Option<String>,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<_> = [&self.reason, &self.message].into_iter().flatten().map(String::as_str).collect();
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        f.write_str(&if parts.is_empty() { "no reason given".into() } else { parts.join(": ") })
    }
}
