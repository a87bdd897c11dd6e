//! The Gateway API: Knative attaches each model's HTTPRoute to a Gateway of the user's.

use dsc_operator_engine::prelude::*;
use serde_json::{Value, json};

use crate::{components::kserve::kinds::Gateway, prerequisites::knative::INGRESS_CLASS};

/// The one that `chosen` names as `namespace/name`, or else the oldest.
pub fn gateway(view: &View, chosen: Option<&str>) -> Fact<Option<Gateway>> {
    let mut all = view.list::<Gateway>(Query::all().keeping(&["/metadata/creationTimestamp", "/spec"]))?;
    all.retain(|gateway| chosen.is_none_or(|chosen| reference(gateway) == chosen));
    Ok(all.into_iter().min_by_key(|gateway| (gateway.creation_timestamp(), ObjectKey::of(gateway))))
}

fn reference(gateway: &Gateway) -> String {
    format!("{}/{}", gateway.namespace().unwrap_or_default(), gateway.name_any())
}

/// Its part of the KnativeServing. Knative probes the Gateway at the first address in its status.
pub fn spec(gateway: &Gateway) -> Value {
    let listed = json!([{"class": gateway.spec["gatewayClassName"], "gateway": reference(gateway)}]).to_string();
    json!({
        "ingress": {"gateway-api": {"enabled": true}},
        "config": {
            "network": {INGRESS_CLASS: "gateway-api.ingress.networking.knative.dev"},
            "gateway": {"external-gateways": listed, "local-gateways": listed},
        },
    })
}

pub fn missing(chosen: Option<&str>) -> Condition {
    let which = chosen.map_or("a Gateway of the Gateway API".into(), |chosen| format!("the Gateway {chosen}"));
    let message = format!("serving.network is GatewayAPI: create {which}, or name another in kserve.ingress.gateway");
    Condition::waiting(Reason::MissingGateway, message)
}
