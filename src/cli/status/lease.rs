//! Whether an operator is running, as far as its lease tells. Without this check, the statuses that a stopped operator
//! left would look current.

use std::{env, time::Duration};

use dsc_operator_engine::{Client, prelude::*};
use futures::future::join_all;
use http::{Request, header::DATE};
use jiff::{SignedDuration, Timestamp, fmt::rfc2822};
use k8s_openapi::api::coordination::v1::Lease;
use kube::{api::ObjectList, client::Body};
use serde::de::DeserializeOwned;
use tokio::{sync::watch, task::JoinSet, time::timeout};

/// Shared with the Open Data Hub operator, so it cannot change.
const NAME: &str = "07ed84f7.opendatahub.io";
const USUAL_NAMESPACE: &str = "dsc-operator-system";
const API: &str = "/apis/coordination.k8s.io/v1";
/// A warning is not worth a long wait.
const READ_TIMEOUT: Duration = Duration::from_secs(3);
const PERIOD: Duration = Duration::from_secs(5);

/// Reads the lease for as long as it lives.
pub struct Monitor {
    warning: watch::Receiver<Option<String>>,
    _task: JoinSet<()>,
}

impl Monitor {
    /// Returns after the first reading.
    pub async fn start(client: &Client) -> Self {
        let (sender, warning) = watch::channel(read(client).await);
        let client = client.clone();
        let mut task = JoinSet::new();
        task.spawn(async move {
            loop {
                tokio::time::sleep(PERIOD).await;
                sender.send_replace(read(&client).await);
            }
        });
        Self { warning, _task: task }
    }

    pub fn warning(&self) -> Option<String> {
        self.warning.borrow().clone()
    }

    /// Reads the lease again before giving a warning, as an operator may have started since the last reading.
    pub async fn confirmed_warning(self, client: &Client) -> Option<String> {
        self.warning()?;
        read(client).await
    }
}

async fn read(client: &Client) -> Option<String> {
    let (leases, now) = timeout(READ_TIMEOUT, leases(client)).await.ok()??;
    warning(&leases, now)
}

/// The operator's namespace is not known, so all are searched. For a user who may not list leases everywhere, the
/// likely namespaces are tried.
async fn leases(client: &Client) -> Option<(Vec<Lease>, Timestamp)> {
    let everywhere = format!("{API}/leases?fieldSelector=metadata.name%3D{NAME}");
    if let Some((list, now)) = get::<ObjectList<Lease>>(client, everywhere).await {
        return Some((list.items, now));
    }
    let likely = [client.kube().default_namespace().to_owned(), USUAL_NAMESPACE.into()];
    let paths = env::var("OPERATOR_NAMESPACE").into_iter().chain(likely);
    let found = join_all(paths.map(|it| get(client, format!("{API}/namespaces/{it}/leases/{NAME}")))).await;
    let (leases, times): (_, Vec<_>) = found.into_iter().flatten().unzip();
    Some((leases, times.into_iter().min()?))
}

/// Gets an object, and the server's time from the `Date` header, as this machine's clock may be far from the cluster's.
async fn get<T: DeserializeOwned>(client: &Client, path: String) -> Option<(T, Timestamp)> {
    let answer = client.kube().send(Request::get(path).body(Body::empty()).ok()?).await.ok()?;
    let (head, body) = Some(answer).filter(|answer| answer.status().is_success())?.into_parts();
    let date = head.headers.get(DATE).and_then(|date| rfc2822::parse(date.to_str().ok()?).ok());
    let found = serde_json::from_slice(&body.collect_bytes().await.ok()?).ok()?;
    Some((found, date.map_or_else(Timestamp::now, |date| date.timestamp())))
}

/// One lease that is held is enough: others may be left from an earlier installation.
fn warning(leases: &[Lease], now: Timestamp) -> Option<String> {
    let lapses = leases.iter().map(|lease| Some((lease, lapse(lease, now)?))).collect::<Option<Vec<_>>>()?;
    let (lease, lapse) = lapses.iter().max_by_key(|(lease, _)| lease.spec.as_ref().map(|spec| &spec.renew_time))?;
    let namespace = lease.namespace().unwrap_or_default();
    Some(format!(
        "the operator's lease in {namespace} {lapse}, so this may be out of date: check that the operator is running"
    ))
}

/// How the lease ended, in words. `None` if it is still held, or lacks the times to tell.
fn lapse(lease: &Lease, now: Timestamp) -> Option<String> {
    let spec = lease.spec.as_ref()?;
    if spec.holder_identity.as_deref().is_none_or(str::is_empty) {
        return Some("was given up".into());
    }
    let lasts = SignedDuration::from_secs(spec.lease_duration_seconds?.into());
    let end = spec.renew_time.as_ref()?.0.checked_add(lasts).ok()?;
    (end < now).then(|| format!("ran out at {end:.0}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn lease(namespace: &str, holder: &str, renewed: &str) -> Lease {
        let renewed = format!("2030-01-01T{renewed}.000000Z");
        let spec = json!({"holderIdentity": holder, "renewTime": renewed, "leaseDurationSeconds": 15});
        serde_json::from_value(json!({"metadata": {"namespace": namespace}, "spec": spec})).unwrap()
    }

    #[test]
    fn it_warns_only_if_there_are_leases_and_none_is_held() {
        let warning_for = |leases: &[Lease]| warning(leases, "2030-01-01T12:00:00Z".parse().unwrap());
        let old = lease("old", "", "01:00:00");
        let late = lease("new", "a", "11:58:00");
        assert_eq!(warning_for(&[]), None);
        assert_eq!(warning_for(&[old.clone(), lease("new", "a", "11:59:45")]), None);
        assert!(warning_for(std::slice::from_ref(&old)).unwrap().contains("in old was given up"));
        assert!(warning_for(&[late, old]).unwrap().contains("in new ran out at 2030-01-01T11:58:15Z"));
    }
}
