//! Uninstalling, which a labelled ConfigMap in the operator's namespace asks for.
//!
//! Each step is worked out from what is still there, so a restart goes on where the last process stopped.

use std::sync::Arc;

use dsc_operator_api::{dsc::DataScienceCluster, dsci::DSCInitialization, services::Auth};
use dsc_operator_engine::{
    Client,
    cache::{Cache, Observer},
    object::gvk,
    ownership::{self, CREATED, GENERATED_NAMESPACE},
    prelude::*,
};
use futures::future::join_all;
use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use kube::api::ApiResource;

use crate::prerequisites::olm::{COPIED, ClusterServiceVersion, Subscription};

const TRIGGER: &str = "api.openshift.com/addon-managed-odh-delete";

pub fn is_asked_for(view: &View, own_namespace: &str) -> Fact<bool> {
    let triggers = Query::all().within(own_namespace).labelled(TRIGGER, "true").metadata_only();
    Ok(!view.list::<ConfigMap>(triggers)?.is_empty())
}

/// Never ends. `managers` are the operator's field managers.
pub async fn run(client: &Client, cache: Arc<Cache>, own_namespace: &str, managers: &[&str]) {
    let read = |view: &View| {
        // The watch tells when the trigger can be read again.
        if is_asked_for(view, own_namespace) != Ok(true) {
            return Ok(Vec::new());
        }
        let mut due = Vec::new();
        for object in next_to_go(view, own_namespace, managers)?.into_iter().filter(|object| !object.is_terminating()) {
            due.extend(view.api_resource(&object.gvk())?.map(|api| (api, object)));
        }
        Ok(due)
    };
    Observer::new(cache).keep_acting(client.fence(), read, |due| delete_all(client, due)).await;
}

async fn delete_all(client: &Client, due: Fact<Vec<(ApiResource, DynamicObject)>>) -> Fact<()> {
    let deletions = due?.into_iter().map(|(api, object)| async move {
        tracing::info!(object = %object.key(), "uninstalling");
        let deleted = client.delete(&api, &object.metadata).await;
        deleted.map(drop).map_err(|failure| failure.context(format_args!("cannot uninstall {}", object.key())))
    });
    join_all(deletions).await.into_iter().collect()
}

fn next_to_go(view: &View, own_namespace: &str, managers: &[&str]) -> Fact<Vec<DynamicObject>> {
    let list_managed = |gvk| view.list_dynamic(&gvk, Query::managed(&gvk));
    // These are waited for, as their finalizers need the operator.
    for kind in [gvk::<DataScienceCluster>(), gvk::<DSCInitialization>(), gvk::<Auth>()] {
        let resources = list_managed(kind)?;
        if !resources.is_empty() {
            return Ok(resources);
        }
    }
    // A user keeps a namespace that we made by taking this label off.
    let generated = Query::all().labelled(GENERATED_NAMESPACE, "true").keeping(&["/metadata"]);
    let mut namespaces = view.list_dynamic(&gvk::<Namespace>(), generated)?;
    namespaces.retain(|found| is_ours(found, managers) && !found.is_terminating() && found.name_any() != own_namespace);
    if namespaces.is_empty() { own_olm_objects(view, own_namespace) } else { Ok(namespaces) }
}

/// The Subscription goes before its ClusterServiceVersion, or OLM would install that again.
fn own_olm_objects(view: &View, own_namespace: &str) -> Fact<Vec<DynamicObject>> {
    let here = Query::all().within(own_namespace);
    let mut versions = view.list_dynamic(&gvk::<ClusterServiceVersion>(), here.clone().without_label(COPIED))?;
    versions.retain(|csv| {
        let owned = csv.data.items("/spec/customresourcedefinitions/owned");
        owned.iter().any(|crd| crd.text("/kind") == gvk::<DataScienceCluster>().kind)
    });
    let mut subscriptions = view.list_dynamic(&gvk::<Subscription>(), here)?;
    subscriptions.retain(|subscription| {
        let installed = subscription.data.text("/status/installedCSV");
        subscription.name_any() == "opendatahub-operator" || versions.iter().any(|csv| csv.name_any() == installed)
    });
    Ok(if subscriptions.is_empty() { versions } else { subscriptions })
}

/// Marks can be copied or restored. Only the server's record that we applied them shows that we made the namespace.
fn is_ours(namespace: &DynamicObject, managers: &[&str]) -> bool {
    let has_made = |manager: &&str| {
        ownership::has_applied(namespace, manager, "annotations", CREATED)
            && !ownership::is_claimed(namespace, manager, None)
    };
    !ownership::is_opted_out(namespace) && managers.iter().any(has_made)
}
