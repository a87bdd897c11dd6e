//! The gateway of release 3.5, as the components behind it see it.

use dsc_operator_api::{
    services::{GatewayConfig, GatewayConfigSpec},
    status::READY,
};
use dsc_operator_engine::prelude::*;

use crate::platform::{release, status};

const CONDITION: &str = "GatewayAvailable";

#[derive(Default)]
pub struct Entrance {
    pub spec: GatewayConfigSpec,
    pub host: Option<String>,
    /// Its `Ready`, if that is about its present spec.
    ready: Option<Condition>,
}

impl Entrance {
    pub fn observe(view: &View) -> Fact<Self> {
        let found = if release::is_3_5(view)? { view.list_managed::<GatewayConfig>()?.pop() } else { None };
        let Some(config) = found else { return Ok(Self::default()) };
        let status = status(&config);
        let ready = status.condition(READY).filter(|_| status.is_current(&config.metadata)).map(Condition::from);
        Ok(Self { spec: config.spec, host: status.details.domain, ready })
    }

    /// For a component that nobody can reach without it.
    pub fn condition(&self) -> Condition {
        let waiting =
            |why: &str| Condition::waiting(Reason::MissingGateway, format!("the GatewayConfig is not ready: {why}"));
        let condition = match (&self.ready, &self.host) {
            (Some(ready), _) if ready.blocks_ready() => waiting(&ready.message).with_reason(ready.reason.clone()),
            (Some(_), Some(host)) => Condition::ok(CONDITION, format!("it is served at {host}")),
            _ => waiting("its spec has not been taken up yet").with_reason(Reason::Applying),
        };
        condition.with_type(CONDITION)
    }
}
