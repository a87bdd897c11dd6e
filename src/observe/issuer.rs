//! Self-signed certificates. Making a key needs chance and a clock, so it happens here and reaches the plan as a fact.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::json;

use super::{Fact, View};
use crate::{
    certificates::{self, KeyPair},
    kinds::SECRET,
    object::{Id, Object, decoded},
    retry::{Class, Failure},
};

/// Remembers what each Secret last held, so that neither a lagging cache nor a deleted Secret causes a new key.
#[derive(Default)]
pub struct Issuer(Mutex<HashMap<Id, (KeyPair, String)>>);

impl Issuer {
    /// The TLS Secret as it should be: what it holds if that is good for `names`, else a new certificate. Its `ca.crt`
    /// also trusts the previous certificate.
    pub fn secret(&self, view: &View, namespace: &str, name: &str, names: &[String]) -> Fact<Object> {
        let (live, now) = (view.get(&SECRET, namespace, name)?.unwrap_or_default(), Timestamp::now());
        let text = |key: &str| decoded(&live.0["data"][key]);
        let stored = (KeyPair { certificate: text("tls.crt"), key: text("tls.key") }, text("ca.crt"));
        let mut known = self.0.lock();
        let id = SECRET.id(namespace, name);
        let current =
            [Some(&stored), known.get(&id)].into_iter().flatten().find(|(pair, _)| pair.is_current(names, now));
        let (pair, trusted) = match current {
            Some(current) => current.clone(),
            None => {
                let refused =
                    |error| Failure::new(Class::Impossible, format!("cannot issue a certificate for {id}: {error}"));
                (certificates::issue(names, now).map_err(refused)?, stored.1)
            }
        };
        let trusted = certificates::trust_bundle(&pair.certificate, &trusted, now);
        let [certificate, key, bundle] =
            [&pair.certificate, &pair.key, &trusted].map(|pem| BASE64_STANDARD.encode(pem));
        known.insert(id, (pair, trusted));
        let data = json!({"tls.crt": certificate, "tls.key": key, "ca.crt": bundle});
        let mut secret = SECRET.object(namespace, name).with("type", "kubernetes.io/tls").with("data", data);
        secret.set(&["metadata", "resourceVersion"], live.version());
        Ok(secret)
    }
}
