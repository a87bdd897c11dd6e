//! How requests reach Serverless models. The domain and the certificate are the same on every network.

pub mod istio;

use dsc_operator_api::{
    ManagementState::Unmanaged,
    components::{CertificateType, Serving},
    status::InventoryEntry,
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Secret;

use crate::{certificates::Issuer, platform::capabilities};

/// Label: the prerequisite that an object of KServe configures.
pub const DEPENDENCY: &str = "platform.opendatahub.io/dependency";
const SERVERLESS: &str = "serverless";
/// All that is made for Knative.
pub const OBJECTS: Selection = Selection::Label(DEPENDENCY, SERVERLESS);

/// Those of the objects in `inventory` that `serving` says are the user's now.
pub fn handed_over(serving: &Serving, inventory: &[InventoryEntry]) -> Vec<Selection> {
    let mut theirs = Vec::from_iter((serving.management_state == Unmanaged).then_some(OBJECTS));
    // The user may have put their certificate into the Secret that we made.
    if serving.ingress_gateway.certificate.type_ == CertificateType::Provided {
        let secrets = inventory.iter().map(ObjectKey::from).filter(ObjectKey::is::<Secret>);
        theirs.extend(secrets.filter(|key| key.name == certificate_name(serving)).map(Selection::Object));
    }
    theirs
}

fn domain(view: &View, serving: &Serving) -> Result<String, Condition> {
    if let Some(domain) = serving.ingress_gateway.domain.clone().filter(|domain| !domain.is_empty()) {
        return Ok(domain);
    }
    let message = "the cluster has no ingress domain: set spec.components.kserve.serving.ingressGateway.domain";
    let domain =
        capabilities::ingress_domain(view)?.ok_or_else(|| Condition::waiting(Reason::MissingDomain, message))?;
    Ok(format!("*.{domain}"))
}

fn certificate_name(serving: &Serving) -> &str {
    let chosen = serving.ingress_gateway.certificate.secret_name.as_deref();
    chosen.filter(|name| !name.is_empty()).unwrap_or("knative-serving-cert")
}

/// The gateway's Secret, in `namespace`. `None` when the user provides it.
fn certificate(
    view: &View,
    issuer: &Issuer,
    serving: &Serving,
    namespace: &str,
    domain: &Result<String, Condition>,
) -> Result<Option<Secret>, Condition> {
    let name = certificate_name(serving);
    match serving.ingress_gateway.certificate.type_ {
        CertificateType::Provided => Ok(None),
        CertificateType::SelfSigned => {
            let domain = domain.as_deref().map_err(Clone::clone)?;
            let mut names = vec![domain.to_owned(), domain.trim_start_matches("*.").to_owned(), "localhost".to_owned()];
            names.dedup();
            Ok(Some(issuer.secret(view, namespace, name, &names)?))
        }
        CertificateType::OpenshiftDefaultIngress => {
            let Secret { type_, data, .. } = capabilities::ingress_certificate(view)?.map_err(|missing| {
                let remedy = "outside OpenShift, set serving.ingressGateway.certificate.type to SelfSigned or Provided";
                let message = format!("the default ingress certificate needs {missing} ({remedy})");
                Condition::waiting(Reason::MissingCertificate, message)
            })?;
            Ok(Some(Secret { metadata: namespaced(namespace, name), type_, data, ..Secret::default() }))
        }
    }
}
