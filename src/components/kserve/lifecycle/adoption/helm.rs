//! Making Helm forget a release.
//!
//! An uninstall deletes all that its record of the release lists, and reads `helm.sh/resource-policy` from that record
//! too, so no mark on an object can stop it. But Helm finds its records by a label.

use std::collections::{BTreeMap, BTreeSet};

use dsc_operator_engine::{
    object::gvk,
    ownership::{HELM_NAMESPACE, HELM_RELEASE},
    prelude::*,
};
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::core::Expression;
use serde_json::json;

use super::gitops;

const NAME: &str = "name";
const OWNER: &str = "owner";
const HELM: &str = "helm";
const US: &str = "dsc-operator";

/// Helm's records of the releases that the objects name. They are looked for in every namespace, as Secrets and as
/// ConfigMaps.
pub fn records(view: &View, objects: &[&DynamicObject]) -> Fact<Vec<DynamicObject>> {
    let names = BTreeSet::from_iter(objects.iter().filter_map(|object| object.annotation(HELM_RELEASE)));
    let fields = &["/metadata/labels/name", "/metadata/labels/owner", "/metadata/resourceVersion", "/metadata/uid"];
    let lists = names.into_iter().flat_map(|name| {
        let owners = Expression::In(OWNER.into(), [HELM.into(), US.into()].into());
        let query = Query::all().labelled(NAME, name).selecting(owners).keeping(fields);
        [gvk::<Secret>(), gvk::<ConfigMap>()].map(|kind| view.list_dynamic(&kind, query.clone()))
    });
    Ok(Vec::from_iter(lists).into_iter().collect::<Fact<Vec<_>>>()?.concat())
}

pub struct Disowning {
    /// Change the records' label `owner`. They are not deleted, so that the user can still read the values, or hand a
    /// release back.
    pub patches: Vec<Patch>,
    /// Present if a release has no record in its own namespace, while another namespace has a record of that name,
    /// which may or may not be KServe's.
    pub doubt: Option<Condition>,
}

pub fn disown(records: &[DynamicObject], taken: &[&DynamicObject], gitops: &gitops::Facts) -> Disowning {
    let mut releases = BTreeMap::<_, BTreeSet<_>>::new();
    for object in taken {
        let Some((name, namespace)) = object.annotation(HELM_RELEASE).zip(object.annotation(HELM_NAMESPACE)) else {
            continue;
        };
        releases
            .entry(name)
            .or_default()
            .extend(gitops.storage_namespaces(object).into_iter().chain([namespace.into()]));
    }
    let is_helms = |record: &&DynamicObject| record.label(OWNER) == Some(HELM);
    let patch = |record| Patch::new(record, json!({"metadata": {"labels": {OWNER: US}}}));
    let mut disowning = Disowning { patches: Vec::new(), doubt: None };
    for (name, namespaces) in releases {
        let named = records.iter().filter(|record| record.label(NAME) == Some(name));
        let (own, elsewhere): (Vec<_>, Vec<_>) =
            named.partition(|record| record.namespace().is_some_and(|found| namespaces.contains(&found)));
        if let Some(stray) = elsewhere.into_iter().find(is_helms).filter(|_| own.is_empty()) {
            disowning.doubt = Some(doubt(name, &stray.namespace().unwrap_or_default()));
        }
        disowning.patches.extend(own.into_iter().filter(is_helms).map(patch));
    }
    disowning
}

fn doubt(release: &str, namespace: &str) -> Condition {
    let message = format!(
        "KServe's Helm release {release} has no record in its own namespace, but {namespace} has one of that name, and \
         to uninstall it could delete the CRDs with every model. If it is KServe's, run `kubectl label secrets,configmaps \
         -n {namespace} -l {NAME}={release},{OWNER}={HELM} --overwrite {OWNER}={US}`. If not, set kserve.acceptLosses: true"
    );
    Condition::stalled(Reason::OwnedByAnother, message)
}
