//! Roles and bindings, from tables.

use dsc_operator_engine::{object::Kind, prelude::*};
use k8s_openapi::api::rbac::v1::{ClusterRole, ClusterRoleBinding, PolicyRule, Role, RoleBinding, RoleRef, Subject};

const GROUP: &str = "rbac.authorization.k8s.io";
pub const READ: &[&str] = &["get", "list", "watch"];
/// The group of everyone who can log in.
pub const EVERYONE: &str = "system:authenticated";

/// An API group, its resources, and the verbs that are allowed on them.
pub type Grant<'a> = (&'a str, &'a [&'a str], &'a [&'a str]);

/// A Role, and the RoleBinding that gives it to `subjects`.
pub fn in_namespace(
    namespace: &str,
    [role, binding]: [&str; 2],
    grants: &[Grant],
    subjects: Vec<Subject>,
) -> [Desired; 2] {
    let metadata = namespaced(namespace, binding);
    let role_ref = role_ref::<Role>(role);
    let role = Role { metadata: namespaced(namespace, role), rules: rules(grants) };
    [role.into(), RoleBinding { metadata, role_ref, subjects: Some(subjects) }.into()]
}

/// A ClusterRole, and the ClusterRoleBinding that gives it to `subjects`.
pub fn in_cluster([role, binding]: [&str; 2], grants: &[Grant], subjects: Vec<Subject>) -> [Desired; 2] {
    let cluster_role = ClusterRole { metadata: cluster_scoped(role), rules: rules(grants), aggregation_rule: None };
    [cluster_role.into(), cluster_binding([role, binding], subjects)]
}

pub fn cluster_binding([role, binding]: [&str; 2], subjects: Vec<Subject>) -> Desired {
    let metadata = cluster_scoped(binding);
    let role_ref = role_ref::<ClusterRole>(role);
    ClusterRoleBinding { metadata, role_ref, subjects: Some(subjects) }.into()
}

/// Lets the controllers of `name` own objects from the moment that the owner's kind exists.
///
/// An API server that checks owners' permissions, as OpenShift's does, learns of a new kind up to 30 s late. Until then it
/// refuses each object that blocks the deletion of such an owner, unless the writer may block that of any. No resource can
/// be reached at `finalizers`, so the right gives nothing else.
pub fn for_new_owners(name: &str, subjects: Vec<Subject>) -> [Desired; 2] {
    let name = format!("dsc-operator-{name}-owners");
    in_cluster([&name, &name], &[("*", &["*/finalizers"], &["update"])], subjects)
}

/// The accounts under which the workloads among `objects` run.
pub fn accounts_of(objects: &[Desired]) -> impl Iterator<Item = Subject> {
    objects.iter().map(|desired| &desired.object).filter_map(|object| {
        let account = object.data.at("/spec/template/spec/serviceAccountName").as_str()?;
        Some(service_account(object.metadata.namespace.as_deref()?, account))
    })
}

/// A resource that is older than its CRD's rules may name any group, so blank names and those `barred` are left out.
pub fn groups(names: &[String], barred: &[&str]) -> Vec<Subject> {
    let group = |name: &String| Subject {
        api_group: Some(GROUP.into()),
        kind: "Group".into(),
        name: name.clone(),
        namespace: None,
    };
    names.iter().filter(|name| !name.is_empty() && !barred.contains(&name.as_str())).map(group).collect()
}

pub fn service_account(namespace: &str, name: &str) -> Subject {
    Subject { api_group: None, kind: "ServiceAccount".into(), name: name.into(), namespace: Some(namespace.into()) }
}

fn rules(grants: &[Grant]) -> Option<Vec<PolicyRule>> {
    let owned = |words: &[&str]| words.iter().map(ToString::to_string).collect();
    let rule = |&(group, resources, verbs): &Grant| PolicyRule {
        api_groups: Some(vec![group.into()]),
        resources: Some(owned(resources)),
        verbs: owned(verbs),
        ..PolicyRule::default()
    };
    Some(grants.iter().map(rule).collect())
}

fn role_ref<K: Kind>(name: &str) -> RoleRef {
    RoleRef { api_group: GROUP.into(), kind: K::kind(&()).into(), name: name.into() }
}
