//! The Monitoring resource: a collector that feeds metrics to Prometheus and traces to Tempo, and alerts.

mod alerts;
mod collector;
mod metrics;
mod names;
mod part;
#[cfg(test)]
mod tests;
mod traces;

use std::collections::BTreeMap;

use dsc_operator_api::{
    ManagementState::Managed,
    dsci::DSCInitialization,
    services::{self, MonitoringSpec},
    status::{Address, NoDetails, READY},
};
use dsc_operator_engine::{Role, object::status_of, prelude::*};
use k8s_openapi::api::core::v1::Node;

use self::{alerts::PrometheusRule, part::Part};
use crate::platform::{
    self, Component, Components, Context, Definition, Manifests, OdhRelease, Offline, Request, Source, capabilities,
};

const AVAILABLE: &str = "MonitoringAvailable";

pub struct Monitoring {
    /// The components that can get alerts.
    components: Components,
}

#[derive(Default)]
pub struct Facts {
    /// The operator of each part that is on, with the reason to give if it is absent.
    operators: BTreeMap<Part, (Readiness, Reason)>,
    is_openshift: bool,
    has_service_ca: bool,
    has_several_nodes: bool,
    /// The enabled components that have been Ready.
    alerted: Vec<&'static str>,
}

impl Monitoring {
    pub fn of(components: Components) -> Self {
        Self { components }
    }

    fn alerted(&self, view: &View, namespace: &str) -> Fact<Vec<&'static str>> {
        let mut alerted = Vec::new();
        // A module's own operator has its alerts.
        for component in self.components.iter().filter(|it| it.names().module.is_none()) {
            let Some(resource) = Role::active(view.list_dynamic(&component.gvk(), Query::all())?) else { continue };
            let name = component.names().name;
            // A component gets its rules when it is first Ready, and then keeps them: they must still be there to fire
            // when it stops being Ready.
            let has_rules = view.get_managed::<PrometheusRule>(Some(namespace), &alerts::name(name))?.is_some();
            alerted.extend((has_rules || status_of::<NoDetails>(&resource).is_true(READY)).then_some(name));
        }
        Ok(alerted)
    }
}

impl Component for Monitoring {
    type Parent = DSCInitialization;
    type Resource = services::Monitoring;
    type Spec = MonitoringSpec;
    type Details = Address;
    type Facts = Facts;

    fn definition(&self, _: OdhRelease) -> Definition {
        Definition { summaries: &[AVAILABLE], ..Definition::new("monitoring") }
    }

    fn request(
        &self,
        _: &View,
        _: &Context,
        DSCInitialization { spec, .. }: &DSCInitialization,
    ) -> Fact<Request<Self::Spec>> {
        Ok(match spec.monitoring.management_state {
            Some(Managed) => {
                Request::Enabled(Managed, in_effect(spec.monitoring.spec.clone(), &spec.applications_namespace))
            }
            _ => Request::Removed,
        })
    }

    /// Nothing is watched for a part that is switched off.
    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let spec = in_effect(resource.spec.clone(), &platform::initialization(view)?.applications_namespace);
        let parts = Part::ALL.into_iter().filter(|part| part.is_on(&spec));
        let mut facts = Facts {
            operators: parts.map(|part| (part, part.operator(view, &spec))).collect(),
            is_openshift: capabilities::is_openshift(view)?,
            has_service_ca: capabilities::has_service_ca(view)?,
            ..Facts::default()
        };
        if let Some(metrics) = &spec.metrics {
            facts.has_several_nodes =
                metrics.replicas.unwrap_or(0) == 0 && view.list::<Node>(Query::all().keeping(&[]))?.len() > 1;
        }
        if spec.alerting.is_some() {
            facts.alerted = self.alerted(view, &spec.namespace)?;
        }
        Ok((facts, Source::default()))
    }

    fn plan(&self, spec: &MonitoringSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<Address>, Condition> {
        let spec = &in_effect(spec.clone(), &manifests.namespace);
        let namespace = &spec.namespace;
        let store = spec.traces.as_ref().map(|traces| traces::Store::new(namespace, traces, facts.has_service_ca));
        let store = store.transpose()?;
        let mut plan = Plan { details: Some(Address::default()), ..Plan::default() };
        if facts.operators.is_empty() {
            plan.conditions.push(Condition::ok(AVAILABLE, "nothing is asked for that needs another operator"));
        }
        for part in Part::ALL {
            let Some((operator, if_absent)) = facts.operators.get(&part) else {
                plan.conditions.push(part.off());
                continue;
            };
            let objects: Vec<Desired> = match part {
                Part::Metrics => spec
                    .metrics
                    .iter()
                    .map(|asked| metrics::stack(namespace, asked, facts.has_several_nodes).into())
                    .collect(),
                Part::Traces => store.iter().flat_map(traces::Store::objects).collect(),
                Part::Collector => collector::objects(spec, store.as_ref(), facts.is_openshift)?,
                Part::Instrumentation => store.iter().map(|store| store.instrumentation().into()).collect(),
                Part::Alerts => alerts::objects(namespace, &facts.alerted).map(Into::into).collect(),
            };
            plan.add_behind(Gate::new("monitoring operator installed", operator.is_ready()), objects);
            // After a change of the backend, the old Tempo is kept until the new one can be created.
            plan.keep.extend(traces::stores().into_iter().filter(|_| part == Part::Traces && !operator.is_ready()));
            let own = operator.condition(&part.off().type_);
            plan.conditions.push(own.copy_as(AVAILABLE));
            plan.conditions.push(if matches!(operator, Readiness::Absent(_)) {
                own.with_reason(if_absent.clone())
            } else {
                own
            });
        }
        crate::prerequisites::settings::pass_on(&mut plan.objects, manifests);
        Ok(plan)
    }
}

impl Offline for Monitoring {}

/// The spec without what has no effect, and with the defaults that depend on other fields.
fn in_effect(mut spec: MonitoringSpec, applications_namespace: &str) -> MonitoringSpec {
    spec.namespace = platform::or_default_name(&spec.namespace, applications_namespace.into());
    spec.metrics.take_if(|metrics| metrics.storage.is_none() && metrics.resources.is_none());
    spec.collector_replicas = Part::Collector.is_on(&spec).then(|| spec.collector_replicas.unwrap_or(2));
    spec
}
