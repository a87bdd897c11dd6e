//! The admission webhook: its server, its certificate and its registration. Each hook lives with its component.

pub mod registration;

mod buffers;
mod hook;
mod identity;
mod rule;
mod server;

use std::{path::Path, sync::Arc};

use dsc_operator_engine::{Client, prelude::*};
use tokio::net::TcpListener;

pub use self::{
    hook::{Admitted, Answer, Hook, Request, Verdict, answer},
    rule::{Calls, Effect, Rule},
};
use self::{identity::Identity, registration::Endpoint};

/// Where OLM mounts the certificate that it makes.
pub const CERTIFICATE_FOLDER: &str = "/tmp/k8s-webhook-server/serving-certs";
const MAX_CONCURRENT_REQUESTS: usize = 16;

pub struct Webhook {
    identity: Arc<Identity>,
    hooks: Vec<Arc<dyn Hook>>,
}

impl Webhook {
    pub async fn new(certificate_folder: &Path, hooks: Vec<Arc<dyn Hook>>) -> anyhow::Result<Self> {
        Ok(Self { identity: Identity::new(certificate_folder).await?.into(), hooks })
    }

    /// Every replica serves, leader or not, so `client` must have no fence.
    pub fn serve(&self, listener: TcpListener, client: &Client) {
        let client = client.with_own_queue(MAX_CONCURRENT_REQUESTS);
        tokio::spawn(server::serve(listener, self.identity.clone(), self.hooks.clone(), client));
    }

    pub fn endpoint(&self, namespace: &str) -> Endpoint {
        Endpoint { namespace: namespace.into(), is_mounted: self.identity.is_mounted() }
    }

    /// Brings the hooks and the operator's own certificate up to date. `namespace` is the operator's.
    pub fn refresh(&self, view: &View, namespace: &str) {
        self.hooks.iter().for_each(|hook| hook.refresh(view, namespace));
        if self.identity.is_mounted() {
            // Only opens the watch, so that a DataScienceCluster does not wait for it.
            registration::registered_by_others(view).ok();
        } else if let Ok(Some((pair, is_trusted))) = registration::issued(view, namespace)
            // A renewed certificate reaches the Secret before the webhook configurations. Until they trust it, the old
            // one is served.
            && (is_trusted || !self.identity.has_certificate())
        {
            self.identity.renew(Ok(pair));
        }
    }
}
