//! TLS Secrets. Making a key needs randomness and a clock, which a pure plan lacks. So it happens while observing, and
//! the Secret reaches the plan as a fact.

use std::collections::HashMap;

use dsc_operator_engine::{Class, prelude::*};
use jiff::Timestamp;
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::api::ObjectMeta;
use parking_lot::Mutex;

use super::key_pair::{KeyPair, issue, secret_text, trust_bundle};

/// Remembers each Secret's last pair and `ca.crt`, so that a lagging cache causes no new key.
#[derive(Default)]
pub struct Issuer(Mutex<HashMap<ObjectKey, Issued>>);

struct Issued {
    pair: KeyPair,
    trusted: String,
    /// The Secret has been seen to hold the pair. If it is missing later, someone deleted it to get a new certificate.
    was_stored: bool,
}

impl Issuer {
    /// The TLS Secret as it should be: what it holds if that is good for `names`, else a new certificate. Its `ca.crt`
    /// also trusts the previous certificate. `in_use` is what its clients trust now, which outlasts the Secret.
    pub fn secret(&self, view: &View, namespace: &str, name: &str, names: &[String], in_use: &str) -> Fact<Secret> {
        let key = ObjectKey::new::<Secret>(Some(namespace), name);
        let found = view.get::<Secret>(Some(namespace), name)?;
        let is_absent = found.is_none();
        let live = found.unwrap_or_default();
        let now = Timestamp::now();
        let refused = |error| Failure::new(Class::Terminal, format!("cannot issue a certificate for {key}: {error}"));

        let mut known = self.0.lock();
        let stored = KeyPair::from(&live);
        let earlier = known.get(&key);
        let remembered = earlier.filter(|earlier| !(is_absent && earlier.was_stored)).map(|earlier| &earlier.pair);
        let pair = match [&stored].into_iter().chain(remembered).find(|pair| pair.is_current(names, now)) {
            Some(current) => current.clone(),
            None => issue(names, now).map_err(refused)?,
        };
        // Once the Secret holds the pair, what we remember trusting is ignored: a standby replica remembers pairs that
        // it never wrote.
        let once_trusted = earlier.filter(|_| pair != stored).map_or("", |earlier| &earlier.trusted);
        let bundles = [in_use, &secret_text(&live, "ca.crt"), once_trusted].concat();
        let trusted = trust_bundle(&pair.certificate, &bundles, now);
        known.insert(key, Issued { was_stored: pair == stored, pair: pair.clone(), trusted: trusted.clone() });

        let data = [("tls.crt", pair.certificate), ("tls.key", pair.key), ("ca.crt", trusted)];
        Ok(Secret {
            metadata: ObjectMeta { resource_version: live.resource_version(), ..namespaced(namespace, name) },
            type_: Some("kubernetes.io/tls".into()),
            data: Some(data.map(|(file, pem)| (file.into(), ByteString(pem.into()))).into()),
            ..Secret::default()
        })
    }
}
