//! Leader election on upstream's lease, so that neither two replicas nor the two operators act at once.
//!
//! As in client-go, no clock but our own is trusted: a lease has run out when it has not changed for its duration.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::{
    sync::{OwnedRwLockReadGuard, RwLock, watch},
    time::Instant,
};

use crate::{
    cluster::{Cluster, Endpoint},
    kinds::LEASE,
    metrics,
    object::Object,
    observe::{Cache, Observer},
    retry::{Backoff, Failure},
};

const NAME: &str = "07ed84f7.opendatahub.io";
const MANAGER: &str = "dsc-operator";
const LEASE_DURATION: Duration = Duration::from_secs(15);
/// Writing stops this long after the last renewal was sent, which leaves requests under way time to end.
const MANDATE_DURATION: Duration = Duration::from_secs(10);
const RENEW_EVERY: Duration = Duration::from_secs(2);
const REQUEST_DEADLINE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
enum Term {
    None,
    Until(Instant),
    Unlimited,
}

/// The right to write. It is checked at each request, so a process that was frozen finds it gone when it wakes.
#[derive(Clone)]
pub struct Mandate {
    term: watch::Sender<Term>,
    /// Each write that is under way holds it for reading.
    writes: Arc<RwLock<()>>,
}

impl Mandate {
    fn new(term: Term) -> Self {
        Self { term: watch::Sender::new(term), writes: Arc::default() }
    }

    pub fn unlimited() -> Self {
        Self::new(Term::Unlimited)
    }

    pub fn none() -> Self {
        Self::new(Term::None)
    }

    /// Allows one write, and is to be kept until that has been answered.
    pub fn permit(&self) -> Option<OwnedRwLockReadGuard<()>> {
        self.writes.clone().try_read_owned().ok().filter(|_| self.holds())
    }

    pub fn holds(&self) -> bool {
        match *self.term.borrow() {
            Term::None => false,
            Term::Until(end) => Instant::now() < end,
            Term::Unlimited => true,
        }
    }

    pub async fn granted(&self) {
        let mut term = self.term.subscribe();
        while !self.holds() && term.changed().await.is_ok() {}
    }
}

pub struct Elector {
    cluster: Cluster,
    cache: Arc<Cache>,
    namespace: String,
    identity: String,
    mandate: Mandate,
    /// The lease's version, and when we first saw it.
    seen: Option<(String, Instant)>,
    /// Another may have written since our caches were filled.
    is_successor: bool,
}

