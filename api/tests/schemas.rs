//! What holds for every schema, and that the types and the schemas agree on defaults.

use dsc_operator_api::{
    ManagementState, Quantity,
    crds::definitions,
    dsc::{self, DataScienceClusterSpec},
    dsci::{self, DSCInitializationSpec},
    status::{Condition, InventoryEntry, Status},
};
use kube::core::cel::apply_defaults;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// Every field below `schema`, by its path.
fn fields<'a>(schema: &'a Value, path: &str) -> Vec<(String, &'a Value)> {
    let schema = schema.get("items").unwrap_or(schema);
    let children = schema["properties"].as_object().into_iter().flatten();
    children
        .flat_map(|(name, child)| {
            let path = format!("{path}.{name}");
            let below = fields(child, &path);
            [(path, child)].into_iter().chain(below)
        })
        .collect()
}

/// An object in which every block is present and no value is.
fn skeleton(schema: &Value) -> Option<Value> {
    if let Some(item) = schema.get("items") {
        return skeleton(item).map(|item| json!([item]));
    }
    let children = schema["properties"].as_object()?.iter();
    let required = |name: &String| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
    let any = |child: &Value| if child["type"] == "object" { json!({}) } else { json!("x") };
    let value = |name, child| skeleton(child).or_else(|| required(name).then(|| any(child)));
    Some(children.filter_map(|(name, child)| Some((name.clone(), value(name, child)?))).collect())
}

fn assert_same_defaults<Spec: Serialize + DeserializeOwned>(root: &Value) {
    let schema = &root["properties"]["spec"];
    let bare = skeleton(schema).expect("a spec has fields");
    let by_serde: Spec = serde_json::from_value(bare.clone()).expect("empty blocks are a valid spec");
    assert_eq!(json!(by_serde), apply_defaults(schema, &bare));
}

#[test]
fn serde_fills_in_the_same_defaults_as_the_schema_and_no_null() {
    assert_same_defaults::<DSCInitializationSpec>(&dsci::DEFINITION.schema("v1"));
    assert_same_defaults::<DataScienceClusterSpec>(&dsc::DEFINITION.schema("v1"));
}

#[test]
fn every_field_has_a_description() {
    for definition in definitions() {
        for (path, field) in fields(&definition.schema(definition.versions[0]), "") {
            // The API server allows none on metadata.
            assert!(path == ".metadata" || field["description"].is_string(), "{}{path}", definition.kind);
        }
    }
}

#[test]
fn no_number_is_admitted_that_its_field_cannot_hold() {
    for definition in definitions() {
        let schema = definition.schema(definition.versions[0]);
        for (path, field) in fields(&schema, "").into_iter().filter(|(_, field)| field["format"] == "int32") {
            let fits = |bound| field[bound].as_i64().is_some_and(|it| i32::try_from(it).is_ok());
            assert!(["minimum", "maximum"].into_iter().all(fits), "{}{path}", definition.kind);
        }
    }
}

#[test]
fn each_list_and_map_that_a_user_writes_has_a_limit_and_none_that_the_operator_copies_has() {
    for definition in definitions() {
        let is_edited_by_users = definition.kind == "Auth" || !definition.group.ends_with(".platform.opendatahub.io");
        let schema = definition.schema(definition.versions[0]);
        for (path, field) in fields(&schema["properties"]["spec"], "") {
            for (entries, limit) in [("items", "maxItems"), ("additionalProperties", "maxProperties")] {
                let is_wanted = is_edited_by_users && field.get(entries).is_some();
                assert_eq!(field.get(limit).is_some(), is_wanted, "{}{path}", definition.kind);
            }
        }
    }
}

/// kubectl repeats the object in an annotation, and an object's annotations hold 256 KiB.
#[test]
fn each_crd_fits_a_client_side_apply() {
    for definition in definitions() {
        let text = json!(definition.crd()).to_string();
        // Go writes each of these as six characters. The rest is for the labels and annotations that installers add.
        let size = text.len() + 5 * text.matches(['<', '>', '&']).count() + 1024;
        assert!(size <= 256 << 10, "{} takes {size} bytes", definition.kind);
    }
}

#[test]
fn the_versions_differ_only_in_the_default_of_serving() {
    assert_eq!(dsci::DEFINITION.schema("v1"), dsci::DEFINITION.schema("v2"));

    let [v1, mut v2] = ["v1", "v2"].map(|version| dsc::DEFINITION.schema(version));
    let default = "/properties/spec/properties/components/properties/kserve/properties/serving/default";
    *v2.pointer_mut(default).unwrap() = json!({});
    assert_eq!(v1, v2);
}

#[test]
fn an_omitted_serving_is_managed_in_v1_and_removed_in_v2() {
    let object = json!({ "spec": { "components": { "kserve": { "managementState": "Managed" } } } });
    for (version, state) in [("v1", ManagementState::Managed), ("v2", ManagementState::Removed)] {
        // Twice, because the API server also fills in the block that it has just added, and `apply_defaults` does not.
        let schema = dsc::DEFINITION.schema(version);
        let stored = apply_defaults(&schema, &apply_defaults(&schema, &object));
        let wanted = json!({ "kserve": {
            "managementState": "Managed",
            "rawDeploymentServiceConfig": "Headless",
            "serving": { "managementState": state, "name": "knative-serving" },
        } });
        assert_eq!(stored["spec"]["components"], wanted);
    }
}

#[test]
fn a_new_object_is_unobserved_if_it_has_a_controller() {
    for definition in definitions() {
        let stored = apply_defaults(&definition.schema(definition.versions[0]), &json!({}));
        let wanted = if definition.kind == "HardwareProfile" { Value::Null } else { json!(<Status>::default()) };
        assert_eq!(stored["status"], wanted, "{}", definition.kind);
    }
    assert_eq!(json!(<Status>::default()), json!({ "observedGeneration": -1 }));
}

#[test]
fn a_status_omits_what_is_empty() {
    let entry =
        InventoryEntry { api_version: "v1".into(), kind: "Namespace".into(), name: "a".into(), ..<_>::default() };
    assert_eq!(json!(entry), json!({ "apiVersion": "v1", "kind": "Namespace", "name": "a" }));
    let condition = Condition { type_: "Ready".into(), status: true.into(), ..<_>::default() };
    assert_eq!(json!(condition), json!({ "type": "Ready", "status": "True" }));
}

#[test]
fn a_quantity_stays_as_it_was_written() {
    for (written, shown) in [(json!("5Gi"), "5Gi"), (json!(5_368_709_120_i64), "5368709120")] {
        let quantity: Quantity = serde_json::from_value(written.clone()).unwrap();
        assert_eq!((json!(quantity), quantity.to_string()), (written, shown.into()));
    }
}
