//! Which kinds the API server serves, as discovery last said.

use std::{collections::BTreeSet, sync::Arc};

use kube::{
    api::{ApiResource, GroupVersionKind},
    core::discovery::Scope,
};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{
    listing::{Kinds, group_kind},
    waiters::Waiters,
};
use crate::{Fact, Failure};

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

    /// The preferred version of a resource, if it is served just now.
    pub fn api_resource(&self, group: &str, plural: &str) -> Option<ApiResource> {
        let state = self.0.lock();
        let mut preferred = state.kinds.values().filter_map(|versions| Some(&versions.first()?.0));
        preferred.find(|api| api.group == group && api.plural == plural).cloned()
    }

    /// Takes in one answer. Says whether it agrees with the CRDs.
    pub fn update(&self, mut kinds: Kinds, crds: &BTreeSet<String>, aggregated: BTreeSet<String>) -> bool {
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
        let discovery = Discovery::default();
        let crds = ["widgets.example.org".to_owned()].into();
        assert!(discovery.update(serving_widgets(), &crds, [].into()));
        assert!(!discovery.update(Kinds::new(), &crds, [].into()));
        assert_eq!(serves_widgets(&discovery), Some(true));
        discovery.update(Kinds::new(), &[].into(), [].into());
        assert_eq!(serves_widgets(&discovery), Some(false));
    }

    #[test]
    fn an_answer_that_still_lists_the_kind_of_a_deleted_crd_is_not_the_last() {
        let discovery = Discovery::default();
        let crds = ["widgets.example.org".to_owned()].into();
        let agrees = |crds| discovery.update(serving_widgets(), crds, [].into());
        let none = BTreeSet::new();
        assert_eq!([agrees(&crds), agrees(&none), agrees(&none)], [true, false, false]);
        assert!(discovery.update(Kinds::new(), &none, [].into()));
    }

    #[test]
    fn an_aggregated_api_that_does_not_answer_is_never_absent() {
        let discovery = Discovery::default();
        let registered = || [widget().group].into();
        discovery.update(Kinds::new(), &[].into(), registered());
        assert_eq!(serves_widgets(&discovery), None);
        discovery.update(serving_widgets(), &[].into(), registered());
        discovery.update(Kinds::new(), &[].into(), registered());
        assert_eq!(serves_widgets(&discovery), Some(true));
    }
}
