//! The CEL rules. Each case names the message that it must get, so a rule that trips over an absent field fails here.

use dsc_operator_api::{
    crds::{Definition, definitions},
    dsc, dsci,
    infrastructure::HARDWARE_PROFILE,
    services::AUTH,
};
use kube::core::cel::{Validator, apply_defaults};
use serde_json::{Value, json};

const ACCEPTED: &str = "";

fn refusals(definition: &Definition, name: &str, old: Option<Value>, new: Value) -> Vec<String> {
    let schema = definition.schema(definition.versions[0]);
    let object = |spec| apply_defaults(&schema, &json!({ "metadata": { "name": name }, "spec": spec }));
    let verdict = Validator::new().validate(&schema, &object(new), old.map(object).as_ref());
    verdict.err().into_iter().flat_map(|errors| errors.into_vec()).map(|error| error.message).collect()
}

#[track_caller]
fn assert_update(definition: &Definition, old: Option<Value>, new: Value, message: &str) {
    let refusals = refusals(definition, definition.singleton.unwrap_or("any"), old, new.clone());
    match &refusals[..] {
        [] => assert_eq!(message, ACCEPTED, "{new} was accepted"),
        [only] => assert!(message != ACCEPTED && only.contains(message), "{new}: {only}"),
        several => panic!("{new}: {several:?}"),
    }
}

#[track_caller]
fn assert_create(definition: &Definition, spec: Value, message: &str) {
    assert_update(definition, None, spec, message);
}

#[test]
fn a_singleton_takes_only_its_own_name() {
    for definition in definitions() {
        let Some(name) = definition.singleton else { continue };
        assert_create(definition, json!({}), ACCEPTED);
        let wanted = format!("there is one {}, and its name must be {name}", definition.kind);
        assert_eq!(refusals(definition, "another", None, json!({})), [wanted]);
    }
}

#[test]
fn namespaces_are_immutable() {
    let cases = [
        (&dsci::DEFINITION, json!({}), json!({ "applicationsNamespace": "opendatahub" }), ACCEPTED),
        (&dsci::DEFINITION, json!({}), json!({ "applicationsNamespace": "ml" }), "immutable"),
        (&dsci::DEFINITION, json!({}), json!({ "monitoring": { "namespace": "ml" } }), ACCEPTED),
        (&dsci::DEFINITION, json!({ "monitoring": {} }), json!({ "monitoring": { "namespace": "ml" } }), "immutable"),
    ];
    for (definition, old, new, message) in cases {
        assert_update(definition, Some(old), new, message);
    }
    let chosen = json!({ "components": { "workbenches": { "workbenchNamespace": "ml" } } });
    assert_update(&dsc::DEFINITION, Some(json!({ "components": {} })), chosen.clone(), ACCEPTED);
    assert_update(&dsc::DEFINITION, Some(json!({ "components": { "workbenches": {} } })), chosen, "immutable");
}

#[test]
fn the_registries_namespace_is_fixed_only_while_managed() {
    let spec = |state: Option<&str>, namespace: &str| {
        let mut block = json!({ "registriesNamespace": namespace });
        state.inspect(|state| block["managementState"] = json!(state));
        json!({ "components": { "modelregistry": block } })
    };
    let states = [None, Some("Managed"), Some("Removed")];
    for (old, new) in states.into_iter().flat_map(|old| states.map(|new| (old, new))) {
        let moved = if old == Some("Managed") && new == old { "immutable" } else { ACCEPTED };
        assert_update(&dsc::DEFINITION, Some(spec(old, "a")), spec(new, "b"), moved);
        assert_update(&dsc::DEFINITION, Some(spec(old, "a")), spec(new, "a"), ACCEPTED);
        assert_update(&dsc::DEFINITION, Some(spec(old, "")), spec(new, "b"), ACCEPTED);
    }
}

