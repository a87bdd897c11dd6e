//! The group, version and kind of a type, or of an `apiVersion`.

use kube::{Resource, api::GroupVersionKind};
use serde::de::DeserializeOwned;

/// A type that stands for one kind.
pub trait Kind: Resource<DynamicType = ()> + DeserializeOwned {}

impl<K: Resource<DynamicType = ()> + DeserializeOwned> Kind for K {}

pub fn gvk<K: Kind>() -> GroupVersionKind {
    GroupVersionKind::gvk(&K::group(&()), &K::version(&()), &K::kind(&()))
}

pub fn parse_gvk(api_version: &str, kind: &str) -> GroupVersionKind {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    GroupVersionKind::gvk(group, version, kind)
}
