//! What all controllers share.

use std::sync::Arc;

use dsc_operator_manifests::Store;

use super::Settings;
use crate::certificates::Issuer;

pub struct Context {
    pub settings: Settings,

    pub manifests: Arc<Store>,
    pub issuer: Issuer,
}
