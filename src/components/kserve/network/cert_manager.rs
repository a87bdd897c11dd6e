//! The gateway's certificate, as cert-manager issues it.

use dsc_operator_api::components::IssuerRef;
use dsc_operator_engine::{external_kinds, object::gvk, prelude::*};
use serde_json::json;

external_kinds! {
    pub Certificate("cert-manager.io", "v1", "certificates");
}

/// Annotation that cert-manager puts on each Secret that it fills: the name of the Certificate.
pub const FILLED_FOR: &str = "cert-manager.io/certificate-name";

/// It has the name of its Secret.
pub fn certificate(namespace: &str, name: &str, domain: &str, issuer: Option<&IssuerRef>) -> DynamicObject {
    let host = format!("*.{}", domain.trim_start_matches("*."));
    // With no subject, a self-signed certificate has no issuer either, and clients refuse it. A common name has 64 bytes.
    let subject = Some(&host).filter(|host| host.len() <= 64);
    Certificate::manifest(
        namespaced(namespace, name),
        json!({"secretName": name, "dnsNames": [host], "commonName": subject, "issuerRef": issuer}),
    )
}

/// Why cert-manager has not issued the certificate yet.
pub fn delay(view: &View, namespace: &str, name: &str) -> Fact<Option<String>> {
    let key = ObjectKey::new::<Certificate>(Some(namespace), name);
    let kind = gvk::<Certificate>();
    let live = json!(view.find_dynamic(&kind, Query::managed(&kind), Some(namespace), name)?);
    let generation = live["metadata"]["generation"].as_i64();
    let ready = live.items("/status/conditions").iter().find(|condition| condition["type"] == "Ready");
    Ok(match ready.filter(|ready| ready["observedGeneration"].as_i64().is_none_or(|seen| Some(seen) >= generation)) {
        Some(ready) if ready["status"] == "True" => None,
        Some(ready) => Some(format!("cert-manager has not issued {key}: {}", ready.text("/message"))),
        None => Some(format!("cert-manager has not taken up {key} yet")),
    })
}