impl Elector {
    pub fn new(cluster: &Cluster, cache: Arc<Cache>, namespace: &str) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| MANAGER.into());
        Self {
            cluster: cluster.with_own_queue(1),
            cache,
            namespace: namespace.into(),
            identity: format!("{host}_{}-{:x}", std::process::id(), Timestamp::now().as_nanosecond()),
            mandate: Mandate::none(),
            seen: None,
            is_successor: false,
        }
    }

    pub fn mandate(&self) -> Mandate {
        self.mandate.clone()
    }

    /// Competes for ever. A leader that loses the lease becomes a standby.
    pub async fn run(&mut self) {
        let (mut observer, mut backoff, mut is_leader) = (Observer::new(self.cache.clone()), Backoff::default(), false);
        loop {
            // The watch only tells a standby of a release. Nothing is decided on it, as it may lag or hang.
            observer.observe_within(Duration::ZERO, |view| view.get(&LEASE, &self.namespace, NAME)).await.ok();
            let next_turn = match self.turn().await {
                Ok(next_turn) => {
                    backoff = Backoff::default();
                    next_turn
                }
                Err(failure) => {
                    // A conflict only says that another replica was quicker.
                    if failure.code != Some(409) {
                        tracing::warn!(%failure, namespace = self.namespace, "cannot take or renew the lease");
                    }
                    Instant::now() + backoff.after(&failure).min(RENEW_EVERY)
                }
            };
            if is_leader != self.mandate.holds() {
                is_leader = !is_leader;
                tracing::info!(identity = self.identity, leader = is_leader, "leadership changed");
            }
            metrics::leading(is_leader);
            if is_leader { tokio::time::sleep_until(next_turn).await } else { observer.changed(next_turn).await }
        }
    }

    /// Stops writing, and lets a standby take over as soon as the writes under way have ended.
    pub async fn resign(&mut self) {
        self.mandate.term.send_replace(Term::None);
        tokio::time::timeout(REQUEST_DEADLINE, self.mandate.writes.write()).await.ok();
        if let Err(failure) = promptly(self.release()).await {
            tracing::warn!(%failure, "cannot release the lease, so a standby takes over when it runs out");
        }
    }

    async fn release(&self) -> Result<(), Failure> {
        while let Some(lease) = self.lease().await?.filter(|lease| holder(lease) == self.identity) {
            match self.cluster.merge(&endpoint(), &lease, json!({"spec": {"holderIdentity": ""}}), MANAGER).await {
                // Our last renewal was still on its way.
                Err(failure) if failure.code == Some(409) => {}
                result => return result.map(drop),
            }
        }
        Ok(())
    }

    /// Takes or renews the lease, unless another holds it. Returns when to look again.
    async fn turn(&mut self) -> Result<Instant, Failure> {
        let lease = promptly(self.lease()).await?;
        if let Some(theirs) = lease.as_ref().filter(|lease| holder(lease) != self.identity) {
            self.mandate.term.send_replace(Term::None);
            self.is_successor = true;
            let runs_out = self.unchanged_since(theirs) + duration(theirs);
            if !holder(theirs).is_empty() && Instant::now() < runs_out {
                return Ok(runs_out);
            }
        }
        let sent = Instant::now();
        promptly(self.claim(lease)).await?;
        // A cache that lags would undo what the last leader did about a newer spec.
        if std::mem::take(&mut self.is_successor) {
            self.cache.distrust();
        }
        self.mandate.term.send_replace(Term::Until(sent + MANDATE_DURATION));
        Ok(sent + RENEW_EVERY)
    }

    async fn lease(&self) -> Result<Option<Object>, Failure> {
        self.cluster.get(&endpoint(), &self.namespace, NAME).await
    }

    fn unchanged_since(&mut self, lease: &Object) -> Instant {
        self.seen.take_if(|(version, _)| version != lease.version());
        self.seen.get_or_insert_with(|| (lease.version().into(), Instant::now())).1
    }

    /// Either request fails if someone else was quicker.
    async fn claim(&self, lease: Option<Object>) -> Result<Object, Failure> {
        let now = Value::from(format!("{:.6}", Timestamp::now()));
        let mut spec = json!({"holderIdentity": self.identity, "leaseDurationSeconds": LEASE_DURATION.as_secs(), "renewTime": now});
        if lease.as_ref().is_none_or(|lease| holder(lease) != self.identity) {
            spec["acquireTime"] = now;
            spec["leaseTransitions"] =
                lease.as_ref().map_or(0, |lease| lease.number("/spec/leaseTransitions") + 1).into();
        }
        match lease {
            Some(lease) => self.cluster.merge(&endpoint(), &lease, json!({"spec": spec}), MANAGER).await,
            None => {
                self.cluster.create(&endpoint(), &LEASE.object(&self.namespace, NAME).with("spec", spec), MANAGER).await
            }
        }
    }
}

/// Empty for a lease that was released.
fn holder(lease: &Object) -> &str {
    lease.text("/spec/holderIdentity")
}

fn duration(lease: &Object) -> Duration {
    lease.at("/spec/leaseDurationSeconds").as_u64().map_or(LEASE_DURATION, Duration::from_secs)
}

fn endpoint() -> Endpoint {
    Endpoint { kind: LEASE, plural: "leases".into(), namespaced: true }
}

async fn promptly<T>(request: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    tokio::time::timeout(REQUEST_DEADLINE, request).await.unwrap_or_else(|_| Err(Failure::passing("no answer in time")))
}
