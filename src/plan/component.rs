//! What the plans of all components share: manifests turned into desired objects.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Desired, Policy};
use crate::{
    catalog::Component,
    kinds::CRD,
    manifests::{self, Manifest, Rendered},
    marks,
};

/// The objects of `trees`, with `values` for their parameters, placed in `namespace`.
pub fn objects(
    component: &Component,
    trees: &[&Rendered],
    values: &BTreeMap<String, String>,
    namespace: &str,
) -> Vec<Desired> {
    let mut all = trees.iter().flat_map(|tree| tree.manifests(values)).collect();
    manifests::place(&mut all, namespace, component.legacy_name);
    all.into_iter().map(desired).collect()
}

fn desired(Manifest { mut object, versions }: Manifest) -> Desired {
    let policy = if marks::is_opted_out(&object) {
        object.remove(&["metadata", "annotations", marks::MANAGED]);
        Policy::CreateOnly
    } else if object.is(&CRD) {
        Policy::SHARED
    } else {
        Policy::Owned
    };
    Desired { versions, policy, ..Desired::optional(object) }
}

pub fn releases(trees: &[&Rendered]) -> Value {
    trees.iter().flat_map(|tree| tree.releases()).cloned().collect()
}