#[test]
fn monitoring_settings_need_what_they_act_on() {
    let cases = [
        (json!({ "metrics": {} }), ACCEPTED),
        (json!({ "alerting": {} }), "alerting needs"),
        (json!({ "alerting": {}, "metrics": {} }), "alerting needs"),
        (json!({ "alerting": {}, "metrics": { "resources": {} } }), ACCEPTED),
        (json!({ "collectorReplicas": 1 }), "collectorReplicas"),
        (json!({ "collectorReplicas": 0, "metrics": { "storage": {} } }), "collectorReplicas"),
        (json!({ "collectorReplicas": 1, "metrics": { "storage": {} } }), ACCEPTED),
        (json!({ "collectorReplicas": 1, "traces": { "storage": {} } }), ACCEPTED),
        (json!({ "metrics": { "replicas": 0 } }), ACCEPTED),
        (json!({ "metrics": { "replicas": 1 } }), "replicas needs"),
        (json!({ "metrics": { "replicas": 1, "resources": {} } }), ACCEPTED),
        (json!({ "traces": { "storage": { "size": "1Gi" } } }), ACCEPTED),
        (json!({ "traces": { "storage": { "backend": "s3" } } }), "need a secret"),
        (json!({ "traces": { "storage": { "backend": "gcs", "secret": "a" } } }), ACCEPTED),
        (json!({ "traces": { "storage": { "backend": "gcs", "secret": "a", "size": "1Gi" } } }), "takes a size"),
    ];
    for (monitoring, message) in cases {
        assert_create(&dsci::DEFINITION, json!({ "monitoring": monitoring }), message);
    }
}

#[test]
fn admins_are_named_groups_and_not_everyone() {
    let cases = [
        (json!(["admins"]), json!(["system:authenticated"]), ACCEPTED),
        (json!([]), json!([]), "at least one"),
        (json!(["admins", "system:authenticated"]), json!([]), "everyone"),
        (json!([""]), json!([]), "empty"),
        (json!(["admins"]), json!([""]), "empty"),
    ];
    for (admins, allowed, message) in cases {
        assert_create(&AUTH, json!({ "adminGroups": admins, "allowedGroups": allowed }), message);
    }
}

#[test]
fn scheduling_has_the_block_of_its_type() {
    let kueue = json!({ "localQueueName": "a" });
    let cases = [
        (json!({ "type": "Queue", "kueue": kueue }), ACCEPTED),
        (json!({ "type": "Node", "node": {} }), ACCEPTED),
        (json!({ "type": "Queue" }), "needs kueue"),
        (json!({ "type": "Node" }), "needs node"),
        (json!({ "type": "Queue", "kueue": kueue, "node": {} }), "no node"),
        (json!({ "type": "Node", "kueue": kueue, "node": {} }), "no kueue"),
    ];
    for (scheduling, message) in cases {
        assert_create(&HARDWARE_PROFILE, json!({ "scheduling": scheduling }), message);
    }
}

#[test]
fn a_managed_model_cache_has_a_size_and_nodes() {
    let cases = [
        (json!({}), ACCEPTED),
        (json!({ "managementState": "Managed", "cacheSize": "1Gi", "nodeNames": ["a"] }), ACCEPTED),
        (json!({ "managementState": "Managed", "cacheSize": "1Gi", "nodeNames": [] }), "needs cacheSize"),
        (json!({ "managementState": "Managed", "nodeSelector": {} }), "needs cacheSize"),
        (json!({ "nodeNames": ["a"], "nodeSelector": {} }), "not both"),
    ];
    for (cache, message) in cases {
        assert_create(&dsc::DEFINITION, json!({ "components": { "kserve": { "modelCache": cache } } }), message);
    }
}

#[test]
fn templates_give_each_model_a_host_and_an_absolute_path() {
    let cases = [
        (json!({ "domainTemplate": "{{.Namespace}}.{{.Name}}.example.org", "pathTemplate": "/{{ .Name }}" }), ACCEPTED),
        (json!({ "domainTemplate": "", "pathTemplate": "" }), ACCEPTED),
        (json!({ "domainTemplate": "example.org" }), "host of its own"),
        (json!({ "domainTemplate": "{{ .Namespace }}.example.org" }), "host of its own"),
        (json!({ "domainTemplate": "{{ .Name }}.example.org" }), "host of its own"),
        (json!({ "pathTemplate": "https://example.org/{{ .Name }}" }), "slash"),
    ];
    for (ingress, message) in cases {
        assert_create(&dsc::DEFINITION, json!({ "components": { "kserve": { "ingress": ingress } } }), message);
    }
}
