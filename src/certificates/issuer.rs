//! TLS Secrets. Making a key needs chance and a clock, so it happens while observing, and reaches the plan as a fact.

use std::collections::HashMap;

use dsc_operator_engine::{Class, prelude::*};
use jiff::Timestamp;
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::api::ObjectMeta;
use parking_lot::Mutex;

use super::{KeyPair, issue, secret_text, trust_bundle};

/// Remembers each Secret's last pair and `ca.crt`, so that neither a lagging cache nor a deletion causes a new key.
#[derive(Default)]
pub struct Issuer(Mutex<HashMap<ObjectKey, (KeyPair, String)>>);

impl Issuer {
    /// The TLS Secret as it should be: what it holds if that is good for `names`, else a new certificate. Its `ca.crt`
    /// also trusts the previous certificate.
    pub fn secret(&self, view: &View, namespace: &str, name: &str, names: &[String]) -> Fact<Secret> {
        let live: Secret = view.get(Some(namespace), name)?.unwrap_or_default();
        let stored = (KeyPair::from(&live), secret_text(&live, "ca.crt"));
        let (key, now) = (ObjectKey::new::<Secret>(Some(namespace), name), Timestamp::now());
        let refused = |error| Failure::new(Class::Terminal, format!("cannot issue a certificate for {key}: {error}"));

        let mut known = self.0.lock();
        let candidates = [Some(&stored), known.get(&key)];
        let current = candidates.into_iter().flatten().find(|(pair, _)| pair.is_current(names, now));
        let (pair, trusted) = match current {
            Some(current) => current.clone(),
            None => (issue(names, now).map_err(refused)?, stored.1),
        };
        let trusted = trust_bundle(&pair.certificate, &trusted, now);
        known.insert(key, (pair.clone(), trusted.clone()));

        let data = [("tls.crt", pair.certificate), ("tls.key", pair.key), ("ca.crt", trusted)];
        Ok(Secret {
            metadata: ObjectMeta { resource_version: live.resource_version(), ..namespaced(namespace, name) },
            type_: Some("kubernetes.io/tls".into()),
            data: Some(data.map(|(file, pem)| (file.into(), ByteString(pem.into()))).into()),
            ..Secret::default()
        })
    }
}
