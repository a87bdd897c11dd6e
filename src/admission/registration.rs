//! What makes the API server call the webhook: its certificate's Secret, and the webhook configurations.

use std::collections::BTreeMap;

use dsc_operator_engine::{object::gvk, ownership::PART_OF, prelude::*};
use k8s_openapi::api::{
    admissionregistration::v1::{
        MutatingWebhookConfiguration as Mutating, ServiceReference, ValidatingWebhookConfiguration as Validating,
        WebhookClientConfig,
    },
    core::v1::Secret,
};
use kube::api::TypeMeta;
use serde_json::json;

use super::{Effect, Rule, rule::DOMAIN};
use crate::certificates::{Issuer, KeyPair};

/// The Service in the operator's namespace, which is installed with the operator.
pub const SERVICE: &str = "dsc-operator-webhook";
const SERVICE_PORT: i32 = 443;
const CERTIFICATE: &str = "dsc-operator-webhook-cert";
const UNCONDITIONAL: &str = "mutating.dsc-operator.opendatahub.io";
/// Mutating configurations run in the order of their names. As upstream's do, these hooks come before those of the
/// components, which act on a workload's queue, and add sidecars that are to get no GPU.
const CONDITIONAL: &str = "dsc-operator-workloads.opendatahub.io";
/// Appears only as a warning.
const CONDITION: &str = "AdmissionWebhookRegistered";

/// Where the webhook is served.
#[derive(Clone, Debug)]
pub struct Endpoint {
    /// The operator's own.
    pub namespace: String,
    /// Whoever mounted its certificate, such as OLM, has registered the unconditional rules.
    pub is_mounted: bool,
}

/// How the API server reaches the webhook, and comes to trust it.
pub enum Access {
    Own(Box<Secret>),
    /// The client configuration that whoever mounted the certificate, such as OLM, has registered, if there is one. A
    /// ClusterServiceVersion can state neither match conditions nor namespaces, so the operator registers the rules
    /// that need them itself.
    Mounted(Option<WebhookClientConfig>),
}

impl Access {
    pub fn observe(view: &View, issuer: &Issuer, Endpoint { namespace, is_mounted }: &Endpoint) -> Fact<Self> {
        if *is_mounted {
            let is_here = |config: &WebhookClientConfig| namespace_of(config).as_ref() == Some(namespace);
            return Ok(Self::Mounted(registered_by_others(view)?.into_iter().find(is_here)));
        }
        let in_use = String::from_iter(registered(view)?.into_iter().map(bundle));
        let host = format!("{SERVICE}.{namespace}.svc");
        Ok(Self::Own(issuer.secret(view, namespace, CERTIFICATE, &[host], &in_use)?.into()))
    }
}

/// The certificate and the configurations. The platform runs without them, so trouble with one only warns.
pub fn plan(rules: &[Rule], access: &Fact<Access>) -> Plan {
    let (certificate, client_config) = match access {
        Ok(Access::Own(certificate)) => (Some(&**certificate), own_client_config(certificate)),
        Ok(Access::Mounted(Some(client_config))) => (None, client_config.clone()),
        Ok(Access::Mounted(None)) => {
            let message = format!(
                "the webhook's certificate is mounted, and no webhook named *{DOMAIN} shows how to reach it: \
                 register one, or mount no certificate"
            );
            let warning = Condition::warning(CONDITION, Reason::NotReady, message);
            return Plan { conditions: vec![warning], ..Plan::default() };
        }
        Err(failure) => {
            let warning = Condition::from(failure).with_type(CONDITION).with_severity(Severity::Warning);
            return Plan { conditions: vec![warning], keep: planned_kinds().into(), ..Plan::default() };
        }
    };
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    for rule in rules.iter().filter(|rule| certificate.is_some() || !rule.is_unconditional()) {
        let name = if rule.is_unconditional() { UNCONDITIONAL } else { CONDITIONAL };
        let webhooks = entries.entry((name, rule.effect == Effect::Validates)).or_default();
        let webhook = rule.webhook(client_config.clone());
        // Two components may need the same rule.
        if !webhooks.contains(&webhook) {
            webhooks.push(webhook);
        }
    }
    let configurations = entries.into_iter().map(|((name, validates), webhooks)| {
        let types = if validates { TypeMeta::resource::<Validating>() } else { TypeMeta::resource::<Mutating>() };
        let object =
            DynamicObject { types: Some(types), metadata: cluster_scoped(name), data: json!({"webhooks": webhooks}) };
        Desired { depends_on: certificate.map(ObjectKey::of).into_iter().collect(), ..object.into() }
    });
    let objects = configurations.chain(certificate.cloned().map(Desired::from));
    Plan { objects: objects.map(|it| Desired { warns_as: Some(CONDITION), ..it }).collect(), ..Plan::default() }
}

