//! The built-in CRDs' schemas, for use without a cluster.

use dsc_operator_engine::prelude::*;
use serde_json::Value;

use crate::components::kserve::distribution::builtin;

/// The schema of an InferenceService.
pub fn model_schema() -> Value {
    let objects = builtin::manifests().objects(&Default::default());
    let crd = objects.iter().find(|it| it.object.data.text("/spec/names/kind") == "InferenceService");
    let versions = crd.and_then(|crd| crd.crd_versions.as_ref()?.read().ok());
    let versions = versions.and_then(|versions| serde_json::from_str::<Value>(versions.get()).ok());
    versions.expect("the built-in manifests are tested")[0]["schema"]["openAPIV3Schema"].take()
}
