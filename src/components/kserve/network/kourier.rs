//! Kourier: Knative's own Envoy, which comes with the KnativeServing.

use dsc_operator_engine::json::JsonExt;
use serde_json::{Value, json};

use super::certificate::Certificate;
use crate::prerequisites::knative::{INGRESS_CLASS, NAMESPACE};

/// Kourier's part of the KnativeServing.
pub fn spec(certificate: &Certificate) -> Value {
    let secret = &certificate.name;
    let mut spec = json!({
        "ingress": {"kourier": {"enabled": true}},
        "config": {
            "network": {INGRESS_CLASS: "kourier.ingress.networking.knative.dev"},
            "kourier": {"certs-secret-namespace": NAMESPACE, "certs-secret-name": secret},
        },
    });
    // Kourier does not watch the Secret, but reads it again whenever its settings change.
    certificate.digest.iter().for_each(|digest| spec.set("/config/kourier/certificate-digest", &**digest));
    spec
}
