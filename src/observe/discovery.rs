//! Which kinds the API server serves, kept current by watching CRDs and APIServices.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{
    Cache, Detail, Fact, Query,
    listing::{Kinds, Listing, key},
    waiters::{ANY, Waiters},
};
use crate::{
    cluster::Endpoint,
    kinds::{API_SERVICE, CRD},
    object::{Kind, Object},
    retry::{Backoff, Failure},
};

/// Discovery trails a change of a CRD by some milliseconds, so each change is followed by one more look.
const SECOND_LOOK: Duration = Duration::from_millis(400);
/// A CRD whose names clash is never served, so waiting for discovery to agree with the CRDs has an end.
const LOOKS_FOR_AGREEMENT: u32 = 12;
/// After that it is still read now and then, as no event tells when discovery has caught up.
const RARE_LOOK: Duration = Duration::from_secs(600);
/// A server that has just started may not list its CRDs' kinds yet, and what seems absent would be pruned.
const LOOKS_BEFORE_STARTING: u32 = 6;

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

fn crd_name(at: &Endpoint) -> String {
    format!("{}.{}", at.plural, at.kind.group())
}

impl Discovery {
    /// The served versions of `kind`. `reader` is woken when they change.
    pub fn versions(&self, kind: &Kind, reader: &Arc<Notify>) -> Fact<Vec<Endpoint>> {
        let mut state = self.0.lock();
        state.waiters.add(&key(kind), reader);
        match state.kinds.get(&key(kind)) {
            Some(versions) => Ok(versions.clone()),
            None if state.silent_groups.contains(kind.group()) => {
                Err(Failure::passing(format!("the API {} is registered but does not answer", kind.group())))
            }
            None => Ok(Vec::new()),
        }
    }

    /// Takes in one answer. Says whether it agrees with the CRDs.
    fn update(&self, mut kinds: Kinds, crds: &BTreeSet<String>, aggregated: BTreeSet<String>) -> bool {
        let mut state = self.0.lock();
        let served: BTreeSet<_> = kinds.values().flatten().map(crd_name).collect();
        let groups: BTreeSet<_> = kinds.values().flatten().map(|at| at.kind.group().to_owned()).collect();
        let silent_groups: BTreeSet<_> = aggregated.difference(&groups).cloned().collect();
        // A restarting server forgets kinds for a moment. They are gone only when what defines them is.
        for (key, versions) in &state.kinds {
            if versions.iter().any(|at| crds.contains(&crd_name(at)) || silent_groups.contains(at.kind.group())) {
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
    /// Keeps discovery current for ever. `tell` hears of each attempt; nothing may be read before the first success.
    pub async fn discover(&self, mut tell: impl FnMut(Result<(), Failure>)) {
        let cluster_scoped =
            |kind: &Kind, plural: &str| Endpoint { kind: kind.clone(), plural: plural.into(), namespaced: false };
        let crds = self.watch(&cluster_scoped(&CRD, "customresourcedefinitions"), &Query::platform(&CRD));
        let services = self.watch(
            &cluster_scoped(&API_SERVICE, "apiservices"),
            &Query::all(&API_SERVICE).keeping(Detail::Fields(&[&["spec"], &["status"]])),
        );
        let changed = Arc::new(Notify::new());
        let (mut backoff, mut looks, mut listing) = (Backoff::default(), 0, Listing::default());
        let mut doubts = 1..LOOKS_BEFORE_STARTING;
        loop {
            let next_look = match (crds.keys(&changed), services.read(ANY, &changed)) {
                (Some(keys), Some(Ok(services))) => {
                    let names = keys.iter().map(|key| key.trim_start_matches('/').to_owned()).collect();
                    match listing.read(&self.cluster).await {
                        Ok(kinds) => {
                            let complete = self.discovery.update(kinds, &names, aggregated_groups(&services));
                            looks += 1;
                            if complete || doubts.next().is_none() {
                                tell(Ok(()));
                            }
                            match complete {
                                true => (looks == 1).then_some(SECOND_LOOK),
                                false if looks < LOOKS_FOR_AGREEMENT => Some(backoff.next_delay()),
                                false => Some(RARE_LOOK),
                            }
                        }
                        Err(failure) => {
                            let delay = backoff.after(&failure);
                            tell(Err(failure.during("cannot read API discovery")));
                            Some(delay)
                        }
                    }
                }
                (_, services) => {
                    if let Some(Err(failure)) =
                        crds.read("/", &changed).into_iter().chain(services).find(Result::is_err)
                    {
                        tell(Err(failure));
                    }
                    None
                }
            };
            if tokio::time::timeout(next_look.unwrap_or(Duration::MAX), changed.notified()).await.is_ok() {
                (backoff, looks) = (Backoff::default(), 0);
            }
        }
    }
}

fn aggregated_groups(services: &[Object]) -> BTreeSet<String> {
    services
        .iter()
        .filter(|api| api.at("/spec/service").is_object())
        .map(|api| api.text("/spec/group").into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::{CONTROL_PLANE, ROUTE};

    fn serving(kind: &Kind, plural: &str) -> Kinds {
        [(key(kind), vec![Endpoint { kind: kind.clone(), plural: plural.into(), namespaced: true }])].into()
    }

    fn serves(discovery: &Discovery, kind: &Kind) -> Option<bool> {
        discovery.versions(kind, &Arc::default()).ok().map(|versions| !versions.is_empty())
    }

    #[test]
    fn a_kind_is_gone_only_with_its_crd() {
        let (discovery, crds) = (Discovery::default(), ["servicemeshcontrolplanes.maistra.io".to_owned()].into());
        assert!(discovery.update(serving(&CONTROL_PLANE, "servicemeshcontrolplanes"), &crds, [].into()));
        assert!(!discovery.update(Kinds::new(), &crds, [].into()));
        assert_eq!(serves(&discovery, &CONTROL_PLANE), Some(true));
        discovery.update(Kinds::new(), &[].into(), [].into());
        assert_eq!(serves(&discovery, &CONTROL_PLANE), Some(false));
    }

    #[test]
    fn an_answer_that_still_lists_the_kind_of_a_deleted_crd_is_not_the_last() {
        let (discovery, crds) = (Discovery::default(), ["servicemeshcontrolplanes.maistra.io".to_owned()].into());
        let look = |crds| discovery.update(serving(&CONTROL_PLANE, "servicemeshcontrolplanes"), crds, [].into());
        let none = BTreeSet::new();
        assert_eq!([look(&crds), look(&none), look(&none)], [true, false, false]);
        assert!(discovery.update(Kinds::new(), &none, [].into()));
    }

    #[test]
    fn an_aggregated_api_that_does_not_answer_is_never_absent() {
        let (discovery, registered) = (Discovery::default(), || [ROUTE.group().to_owned()].into());
        discovery.update(Kinds::new(), &[].into(), registered());
        assert_eq!(serves(&discovery, &ROUTE), None);
        discovery.update(serving(&ROUTE, "routes"), &[].into(), registered());
        discovery.update(Kinds::new(), &[].into(), registered());
        assert_eq!(serves(&discovery, &ROUTE), Some(true));
    }
}
