//! Knative on a network that needs no mesh. Its KnativeServing waits only for its operator.

use dsc_operator_api::components::{KserveSettings, Network, ServingSettings};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Secret;
use serde_json::Value;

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
    /// The network's part of the KnativeServing.
    pub spec: Result<Value, Condition>,
    pub domain: Result<String, Condition>,
    /// `None` when the user provides it, or there is no gateway to put it beside.
    pub certificate: Result<Option<Secret>, Condition>,
    pub certificate_warning: Option<Condition>,
}

pub fn observe(view: &View, issuer: &Issuer, KserveSettings { serving, ingress, .. }: &KserveSettings) -> Facts {
    let chosen = ingress.as_ref().and_then(|ingress| ingress.gateway.as_deref());
    let gateway = match serving.network {
        Some(Network::GatewayApi) => gateway_api::gateway(view, chosen).map_err(Into::into).and_then(|found| {
            let gateway = found.ok_or_else(|| gateway_api::missing(chosen))?;
            Ok((gateway.namespace().unwrap_or_default(), gateway_api::spec(&gateway)))
        }),
        _ => Ok((NAMESPACE.to_owned(), kourier::spec(certificate_name(serving)))),
    };
    let domain = domain(view, serving);
    Facts {
        knative: knative::managed(view, &knative_name(serving), false),
        certificate: gateway.as_ref().map_or(Ok(None), |(at, _)| certificate(view, issuer, serving, at, &domain)),
        certificate_warning: gateway.as_ref().ok().and_then(|(at, _)| provided_certificate(view, serving, at)),
        spec: gateway.map(|(_, spec)| spec),
        domain,
    }
}

/// Also says whether Knative is ready.
pub fn plan(serving: &ServingSettings, facts: &Facts) -> (Plan, bool) {
    let Facts { knative, spec, domain, certificate, certificate_warning } = facts;
    let mut plan = Plan { conditions: conditions(None, &knative.readiness), ..Plan::default() };
    for missing in [spec.as_ref().err(), domain.as_ref().err(), certificate.as_ref().err()].into_iter().flatten() {
        plan.incomplete(missing.clone().with_type(SERVING));
    }
    plan.conditions.extend(certificate_warning.clone());
    plan.add([Desired::namespace(NAMESPACE, &[])]);
    plan.add(certificate.clone().ok().flatten());
    match (&knative.is_community, spec) {
        (Err(failure), _) => plan.incomplete(Readiness::from(failure).condition(KNATIVE)),
        (Ok(is_community), Ok(spec)) => {
            let resource = knative_serving::resource(serving, spec.clone(), domain.as_deref().ok(), *is_community);
            plan.add_behind(Gate::new("Knative operator installed", knative.operator.is_ready()), resource);
        }
        (Ok(_), Err(_)) => {}
    }
    (plan, knative.readiness.is_ready())
}
