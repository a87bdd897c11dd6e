//! Leader election on upstream's lease, so that neither two replicas nor the two operators act at once.
//!
//! As in client-go, no clock but our own is trusted: a lease has run out when it has not changed for its duration.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::{sync::watch, time::Instant};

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
pub struct Mandate(Arc<watch::Sender<Term>>);

impl Mandate {
    pub fn unlimited() -> Self {
        Self(Arc::new(watch::Sender::new(Term::Unlimited)))
    }

    pub fn none() -> Self {
        Self(Arc::new(watch::Sender::new(Term::None)))
    }

    pub fn holds(&self) -> bool {
        match *self.0.borrow() {
            Term::None => false,
            Term::Until(end) => Instant::now() < end,
            Term::Unlimited => true,
        }
    }

    pub async fn granted(&self) {
        let mut term = self.0.subscribe();
        while !self.holds() && term.changed().await.is_ok() {}
    }
}

pub struct Elector {
    cluster: Cluster,
    observer: Observer,
    namespace: String,
    identity: String,
    mandate: Mandate,
    /// The lease's version, and when we first saw it.
    seen: Option<(String, Instant)>,
    is_leader: bool,
}

impl Elector {
    pub fn new(cluster: &Cluster, cache: Arc<Cache>, namespace: &str) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| MANAGER.into());
        Self {
            cluster: cluster.with_own_queue(1),
            observer: Observer::new(cache),
            namespace: namespace.into(),
            identity: format!("{host}_{}-{:x}", std::process::id(), Timestamp::now().as_nanosecond()),
            mandate: Mandate::none(),
            seen: None,
            is_leader: false,
        }
    }

    pub fn mandate(&self) -> Mandate {
        self.mandate.clone()
    }

    /// Competes for ever. A leader that loses the lease becomes a standby.
    pub async fn run(&mut self) {
        let mut backoff = Backoff::default();
        loop {
            let next_turn = match self.turn().await {
                Ok(next_turn) => {
                    backoff = Backoff::default();
                    next_turn
                }
                Err(failure) => {
                    tracing::warn!(%failure, namespace = self.namespace, "cannot take or renew the lease");
                    Instant::now() + backoff.after(&failure).min(RENEW_EVERY)
                }
            };
            if self.is_leader != self.mandate.holds() {
                self.is_leader = !self.is_leader;
                tracing::info!(identity = self.identity, leader = self.is_leader, "leadership changed");
            }
            metrics::leading(self.is_leader);
            self.observer.changed(next_turn).await;
        }
    }

    /// Stops writing, and lets a standby take over at once.
    pub async fn resign(&mut self) {
        self.mandate.0.send_replace(Term::None);
        let release = async {
            let lease = self.cluster.get(&endpoint(), &self.namespace, NAME).await?;
            let Some(lease) = lease.filter(|lease| lease.text("/spec/holderIdentity") == self.identity) else {
                return Ok(());
            };
            self.cluster.merge(&endpoint(), &lease, json!({"spec": {"holderIdentity": ""}}), MANAGER).await.map(drop)
        };
        if let Err(failure) = promptly(release).await {
            tracing::warn!(%failure, "cannot release the lease, so a standby takes over when it runs out");
        }
    }

    /// Takes or renews the lease if that is due. Returns when to look again.
    async fn turn(&mut self) -> Result<Instant, Failure> {
        let namespace = self.namespace.clone();
        let lease = self.observer.observe(|view| view.get(&LEASE, &namespace, NAME)).await?;
        if let Some(lease) = &lease {
            let unchanged_since = self.note(lease, Instant::now());
            let duration =
                u64::try_from(lease.number("/spec/leaseDurationSeconds")).map_or(LEASE_DURATION, Duration::from_secs);
            let due = match lease.text("/spec/holderIdentity") {
                "" => unchanged_since,
                holder if holder == self.identity && self.mandate.holds() => unchanged_since + RENEW_EVERY,
                holder if holder == self.identity => unchanged_since,
                _ => {
                    self.mandate.0.send_replace(Term::None);
                    unchanged_since + duration
                }
            };
            if Instant::now() < due {
                return Ok(due);
            }
        }
        let sent = Instant::now();
        let claimed = promptly(self.claim(lease)).await?;
        self.mandate.0.send_replace(Term::Until(sent + MANDATE_DURATION));
        self.note(&claimed, sent);
        self.observer.wrote(claimed);
        Ok(sent + RENEW_EVERY)
    }

    fn note(&mut self, lease: &Object, now: Instant) -> Instant {
        self.seen.take_if(|(version, _)| version != lease.version());
        self.seen.get_or_insert_with(|| (lease.version().into(), now)).1
    }

    /// Either request fails if someone else was quicker.
    async fn claim(&self, lease: Option<Object>) -> Result<Object, Failure> {
        let now = Value::from(format!("{:.6}", Timestamp::now()));
        let mut spec = json!({"holderIdentity": self.identity, "leaseDurationSeconds": LEASE_DURATION.as_secs(), "renewTime": now});
        if lease.as_ref().is_none_or(|lease| lease.text("/spec/holderIdentity") != self.identity) {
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

fn endpoint() -> Endpoint {
    Endpoint { kind: LEASE, plural: "leases".into(), namespaced: true }
}

async fn promptly<T>(request: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    tokio::time::timeout(REQUEST_DEADLINE, request).await.unwrap_or_else(|_| Err(Failure::passing("no answer in time")))
}
