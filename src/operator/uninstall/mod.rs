//! Uninstalling, which a labelled ConfigMap in the operator's namespace asks for.
//!
//! Each step is worked out from what is still there, so a restart goes on where the last process stopped.

mod contents;

use std::{collections::HashSet, sync::Arc};

use dsc_operator_api::{dsc::DataScienceCluster, dsci::DSCInitialization, services::Auth};
use dsc_operator_engine::{
    Client,
    cache::{Cache, Observer},
    object::gvk,
    ownership::{self, CREATED, GENERATED_NAMESPACE},
    prelude::*,
    status::publish_event,
};
use futures::future::join_all;
use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use kube::{api::ApiResource, runtime::events::EventType};
use parking_lot::Mutex;

use crate::prerequisites::olm::{COPIED, ClusterServiceVersion, Subscription};

const TRIGGER: &str = "api.openshift.com/addon-managed-odh-delete";

pub fn is_asked_for(view: &View, own_namespace: &str) -> Fact<bool> {
    let triggers = Query::all().within(own_namespace).labelled(TRIGGER, "true").metadata_only();
    Ok(!view.list::<ConfigMap>(triggers)?.is_empty())
}

/// What is to be deleted next.
#[derive(Default)]
struct Step {
    /// Each goes only if it holds nothing of a user's.
    namespaces: Vec<DynamicObject>,
    /// These go after the namespaces.
    objects: Vec<(ApiResource, DynamicObject)>,
}

struct Uninstaller<'a> {
    client: &'a Client,
    /// The messages that were published about namespaces that stay, so that a retry does not repeat them.
    announced: Mutex<HashSet<String>>,
}

/// Never ends. `managers` are the operator's field managers.
pub async fn run(client: &Client, cache: Arc<Cache>, own_namespace: &str, managers: &[&str]) {
    let uninstaller = Uninstaller { client, announced: Mutex::default() };
    let read = |view: &View| match is_asked_for(view, own_namespace) {
        Ok(true) => next_step(view, own_namespace, managers),
        // The watch tells when the trigger can be read again.
        _ => Ok(Step::default()),
    };
    Observer::new(cache).keep_acting(client.fence(), read, |step| uninstaller.take(step)).await;
}

impl Uninstaller<'_> {
    /// A namespace that cannot be searched stays, and is tried again for as long as the operator runs.
    async fn take(&self, step: Fact<Step>) -> Fact<()> {
        let Step { namespaces, objects } = step?;
        let mut searched = Ok(());
        for namespace in &namespaces {
            match contents::of_users(self.client, &namespace.name_any()).await {
                Ok(found) if found.is_empty() => self.delete(&ApiResource::erase::<Namespace>(&()), namespace).await?,
                Ok(found) => {
                    let names = Vec::from_iter(found.iter().map(ToString::to_string)).join(", ");
                    self.announce_kept(namespace, &format!("it holds users' objects, such as {names}"));
                }
                Err(failure) => {
                    self.announce_kept(namespace, &format!("what it holds is unknown: {failure}"));
                    searched = Err(failure);
                }
            }
        }
        let deletions = join_all(objects.iter().map(|(api, object)| self.delete(api, object))).await;
        deletions.into_iter().chain([searched]).collect()
    }

    async fn delete(&self, api: &ApiResource, object: &DynamicObject) -> Fact<()> {
        tracing::info!(object = %object.key(), "uninstalling");
        let deleted = self.client.delete(api, &object.metadata).await;
        deleted.map(drop).map_err(|failure| failure.context(format_args!("cannot uninstall {}", object.key())))
    }

    fn announce_kept(&self, namespace: &DynamicObject, why: &str) {
        let message = format!("uninstalling keeps the namespace {}, as {why}", namespace.name_any());
        if self.announced.lock().insert(message.clone()) {
            tracing::warn!("{message}");
            publish_event(self.client, namespace, EventType::Warning, &Reason::InUse, &message);
        }
    }
}

fn next_step(view: &View, own_namespace: &str, managers: &[&str]) -> Fact<Step> {
    let step = |namespaces, all: Vec<DynamicObject>| {
        let mut objects = Vec::new();
        for object in all.into_iter().filter(|object| !object.is_terminating()) {
            objects.extend(view.api_resource(&object.gvk())?.map(|api| (api, object)));
        }
        Ok(Step { namespaces, objects })
    };
    // These are waited for, as their finalizers need the operator.
    for kind in [gvk::<DataScienceCluster>(), gvk::<DSCInitialization>(), gvk::<Auth>()] {
        let resources = view.list_dynamic(&kind, Query::managed(&kind))?;
        if !resources.is_empty() {
            return step(Vec::new(), resources);
        }
    }
    // A user keeps a namespace that we made by taking this label off.
    let generated = Query::all().labelled(GENERATED_NAMESPACE, "true").keeping(&["/metadata"]);
    let mut namespaces = view.list_dynamic(&gvk::<Namespace>(), generated)?;
    namespaces.retain(|found| is_ours(found, managers) && !found.is_terminating() && found.name_any() != own_namespace);
    step(namespaces, own_olm_objects(view, own_namespace)?)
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
