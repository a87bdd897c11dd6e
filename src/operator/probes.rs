//! The probes and `/metrics`.

use anyhow::Context;
use axum::{Router, http::StatusCode, routing::get};
use dsc_operator_engine::metrics;
use tokio::{net::TcpListener, sync::watch};

const PROMETHEUS_TEXT: &str = "text/plain; version=0.0.4";

/// `Err` says what the process is still waiting for.
pub type ReadyState = watch::Sender<Result<(), String>>;

/// Listens on an address as Go programs take it: `:8080` is every interface, and `0` is off.
pub async fn listen(flag: &str, address: &str) -> anyhow::Result<Option<TcpListener>> {
    let bound = match address {
        "" | "0" => return Ok(None),
        // `0.0.0.0` is the fallback for a machine without IPv6.
        port if port.starts_with(':') => match TcpListener::bind(format!("[::]{port}")).await {
            Err(_) => TcpListener::bind(format!("0.0.0.0{port}")).await,
            bound => bound,
        },
        _ => TcpListener::bind(address).await,
    };
    bound.map(Some).with_context(|| format!("cannot listen on {address} (--{flag})"))
}

pub fn health(readiness: ReadyState) -> Router {
    let ready = move || {
        std::future::ready(match readiness.borrow().clone() {
            Ok(()) => (StatusCode::OK, "ok".to_owned()),
            Err(awaited) => (StatusCode::SERVICE_UNAVAILABLE, awaited),
        })
    };
    Router::new().route("/healthz", get(async || "ok")).route("/readyz", get(ready))
}

pub fn metrics() -> Router {
    Router::new().route("/metrics", get(async || ([("content-type", PROMETHEUS_TEXT)], metrics::exposition())))
}
