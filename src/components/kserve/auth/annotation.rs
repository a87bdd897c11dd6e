//! The annotation by which a model asks for authentication, and the label by which a namespace does for all of its models.

use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Namespace;

pub const ENABLE_AUTH: &str = "security.opendatahub.io/enable-auth";
/// The values of the label that count. A selector cannot ignore case.
pub const ENABLED: [&str; 3] = ["true", "True", "TRUE"];

pub fn is_asked_for(model: &DynamicObject) -> bool {
    model.annotation(ENABLE_AUTH).is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

pub fn is_asked_for_all(namespace: &Namespace) -> bool {
    namespace.label(ENABLE_AUTH).is_some_and(|value| ENABLED.contains(&value))
}
