//! The domain of the Serverless models' hosts.

use dsc_operator_api::components::ServingSpec;
use dsc_operator_engine::prelude::*;

use crate::platform::capabilities;

/// The spec's domain, or else a wildcard for the cluster's ingress domain.
pub fn domain(view: &View, serving: &ServingSpec) -> Result<String, Condition> {
    if let Some(domain) = serving.ingress_gateway.domain.clone().filter(|domain| !domain.is_empty()) {
        return Ok(domain);
    }
    let message = "the cluster has no ingress domain: set spec.components.kserve.serving.ingressGateway.domain";
    let domain =
        capabilities::ingress_domain(view)?.ok_or_else(|| Condition::waiting(Reason::MissingDomain, message))?;
    Ok(format!("*.{domain}"))
}
