//! How many entries each list and map may have in the specs that users write.
//!
//! A resource may have been stored with more, and must stay writable. The API server passes a list that has not
//! changed, so these are plain limits and no CEL rules (see [`crate::names`]). The resources that the operator writes
//! from those specs have no limits, so that they take what is stored.

use serde_json::Value;

/// The kinds that users write.
const KINDS: [&str; 4] = ["Auth", "DSCInitialization", "DataScienceCluster", "HardwareProfile"];
const USUAL: u32 = 256;
/// By the field's name. Kubernetes supports 5,000 nodes, which a selector's `values` may name too.
const OTHERS: [(&str, u32); 4] =
    [("adminGroups", 1000), ("allowedGroups", 1000), ("nodeNames", 5000), ("values", 5000)];

pub(crate) fn restrict(kind: &str, spec: &mut Value) {
    if KINDS.contains(&kind) {
        restrict_field("spec", spec);
    }
}

fn restrict_field(name: &str, schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    let limit = OTHERS.iter().find(|(field, _)| *field == name).map_or(USUAL, |(_, limit)| *limit);
    for (entries, keyword) in [("items", "maxItems"), ("additionalProperties", "maxProperties")] {
        if let Some(entry) = keywords.get_mut(entries) {
            restrict_field("", entry);
            keywords.entry(keyword).or_insert(limit.into());
        }
    }
    for (name, field) in keywords.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        restrict_field(name, field);
    }
}
