//! Authorino's entry among a control plane's extension providers.

use dsc_operator_engine::{ownership, prelude::*};
use serde_json::{Value, json};

use crate::prerequisites::mesh::sail::Istio;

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
    providers(control_plane).contains(&provider(namespace))
}

/// A new control plane that names the Authorino in `namespace` from the start, which spares it a second rollout.
pub fn with_provider(mut control_plane: DynamicObject, namespace: Option<&str>) -> DynamicObject {
    if let Some(namespace) = namespace {
        let at = pointer(&control_plane);
        control_plane.data.set(at, [provider(namespace)]);
    }
    control_plane
}

/// Makes a control plane list the Authorino of the namespace `wanted`, and none of the namespaces `earlier`. The user's
/// own providers stay.
pub fn patch(live: &DynamicObject, wanted: Option<&str>, earlier: &[String]) -> Option<Patch> {
    let present = providers(live);
    let is_outdated =
        |entry: &Value| earlier.iter().any(|name| Some(name.as_str()) != wanted && *entry == provider(name));
    let mut list: Vec<_> = present.iter().filter(|entry| !is_outdated(entry)).cloned().collect();
    if let Some(name) = wanted {
        match list.iter_mut().find(|entry| entry["name"] == name) {
            Some(entry) => json_patch::merge(entry, &provider(name)),
            None => list.push(provider(name)),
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

fn provider(namespace: &str) -> Value {
    let service = format!("authorino-authorino-authorization.{namespace}.svc.cluster.local");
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
        let after = |list: &[Value], wanted, earlier: &[&str]| {
            let earlier: Vec<_> = earlier.iter().map(ToString::to_string).collect();
            let live = Istio::manifest(cluster_scoped("mesh"), naming(list)["spec"].take());
            patch(&live, wanted, &earlier).map(|change| change.patch)
        };
        let in_a = [theirs.clone(), provider("a")];
        let in_b = [theirs.clone(), provider("b")];
        assert_eq!(after(&in_a[..1], Some("a"), &[]), Some(naming(&in_a)));
        assert_eq!(after(&in_a, Some("a"), &["a"]), None);
        assert_eq!(after(&in_a, Some("b"), &["a"]), Some(naming(&in_b)));
        assert_eq!(after(&in_b, None, &["b"]), Some(naming(&[theirs])));
    }
}
