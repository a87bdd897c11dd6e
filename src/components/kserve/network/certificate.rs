//! The gateway's certificate. A working one is never given up for one that is missing, and a user's key is never written over.

use dsc_operator_api::components::{CertificateType, Kserve, ServingSpec};
use dsc_operator_engine::{
    digest,
    object::to_dynamic,
    ownership::{self, Ownership},
    prelude::*,
};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;

use super::{cert_manager, domain::domain};
use crate::{
    certificates::{Issuer, KeyPair},
    components::kserve::definitions::{KSERVE, SERVING},
    platform::{capabilities, status},
};

const CONDITION: &str = "CertificateAvailable";
const MAX_NAMED_HOSTS: usize = 5;

pub struct Certificate {
    pub namespace: String,
    /// The Secret that the gateway is told of.
    pub name: String,
    /// What the operator puts into it. `None` when the user provides it. The error says why no model answers over HTTPS.
    pub secret: Result<Option<Secret>, Condition>,
    /// The Secret that the spec names, if it holds a key of the user's. It is left alone, and ours gets the suffix
    /// `-issued`.
    pub secret_of_user: Option<ObjectKey>,
    /// What asks cert-manager for it.
    request: Option<DynamicObject>,
    /// The digest of the certificate that the gateway is to serve.
    pub digest: Option<String>,
    /// Says that it is good for only some models' hosts, or for none, where that may be meant.
    warning: Option<Condition>,
}

impl Certificate {
    /// `namespace` is the gateway's.
    pub fn observe(
        view: &View,
        issuer: &Issuer,
        serving: &ServingSpec,
        namespace: &str,
        domain: &Result<String, Condition>,
    ) -> Fact<Self> {
        let usual = name(serving);
        let type_ = serving.ingress_gateway.certificate.type_;
        let is_in_the_way = |live: &Secret| match type_ {
            CertificateType::Provided => false,
            CertificateType::CertManager if live.annotation(cert_manager::FILLED_FOR) == Some(usual) => false,
            _ => has_key_of_user(live),
        };
        let of_user = view.get::<Secret>(Some(namespace), usual)?.filter(is_in_the_way);
        let mut name = if of_user.is_some() { format!("{usual}-issued") } else { usual.into() };
        let mut request = None;
        let secret = match (fault(view, serving, namespace)?, type_, domain) {
            (Some(fault), ..) => Err(fault),
            (_, CertificateType::Provided, _) => Ok(None),
            (_, CertificateType::SelfSigned | CertificateType::CertManager, Err(missing)) => {
                Err(missing.clone().with_type(SERVING))
            }
            (_, CertificateType::CertManager, Ok(domain)) => {
                let issuer = serving.ingress_gateway.certificate.issuer_ref.as_ref();
                request = Some(cert_manager::certificate(namespace, &name, domain, issuer));
                let unfit = unfitness(view, serving, namespace, &name)?;
                let delay = cert_manager::delay(view, namespace, &name)?;
                if unfit.is_some()
                    && let Some(present) = present_secret(view)?
                {
                    name = present;
                }
                delay.or(unfit).map_or(Ok(None), |why| Err(missing(why, CONDITION)))
            }
            (_, CertificateType::SelfSigned, Ok(domain)) => {
                let domain = domain.trim_start_matches("*.");
                let hosts = [format!("*.{domain}"), domain.into(), "localhost".into()];
                Ok(Some(issuer.secret(view, namespace, &name, &hosts, "")?))
            }
            (_, CertificateType::OpenshiftDefaultIngress, _) => {
                let mut metadata = namespaced(namespace, &name);
                // Only the version that was just read is known to hold no key of the user's, so no later one may be
                // overwritten.
                metadata.resource_version =
                    view.get::<Secret>(Some(namespace), &name)?.and_then(|live| live.resource_version());
                let routers = capabilities::ingress_certificate(view)?.ok();
                Ok(routers.map(|Secret { type_, data, .. }| Secret { metadata, type_, data, ..Secret::default() }))
            }
        };
        let served = match &secret {
            Ok(Some(own)) => Some(own.clone()),
            _ => view.get::<Secret>(Some(namespace), &name)?,
        };
        let served = served.as_ref().map(KeyPair::from);
        let key = ObjectKey::new::<Secret>(Some(namespace), &name);
        let uncovered = served.as_ref().zip(domain.as_ref().ok()).and_then(|(pair, domain)| uncovered(pair, domain));
        let warning = |why| Condition::warning(CONDITION, Reason::MissingCertificate, format!("{key} {why}"));
        Ok(Self {
            namespace: namespace.into(),
            digest: served.map(|pair| digest::of(pair.certificate)),
            warning: uncovered.filter(|_| secret.is_ok()).map(warning),
            secret_of_user: of_user.as_ref().map(ObjectKey::of),
            name,
            secret,
            request,
        })
    }

