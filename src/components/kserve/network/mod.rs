//! How requests reach Serverless models. The domain and the certificate are the same on every network.

pub mod istio;
pub mod meshless;
pub mod mirror;

mod gateway_api;
mod knative_serving;
mod kourier;

use dsc_operator_api::{
    ManagementState::{Managed, Unmanaged},
    components::{CertificateType, Network, ServingSettings},
    services::MeshProvider,
    status::InventoryEntry,
};
use dsc_operator_engine::prelude::*;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;

pub use self::knative_serving::name as knative_name;
use super::{
    definitions::{KNATIVE, MESH, SERVING},
    kinds::Gateway,
};
use crate::{
    certificates::{Issuer, KeyPair},
    platform::capabilities,
    prerequisites::knative,
};

/// Label: the prerequisite that an object of KServe configures.
pub const DEPENDENCY: &str = "platform.opendatahub.io/dependency";
const SERVERLESS: &str = "serverless";
/// All that is made for Knative.
pub const OBJECTS: Selection = Selection::Label(DEPENDENCY, SERVERLESS);

/// Of a Managed Knative.
pub enum Facts {
    Istio(Box<istio::Facts>),
    Meshless(Box<meshless::Facts>),
}

impl Facts {
    /// Whether it is known to run on anything but Service Mesh 2.
    pub fn is_off_maistra(&self) -> bool {
        match self {
            Self::Istio(facts) => facts.mesh.provider.is_some_and(|provider| provider != MeshProvider::Maistra),
            Self::Meshless(_) => true,
        }
    }

    pub fn users_gateway(&self) -> Option<Gateway> {
        let Self::Meshless(facts) = self else { return None };
        let Ok(Some(gateway_api::Choice::Users(gateway))) = &facts.gateway else { return None };
        Some(*gateway.clone())
    }

    /// The hosts that an Istio gateway is narrowed to.
    pub fn gateway_hosts(&self) -> Option<String> {
        let Self::Istio(facts) = self else { return None };
        facts.domain.clone().ok()
    }

    /// Whether OpenShift's operator runs it, which makes a Route for each of Knative's hosts.
    pub fn is_openshifts(&self) -> bool {
        let knative = match self {
            Self::Istio(facts) => &facts.knative,
            Self::Meshless(facts) => &facts.knative,
        };
        knative.is_community == Ok(false)
    }
}

pub fn needs_mesh(serving: &ServingSettings) -> bool {
    serving.management_state == Managed && serving.network.unwrap_or_default() == Network::Istio
}

/// Whether Knative is known to run on another network than Istio.
pub fn is_off_istio(view: &View, serving: &ServingSettings) -> Fact<bool> {
    Ok(match serving.management_state {
        Unmanaged => knative::unmanaged(view, &knative_name(serving))?.is_off_istio,
        state => state == Managed && !needs_mesh(serving),
    })
}

/// Also says whether Knative is ready.
pub fn plan(serving: &ServingSettings, facts: &Facts) -> (Plan, bool) {
    let (mut plan, is_ready) = match facts {
        Facts::Istio(facts) => istio::plan(serving, facts),
        Facts::Meshless(facts) => meshless::plan(serving, facts),
    };
    for desired in plan.objects.iter_mut().filter(|desired| desired.policy.is_owned()) {
        desired.object.labels_mut().insert(DEPENDENCY.into(), SERVERLESS.into());
    }
    plan.conditions.extend(bare_domain(serving));
    (plan, is_ready)
}

/// An Istio gateway answers for exactly the hosts that the domain names.
pub fn bare_domain(serving: &ServingSettings) -> Option<Condition> {
    let domain = serving.ingress_gateway.domain.as_ref().filter(|it| !it.is_empty() && !it.starts_with('*'))?;
    let message = format!("the gateway answers only for {domain}, but each model has a host below it: use *.{domain}");
    needs_mesh(serving).then(|| Condition::warning("DomainServed", Reason::NotExposed, message))
}

