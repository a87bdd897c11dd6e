//! Whether the model's host leads to the gateway for a caller on this machine. Nothing is sent to what it leads to.

use std::{collections::BTreeSet, net::IpAddr};

use http::Uri;
use serde::Serialize;
use tokio::{net::lookup_host, time::timeout};

use super::gateway::{self, Entrance};
use crate::cli::connect::RESPONSE_TIMEOUT;

#[derive(Serialize)]
pub struct Dns {
    pub ok: bool,
    host: String,
    addresses: BTreeSet<IpAddr>,
    pub message: String,
}

/// `None` for a host that only the cluster is meant to know.
pub async fn check(url: &Uri, entrance: &Entrance) -> Option<Dns> {
    let host = url.host().filter(|host| host.split('.').nth(2) != Some("svc"))?;
    let names = match entrance {
        Entrance::Service { service, .. } => gateway::addresses(service),
        Entrance::Address(address) => vec![address.clone()],
    };
    let addresses = resolve(host).await;
    let gateways = futures::future::join_all(names.iter().map(|name| resolve(name))).await;
    let ok = gateways.iter().any(|gateway| !gateway.is_disjoint(&addresses));
    let message = match addresses.first() {
        None => format!("{host} does not resolve here: point its domain at {entrance}"),
        Some(address) if ok => format!("{host} resolves to the gateway, at {address}"),
        Some(address) => format!("{host} resolves to {address}, which must pass requests on to {entrance}"),
    };
    Some(Dns { ok, host: host.into(), addresses, message })
}

async fn resolve(host: &str) -> BTreeSet<IpAddr> {
    let found = timeout(RESPONSE_TIMEOUT, lookup_host((host, 0))).await.ok().and_then(Result::ok);
    found.into_iter().flatten().map(|address| address.ip()).collect()
}
