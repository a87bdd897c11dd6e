//! Which kinds the API server serves, kept current by watching CRDs and APIServices.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use k8s_openapi::{
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
    kube_aggregator::pkg::apis::apiregistration::v1::APIService,
};
use kube::{
    api::{ApiResource, DynamicObject, GroupVersionKind},
    core::discovery::Scope,
};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{
    Cache, Query,
    listing::{Kinds, Listing, group_kind},
    waiters::{ANY, Waiters},
};
use crate::{Backoff, Fact, Failure, object::DynamicExt};

/// Discovery trails a change of a CRD by some milliseconds, so each change is followed by one more read.
const RECHECK_DELAY: Duration = Duration::from_millis(400);
/// A CRD whose names clash is never served, so discovery is read only this often until it agrees with the CRDs.
const MAX_QUICK_READS: u32 = 12;
/// After that it is still read now and then, as no event tells when discovery has caught up.
const SLOW_READ_PERIOD: Duration = Duration::from_secs(600);
/// A server that has just started may not list its CRDs' kinds yet, and what seems absent would be pruned.
const MAX_READS_BEFORE_STARTING: u32 = 6;

#[derive(Default)]
pub(super) struct Discovery(Mutex<State>);

#[derive(Default)]
struct State {
    kinds: Kinds,
    /// The names of the CRDs, and of those that have gone while discovery still lists their kinds.
    defined: BTreeSet<String>,
    /// Groups whose aggregated API server is registered but lists nothing just now.
    silent_groups: BTreeSet<String>,
    waiters: Waiters,
}

fn crd_name(api: &ApiResource) -> String {
    format!("{}.{}", api.plural, api.group)
}

impl Discovery {
    /// The served versions of a kind. `reader` is woken when they change.
    pub fn versions(&self, gvk: &GroupVersionKind, reader: &Arc<Notify>) -> Fact<Vec<(ApiResource, Scope)>> {
        let mut state = self.0.lock();
        state.waiters.add(&group_kind(gvk), reader);
        match state.kinds.get(&group_kind(gvk)) {
            Some(versions) => Ok(versions.clone()),
            None if state.silent_groups.contains(&gvk.group) => {
                Err(Failure::transient(format!("the API {} is registered but does not answer", gvk.group)))
            }
            None => Ok(Vec::new()),
        }
    }

    /// Takes in one answer. Says whether it agrees with the CRDs.
    fn update(&self, mut kinds: Kinds, crds: &BTreeSet<String>, aggregated: BTreeSet<String>) -> bool {
        let mut state = self.0.lock();
        let served: BTreeSet<_> = kinds.values().flatten().map(|(api, _)| crd_name(api)).collect();
        let groups: BTreeSet<_> = kinds.values().flatten().map(|(api, _)| api.group.clone()).collect();
        let silent_groups: BTreeSet<_> = aggregated.difference(&groups).cloned().collect();
        // A restarting server forgets kinds for a moment. They are gone only when what defines them is.
        for (key, versions) in &state.kinds {
            if versions.iter().any(|(api, _)| crds.contains(&crd_name(api)) || silent_groups.contains(&api.group)) {
                kinds.entry(key.clone()).or_insert_with(|| versions.clone());
            }
        }
        let earlier = std::mem::replace(&mut state.kinds, kinds);
        let State { kinds, waiters, .. } = &mut *state;
        let keys = earlier.keys().chain(kinds.keys());
        keys.filter(|key| earlier.get(*key) != kinds.get(*key)).for_each(|key| waiters.wake(key));
        if state.silent_groups != silent_groups {
            state.silent_groups = silent_groups;
            state.waiters.wake_all();
        }
        state.defined = state.defined.intersection(&served).chain(crds).cloned().collect();
        crds.is_subset(&served) && state.defined == *crds
    }
}

impl Cache {
    /// The preferred version of a resource, if it is served just now.
    pub(crate) fn api_resource(&self, group: &str, plural: &str) -> Option<ApiResource> {
        let state = self.discovery.0.lock();
        let mut preferred = state.kinds.values().filter_map(|versions| Some(&versions.first()?.0));
        preferred.find(|api| api.group == group && api.plural == plural).cloned()
    }