/// A condition for each prerequisite, and upstream's `ServingAvailable`, with its reasons, as their sum.
fn conditions(mesh: Option<&Readiness>, knative: &Readiness) -> Vec<Condition> {
    let part = |readiness: &Readiness, not_ready| {
        let copy = readiness.condition(SERVING).copy_as(SERVING);
        match readiness {
            Readiness::Absent(_) => copy.with_reason(Reason::Error),
            Readiness::Progressing(_) | Readiness::Failed(_) => copy.with_reason(not_ready),
            Readiness::Ready(_) | Readiness::Unknown(_) => copy,
        }
    };
    let all = [
        mesh.map(|mesh| mesh.condition(MESH)),
        Some(knative.condition(KNATIVE)),
        mesh.map(|mesh| part(mesh, Reason::ServiceMeshNotReady)),
        Some(part(knative, Reason::KnativeNotReady)),
    ];
    all.into_iter().flatten().collect()
}

/// Those of the objects in `inventory` that `serving` says are the user's now.
pub fn handed_over(serving: &ServingSettings, inventory: &[InventoryEntry]) -> Vec<Selection> {
    let mut theirs = Vec::from_iter((serving.management_state == Unmanaged).then_some(OBJECTS));
    // The user may have put their certificate into the Secret that we made.
    if serving.ingress_gateway.certificate.type_ == CertificateType::Provided {
        let secrets = inventory.iter().map(ObjectKey::from).filter(ObjectKey::is::<Secret>);
        theirs.extend(secrets.filter(|key| key.name == certificate_name(serving)).map(Selection::Object));
    }
    theirs
}

fn domain(view: &View, serving: &ServingSettings) -> Result<String, Condition> {
    if let Some(domain) = serving.ingress_gateway.domain.clone().filter(|domain| !domain.is_empty()) {
        return Ok(domain);
    }
    let message = "the cluster has no ingress domain: set spec.components.kserve.serving.ingressGateway.domain";
    let domain =
        capabilities::ingress_domain(view)?.ok_or_else(|| Condition::waiting(Reason::MissingDomain, message))?;
    Ok(format!("*.{domain}"))
}

fn certificate_name(serving: &ServingSettings) -> &str {
    let chosen = serving.ingress_gateway.certificate.secret_name.as_deref();
    chosen.filter(|name| !name.is_empty()).unwrap_or("knative-serving-cert")
}

/// A warning if the certificate that the user provides in `namespace` is missing, unreadable or expired.
fn provided_certificate(view: &View, serving: &ServingSettings, namespace: &str) -> Option<Condition> {
    let is_provided = serving.ingress_gateway.certificate.type_ == CertificateType::Provided;
    let name = is_provided.then(|| certificate_name(serving))?;
    let secret = view.get::<Secret>(Some(namespace), name).ok()?;
    let fault = match secret.as_ref().map(|secret| KeyPair::from(secret).expires_at()) {
        None => "does not exist".into(),
        Some(None) => "has no certificate in tls.crt".into(),
        Some(Some(end)) if end < Timestamp::now() => format!("has a certificate that expired at {end}"),
        Some(Some(_)) => return None,
    };
    let message =
        format!("{} {fault}, so no model answers over HTTPS", ObjectKey::new::<Secret>(Some(namespace), name));
    Some(Condition::warning("CertificateAvailable", Reason::MissingCertificate, message))
}

/// The gateway's Secret, in `namespace`. `None` when the user provides it.
fn certificate(
    view: &View,
    issuer: &Issuer,
    serving: &ServingSettings,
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
            Ok(Some(issuer.secret(view, namespace, name, &names, "")?))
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

/// Asks for the name of a gateway that an earlier release found by itself.
fn unnamed(gateway: &str, field: &str) -> Condition {
    let message = format!(
        "the gateway {gateway} stays in use, but a tenant could have made it: if it is yours, name it in {field}. If not, name another, and replace the certificate"
    );
    Condition::warning("GatewayChosen", Reason::Unnamed, message)
}
