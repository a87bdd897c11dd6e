//! Authorino's entry among a control plane's extension providers.

use dsc_operator_engine::{ownership, prelude::*};
use serde_json::{Value, json};

use crate::{platform::cluster_domain, prerequisites::mesh::sail::Istio};

fn pointer(control_plane: &DynamicObject) -> &'static str {
    match control_plane.is::<Istio>() {
        true => "/spec/values/meshConfig/extensionProviders",
        false => "/spec/techPreview/meshConfig/extensionProviders",
    }
}

fn providers(control_plane: &DynamicObject) -> &[Value] {
    control_plane.data.items(pointer(control_plane))
}

pub fn names(control_plane: &DynamicObject, namespace: &str) -> bool {
    providers(control_plane).iter().any(|entry| is_entry_of(entry, namespace))
}

/// In whichever domain.
fn is_entry_of(entry: &Value, namespace: &str) -> bool {
    let domain = entry.text("/envoyExtAuthzGrpc/service").split_once(".svc.").map_or("", |(_, domain)| domain);
    *entry == provider(namespace, domain)
}

/// A new control plane that names the Authorino in `namespace` from the start, which spares it a second rollout.
pub fn with_provider(mut control_plane: DynamicObject, namespace: Option<&str>) -> DynamicObject {
    if let Some(namespace) = namespace {
        let at = pointer(&control_plane);
        control_plane.data.set(at, [provider(namespace, cluster_domain::USUAL)]);
    }
    control_plane
}

/// Makes a control plane list the Authorino that is `wanted`, by its namespace and the cluster's domain, and none of the
/// namespaces `earlier`. The user's own providers stay.
pub fn patch(live: &DynamicObject, wanted: Option<(&str, &str)>, earlier: &[String]) -> Option<Patch> {
    let present = providers(live);
    let is_outdated = |entry: &Value| {
        earlier.iter().any(|name| wanted.is_none_or(|(wanted, _)| name != wanted) && is_entry_of(entry, name))
    };
    let mut list: Vec<_> = present.iter().filter(|entry| !is_outdated(entry)).cloned().collect();
    if let Some((name, domain)) = wanted {
        match list.iter_mut().find(|entry| entry["name"] == name) {
            Some(entry) => json_patch::merge(entry, &provider(name, domain)),
            None => list.push(provider(name, domain)),
        }
    }
    (list != present && !live.is_terminating() && !ownership::is_opted_out(live)).then(|| {
        let mut patch = Value::Null;
        patch.set(pointer(live), list);
        // Only the inventory tells which entries are ours, so an earlier Authorino must not be pruned from the
        // inventory before this patch has succeeded.
        Patch::new(live, patch)
    })
}

fn provider(namespace: &str, domain: &str) -> Value {
    let service = format!("authorino-authorino-authorization.{namespace}.svc.{domain}");
    json!({"name": namespace, "envoyExtAuthzGrpc": {"service": service, "port": 50051}})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn naming(list: &[Value]) -> Value {
        json!({"spec": {"values": {"meshConfig": {"extensionProviders": list}}}})
    }

    #[test]
    fn the_users_providers_stay_while_ours_comes_moves_and_goes() {
        let theirs = json!({"name": "tracing", "zipkin": {"port": 9411}});
        let after = |list: &[Value], wanted: Option<&str>, earlier: &[&str]| {
            let earlier: Vec<_> = earlier.iter().map(ToString::to_string).collect();
            let live = Istio::manifest(cluster_scoped("mesh"), naming(list)["spec"].take());
            patch(&live, wanted.map(|name| (name, "k8s.test")), &earlier).map(|change| change.patch)
        };
        let in_a = [theirs.clone(), provider("a", "k8s.test")];
        let in_b = [theirs.clone(), provider("b", "k8s.test")];
        assert_eq!(after(&in_a[..1], Some("a"), &[]), Some(naming(&in_a)));
        assert_eq!(after(&in_a, Some("a"), &["a"]), None);
        assert_eq!(after(&in_a, Some("b"), &["a"]), Some(naming(&in_b)));
        assert_eq!(after(&in_b, None, &["b"]), Some(naming(&[theirs])));
    }
}
