//! The way from the API server to the operator's own webhook.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use serde_json::json;

use crate::{OPERATOR_NAMESPACE, Sandbox, free_port, kinds::SERVICE};

impl Sandbox {
    /// Makes the webhook's Service, and returns a free address that its calls go to from now on.
    pub fn route_operator_webhook(&self) -> Result<SocketAddr> {
        let service = SERVICE.at(OPERATOR_NAMESPACE, "dsc-operator-webhook");
        self.apply(&service.with_spec(json!({"ports": [{"port": 443, "targetPort": 9443}]})))?;
        let address = (Ipv4Addr::LOCALHOST, free_port()?).into();
        self.forward(service, address);
        Ok(address)
    }
}
