//! The parts of monitoring. Each has a condition, and waits only for its own operator.

use dsc_operator_api::services::{MonitoringSpec, TracesBackend};
use dsc_operator_engine::{object::Kind, prelude::*};

use super::{
    alerts::PrometheusRule,
    collector::OpenTelemetryCollector,
    metrics::MonitoringStack,
    traces::{Instrumentation, TempoMonolithic, TempoStack},
};
use crate::prerequisites::table::{OBSERVABILITY, OPEN_TELEMETRY, Package, TEMPO};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Metrics,
    Traces,
    Collector,
    Instrumentation,
    Alerts,
}

impl Part {
    pub const ALL: [Self; 5] = [Self::Metrics, Self::Traces, Self::Collector, Self::Instrumentation, Self::Alerts];

    pub fn is_on(self, spec: &MonitoringSpec) -> bool {
        match self {
            Self::Metrics => spec.metrics.is_some(),
            Self::Traces | Self::Instrumentation => spec.traces.is_some(),
            Self::Collector => spec.metrics.is_some() || spec.traces.is_some(),
            Self::Alerts => spec.alerting.is_some(),
        }
    }

    /// The readiness of the operator that this part needs, and the reason that upstream reports when that operator is
    /// absent.
    pub fn operator(self, view: &View, spec: &MonitoringSpec) -> (Readiness, Reason) {
        fn of<K: Kind>(view: &View, package: Package, if_absent: Reason) -> (Readiness, Reason) {
            (package.observe::<K>(view).readiness, if_absent)
        }
        let is_monolith = spec.traces.as_ref().is_some_and(|traces| traces.storage.backend == TracesBackend::Pv);
        match self {
            Self::Metrics => of::<MonitoringStack>(view, OBSERVABILITY, Reason::MonitoringStackCRDNotFoundReason),
            Self::Traces if is_monolith => of::<TempoMonolithic>(view, TEMPO, Reason::TempoMonolithicCRDNotFoundReason),
            Self::Traces => of::<TempoStack>(view, TEMPO, Reason::TempoStackCRDNotFoundReason),
            Self::Collector => {
                of::<OpenTelemetryCollector>(view, OPEN_TELEMETRY, Reason::OpenTelemetryCollectorCRDNotFoundReason)
            }
            Self::Instrumentation => {
                of::<Instrumentation>(view, OPEN_TELEMETRY, Reason::InstrumentationCRDNotFoundReason)
            }
            Self::Alerts => of::<PrometheusRule>(view, OBSERVABILITY, Reason::PrometheusRuleCRDNotFoundReason),
        }
    }

    /// The condition that this part reports while it is switched off.
    pub fn off(self) -> Condition {
        use Reason::*;
        let (type_, reason, needs) = match self {
            Self::Metrics => ("MonitoringStackAvailable", MetricsNotConfigured, "metrics.storage or metrics.resources"),
            Self::Traces => ("TempoAvailable", TracesNotConfigured, "traces"),
            Self::Collector => {
                ("OpenTelemetryCollectorAvailable", MetricsNotConfiguredAndTracesNotConfigured, "metrics or traces")
            }
            Self::Instrumentation => ("InstrumentationAvailable", TracesNotConfigured, "traces"),
            Self::Alerts => ("AlertingAvailable", AlertingNotConfigured, "alerting"),
        };
        Condition::info(type_, reason, format!("off, as the DSCInitialization's monitoring has no {needs}"))
    }
}
