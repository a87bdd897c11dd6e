//! Knative on a network that needs no mesh. Its KnativeServing waits only for its operator.

use dsc_operator_api::components::{KserveSettings, Network, ServingSettings};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Secret;

use super::{
    certificate, certificate_name, conditions, domain, gateway_api, knative_name, knative_serving, kourier,
    provided_certificate,
};
use crate::{
    certificates::Issuer,
    components::kserve::definitions::{KNATIVE, SERVING},
    prerequisites::knative::{self, Knative, NAMESPACE},
};

pub struct Facts {
    pub knative: Knative,
    /// `None` on Kourier, which comes with its own.
    pub gateway: Result<Option<gateway_api::Choice>, Condition>,
    pub missing_controller: Option<Condition>,
    pub domain: Result<String, Condition>,
    /// `None` when the user provides it, or there is no gateway to put it beside.
    pub certificate: Result<Option<Secret>, Condition>,
    pub certificate_warning: Option<Condition>,
}

pub fn observe(view: &View, issuer: &Issuer, KserveSettings { serving, ingress, .. }: &KserveSettings) -> Facts {
    let chosen = ingress.as_ref().and_then(|ingress| ingress.gateway.as_deref());
    let is_on_gateway_api = serving.network == Some(Network::GatewayApi);
    let missing_controller = if is_on_gateway_api { gateway_api::missing_controller(view) } else { Ok(None) };
    let gateway = is_on_gateway_api.then(|| gateway_api::choose(view, chosen)).transpose();
    let gateway = missing_controller.as_ref().map_err(Condition::from).and(gateway);
    let namespace = gateway.as_ref().ok().map(|found| found.as_ref().map_or(NAMESPACE, gateway_api::Choice::namespace));
    let domain = domain(view, serving);
    Facts {
        knative: knative::managed(view, &knative_name(serving), false),
        certificate: namespace.map_or(Ok(None), |at| certificate(view, issuer, serving, at, &domain)),
        certificate_warning: namespace.and_then(|at| provided_certificate(view, serving, at)),
        gateway,
        missing_controller: missing_controller.unwrap_or_default(),
        domain,
    }
}

/// Also says whether Knative is ready.
pub fn plan(serving: &ServingSettings, facts: &Facts) -> (Plan, bool) {
    let Facts { knative, gateway, missing_controller, domain, certificate, certificate_warning } = facts;
    let mut plan = Plan { conditions: conditions(None, &knative.readiness), ..Plan::default() };
    for missing in [gateway.as_ref().err(), domain.as_ref().err(), certificate.as_ref().err()].into_iter().flatten() {
        plan.incomplete(missing.clone().with_type(SERVING));
    }
    plan.conditions.extend([certificate_warning, missing_controller].into_iter().flatten().cloned());
    plan.add([Desired::namespace(NAMESPACE, &[])]);
    plan.add(certificate.clone().ok().flatten());
    match (&knative.is_community, gateway) {
        (Err(failure), _) => plan.incomplete(Readiness::from(failure).condition(KNATIVE)),
        (Ok(is_community), Ok(gateway)) => {
            let (domain, secret) = (domain.as_deref().ok(), certificate_name(serving));
            plan.add(gateway.as_ref().zip(domain).and_then(|(gateway, domain)| gateway.object(domain, secret)));
            let spec =
                gateway.as_ref().map_or_else(|| kourier::spec(secret), |it| it.spec(missing_controller.is_none()));
            let resource = knative_serving::resource(serving, spec, domain, *is_community);
            plan.add_behind(Gate::new("Knative operator installed", knative.operator.is_ready()), resource);
        }
        (Ok(_), Err(_)) => {}
    }
    (plan, knative.readiness.is_ready())
}
