//! Making Helm forget a release.
//!
//! An uninstall deletes all that its record of the release lists, and reads `helm.sh/resource-policy` from that record
//! too, so no mark on an object can stop it. But Helm finds its records by a label.

use std::collections::BTreeSet;

use dsc_operator_engine::{
    object::gvk,
    ownership::{HELM_NAMESPACE, HELM_RELEASE},
    prelude::*,
};
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use serde_json::json;

const OWNER: &str = "owner";

/// The namespace and name of the release that installed the object.
fn release(object: &DynamicObject) -> Option<(&str, &str)> {
    object.annotation(HELM_NAMESPACE).zip(object.annotation(HELM_RELEASE))
}

/// Those in the namespaces of the objects' releases, one for each revision, from both of Helm's usual stores.
pub fn records(view: &View, objects: &[DynamicObject]) -> Fact<Vec<DynamicObject>> {
    let namespaces = BTreeSet::from_iter(objects.iter().filter_map(release).map(|(namespace, _)| namespace));
    let lists = namespaces.into_iter().flat_map(|namespace| {
        let query = Query::all().within(namespace).labelled(OWNER, "helm").metadata_only();
        [gvk::<Secret>(), gvk::<ConfigMap>()].map(|kind| view.list_dynamic(&kind, query.clone()))
    });
    Ok(Vec::from_iter(lists).into_iter().collect::<Fact<Vec<_>>>()?.concat())
}

/// The records stay, so that the user can still read the values, or hand a release back.
pub fn disown<'a>(records: &[DynamicObject], taken: impl Iterator<Item = &'a DynamicObject>) -> Vec<Patch> {
    let releases = BTreeSet::from_iter(taken.filter_map(release));
    let is_due = |record: &&DynamicObject| {
        record
            .metadata
            .namespace
            .as_deref()
            .zip(record.label("name"))
            .is_some_and(|release| releases.contains(&release))
    };
    let patch = |record| Patch::new(record, json!({"metadata": {"labels": {OWNER: "dsc-operator"}}})).before_apply();
    records.iter().filter(is_due).map(patch).collect()
}
