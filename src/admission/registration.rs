//! What makes the API server call the webhook: its certificate's Secret, and the MutatingWebhookConfiguration.

use std::sync::Arc;

use dsc_operator_engine::prelude::*;
use k8s_openapi::api::{
    admissionregistration::v1::{
        MutatingWebhook, MutatingWebhookConfiguration, RuleWithOperations, ServiceReference, WebhookClientConfig,
    },
    core::v1::Secret,
};

use super::{Hook, Rule};
use crate::certificates::{Issuer, KeyPair};

/// The Service in the operator's namespace, which is installed with the operator.
pub const SERVICE: &str = "dsc-operator-webhook";
const SERVICE_PORT: i32 = 443;
const CERTIFICATE: &str = "dsc-operator-webhook-cert";
const CONFIGURATION: &str = "mutating.dsc-operator.opendatahub.io";
/// Appears only as a warning.
const CONDITION: &str = "AdmissionWebhookRegistered";

/// The Secret as it should be, in the operator's namespace.
pub fn certificate(view: &View, issuer: &Issuer, namespace: &str) -> Fact<Secret> {
    issuer.secret(view, namespace, CERTIFICATE, &[format!("{SERVICE}.{namespace}.svc")], &trusted(view, CONFIGURATION)?)
}

/// What the API server trusts when it calls the webhooks of a configuration that the platform made.
pub fn trusted(view: &View, configuration: &str) -> Fact<String> {
    let bundle = client_config(view, configuration)?.and_then(|config| config.ca_bundle).unwrap_or_default();
    Ok(String::from_utf8_lossy(&bundle.0).into())
}

/// The certificate and the configuration. The platform works without the webhook, so trouble with either only warns.
pub fn plan(hooks: &[Arc<dyn Hook>], certificate: &Fact<Secret>) -> Plan {
    let certificate = match certificate {
        Ok(certificate) => certificate,
        Err(failure) => {
            let warning = Condition::from(failure).with_type(CONDITION).with_severity(Severity::Warning);
            let configuration = ObjectKey::new::<MutatingWebhookConfiguration>(None, CONFIGURATION);
            let keep = vec![Selection::kind::<Secret>(), Selection::Object(configuration)];
            return Plan { conditions: vec![warning], keep, ..Plan::default() };
        }
    };
    let configuration = MutatingWebhookConfiguration {
        metadata: cluster_scoped(CONFIGURATION),
        webhooks: Some(hooks.iter().map(|hook| webhook(hook.rule(), certificate)).collect()),
    };
    let objects = vec![
        Desired { warns_as: Some(CONDITION), depends_on: vec![ObjectKey::of(certificate)], ..configuration.into() },
        Desired { warns_as: Some(CONDITION), ..certificate.clone().into() },
    ];
    Plan { objects, ..Plan::default() }
}

/// One hook's entry in the configuration.
pub fn webhook(rule: Rule, certificate: &Secret) -> MutatingWebhook {
    let service = ServiceReference {
        namespace: certificate.namespace().unwrap_or_default(),
        name: SERVICE.into(),
        port: Some(SERVICE_PORT),
        path: Some(rule.path()),
    };
    let ca_bundle = certificate.data.as_ref().and_then(|data| data.get("ca.crt")).cloned();
    let Rule { resource, operations, failure_policy } = rule;
    MutatingWebhook {
        name: format!("m{}-{}.dsc-operator.opendatahub.io", resource.kind.to_lowercase(), resource.version),
        client_config: WebhookClientConfig { service: Some(service), ca_bundle, url: None },
        admission_review_versions: vec!["v1".into()],
        failure_policy: Some(failure_policy.into()),
        side_effects: "None".into(),
        timeout_seconds: Some(5),
        rules: Some(vec![RuleWithOperations {
            api_groups: Some(vec![resource.group]),
            api_versions: Some(vec![resource.version]),
            operations: Some(operations.iter().map(ToString::to_string).collect()),
            resources: Some(vec![resource.plural]),
            scope: None,
        }]),
        ..MutatingWebhook::default()
    }
}

/// The namespace of the operator that has registered the webhook, if one has.
pub fn namespace(view: &View) -> Option<String> {
    Some(client_config(view, CONFIGURATION).ok()??.service?.namespace)
}

/// The pair that the Secret holds, and whether the configuration tells the API server to trust it.
pub(super) fn issued(view: &View, namespace: &str) -> Fact<Option<(KeyPair, bool)>> {
    let (secret, trusted) = (view.get::<Secret>(Some(namespace), CERTIFICATE), trusted(view, CONFIGURATION));
    let Some(pair) = secret?.as_ref().map(KeyPair::from) else { return Ok(None) };
    let is_trusted = trusted?.contains(pair.certificate.trim());
    Ok(Some((pair, is_trusted)))
}

/// How a live configuration reaches its server. All its entries differ only in their paths.
fn client_config(view: &View, configuration: &str) -> Fact<Option<WebhookClientConfig>> {
    let live = view.get_managed::<MutatingWebhookConfiguration>(None, configuration)?;
    Ok(live.and_then(|live| live.webhooks?.into_iter().next()).map(|webhook| webhook.client_config))
}
