//! Keeps discovery current, by reading it again whenever a CRD or an APIService changes.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use k8s_openapi::{
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
    kube_aggregator::pkg::apis::apiregistration::v1::APIService,
};
use kube::api::{ApiResource, DynamicObject};
use tokio::sync::Notify;

use super::{Cache, Query, listing::Listing, waiters::ANY};
use crate::{Backoff, Fact, object::DynamicExt};

/// Discovery trails a change of a CRD by some milliseconds, so each change is followed by one more read.
const RECHECK_DELAY: Duration = Duration::from_millis(400);
/// A CRD whose names clash is never served, so discovery is read only this often until it agrees with the CRDs.
const MAX_QUICK_READS: u32 = 12;
/// After that it is still read now and then, as no event tells when discovery has caught up.
const SLOW_READ_PERIOD: Duration = Duration::from_secs(600);
/// An API server that has just started may not list its CRDs' kinds yet, and objects of a kind that seems absent would
/// be pruned. So at our start, discovery is read up to this many times until it agrees with the CRDs.
const MAX_READS_BEFORE_STARTING: u32 = 6;

impl Cache {
    /// Keeps discovery current for ever. `tell` hears of each attempt; nothing may be read before the first success.
    pub async fn discover(&self, mut tell: impl FnMut(Fact<()>)) {
        let crds = self.watch(&ApiResource::erase::<CustomResourceDefinition>(&()), &Query::all().metadata_only());
        let services = self.watch(&ApiResource::erase::<APIService>(&()), &Query::all().keeping(&["/spec", "/status"]));
        let changed = Arc::new(Notify::new());
        let mut backoff = Backoff::default();
        let mut reads = 0;
        let mut listing = Listing::default();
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
                        let agrees =
                            self.discovery.update(kinds, &crds, aggregated_groups(&Vec::from_iter(services.objects())));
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