/// Selects what [`plan`] makes, among a DataScienceCluster's objects.
pub fn planned_kinds() -> [Selection; 3] {
    [Selection::kind::<Secret>(), Selection::kind::<Mutating>(), Selection::kind::<Validating>()]
}

fn own_client_config(certificate: &Secret) -> WebhookClientConfig {
    let namespace = certificate.namespace().unwrap_or_default();
    WebhookClientConfig {
        service: Some(ServiceReference { namespace, name: SERVICE.into(), port: Some(SERVICE_PORT), path: None }),
        ca_bundle: certificate.data.as_ref().and_then(|data| data.get("ca.crt")).cloned(),
        url: None,
    }
}

/// The first release stored the certificate's Secret and one webhook configuration as objects of a component. Returns
/// those that are still labelled as `component`'s, which must not prune them before the DataScienceCluster has adopted
/// them.
pub fn yet_to_be_adopted(
    view: &View,
    Endpoint { namespace, is_mounted }: &Endpoint,
    component: &str,
) -> Vec<Selection> {
    let objects = [(gvk::<Secret>(), Some(&**namespace), CERTIFICATE), (gvk::<Mutating>(), None, UNCONDITIONAL)];
    let kept = objects.into_iter().filter(|(kind, namespace, name)| {
        let live = view.find_dynamic(kind, Query::managed(kind), *namespace, name);
        !is_mounted && live.is_ok_and(|live| live.is_some_and(|live| live.label(PART_OF) == Some(component)))
    });
    kept.map(|(kind, namespace, name)| Selection::Object(ObjectKey::from_gvk(&kind, namespace, name))).collect()
}

/// The running operator's endpoint, as far as its webhook configurations show it.
pub fn endpoint(view: &View) -> Option<Endpoint> {
    let theirs = registered_by_others(view).unwrap_or_default();
    let ours = registered(view).unwrap_or_default();
    Some(Endpoint { namespace: theirs.iter().chain(&ours).find_map(namespace_of)?, is_mounted: !theirs.is_empty() })
}

/// The pair that the Secret holds, and whether every configuration tells the API server to trust it.
pub(super) fn issued(view: &View, namespace: &str) -> Fact<Option<(KeyPair, bool)>> {
    let secret = view.get::<Secret>(Some(namespace), CERTIFICATE);
    let registered = registered(view);
    let Some(pair) = secret?.as_ref().map(KeyPair::from) else { return Ok(None) };
    let trusts = Vec::from_iter(registered?.into_iter().map(|config| bundle(config).contains(pair.certificate.trim())));
    Ok(Some((pair, !trusts.is_empty() && !trusts.contains(&false))))
}

/// What the API server trusts when it calls the webhooks of a mutating configuration that the platform made.
pub fn trusted(view: &View, configuration: &str) -> Fact<String> {
    Ok(mutating(view, configuration)?.map(bundle).unwrap_or_default())
}

/// How each of our live configurations reaches the server. The entries of one differ only in their paths.
fn registered(view: &View) -> Fact<Vec<WebhookClientConfig>> {
    let validating = view.get_managed::<Validating>(None, CONDITIONAL);
    let unconditional = mutating(view, UNCONDITIONAL);
    let conditional = mutating(view, CONDITIONAL);
    let validating = validating?.and_then(|live| Some(live.webhooks?.pop()?.client_config));
    Ok([unconditional?, conditional?, validating].into_iter().flatten().collect())
}

fn mutating(view: &View, configuration: &str) -> Fact<Option<WebhookClientConfig>> {
    let live = view.get_managed::<Mutating>(None, configuration)?;
    Ok(live.and_then(|live| Some(live.webhooks?.into_iter().next()?.client_config)))
}

pub(super) fn registered_by_others(view: &View) -> Fact<Vec<WebhookClientConfig>> {
    let all = view.list::<Mutating>(Query::all().without_label(PART_OF))?.into_iter().filter_map(|it| it.webhooks);
    Ok(all.flatten().filter(|webhook| webhook.name.ends_with(DOMAIN)).map(|webhook| webhook.client_config).collect())
}

fn namespace_of(config: &WebhookClientConfig) -> Option<String> {
    Some(config.service.as_ref()?.namespace.clone())
}

fn bundle(config: WebhookClientConfig) -> String {
    String::from_utf8_lossy(&config.ca_bundle.unwrap_or_default().0).into()
}
