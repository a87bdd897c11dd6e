//! Kueue's own certificate rotation: its manifests hold an empty Secret, and webhooks with no `caBundle`.

use anyhow::Result;
use serde_json::json;

use super::{Role, Stage, service_ca::ServiceCa};
use crate::{Api, Authority, Kind, Object, kinds::*};

const CERTIFICATE: &str = "kueue-webhook-server-cert";

/// Without it, nothing can answer Kueue's fail-closed webhooks.
pub struct KueueCertificate(ServiceCa);

impl KueueCertificate {
    pub fn new() -> Result<Self> {
        Ok(Self(ServiceCa(Authority::new("kueue-ca")?)))
    }
}

impl Role for KueueCertificate {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS]
    }

    fn subject(&self, configuration: &Object) -> Option<String> {
        (configuration.text("/webhooks/0/clientConfig/service/name") == "kueue-webhook-service")
            .then(|| "kueue ca".into())
    }

    fn show(&self, api: &Api, configuration: &Object, stage: Stage) -> Result<()> {
        if stage != Stage::Ready {
            return Ok(());
        }
        let service = |field| configuration.text(&format!("/webhooks/0/clientConfig/service/{field}"));
        let (Self(authority), secret) = (self, SECRET.at(service("namespace"), CERTIFICATE));
        if api.get(secret)?.secret("tls.crt").is_none() {
            let identity = authority.0.issue(&[&format!("{}.{}.svc", service("name"), service("namespace"))])?;
            api.merge(secret, json!({"data": identity.secret(secret)["data"]}))?;
        }
        authority.inject(api, configuration)
    }
}
