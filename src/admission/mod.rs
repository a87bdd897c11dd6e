//! The admission webhook: its server, its certificate and its registration. Each hook lives with its component.

pub mod registration;

mod buffers;
mod hook;
mod identity;
mod server;

use std::{path::Path, sync::Arc};

use dsc_operator_engine::prelude::*;
use tokio::net::TcpListener;

pub use self::hook::{Hook, Rule, answer};
use self::identity::Identity;

/// Where OLM mounts the certificate that it makes.
pub const CERTIFICATE_FOLDER: &str = "/tmp/k8s-webhook-server/serving-certs";

pub struct Webhook {
    identity: Arc<Identity>,
    hooks: Vec<Arc<dyn Hook>>,
}

impl Webhook {
    /// Starts to serve. Every replica does, leader or not.
    pub async fn start(
        listener: TcpListener,
        certificate_folder: &Path,
        hooks: Vec<Arc<dyn Hook>>,
    ) -> anyhow::Result<Self> {
        let identity = Arc::new(Identity::new(certificate_folder).await?);
        tokio::spawn(server::serve(listener, identity.clone(), hooks.clone()));
        Ok(Self { identity, hooks })
    }

    /// Whoever mounts a certificate also tells the API server to trust it.
    pub fn registers_itself(&self) -> bool {
        !self.identity.is_mounted()
    }

    /// Brings the hooks and the operator's own certificate up to date. `namespace` is the operator's.
    pub fn refresh(&self, view: &View, namespace: &str) {
        self.hooks.iter().for_each(|hook| hook.refresh(view));
        if self.registers_itself()
            && let Ok(Some((pair, is_trusted))) = registration::issued(view, namespace)
            // A renewal reaches the Secret first. Until it is registered too, only its predecessor is of use.
            && (is_trusted || !self.identity.has_certificate())
        {
            self.identity.renew(Ok(pair));
        }
    }
}
