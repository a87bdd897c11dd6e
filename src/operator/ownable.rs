//! The kinds among which lost objects are looked for: those that the operator's own ClusterRole lets it delete.

use dsc_operator_engine::OwnableKinds;
use dsc_operator_manifests::yaml;
use k8s_openapi::api::rbac::v1::ClusterRole;

pub fn kinds() -> OwnableKinds {
    let roles: Vec<ClusterRole> =
        yaml::documents(include_str!("../../config/rbac/cluster_role.yaml")).unwrap_or_default();
    let rules = roles.into_iter().flat_map(|role| role.rules).flatten();
    let mut kinds = Vec::new();
    for rule in rules.filter(|rule| rule.verbs.contains(&"delete".into())) {
        for group in rule.api_groups.iter().flatten() {
            kinds.extend(rule.resources.iter().flatten().map(|plural| (group.clone(), plural.clone())));
        }
    }
    kinds.into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_only_read_or_never_pruned_is_left_out() {
        let has = |group: &str, plural: &str| super::kinds().contains(&(group.into(), plural.into()));
        assert!(has("apps", "deployments") && has("", "secrets"));
        assert!(!has("", "nodes") && !has("apiextensions.k8s.io", "customresourcedefinitions"));
    }
}
