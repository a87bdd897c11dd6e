//! Prometheus metrics. Every label takes its values from a fixed set in the code, never from a cluster.

use std::{sync::LazyLock, time::Duration};

use prometheus::{
    HistogramVec, IntCounterVec, IntGaugeVec, TextEncoder, register_histogram_vec, register_int_counter_vec,
    register_int_gauge_vec,
};

use crate::{Class, Failure};

const SECONDS: [f64; 12] = [0.1, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0];
const DISTINCT: &str = "metric names are valid and distinct";

fn counter(name: &str, help: &str, labels: &[&str]) -> IntCounterVec {
    register_int_counter_vec!(name, help, labels).expect(DISTINCT)
}

fn gauge(name: &str, help: &str, labels: &[&str]) -> IntGaugeVec {
    register_int_gauge_vec!(name, help, labels).expect(DISTINCT)
}

fn durations(name: &str, help: &str, label: &str) -> HistogramVec {
    register_histogram_vec!(name, help, &[label], SECONDS.to_vec()).expect(DISTINCT)
}

static LEADER: LazyLock<IntGaugeVec> = LazyLock::new(|| gauge("dsc_leader", "1 on the replica that acts.", &[]));
static READY: LazyLock<IntGaugeVec> =
    LazyLock::new(|| gauge("dsc_component_ready", "1 if the resource is Ready, else 0.", &["component"]));
static STALLED: LazyLock<IntGaugeVec> =
    LazyLock::new(|| gauge("dsc_component_stalled", "1 if the resource is Stalled, else 0.", &["component"]));
static TIME_TO_READY: LazyLock<HistogramVec> =
    LazyLock::new(|| durations("dsc_time_to_ready_seconds", "Time from not Ready to Ready.", "component"));
static PREREQUISITE_WAIT: LazyLock<HistogramVec> =
    LazyLock::new(|| durations("dsc_prerequisite_wait_seconds", "Time that a finished wait took.", "prerequisite"));
static RECONCILES: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("dsc_reconcile_total", "Passes, by how they ended.", &["component", "result"]));
static REQUESTS: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("dsc_api_requests_total", "API requests, by class of error.", &["verb", "class"]));
static RETRIES: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("dsc_api_retries_total", "Retries scheduled, by class of error.", &["class"]));

pub fn leading(leads: bool) {
    LEADER.with_label_values::<&str>(&[]).set(leads.into());
}

pub fn reconciled(component: &str, ready: bool, stalled: bool) {
    let result = match (ready, stalled) {
        (true, _) => "ready",
        (_, true) => "stalled",
        _ => "waiting",
    };
    RECONCILES.with_label_values(&[component, result]).inc();
    READY.with_label_values(&[component]).set(ready.into());
    STALLED.with_label_values(&[component]).set(stalled.into());
}

pub(crate) fn reconcile_failed(component: &str) {
    RECONCILES.with_label_values(&[component, "error"]).inc();
}

/// A resource that does not exist has no series, so that it sets off no alert.
pub(crate) fn forget(component: &str) {
    for gauge in [&READY, &STALLED] {
        gauge.remove_label_values(&[component]).ok();
    }
}

pub fn became_ready(component: &str, took: Duration) {
    TIME_TO_READY.with_label_values(&[component]).observe(took.as_secs_f64());
}

pub fn waited(prerequisite: &str, took: Duration) {
    PREREQUISITE_WAIT.with_label_values(&[prerequisite]).observe(took.as_secs_f64());
}

pub fn requested(verb: &'static str, failure: Option<&Failure>) {
    REQUESTS.with_label_values(&[verb, failure.map_or("none", |failure| failure.class.label())]).inc();
}

pub fn retried(class: Class) {
    RETRIES.with_label_values(&[class.label()]).inc();
}

/// Everything, in Prometheus' text format.
pub fn exposition() -> String {
    TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}
