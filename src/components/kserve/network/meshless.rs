//! Knative on a network that needs no mesh. Its KnativeServing waits only for its operator.

use dsc_operator_api::components::{KserveSpec, Network, ServingSpec};
use dsc_operator_engine::prelude::*;

use super::{certificate::Certificate, conditions, domain::domain, gateway_api, knative_serving, kourier};
use crate::{
    certificates::Issuer,
    components::kserve::definitions::{KNATIVE, SERVING},
    prerequisites::knative::{self, Knative, NAMESPACE},
};

pub struct Facts {
    pub knative: Knative,
    /// `None` on Kourier, which brings its own gateway.
    pub gateway: Result<Option<gateway_api::Choice>, Condition>,
    pub controller: gateway_api::Controller,
    pub lacks_local_gateway: bool,
    pub domain: Result<String, Condition>,
    /// `None` until the gateway is found, as the Secret goes into the gateway's namespace.
    pub certificate: Option<Certificate>,
}

pub fn observe(view: &View, issuer: &Issuer, KserveSpec { serving, ingress, .. }: &KserveSpec) -> Fact<Facts> {
    let chosen = ingress.as_ref().and_then(|ingress| ingress.gateway.as_deref());
    let is_on_gateway_api = serving.network == Some(Network::GatewayApi);
    let controller =
        if is_on_gateway_api { gateway_api::Controller::observe(view) } else { Ok(gateway_api::Controller::Included) };
    let gateway = is_on_gateway_api.then(|| gateway_api::choose(view, chosen)).transpose();
    let namespace = gateway.as_ref().ok().map(|found| found.as_ref().map_or(NAMESPACE, gateway_api::Choice::namespace));
    let domain = domain(view, serving);
    Ok(Facts {
        knative: knative::managed(view, &knative_serving::name(serving), false),
        certificate: namespace.map(|at| Certificate::observe(view, issuer, serving, at, &domain)).transpose()?,
        lacks_local_gateway: is_on_gateway_api && !gateway.iter().flatten().any(|it| it.has_local_gateway(serving)),
        controller: controller?,
        gateway,
        domain,
    })
}

/// Also says whether Knative is ready.
pub fn plan(serving: &ServingSpec, facts: &Facts, redirects: bool) -> (Plan, bool) {
    let Facts { knative, gateway, controller, domain, certificate, .. } = facts;
    let mut plan = Plan { conditions: conditions::of_prerequisites(None, &knative.readiness), ..Plan::default() };
    for missing in [gateway.as_ref().err(), domain.as_ref().err()].into_iter().flatten() {
        plan.keep_all(missing.clone().with_type(SERVING));
    }
    plan.conditions.extend(controller.condition());
    plan.add([Desired::namespace(NAMESPACE, &[])]);
    let (Ok(gateway), Some(certificate)) = (gateway, certificate) else { return (plan, knative.readiness.is_ready()) };
    plan.merge(certificate.plan(Gate::NONE));
    match &knative.is_community {
        Err(failure) => plan.keep_all(Readiness::from(failure).condition(KNATIVE)),
        Ok(is_community) => {
            let domain = domain.as_deref().ok();
            let mut spec = match gateway {
                Some(gateway) => {
                    plan.add(
                        domain.into_iter().flat_map(|domain| gateway.objects(domain, &certificate.name, redirects)),
                    );
                    plan.conditions.extend(gateway.warning());
                    gateway.spec(*controller)
                }
                None => kourier::spec(certificate),
            };
            // A Gateway of the user's redirects as the user says.
            if redirects && !matches!(gateway, Some(gateway_api::Choice::Users { .. })) {
                spec.set("/config/network/http-protocol", "Redirected");
                spec.set("/config/network/default-external-scheme", "https");
            }
            let resource = knative_serving::resource(serving, spec, domain, *is_community);
            // Kourier exits when its certificate is missing.
            let may_start = knative.operator.is_ready() && (gateway.is_some() || certificate.secret.is_ok());
            let secret = certificate.secret.iter().flatten().filter(|_| gateway.is_none()).map(ObjectKey::of);
            let resource = resource.map(|resource| Desired { depends_on: secret.collect(), ..resource.into() });
            plan.add_behind(Gate::new("Knative operator installed", may_start), resource);
        }
    }
    (plan, knative.readiness.is_ready())
}
