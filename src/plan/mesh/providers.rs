//! Authorino's entry among a control plane's extension providers.

use serde_json::{Value, json};

use crate::{kinds::ISTIO, marks, object::Object, plan::Amendment};

fn path(control_plane: &Object) -> [&'static str; 4] {
    ["spec", if control_plane.is(&ISTIO) { "values" } else { "techPreview" }, "meshConfig", "extensionProviders"]
}

/// A new control plane that names the Authorino in `namespace` from the start, which spares it a second rollout.
pub fn seed(mut control_plane: Object, namespace: Option<&str>) -> Object {
    if let Some(namespace) = namespace {
        control_plane.set(&path(&control_plane), [provider(namespace)]);
    }
    control_plane
}

/// Makes a control plane name the Authorino in `wanted`, and none in `earlier`. The user's own providers stay.
pub fn amend(live: &Object, wanted: Option<&str>, earlier: &[String]) -> Option<Amendment> {
    let present = live.items(&format!("/{}", path(live).join("/")));
    let is_outdated = |it: &Value| earlier.iter().any(|name| Some(name.as_str()) != wanted && *it == provider(name));
    let mut list: Vec<_> = present.iter().filter(|it| !is_outdated(it)).cloned().collect();
    if let Some(name) = wanted {
        match list.iter_mut().find(|it| it["name"] == name) {
            Some(entry) => json_patch::merge(entry, &provider(name)),
            None => list.push(provider(name)),
        }
    }
    (list != present && !live.is_terminating() && !marks::is_opted_out(live)).then(|| {
        let mut patch = Object::default();
        patch.set(&path(live), list);
        Amendment { live: live.clone(), patch: patch.0 }
    })
}

fn provider(namespace: &str) -> Value {
    let service = format!("authorino-authorino-authorization.{namespace}.svc.cluster.local");
    json!({"name": namespace, "envoyExtAuthzGrpc": {"service": service, "port": 50051}})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn naming(list: &[Value]) -> Object {
        let mut object = Object::default();
        object.set(&path(&object), list);
        object
    }

    #[test]
    fn the_users_providers_stay_while_ours_comes_moves_and_goes() {
        let theirs = json!({"name": "tracing", "zipkin": {"port": 9411}});
        let after = |list: &[Value], wanted, earlier: &[&str]| {
            let earlier: Vec<_> = earlier.iter().map(ToString::to_string).collect();
            amend(&naming(list), wanted, &earlier).map(|it| Object(it.patch))
        };
        let (in_a, in_b) = ([theirs.clone(), provider("a")], [theirs.clone(), provider("b")]);
        assert_eq!(after(&in_a[..1], Some("a"), &[]), Some(naming(&in_a)));
        assert_eq!(after(&in_a, Some("a"), &["a"]), None);
        assert_eq!(after(&in_a, Some("b"), &["a"]), Some(naming(&in_b)));
        assert_eq!(after(&in_b, None, &["b"]), Some(naming(&[theirs])));
    }
}
