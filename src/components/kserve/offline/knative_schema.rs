//! The schema of a KnativeServing's spec, by which `serving.knative` is judged without a cluster.

use dsc_operator_manifests::yaml;
use serde_json::{Map, Value, json};

pub fn knative_schema() -> Value {
    let fields: Vec<Value> = yaml::documents(include_str!("knative_schema.yaml")).expect("the file is tested");
    expand(&fields[0])
}

/// From the short form that the head of the YAML file explains.
fn expand(short: &Value) -> Value {
    match short {
        Value::Array(item) => json!({"type": "array", "items": expand(&item[0])}),
        Value::Object(fields) if fields.contains_key("*") => {
            json!({"type": "object", "additionalProperties": expand(&fields["*"])})
        }
        Value::Object(fields) => {
            let required = Vec::from_iter(fields.keys().filter_map(|name| name.strip_suffix('!')));
            let properties = fields.iter().map(|(name, field)| (name.trim_end_matches('!').into(), expand(field)));
            json!({"type": "object", "required": required, "properties": Map::from_iter(properties)})
        }
        _ if short == "amount" => json!({"x-kubernetes-int-or-string": true}),
        _ if short == "block" => json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}),
        _ => json!({"type": short}),
    }
}

#[cfg(test)]
mod tests {
    use dsc_operator_engine::json::{JsonExt, items};

    use super::*;

    fn real(path: &str) -> Value {
        let text = std::fs::read_to_string(format!("{}/../shared/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let untemplated = Vec::from_iter(text.lines().filter(|line| !line.contains("{{"))).join("\n");
        let crd: Value = yaml::documents(&untemplated.replace('\t', " ")).unwrap().remove(0);
        let version = crd.items("/spec/versions").iter().find(|version| version["name"] == "v1beta1");
        version.unwrap().at("/schema/openAPIV3Schema/properties/spec").clone()
    }

    /// Asserts that our schema has each field of the real CRD, with the same type. If `is_same_release`, it must also
    /// have no other field, and require the same ones.
    fn compare(path: &str, ours: &Value, theirs: &Value, is_same_release: bool) {
        if theirs.is_null() || ours["x-kubernetes-preserve-unknown-fields"] == true {
            return;
        }
        let is_amount = ours["x-kubernetes-int-or-string"] == true;
        assert!(!ours.is_null() && (is_amount || ours["type"] == theirs["type"]), "{path}: {ours}");
        if is_same_release {
            let names = |schema: &Value| schema["properties"].as_object().map_or(0, Map::len);
            let required = |schema: &Value| {
                std::collections::BTreeSet::from_iter(items(&schema["required"]).iter().map(Value::to_string))
            };
            assert_eq!((names(ours), required(ours)), (names(theirs), required(theirs)), "{path}");
        }
        for (name, field) in theirs["properties"].as_object().into_iter().flatten() {
            let own = ours["properties"].get(name).unwrap_or(&ours["additionalProperties"]);
            compare(&format!("{path}.{name}"), own, field, is_same_release);
        }
        for inner in ["items", "additionalProperties"] {
            compare(&format!("{path}[]"), &ours[inner], &theirs[inner], is_same_release);
        }
    }

    #[test]
    #[ignore = "needs ../shared/data"]
    fn it_has_the_fields_of_the_real_crds() {
        let shipped = real("manifests/prerequisites/knative-operator/templates/crds/knativeservings.yaml");
        compare("1.22", &knative_schema(), &shipped, true);
        compare("1.17", &knative_schema(), &real("crds/knative/knativeservings.operator.knative.dev.yaml"), false);
    }
}
