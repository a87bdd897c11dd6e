//! Kourier: Knative's own Envoy, which comes with the KnativeServing.

use serde_json::{Value, json};

use crate::prerequisites::knative::{INGRESS_CLASS, NAMESPACE};

/// Kourier's part of the KnativeServing.
pub fn spec(secret: &str) -> Value {
    json!({
        "ingress": {"kourier": {"enabled": true}},
        "config": {
            "network": {INGRESS_CLASS: "kourier.ingress.networking.knative.dev"},
            "kourier": {"certs-secret-namespace": NAMESPACE, "certs-secret-name": secret},
        },
    })
}
