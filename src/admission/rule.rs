//! When the API server calls a hook, in the terms of a webhook configuration.

use k8s_openapi::{
    api::admissionregistration::v1::{MatchCondition, MutatingWebhook, RuleWithOperations, WebhookClientConfig},
    apimachinery::pkg::apis::meta::v1::LabelSelector,
};
use kube::api::ApiResource;

/// Ends the name of each of the operator's webhooks, whoever registers it.
pub(super) const DOMAIN: &str = ".dsc-operator.opendatahub.io";

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub path: String,
    pub resources: Vec<ApiResource>,
    pub effect: Effect,
    pub calls: Calls,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Validates,
    Mutates,
    /// It also writes other objects, unless the request is a dry run.
    MutatesAndWrites,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Calls {
    /// For every new object, or for those with certain labels. Such a rule fails open, or an outage of the operator would
    /// block their creation.
    OnCreate(Option<LabelSelector>),
    /// For an update of which this CEL condition holds. It fails open, so it is only for tidying up.
    OnUpdate(String),
    /// For a create or an update of which the CEL `condition` holds. It fails closed, and spares what is being deleted.
    OnlyIf { condition: String, namespaces: Option<LabelSelector> },
    /// The same, for the `objects` with certain labels. It is called again if a later webhook changes the object.
    OnSelected { objects: LabelSelector, condition: String, namespaces: Option<LabelSelector> },
}

impl Rule {
    /// Whether it needs no match condition, so that a ClusterServiceVersion can state it.
    pub fn is_unconditional(&self) -> bool {
        matches!(self.calls, Calls::OnCreate(_))
    }

    /// The rule as an entry of a webhook configuration. A validating entry has the same fields, so this type serves for
    /// both.
    pub fn webhook(&self, mut client_config: WebhookClientConfig) -> MutatingWebhook {
        client_config.service.iter_mut().for_each(|service| service.path = Some(self.path.clone()));
        let (operations, failure_policy, timeout) = match self.calls {
            Calls::OnCreate(_) => (&["CREATE"][..], "Ignore", 5),
            Calls::OnUpdate(_) => (&["UPDATE"][..], "Ignore", 5),
            _ => (&["CREATE", "UPDATE"][..], "Fail", 10),
        };
        let rule = |resource: &ApiResource| RuleWithOperations {
            api_groups: Some(vec![resource.group.clone()]),
            api_versions: Some(vec![resource.version.clone()]),
            operations: Some(operations.iter().map(ToString::to_string).collect()),
            resources: Some(vec![resource.plural.clone()]),
            scope: None,
        };
        let mut webhook = MutatingWebhook {
            name: format!("{}{DOMAIN}", self.name),
            client_config,
            admission_review_versions: vec!["v1".into()],
            failure_policy: Some(failure_policy.into()),
            side_effects: if self.effect == Effect::MutatesAndWrites { "NoneOnDryRun" } else { "None" }.into(),
            timeout_seconds: Some(timeout),
            rules: Some(self.resources.iter().map(rule).collect()),
            ..MutatingWebhook::default()
        };
        if let Calls::OnCreate(objects) = &self.calls {
            webhook.object_selector.clone_from(objects);
        }
        if let Calls::OnSelected { objects, .. } = &self.calls {
            webhook.object_selector = Some(objects.clone());
            webhook.reinvocation_policy = Some("IfNeeded".into());
        }
        if let Calls::OnlyIf { namespaces, .. } | Calls::OnSelected { namespaces, .. } = &self.calls {
            webhook.namespace_selector.clone_from(namespaces);
        }
        if let Calls::OnUpdate(condition) | Calls::OnlyIf { condition, .. } | Calls::OnSelected { condition, .. } =
            &self.calls
        {
            let conditions = [("is-not-being-deleted", "!has(object.metadata.deletionTimestamp)"), ("asks", condition)];
            let conditions = conditions.map(|(name, cel)| MatchCondition { name: name.into(), expression: cel.into() });
            webhook.match_conditions = Some(conditions.into());
        }
        webhook
    }
}
