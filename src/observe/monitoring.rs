//! What monitoring needs to know. Nothing is watched for a part that is switched off.

use dsc_operator_api::services::MonitoringSpec;

use super::{
    Detail, Fact, Query, View,
    operators::{Operator, Package},
    platform,
};
use crate::{
    catalog::COMPONENTS,
    kinds::{NODE, ROUTE, STACK_RULE},
    plan::monitoring::{Facts, Part, alerts, metrics},
    status::READY,
};

pub fn observe(view: &View, spec: &MonitoringSpec) -> Fact<Facts> {
    let verdict = |part: Part| Some((part, Operator::observe(view, &package(part, spec)?).verdict));
    let mut facts = Facts { operators: Part::ALL.into_iter().filter_map(verdict).collect(), ..Facts::default() };
    if !facts.operators.is_empty() {
        facts.is_openshift = view.serves(&ROUTE)?;
    }
    if let Some(metrics) = &spec.metrics {
        let nodes = Query::all(&NODE).keeping(Detail::Fields(&[]));
        facts.has_several_nodes = metrics.replicas.unwrap_or(0) == 0 && view.list(&nodes)?.len() > 1;
        let route = view.own(&ROUTE, &spec.namespace, metrics::ROUTE_NAME)?;
        facts.prometheus_host = route.and_then(|route| Some(route.at("/spec/host").as_str()?.to_owned()));
    }
    if spec.alerting.is_some() {
        for component in COMPONENTS {
            let Some(resource) = platform::acting(view, &component.resource().kind)? else { continue };
            // An alert must outlast the readiness whose loss it tells of.
            let has_rules = view.own(&STACK_RULE, &spec.namespace, &alerts::name(component.key))?.is_some();
            facts.alerted.extend((has_rules || resource.is_true(READY)).then_some(component.key));
        }
    }
    Ok(facts)
}

/// The operator that runs a part, if the part is on.
fn package(part: Part, spec: &MonitoringSpec) -> Option<Package> {
    let (title, name, deployment) = match part {
        Part::Metrics | Part::Alerts => {
            ("the Cluster Observability operator", "cluster-observability-operator", "observability-operator")
        }
        Part::Traces => ("the Tempo operator", "tempo-operator", "tempo-operator-controller"),
        Part::Collector | Part::Instrumentation => {
            ("the OpenTelemetry operator", "opentelemetry-operator", "opentelemetry-operator-controller-manager")
        }
    };
    Some(Package { title, name, deployment, kind: part.kind(spec)? })
}
