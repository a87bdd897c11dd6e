//! `serving.knative`. The API server stores it unchecked, and then refuses the KnativeServing that is made from it.

use std::sync::LazyLock;

use dsc_operator_engine::json::JsonExt;
use serde_json::Value;

use super::schema;
use crate::{components::kserve::offline::knative_schema::knative_schema, platform::Remark};

const KSERVE: &str = "/spec/components/kserve";
const FIELD: &str = "/spec/components/kserve/serving/knative";

static SCHEMA: LazyLock<Value> = LazyLock::new(knative_schema);

/// `dsc` must have its defaults filled in. Settings that `live` already has pass, as the cluster's Knative may know
/// more fields than our copy of its schema.
pub fn refusals(dsc: &Value, live: &Value) -> Vec<Remark> {
    let kserve = dsc.at(KSERVE);
    let is_used = kserve["managementState"] == "Managed" && kserve["serving"]["managementState"] == "Managed";
    let mut settings = dsc.at(FIELD).clone();
    if !is_used || settings.is_null() || settings == *live.at(FIELD) {
        return Vec::new();
    }
    schema::faults(&SCHEMA, &mut settings, &Value::Null, FIELD)
}
