//! What makes the API server call the webhook: its definitions, and the objects that KServe's plan holds for it.

use serde_json::{Value, json};

use crate::{
    certificates::KeyPair,
    kinds::{INFERENCE_SERVICE, MUTATING_WEBHOOKS, SECRET},
    object::{self, Kind, Object, decoded},
    observe::{Fact, View, issuer::Issuer},
    plan::{Desired, Finding, Level, Plan},
};

/// The Service in the operator's namespace, which is installed with the operator.
pub const SERVICE: &str = "dsc-operator-webhook";
pub const SERVICE_PORT: u16 = 443;
const CERTIFICATE: &str = "dsc-operator-webhook-cert";
const CONFIGURATION: &str = "mutating.dsc-operator.opendatahub.io";
/// Appears only as a warning.
const CONDITION: &str = "AdmissionWebhookRegistered";

pub(super) const MODELS: [Kind; 2] = [INFERENCE_SERVICE, Kind::new("serving.kserve.io/v1alpha1", "InferenceGraph")];

/// One webhook, wherever it is declared.
pub struct Definition {
    pub name: String,
    pub path: String,
    /// The fields that a MutatingWebhookConfiguration's webhook and a CSV's `webhookdefinitions` have in common.
    pub fields: Value,
}

pub fn definitions() -> [Definition; 2] {
    MODELS.map(|kind| {
        let (version, name) = (kind.api_version.rsplit('/').next().unwrap_or_default(), kind.name.to_lowercase());
        Definition {
            name: format!("m{name}-{version}.dsc-operator.opendatahub.io"),
            path: format!("/mutate-serving-kserve-io-{version}-{name}"),
            fields: json!({
                "admissionReviewVersions": ["v1"],
                "failurePolicy": "Ignore",
                "sideEffects": "None",
                "timeoutSeconds": 5,
                "rules": [{
                    "apiGroups": [kind.group()],
                    "apiVersions": [version],
                    "operations": ["CREATE"],
                    "resources": [format!("{name}s")],
                }],
            }),
        }
    })
}

/// The Secret as it should be, in the operator's namespace.
pub fn certificate(view: &View, issuer: &Issuer, namespace: &str) -> Fact<Object> {
    issuer.secret(view, namespace, CERTIFICATE, &[format!("{SERVICE}.{namespace}.svc")])
}

/// Adds the certificate and the configuration. Models do without the webhook, so trouble with either only warns.
pub fn plan(plan: &mut Plan, certificate: Fact<Object>) {
    let certificate = match certificate {
        Ok(certificate) => certificate,
        Err(failure) => {
            plan.undecided.push(|id| [CERTIFICATE, CONFIGURATION].contains(&&*id.name));
            return plan.findings.push(Finding { level: Level::Warning, ..Finding::from(failure).under(CONDITION) });
        }
    };
    let webhooks = definitions().map(|Definition { name, path, mut fields }| {
        let service =
            json!({"namespace": certificate.namespace(), "name": SERVICE, "port": SERVICE_PORT, "path": path});
        object::set(&mut fields, &["name"], name);
        object::set(
            &mut fields,
            &["clientConfig"],
            json!({"service": service, "caBundle": certificate.at("/data/ca.crt")}),
        );
        fields
    });
    let configuration = MUTATING_WEBHOOKS.object("", CONFIGURATION).with("webhooks", webhooks);
    plan.at_once([
        Desired { warns_under: Some(CONDITION), after: vec![certificate.id()], ..configuration.into() },
        Desired { warns_under: Some(CONDITION), ..certificate.into() },
    ]);
}

/// The namespace of the operator that has registered the webhook, if one has.
pub fn namespace(view: &View) -> Option<String> {
    let configuration = view.own(&MUTATING_WEBHOOKS, "", CONFIGURATION).ok()??;
    configuration.at("/webhooks/0/clientConfig/service/namespace").as_str().map(Into::into)
}

/// The pair that the Secret holds, and whether the configuration tells the API server to trust it.
pub(super) fn issued(view: &View, namespace: &str) -> Fact<Option<(KeyPair, bool)>> {
    let (secret, configuration) =
        (view.get(&SECRET, namespace, CERTIFICATE), view.own(&MUTATING_WEBHOOKS, "", CONFIGURATION));
    let Some(secret) = secret? else { return Ok(None) };
    let pair = KeyPair { certificate: decoded(secret.at("/data/tls.crt")), key: decoded(secret.at("/data/tls.key")) };
    let bundle = decoded(configuration?.unwrap_or_default().at("/webhooks/0/clientConfig/caBundle"));
    let is_trusted = bundle.contains(pair.certificate.trim());
    Ok(Some((pair, is_trusted)))
}
