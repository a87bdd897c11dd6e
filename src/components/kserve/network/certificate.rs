//! The gateway's certificate. A working one is never given up for one that is missing, and a user's key is never written over.

use dsc_operator_api::components::{CertificateType, ServingSpec};
use dsc_operator_engine::{
    object::to_dynamic,
    ownership::{self, Ownership},
    prelude::*,
};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;

use crate::{
    certificates::{Issuer, KeyPair},
    components::kserve::definitions::{KSERVE, SERVING},
    platform::capabilities,
};

const CONDITION: &str = "CertificateAvailable";

pub struct Certificate {
    pub namespace: String,
    /// The Secret that the gateway is told of.
    pub name: String,
    /// What the operator puts into it. `None` when the user provides it. The error says why no model answers over HTTPS.
    pub secret: Result<Option<Secret>, Condition>,
    /// The Secret that the spec names, if it holds a key of the user's. It is left alone, and ours gets the suffix
    /// `-issued`.
    pub secret_of_user: Option<ObjectKey>,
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
        let of_user = view
            .get::<Secret>(Some(namespace), usual)?
            .filter(|live| type_ != CertificateType::Provided && has_key_of_user(live));
        let name = if of_user.is_some() { format!("{usual}-issued") } else { usual.into() };
        let secret = match (fault(view, serving, namespace)?, type_, domain) {
            (Some(fault), ..) => Err(fault),
            (_, CertificateType::Provided, _) => Ok(None),
            (_, CertificateType::SelfSigned, Err(missing)) => Err(missing.clone().with_type(SERVING)),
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
        Ok(Self { namespace: namespace.into(), name, secret, secret_of_user: of_user.as_ref().map(ObjectKey::of) })
    }

    pub fn plan(&self, gate: Gate) -> Plan {
        let mut plan =
            Plan { orphan: Vec::from_iter(self.secret_of_user.clone().map(Selection::Object)), ..Plan::default() };
        match &self.secret {
            Ok(secret) => plan.add_behind(gate, secret.clone()),
            Err(missing) => plan.keep_all(missing.clone()),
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

/// Why the certificate that `serving` asks for cannot be served from `namespace`.
fn fault(view: &View, serving: &ServingSpec, namespace: &str) -> Fact<Option<Condition>> {
    let message = match serving.ingress_gateway.certificate.type_ {
        CertificateType::SelfSigned => None,
        CertificateType::OpenshiftDefaultIngress => capabilities::ingress_certificate(view)?.err().map(|missing| {
            let remedy = "outside OpenShift, set serving.ingressGateway.certificate.type to SelfSigned or Provided";
            format!("the default ingress certificate needs {missing} ({remedy})")
        }),
        CertificateType::Provided => {
            let pair = view.get::<Secret>(Some(namespace), name(serving))?.as_ref().map(KeyPair::from);
            let fault = match pair.map(|pair| (pair.expires_at(), pair.is_matching())) {
                None => Some("does not exist".into()),
                Some((None, _)) => Some("has no certificate in tls.crt".into()),
                Some((Some(end), _)) if end < Timestamp::now() => {
                    Some(format!("has a certificate that expired at {end}"))
                }
                Some((_, Some(false))) => Some("does not have its certificate's key in tls.key".into()),
                Some(_) => None,
            };
            fault.map(|fault: String| format!("{} {fault}", ObjectKey::new::<Secret>(Some(namespace), name(serving))))
        }
    };
    let type_ =
        if serving.ingress_gateway.certificate.type_ == CertificateType::Provided { CONDITION } else { SERVING };
    Ok(message.map(|message| Condition::waiting(Reason::MissingCertificate, message).with_type(type_)))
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
