//! The annotation by which a model asks for authentication.

use dsc_operator_engine::prelude::*;

pub const ENABLE_AUTH: &str = "security.opendatahub.io/enable-auth";

pub fn is_asked_for(model: &DynamicObject) -> bool {
    model.annotation(ENABLE_AUTH).is_some_and(|value| value.eq_ignore_ascii_case("true"))
}
