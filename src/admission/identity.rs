//! The certificate that the webhook presents.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use axum_server::tls_rustls::RustlsConfig;
use parking_lot::Mutex;
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use crate::certificates::{KeyPair, crypto_provider};

const FILES: [&str; 2] = ["tls.crt", "tls.key"];

#[derive(Default)]
pub struct Identity {
    /// Where a certificate is mounted. Without one, the operator issues its own.
    folder: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    config: Option<RustlsConfig>,
    /// The last pair that was offered, or the error of reading it. It is kept so that each change is acted on and
    /// logged once.
    offered: Option<Result<KeyPair, String>>,
}

impl Identity {
    /// Fails if `folder` holds a certificate that cannot be served, or half of one.
    pub async fn new(folder: &Path) -> Result<Self> {
        let is_absent =
            |file| folder.join(file).symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        if FILES.into_iter().all(is_absent) {
            return Ok(Self::default());
        }
        let unusable = || format!("cannot use the certificate in {} (--webhook-cert-dir)", folder.display());
        let pair = read(folder).await.with_context(unusable)?;
        let state = State { config: Some(tls_config(&pair).with_context(unusable)?), offered: Some(Ok(pair)) };
        Ok(Self { folder: Some(folder.into()), state: state.into() })
    }

    pub fn is_mounted(&self) -> bool {
        self.folder.is_some()
    }

    pub fn has_certificate(&self) -> bool {
        self.state.lock().config.is_some()
    }

    /// The TLS settings for a new connection. New connections are rare, so reading the files for each costs less than
    /// watching them.
    pub async fn config(&self) -> Option<RustlsConfig> {
        if let Some(folder) = &self.folder {
            self.renew(read(folder).await.map_err(|error| format!("{error:#}")));
        }
        self.state.lock().config.clone()
    }

    /// Starts to serve `offered`. If it is invalid, as when only one of the two files has been replaced so far, the
    /// last valid pair stays in service.
    pub fn renew(&self, offered: Result<KeyPair, String>) {
        let mut state = self.state.lock();
        if state.offered.replace(offered.clone()).as_ref() == Some(&offered) {
            return;
        }
        match offered.and_then(|pair| tls_config(&pair).map_err(|error| format!("{error:#}"))) {
            Ok(config) => {
                state.config = Some(config);
                tracing::info!("the webhook serves a new certificate");
            }
            Err(error) => tracing::warn!(%error, "the webhook cannot use its new certificate"),
        }
    }
}

async fn read(folder: &Path) -> Result<KeyPair> {
    let [certificate, key] =
        FILES.map(|file| async move { tokio::fs::read_to_string(folder.join(file)).await.context(file) });
    Ok(KeyPair { certificate: certificate.await?, key: key.await? })
}

fn tls_config(pair: &KeyPair) -> Result<RustlsConfig> {
    let chain = CertificateDer::pem_slice_iter(pair.certificate.as_bytes()).collect::<Result<Vec<_>, _>>();
    let chain = chain.ok().filter(|chain| !chain.is_empty()).context("tls.crt is not a certificate in PEM")?;
    let key = PrivateKeyDer::from_pem_slice(pair.key.as_bytes()).ok().context("tls.key is not a private key in PEM")?;

    let config = ServerConfig::builder_with_provider(crypto_provider().into()).with_safe_default_protocol_versions()?;
    let config = config.with_no_client_auth().with_single_cert(chain, key);
    Ok(RustlsConfig::from_config(config.context("tls.crt and tls.key are not a pair")?.into()))
}
