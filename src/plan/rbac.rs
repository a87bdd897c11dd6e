//! Roles and bindings, from tables.

use serde_json::{Value, json};

use crate::{
    kinds::{CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING},
    object::Object,
};

pub const READ: &[&str] = &["get", "list", "watch"];

/// An API group, its resources, and the verbs that are allowed on them.
pub type Grant<'a> = (&'a str, &'a [&'a str], &'a [&'a str]);

/// A ClusterRole if `namespace` is empty.
pub fn role(namespace: &str, name: &str, grants: &[Grant]) -> Object {
    let rule =
        |(group, resources, verbs): &Grant| json!({"apiGroups": [group], "resources": resources, "verbs": verbs});
    let kind = if namespace.is_empty() { CLUSTER_ROLE } else { ROLE };
    kind.object(namespace, name).with("rules", grants.iter().map(rule).collect::<Value>())
}

/// `role`, and a binding of it in the same scope.
pub fn bound(role: Object, binding: &str, subjects: Vec<Value>) -> [Object; 2] {
    let kind = if role.is(&CLUSTER_ROLE) { CLUSTER_ROLE_BINDING } else { ROLE_BINDING };
    let reference = json!({"apiGroup": kind.group(), "kind": role.text("/kind"), "name": role.name()});
    let binding = kind.object(role.namespace(), binding).with("roleRef", reference).with("subjects", subjects);
    [role, binding]
}

pub fn group(name: &str) -> Value {
    json!({"apiGroup": ROLE.group(), "kind": "Group", "name": name})
}

pub fn service_account(namespace: &str, name: &str) -> Value {
    json!({"kind": "ServiceAccount", "namespace": namespace, "name": name})
}
