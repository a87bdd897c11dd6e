//! The admission webhook, which gives new Serverless models their mesh annotations. Every replica answers from memory.

mod identity;
pub mod registration;
pub mod review;
mod server;

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use self::identity::Identity;
use crate::{
    kinds::CONFIG_MAP,
    observe::{Cache, Observer, View, kserve::CONFIG, platform},
    plan::kserve::default_mode,
    serve,
};

/// Where OLM mounts the certificate that it makes.
pub const CERTIFICATE_FOLDER: &str = "/tmp/k8s-webhook-server/serving-certs";

pub struct Webhook {
    identity: Identity,
    is_serverless_by_default: AtomicBool,
}

impl Webhook {
    /// Starts to serve, unless `address` says that the webhook is off.
    pub async fn start(address: &str, certificate_folder: &Path) -> anyhow::Result<Option<Arc<Self>>> {
        let Some(listener) = serve::listen("webhook-bind-address", address).await? else { return Ok(None) };
        let identity = Identity::new(certificate_folder).await?;
        let webhook = Arc::new(Self { identity, is_serverless_by_default: false.into() });
        tokio::spawn(server::serve(listener, webhook.clone()));
        Ok(Some(webhook))
    }

    /// Whoever mounts a certificate also tells the API server to trust it.
    pub fn registers_itself(&self) -> bool {
        !self.identity.is_mounted()
    }

    /// Learns what answers depend on, and returns the task that keeps it current. `namespace` is the operator's.
    pub async fn follow(self: Arc<Self>, cache: Arc<Cache>, namespace: String) -> impl Future<Output = ()> {
        let mut observer = Observer::new(cache);
        let learn = move |view: &View| self.learn(view, &namespace);
        observer.observe(&learn).await;
        observer.keep_reading(learn, drop)
    }

    /// What cannot be read just now stays as it was last known.
    fn learn(&self, view: &View, namespace: &str) {
        if let Ok(platform) = platform::initialization(view)
            && let Ok(config) = view.get(&CONFIG_MAP, &platform.applications_namespace, CONFIG)
        {
            let mode = config.as_ref().and_then(default_mode);
            self.is_serverless_by_default.store(mode.is_some_and(|mode| review::is_serverless(&mode)), Relaxed);
        }
        if self.registers_itself()
            && let Ok(Some((pair, is_trusted))) = registration::issued(view, namespace)
            // A renewal reaches the Secret first. Until it is registered too, only its predecessor is of use.
            && (is_trusted || !self.identity.has_certificate())
        {
            self.identity.renew(Ok(pair));
        }
    }
}