    /// Keeps discovery current for ever. `tell` hears of each attempt; nothing may be read before the first success.
    pub async fn discover(&self, mut tell: impl FnMut(Fact<()>)) {
        let crds = self.watch(&ApiResource::erase::<CustomResourceDefinition>(&()), &Query::all().metadata_only());
        let services = self.watch(&ApiResource::erase::<APIService>(&()), &Query::all().keeping(&["/spec", "/status"]));
        let changed = Arc::new(Notify::new());
        let (mut backoff, mut reads, mut listing) = (Backoff::default(), 0, Listing::default());
        let mut reads_before_starting = 1..MAX_READS_BEFORE_STARTING;
        loop {
            let next_read = match (crds.names(&changed), services.read(ANY, &changed)) {
                (Some(Err(failure)), _) | (_, Some(Err(failure))) => {
                    tell(Err(failure));
                    None
                }
                (None, _) | (_, None) => None,
                (Some(Ok(crds)), Some(Ok(services))) => match listing.read(&self.client).await {
                    Ok(kinds) => {
                        let agrees = self.discovery.update(kinds, &crds, aggregated_groups(&services));
                        reads += 1;
                        if agrees || reads_before_starting.next().is_none() {
                            tell(Ok(()));
                        }
                        match agrees {
                            true => (reads == 1).then_some(RECHECK_DELAY),
                            false if reads < MAX_QUICK_READS => Some(backoff.next_delay()),
                            false => Some(SLOW_READ_PERIOD),
                        }
                    }
                    Err(failure) => {
                        let delay = backoff.after(&failure);
                        tell(Err(failure.context("cannot read API discovery")));
                        Some(delay)
                    }
                },
            };
            if tokio::time::timeout(next_read.unwrap_or(Duration::MAX), changed.notified()).await.is_ok() {
                (backoff, reads) = (Backoff::default(), 0);
            }
        }
    }
}

fn aggregated_groups(services: &[DynamicObject]) -> BTreeSet<String> {
    let specs = services.iter().filter_map(|service| service.parse::<APIService>().ok()?.spec);
    specs.filter(|spec| spec.service.is_some()).filter_map(|spec| spec.group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn widget() -> GroupVersionKind {
        GroupVersionKind::gvk("example.org", "v1", "Widget")
    }

    fn serving_widgets() -> Kinds {
        [(group_kind(&widget()), vec![(ApiResource::from_gvk(&widget()), Scope::Namespaced)])].into()
    }

    fn serves_widgets(discovery: &Discovery) -> Option<bool> {
        discovery.versions(&widget(), &Arc::default()).ok().map(|versions| !versions.is_empty())
    }

    #[test]
    fn a_kind_is_gone_only_with_its_crd() {
        let (discovery, crds) = (Discovery::default(), ["widgets.example.org".to_owned()].into());
        assert!(discovery.update(serving_widgets(), &crds, [].into()));
        assert!(!discovery.update(Kinds::new(), &crds, [].into()));
        assert_eq!(serves_widgets(&discovery), Some(true));
        discovery.update(Kinds::new(), &[].into(), [].into());
        assert_eq!(serves_widgets(&discovery), Some(false));
    }

    #[test]
    fn an_answer_that_still_lists_the_kind_of_a_deleted_crd_is_not_the_last() {
        let (discovery, crds) = (Discovery::default(), ["widgets.example.org".to_owned()].into());
        let agrees = |crds| discovery.update(serving_widgets(), crds, [].into());
        let none = BTreeSet::new();
        assert_eq!([agrees(&crds), agrees(&none), agrees(&none)], [true, false, false]);
        assert!(discovery.update(Kinds::new(), &none, [].into()));
    }

    #[test]
    fn an_aggregated_api_that_does_not_answer_is_never_absent() {
        let (discovery, registered) = (Discovery::default(), || [widget().group].into());
        discovery.update(Kinds::new(), &[].into(), registered());
        assert_eq!(serves_widgets(&discovery), None);
        discovery.update(serving_widgets(), &[].into(), registered());
        discovery.update(Kinds::new(), &[].into(), registered());
        assert_eq!(serves_widgets(&discovery), Some(true));
    }
}
