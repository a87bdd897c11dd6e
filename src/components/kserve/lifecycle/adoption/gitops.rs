//! Flux and Argo CD, which would put their objects back after a takeover, and later delete them.
//!
//! Both delete only what bears their marks, and a takeover removes those. But each sync puts the marks back, and a
//! HelmRelease whose records are gone installs its chart anew. So a takeover waits until they no longer sync.

use std::collections::{BTreeMap, BTreeSet};

use dsc_operator_engine::{external_kinds, object::gvk, ownership, prelude::*};
use k8s_openapi::api::core::v1::Namespace;
use kube::api::GroupVersionKind;
use serde_json::json;

external_kinds! {
    HelmRelease("helm.toolkit.fluxcd.io", "v2", "helmreleases");
    Kustomization("kustomize.toolkit.fluxcd.io", "v1", "kustomizations");
    Application("argoproj.io", "v1alpha1", "applications");
}

const INSTANCE: &str = "app.kubernetes.io/instance";
const FLUX_PRUNE: &str = "kustomize.toolkit.fluxcd.io/prune";
const ARGO_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// The HelmRelease, Kustomization or Application that applied an object. Argo CD's marks may not tell the namespace.
fn appliers(object: &DynamicObject) -> Vec<ObjectKey> {
    let of_flux = [gvk::<HelmRelease>(), gvk::<Kustomization>()].map(|kind| flux_applier(&kind, object));
    let application = application(object).map(|name| {
        let (namespace, name) = name.split_once('_').map_or((None, name), |(namespace, name)| (Some(namespace), name));
        ObjectKey::new::<Application>(namespace, name)
    });
    of_flux.into_iter().chain([application]).flatten().collect()
}

fn flux_applier(kind: &GroupVersionKind, object: &DynamicObject) -> Option<ObjectKey> {
    let [namespace, name] = ["namespace", "name"].map(|key| object.label(&format!("{}/{key}", kind.group)));
    Some(ObjectKey::from_gvk(kind, namespace, name?))
}

/// Charts set the label `app.kubernetes.io/instance` too, so it counts only on an object that Argo CD has written.
fn application(object: &DynamicObject) -> Option<&str> {
    let tracked = object.annotation("argocd.argoproj.io/tracking-id").and_then(|id| id.split(':').next());
    let is_argos = ownership::managers(object).iter().any(|manager| manager.starts_with("argocd"));
    let labelled = object.label(INSTANCE).filter(|_| is_argos);
    tracked.or(object.label("argocd.argoproj.io/instance")).or(labelled)
}

pub struct Facts {
    /// The HelmReleases, Kustomizations and Applications that still exist, each with the key by which objects name it.
    appliers: Vec<(ObjectKey, DynamicObject)>,
    namespace: Option<DynamicObject>,
}

pub fn observe(view: &View, objects: &[&DynamicObject], namespace: &str) -> Fact<Facts> {
    let fields = &["/spec/suspend", "/spec/syncPolicy/automated", "/status/storageNamespace"];
    let mut found = Vec::new();
    for key in BTreeSet::from_iter(objects.iter().flat_map(|object| appliers(object))) {
        // These fields are the same in every version, so the one that the cluster prefers will do.
        let versions = view.versions(&GroupVersionKind::gvk(&key.group, "", &key.kind))?;
        let Some((api, _)) = versions.first() else { continue };
        let query = Query::all().within(key.namespace.as_deref()).named(&key.name).keeping(fields);
        let live = view.list_dynamic(&GroupVersionKind::gvk(&key.group, &api.version, &key.kind), query)?;
        found.extend(live.into_iter().map(|live| (key.clone(), live)));
    }
    let kind = gvk::<Namespace>();
    Ok(Facts { appliers: found, namespace: view.find_dynamic(&kind, Query::managed(&kind), None, namespace)? })
}

impl Facts {
    /// Where Flux may keep Helm's records of the object's release, which is seldom the release's own namespace.
    pub fn storage_namespaces(&self, object: &DynamicObject) -> Vec<String> {
        let Some(key) = flux_applier(&gvk::<HelmRelease>(), object) else { return Vec::new() };
        let live = self.appliers.iter().find(|(named, _)| *named == key);
        let stated = live.and_then(|(_, live)| live.data.at("/status/storageNamespace").as_str());
        stated.map(Into::into).or(key.namespace).into_iter().collect()
    }

    /// Fails while something still syncs one of the objects.
    pub fn require_paused(&self, taken: &[&DynamicObject]) -> Result<(), Condition> {
        let named = BTreeSet::from_iter(taken.iter().flat_map(|object| appliers(object)));
        let syncing =
            self.appliers.iter().filter(|(key, _)| named.contains(key)).filter_map(|(_, live)| how_to_pause(live));
        let steps = Vec::from_iter(syncing.take(5)).join(", and ");
        let message = format!(
            "KServe is not adopted while Flux or Argo CD would put its own objects back, and could then delete the CRDs \
             with every model: {steps}. Delete nothing there until the DataScienceCluster is Ready"
        );
        if steps.is_empty() { Ok(()) } else { Err(Condition::stalled(Reason::OwnedByAnother, message)) }
    }

    /// Tells Flux and Argo CD not to delete the objects that are `left` with their marks, nor the namespace, whose
    /// deletion would take everything else with it.
    pub fn forbid_pruning(&self, left: &[&DynamicObject]) -> Vec<Patch> {
        left.iter().copied().chain(&self.namespace).filter_map(forbid_pruning).collect()
    }
}

fn forbid_pruning(object: &DynamicObject) -> Option<Patch> {
    let mut marks = BTreeMap::new();
    if flux_applier(&gvk::<Kustomization>(), object).is_some() {
        marks.insert(FLUX_PRUNE, "disabled".to_owned());
    }
    // The cache drops a namespace's field managers, so the plain label has to do.
    if application(object).or(object.label(INSTANCE)).is_some() {
        let options = object.annotation(ARGO_OPTIONS).into_iter().flat_map(|all| all.split(','));
        let options = BTreeSet::from_iter(options.chain(["Delete=false", "Prune=false"]));
        marks.insert(ARGO_OPTIONS, Vec::from_iter(options).join(","));
    }
    marks.retain(|key, value| object.annotation(key) != Some(value));
    (!marks.is_empty()).then(|| Patch::new(object, json!({"metadata": {"annotations": marks}})))
}

/// `None` if it is paused already.
fn how_to_pause(applier: &DynamicObject) -> Option<String> {
    let key = applier.key();
    if applier.is::<Application>() {
        let automated = applier.data.at("/spec/syncPolicy/automated");
        let is_automated = automated.is_object() && automated["enabled"] != false;
        return is_automated.then(|| format!("turn off the automated sync of {key}"));
    }
    let namespace = key.namespace.as_deref().unwrap_or_default();
    let command = format!("flux suspend {} {} -n {namespace}", key.kind.to_lowercase(), key.name);
    (applier.data.at("/spec/suspend") != true).then(|| format!("suspend {key} (`{command}`)"))
}
