//! The kinds that the operator's own ClusterRole names.

use dsc_operator_manifests::yaml;
use k8s_openapi::api::rbac::v1::ClusterRole;

/// The group and the plural of each kind for which the role has `verb`.
pub fn kinds_with(verb: &str) -> Vec<(String, String)> {
    let roles: Vec<ClusterRole> =
        yaml::documents(include_str!("../../config/rbac/cluster_role.yaml")).unwrap_or_default();
    let rules = roles.into_iter().flat_map(|role| role.rules).flatten();
    let mut kinds = Vec::new();
    for rule in rules.filter(|rule| rule.verbs.contains(&verb.into())) {
        for group in rule.api_groups.iter().flatten() {
            kinds.extend(rule.resources.iter().flatten().map(|plural| (group.clone(), plural.clone())));
        }
    }
    kinds
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_only_read_or_never_pruned_cannot_be_deleted() {
        let has = |group: &str, plural: &str| super::kinds_with("delete").contains(&(group.into(), plural.into()));
        assert!(has("apps", "deployments") && has("", "secrets"));
        assert!(!has("", "nodes") && !has("apiextensions.k8s.io", "customresourcedefinitions"));
    }
}
