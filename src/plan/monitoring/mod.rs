//! The Monitoring resource: a collector that feeds metrics to Prometheus and traces to Tempo, and alerts.

pub mod alerts;
mod collector;
pub mod metrics;
#[cfg(test)]
mod tests;
mod traces;

use std::collections::BTreeMap;

use dsc_operator_api::services::{MonitoringSpec, TracesBackend};

use super::{Desired, Finding, Plan};
use crate::{
    kinds::{COLLECTOR, INSTRUMENTATION, MONITORING_STACK, STACK_RULE, TEMPO_MONOLITHIC, TEMPO_STACK},
    object::Kind,
    observe::{Verdict, platform::fill_blank},
};

pub const NAME: &str = "default-monitoring";
const AVAILABLE: &str = "MonitoringAvailable";

/// Each part has a condition, and waits only for its own operator.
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

    /// The kind of its main object, if the spec switches it on.
    pub fn kind(self, spec: &MonitoringSpec) -> Option<Kind> {
        let backend = spec.traces.as_ref().map(|traces| traces.storage.backend);
        match self {
            Self::Metrics => spec.metrics.is_some().then_some(MONITORING_STACK),
            Self::Traces => backend.map(|it| if it == TracesBackend::Pv { TEMPO_MONOLITHIC } else { TEMPO_STACK }),
            Self::Collector => (spec.metrics.is_some() || backend.is_some()).then_some(COLLECTOR),
            Self::Instrumentation => backend.map(|_| INSTRUMENTATION),
            Self::Alerts => spec.alerting.is_some().then_some(STACK_RULE),
        }
    }

    /// Its condition, as it is while the part is off.
    fn off(self) -> Finding {
        let (condition, reason, needs) = match self {
            Self::Metrics => {
                ("MonitoringStackAvailable", "MetricsNotConfigured", "metrics.storage or metrics.resources")
            }
            Self::Traces => ("TempoAvailable", "TracesNotConfigured", "traces"),
            Self::Collector => {
                ("OpenTelemetryCollectorAvailable", "MetricsNotConfiguredAndTracesNotConfigured", "metrics or traces")
            }
            Self::Instrumentation => ("InstrumentationAvailable", "TracesNotConfigured", "traces"),
            Self::Alerts => ("AlertingAvailable", "AlertingNotConfigured", "alerting"),
        };
        Finding::off(condition, reason, format!("off, as the DSCInitialization's monitoring has no {needs}"))
    }
}

#[derive(Default)]
pub struct Facts {
    /// The operator of each part that is on.
    pub operators: BTreeMap<Part, Verdict>,
    pub is_openshift: bool,
    pub has_several_nodes: bool,
    pub prometheus_host: Option<String>,
    /// The enabled components that have been Ready.
    pub alerted: Vec<&'static str>,
}

/// The spec without what has no effect, and with the defaults that depend on other fields.
pub fn in_effect(mut spec: MonitoringSpec, applications_namespace: &str) -> MonitoringSpec {
    fill_blank(&mut spec.namespace, applications_namespace.into());
    spec.metrics.take_if(|metrics| metrics.storage.is_none() && metrics.resources.is_none());
    spec.collector_replicas = Part::Collector.kind(&spec).map(|_| spec.collector_replicas.unwrap_or(2));
    spec
}

pub fn plan(spec: &MonitoringSpec, facts: &Facts) -> Result<Plan, Finding> {
    let namespace = &spec.namespace;
    let store = spec.traces.as_ref().map(|it| traces::Store::new(namespace, it, facts.is_openshift)).transpose()?;
    let mut plan = Plan::default();
    if facts.operators.is_empty() {
        plan.findings.push(Finding::fine(AVAILABLE, "nothing is asked for that needs another operator"));
    }
    for part in Part::ALL {
        let (Some(kind), Some(verdict)) = (part.kind(spec), facts.operators.get(&part)) else {
            plan.findings.push(part.off());
            continue;
        };
        let objects: Vec<Desired> = match part {
            Part::Metrics => spec.metrics.iter().flat_map(|it| metrics::objects(namespace, it, facts)).collect(),
            Part::Traces => store.iter().flat_map(traces::Store::objects).map(Into::into).collect(),
            Part::Collector => collector::objects(spec, store.as_ref(), facts.is_openshift)?,
            Part::Instrumentation => store.iter().map(|store| store.instrumentation().into()).collect(),
            Part::Alerts => alerts::objects(namespace, &facts.alerted).map(Into::into).collect(),
        };
        plan.stage("monitoring operator installed", verdict.is_ready(), objects);
        let finding = Finding::of(&part.off().condition, verdict);
        plan.findings.push(finding.clone().under(AVAILABLE));
        plan.findings.push(match verdict {
            Verdict::Absent(_) => finding.because(&format!("{}CRDNotFoundReason", kind.name)),
            _ => finding,
        });
    }
    plan.detail("url", facts.prometheus_host.as_ref().map(|host| format!("http://{host}")));
    Ok(plan)
}

fn invalid(message: String) -> Finding {
    Finding::stalled("InvalidSpec", message)
}