    pub fn plan(&self, gate: Gate) -> Plan {
        let mut plan =
            Plan { orphan: Vec::from_iter(self.secret_of_user.clone().map(Selection::Object)), ..Plan::default() };
        plan.conditions.extend(self.warning.clone());
        plan.add_behind(gate, self.request.clone());
        match &self.secret {
            Ok(secret) => plan.add_behind(gate, secret.clone()),
            Err(why) => plan.keep_all(why.clone()),
        }
        plan
    }
}

/// The name that the spec gives its Secret.
pub fn name(serving: &ServingSpec) -> &str {
    let chosen = serving.ingress_gateway.certificate.secret_name.as_deref();
    chosen.filter(|name| !name.is_empty()).unwrap_or("knative-serving-cert")
}

/// Whether the user made the Secret, or has put a key of their own into one that we made.
fn has_key_of_user(live: &Secret) -> bool {
    let applied = ownership::applied_fields(live, KSERVE.name);
    let has_our_key = applied.is_some_and(|fields| !fields["f:data"]["f:tls.key"].is_null());
    match Ownership::of(&to_dynamic(live), KSERVE.name, &[], None) {
        Ownership::OptedOut => false,
        Ownership::Released | Ownership::Theirs => !has_our_key,
        // A restored Secret has no record of our fields, and a damaged one is repaired.
        Ownership::Ours | Ownership::Reinstalled => {
            applied.is_some() && !has_our_key && KeyPair::from(live).is_matching() == Some(true)
        }
    }
}

fn missing(why: String, type_: &str) -> Condition {
    Condition::waiting(Reason::MissingCertificate, why).with_type(type_)
}

/// The Secret that the gateway has been told of.
fn present_secret(view: &View) -> Fact<Option<String>> {
    Ok(view.list_managed::<Kserve>()?.first().and_then(|kserve| status(kserve).details.gateway_secret))
}

/// Why the certificate that `serving` asks for cannot be had in `namespace`.
fn fault(view: &View, serving: &ServingSpec, namespace: &str) -> Fact<Option<Condition>> {
    Ok(match serving.ingress_gateway.certificate.type_ {
        CertificateType::SelfSigned => None,
        CertificateType::Provided => {
            unfitness(view, serving, namespace, name(serving))?.map(|why| missing(why, CONDITION))
        }
        CertificateType::CertManager => {
            let why = "the certificate's type is CertManager, and the cluster has no cert-manager: install it";
            (!view.serves::<cert_manager::Certificate>()?).then(|| missing(why.into(), CONDITION))
        }
        CertificateType::OpenshiftDefaultIngress => capabilities::ingress_certificate(view)?.err().map(|lack| {
            let remedy =
                "outside OpenShift, set serving.ingressGateway.certificate.type to SelfSigned, Provided or CertManager";
            missing(format!("the default ingress certificate needs {lack} ({remedy})"), SERVING)
        }),
    })
}

/// Why no model could be called with the certificate in this Secret.
fn unfitness(view: &View, serving: &ServingSpec, namespace: &str, name: &str) -> Fact<Option<String>> {
    let key = ObjectKey::new::<Secret>(Some(namespace), name);
    let Some(pair) = view.get::<Secret>(Some(namespace), name)?.as_ref().map(KeyPair::from) else {
        return Ok(Some(format!("{key} does not exist")));
    };
    let fault = match pair.expires_at() {
        None => Some("has no certificate in tls.crt".into()),
        Some(end) if end < Timestamp::now() => Some(format!("has a certificate that expired at {end}")),
        _ if pair.is_matching() == Some(false) => Some("does not have its certificate's key in tls.key".into()),
        _ => domain(view, serving).ok().and_then(|domain| {
            let below = format!(".{}", domain.trim_start_matches("*.").to_lowercase());
            // A certificate may list the models' hosts one by one.
            uncovered(&pair, &domain)
                .filter(|_| !pair.dns_names().iter().any(|name| name.to_lowercase().ends_with(&below)))
        }),
    };
    Ok(fault.map(|fault| format!("{key} {fault}")))
}

/// Says so if the certificate is not good for every host below `domain`.
fn uncovered(pair: &KeyPair, domain: &str) -> Option<String> {
    let wildcard = format!("*.{}", domain.trim_start_matches("*."));
    let mut names = pair.dns_names();
    let is_covered = pair.leaf().is_none() || names.iter().any(|name| name.eq_ignore_ascii_case(&wildcard));
    names.truncate(MAX_NAMED_HOSTS);
    (!is_covered).then(|| format!("has a certificate for [{}], which does not cover {wildcard}", names.join(", ")))
}

/// Why the gateway keeps the `present` certificate for now, if the one that is `asked` for is not there to replace it.
pub fn premature_change(
    view: &View,
    present: &ServingSpec,
    asked: &ServingSpec,
    namespace: &str,
) -> Fact<Option<Condition>> {
    if present.ingress_gateway.certificate == asked.ingress_gateway.certificate
        || fault(view, present, namespace)?.is_some()
    {
        return Ok(None);
    }
    let staying = |fault: Condition| Condition {
        message: format!("the present certificate stays, as {}", fault.message),
        ..fault
    };
    Ok(fault(view, asked, namespace)?.map(staying))
}
