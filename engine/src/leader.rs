//! Leader election on upstream's lease, so that neither two replicas nor the two operators act at once.
//!
//! As in client-go, no clock but our own is trusted: a lease has run out when it has not changed for its duration.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{ResourceExt, api::ApiResource};
use serde_json::json;
use tokio::time::Instant;

use crate::{
    Backoff, Client, Fact, Failure, WriteFence,
    cache::{Cache, Observer},
    metrics,
    object::{DynamicExt, namespaced, to_dynamic},
};

const NAME: &str = "07ed84f7.opendatahub.io";
const MANAGER: &str = "dsc-operator";
const LEASE_DURATION: Duration = Duration::from_secs(15);
/// Writing stops this long after the last renewal was sent, which leaves requests in flight time to end.
const RENEW_DEADLINE: Duration = Duration::from_secs(10);
const RETRY_PERIOD: Duration = Duration::from_secs(2);
const LEASE_REQUEST_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Elector {
    client: Client,
    cache: Arc<Cache>,
    namespace: String,
    identity: String,
    fence: WriteFence,
    /// The lease's resource version, and when we first saw it.
    observed: Option<(Option<String>, Instant)>,
    /// Another replica has led, and may have written since our caches were filled.
    is_successor: bool,
}

impl Elector {
    pub fn new(client: &Client, cache: Arc<Cache>, namespace: &str) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| MANAGER.into());
        Self {
            client: client.with_own_queue(1),
            cache,
            namespace: namespace.into(),
            identity: format!("{host}_{}-{:x}", std::process::id(), Timestamp::now().as_nanosecond()),
            fence: WriteFence::closed(),
            observed: None,
            is_successor: false,
        }
    }

    /// Open while this replica leads.
    pub fn fence(&self) -> WriteFence {
        self.fence.clone()
    }

    /// Competes for ever. A leader that loses the lease becomes a standby.
    pub async fn run(&mut self) {
        let mut observer = Observer::new(self.cache.clone());
        let mut backoff = Backoff::default();
        let mut is_leader = false;
        loop {
            // The watch only tells a standby of a release. Nothing is decided on it, as it may lag or hang.
            observer.observe_within(Duration::ZERO, |view| view.get::<Lease>(Some(&self.namespace), NAME)).await.ok();
            let next_try = match self.try_acquire_or_renew().await {
                Ok(next_try) => {
                    backoff = Backoff::default();
                    next_try
                }
                Err(failure) => {
                    // A conflict only says that another replica was quicker.
                    if !failure.is_conflict() {
                        tracing::warn!(%failure, namespace = self.namespace, "cannot take or renew the lease");
                    }
                    Instant::now() + backoff.after(&failure).min(RETRY_PERIOD)
                }
            };
            if is_leader != self.fence.is_open() {
                is_leader = !is_leader;
                tracing::info!(identity = self.identity, leader = is_leader, "leadership changed");
            }
            metrics::leading(is_leader);
            if is_leader { tokio::time::sleep_until(next_try).await } else { observer.changed(next_try).await }
        }
    }

    /// Stops writing, and lets a standby take over as soon as the writes in flight have ended.
    pub async fn resign(&mut self) {
        self.fence.close();
        tokio::time::timeout(LEASE_REQUEST_TIMEOUT, self.fence.drained()).await.ok();
        if let Err(failure) = promptly(self.release()).await {
            tracing::warn!(%failure, "cannot release the lease, so a standby takes over when it runs out");
        }
    }

    async fn release(&self) -> Fact<()> {
        while let Some(lease) = self.lease().await?.filter(|lease| holder(lease) == Some(&self.identity)) {
            match self.update(&lease, LeaseSpec { holder_identity: Some(String::new()), ..Default::default() }).await {
                // Our last renewal was still in flight.
                Err(failure) if failure.is_conflict() => {}
                result => return result,
            }
        }
        Ok(())
    }

    /// Returns when to try again.
    async fn try_acquire_or_renew(&mut self) -> Fact<Instant> {
        let lease = promptly(self.lease()).await?;
        if let Some(theirs) = lease.as_ref().filter(|lease| holder(lease) != Some(&self.identity)) {
            self.fence.close();
            self.is_successor = true;
            let runs_out = self.unchanged_since(theirs) + duration(theirs);
            if holder(theirs).is_some() && Instant::now() < runs_out {
                return Ok(runs_out);
            }
        }
        let sent = Instant::now();
        promptly(self.claim(lease)).await?;
        // Our caches may lag behind what the last leader saw. Acting on them could undo its work on a newer spec.
        if std::mem::take(&mut self.is_successor) {
            self.cache.invalidate();
        }
        self.fence.open_until(sent + RENEW_DEADLINE);
        Ok(sent + RETRY_PERIOD)
    }

    async fn lease(&self) -> Fact<Option<Lease>> {
        self.client.get(&api(), Some(&self.namespace), NAME).await?.map(|lease| lease.parse()).transpose()
    }

    fn unchanged_since(&mut self, lease: &Lease) -> Instant {
        self.observed.take_if(|(version, _)| *version != lease.resource_version());
        self.observed.get_or_insert_with(|| (lease.resource_version(), Instant::now())).1
    }

    /// Creates or updates the lease in our name. Both fail with a conflict if another replica was quicker.
    async fn claim(&self, lease: Option<Lease>) -> Fact<()> {
        let mut spec = LeaseSpec {
            holder_identity: Some(self.identity.clone()),
            lease_duration_seconds: LEASE_DURATION.as_secs().try_into().ok(),
            renew_time: Some(MicroTime(Timestamp::now())),
            ..LeaseSpec::default()
        };
        if lease.as_ref().and_then(holder) != Some(&self.identity) {
            let earlier = |lease: &Lease| lease.spec.as_ref().and_then(|spec| spec.lease_transitions).unwrap_or(0);
            spec.lease_transitions = Some(lease.as_ref().map_or(0, |lease| earlier(lease).saturating_add(1)));
            spec.acquire_time = spec.renew_time.clone();
        }
        if let Some(lease) = lease {
            return self.update(&lease, spec).await;
        }
        let lease = Lease { metadata: namespaced(&self.namespace, NAME), spec: Some(spec) };
        self.client.create(&api(), &to_dynamic(&lease), MANAGER).await.map(drop)
    }

    async fn update(&self, lease: &Lease, spec: LeaseSpec) -> Fact<()> {
        self.client.merge_patch(&api(), &lease.metadata, json!({"spec": spec}), MANAGER).await.map(drop)
    }
}

/// `None` for a lease that was released.
fn holder(lease: &Lease) -> Option<&String> {
    lease.spec.as_ref()?.holder_identity.as_ref().filter(|identity| !identity.is_empty())
}

fn duration(lease: &Lease) -> Duration {
    let seconds = lease.spec.as_ref().and_then(|spec| spec.lease_duration_seconds?.try_into().ok());
    seconds.map_or(LEASE_DURATION, Duration::from_secs)
}

fn api() -> ApiResource {
    ApiResource::erase::<Lease>(&())
}

async fn promptly<T>(request: impl Future<Output = Fact<T>>) -> Fact<T> {
    tokio::time::timeout(LEASE_REQUEST_TIMEOUT, request).await.unwrap_or_else(|_| Err(Failure::timeout()))
}
