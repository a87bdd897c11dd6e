//! The collector's names that Tempo's objects refer to as well.

use k8s_openapi::api::rbac::v1::Subject;

use crate::platform::rbac;

/// What the OpenTelemetry operator calls the collector's Service and its account.
pub const WORKLOAD: &str = "data-science-collector-collector";

pub const TO_TEMPO: &str = "otlp/tempo";

pub fn account(namespace: &str) -> Subject {
    rbac::service_account(namespace, WORKLOAD)
}
