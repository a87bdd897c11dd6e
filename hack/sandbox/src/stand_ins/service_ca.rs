//! OpenShift's service CA: certificates for annotated Services, and its bundle for those who ask.

use anyhow::Result;
use base64::prelude::*;
use serde_json::json;

use super::{Role, Stage};
use crate::{Api, Authority, Kind, Object, kinds::*};

const SECRET_NAME: &str = "service.beta.openshift.io/serving-cert-secret-name";
const INJECT: &str = "service.beta.openshift.io/inject-cabundle";

pub struct ServiceCa(pub Authority);

impl Role for ServiceCa {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![SERVICE, CONFIG_MAP, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS]
    }

    fn subject(&self, object: &Object) -> Option<String> {
        match object.id().kind {
            SERVICE => object.annotation(SECRET_NAME).map(|_| format!("certificate {}", object.name())),
            _ => (object.annotation(INJECT) == Some("true")).then(|| "ca bundle".into()),
        }
    }

    fn show(&self, api: &Api, object: &Object, stage: Stage) -> Result<()> {
        match (stage, object.id().kind) {
            (Stage::Ready, SERVICE) => self.issue(api, object),
            (Stage::Ready, CONFIG_MAP) => {
                api.set(object.id(), "/data", json!({"service-ca.crt": self.0.pem()})).map(drop)
            }
            (Stage::Ready, _) => self.inject(api, object),
            _ => Ok(()),
        }
    }
}

impl ServiceCa {
    fn issue(&self, api: &Api, service: &Object) -> Result<()> {
        let id = SECRET.at(service.namespace(), service.annotation(SECRET_NAME).unwrap_or_default());
        if api.find(id)?.is_some_and(|secret| secret["metadata"]["ownerReferences"][0]["uid"] == service.uid()) {
            return Ok(());
        }
        let host = format!("{}.{}.svc", service.name(), service.namespace());
        let mut secret = self.0.issue(&[&host, &format!("{host}.cluster.local")])?.secret(id);
        secret["metadata"]["ownerReferences"] = json!([service.as_owner()]);
        secret["metadata"]["annotations"] = json!({
            "service.beta.openshift.io/originating-service-name": service.name(),
            "service.beta.openshift.io/originating-service-uid": service.uid(),
        });
        api.apply_as("service-ca", &secret).map(drop)
    }

    pub(super) fn inject(&self, api: &Api, configuration: &Object) -> Result<()> {
        let bundle = json!(BASE64_STANDARD.encode(self.0.pem()));
        for (index, webhook) in configuration.items("/webhooks").iter().enumerate() {
            if webhook["clientConfig"]["caBundle"] != bundle {
                api.set(configuration.id(), &format!("/webhooks/{index}/clientConfig/caBundle"), bundle.clone())?;
            }
        }
        Ok(())
    }
}
