//! Whether a namespace holds anything of a user's, once the platform has removed its own objects.
//!
//! The API server is asked, and no cache, as finding nothing lets the namespace be deleted.

use dsc_operator_engine::{Client, object::to_dynamic, ownership, prelude::*, with_timeout};
use k8s_openapi::{
    api::authorization::v1::{ResourceRule, SelfSubjectRulesReview, SelfSubjectRulesReviewSpec},
    apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use kube::{
    Api, Discovery,
    api::{ApiResource, ListParams, TypeMeta},
    discovery::{Scope, verbs},
};

use crate::{operator::rights, prerequisites::olm::COPIED, services::namespace_defaults};

const PAGE_SIZE: u32 = 100;
/// Kinds that are not searched. Controllers write such objects as they run, and nobody misses them afterwards.
const RECORDS: [&str; 4] = ["Endpoints", "Event", "Lease", "PodMetrics"];

/// One object of a user's for each kind that has any.
pub async fn of_users(client: &Client, namespace: &str) -> Fact<Vec<ObjectKey>> {
    let kinds = searched_kinds(client, namespace).await?;
    let mut found = Vec::new();
    for kind in &kinds {
        let first = find(client, namespace, kind, |object| belongs_to_user(object, &kinds)).await;
        found.extend(first.map_err(|failure| failure.context(format_args!("cannot list {}", kind.plural)))?);
    }
    found.sort();
    Ok(found)
}

/// The kinds to search: those that the operator's ClusterRole lets it list, which must all be readable, and any other
/// that an admin has let it list.
async fn searched_kinds(client: &Client, namespace: &str) -> Fact<Vec<ApiResource>> {
    let required = rights::kinds_with(verbs::LIST);
    let granted = granted_rules(client, namespace).await?;
    let is_searched = |kind: &ApiResource| {
        required.contains(&(kind.group.clone(), kind.plural.clone())) || granted.iter().any(|rule| lists(rule, kind))
    };
    let discovery = with_timeout("discover", Discovery::new(client.kube()).run_aggregated()).await?;
    let served = discovery.groups().flat_map(|group| group.resources_by_stability());
    let stored = served.filter(|(_, offered)| {
        offered.scope == Scope::Namespaced
            && offered.supports_operation(verbs::LIST)
            && offered.supports_operation(verbs::DELETE)
    });
    Ok(stored.map(|(kind, _)| kind).filter(|kind| is_searched(kind) && !RECORDS.contains(&&*kind.kind)).collect())
}

async fn granted_rules(client: &Client, namespace: &str) -> Fact<Vec<ResourceRule>> {
    let spec = SelfSubjectRulesReviewSpec { namespace: Some(namespace.into()) };
    let question = to_dynamic(&SelfSubjectRulesReview { spec, ..SelfSubjectRulesReview::default() });
    let answer = client.create(&ApiResource::erase::<SelfSubjectRulesReview>(&()), &question, "dsc-operator").await?;
    Ok(answer.parse::<SelfSubjectRulesReview>()?.status.map(|status| status.resource_rules).unwrap_or_default())
}

fn lists(rule: &ResourceRule, kind: &ApiResource) -> bool {
    let has = |all: &[String], wanted: &str| all.iter().any(|each| each == wanted || each == "*");
    has(&rule.verbs, verbs::LIST)
        && has(rule.api_groups.as_deref().unwrap_or_default(), &kind.group)
        && has(rule.resources.as_deref().unwrap_or_default(), &kind.plural)
        && rule.resource_names.as_ref().is_none_or(Vec::is_empty)
}

async fn find(
    client: &Client,
    namespace: &str,
    kind: &ApiResource,
    is_wanted: impl Fn(&DynamicObject) -> bool,
) -> Fact<Option<ObjectKey>> {
    let api = Api::<DynamicObject>::namespaced_with(client.kube(), namespace, kind);
    let types = TypeMeta { api_version: kind.api_version.clone(), kind: kind.kind.clone() };
    let typed = |metadata| DynamicObject { types: Some(types.clone()), metadata, data: serde_json::json!({}) };
    let mut params = ListParams::default().limit(PAGE_SIZE);
    loop {
        let page = with_timeout("list", api.list_metadata(&params)).await?;
        let found = page.items.into_iter().map(|item| typed(item.metadata)).find(&is_wanted);
        match page.metadata.continue_.filter(|token| found.is_none() && !token.is_empty()) {
            Some(token) => params = params.continue_token(&token),
            None => return Ok(found.map(|object| object.key())),
        }
    }
}

/// Whatever is not known to be someone else's counts as a user's.
fn belongs_to_user(object: &DynamicObject, searched: &[ApiResource]) -> bool {
    let ObjectKey { kind, name, .. } = object.key();
    // An object need not be judged if its owners are of our kinds or of searched ones, as those are judged themselves.
    // If an owner has gone, the garbage collector is about to delete the object anyway.
    let is_judged = |owner: &OwnerReference| {
        let group = owner.api_version.rsplit_once('/').map_or("", |(group, _)| group);
        ownership::is_platform_group(group) || searched.iter().any(|it| it.group == group && it.kind == owner.kind)
    };
    let owners = object.owner_references();
    let is_dependent = !owners.is_empty() && owners.iter().all(is_judged);
    let is_default = namespace_defaults::contains(&object.key());
    let is_ca_bundle = name == "odh-trusted-ca-bundle" && ownership::is_marked(object);
    let is_credential = kind == "Secret" && object.annotation("kubernetes.io/service-account.name").is_some();
    let is_disposable = is_dependent || is_default || is_ca_bundle || is_credential || object.label(COPIED).is_some();
    !object.is_terminating() && (ownership::is_opted_out(object) || !is_disposable)
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::apps::v1::ReplicaSet;
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_what_is_known_to_be_disposable_is_no_users() {
        let owned_by = |api_version: &str, kind: &str| json!({"name": "a", "ownerReferences": [{"apiVersion": api_version, "kind": kind, "name": "a", "uid": "1"}]});
        let cases: [(&str, Value, bool); 8] = [
            ("PersistentVolumeClaim", json!({"name": "default", "labels": {ownership::PART_OF: "kserve"}}), true),
            ("ServiceAccount", json!({"name": "default"}), false),
            ("ServiceAccount", json!({"name": "default", "annotations": {ownership::MANAGED: "false"}}), true),
            ("ConfigMap", json!({"name": "odh-trusted-ca-bundle"}), true),
            ("Secret", json!({"name": "a", "deletionTimestamp": "2030-01-01T00:00:00Z"}), false),
            ("Pod", owned_by("apps/v1", "ReplicaSet"), false),
            ("Pod", owned_by("example.org/v1", "Database"), true),
            ("Service", owned_by("components.platform.opendatahub.io/v1alpha1", "Kserve"), false),
        ];
        for (kind, metadata, expected) in cases {
            let object = serde_json::from_value(json!({"apiVersion": "v1", "kind": kind, "metadata": metadata}));
            assert_eq!(
                belongs_to_user(&object.unwrap(), &[ApiResource::erase::<ReplicaSet>(&())]),
                expected,
                "{metadata}"
            );
        }
    }
}
