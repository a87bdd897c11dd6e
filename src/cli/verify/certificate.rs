//! The certificate that the gateway serves for the model's host. Who signed it is not judged, as a self-signed one is a
//! choice that the platform offers.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use dsc_operator_api::components::{Kserve, Network};
use dsc_operator_engine::{Client, prelude::*};
use http::Uri;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;
use kube::Api;
use rustls::{
    ClientConfig, DigitallySignedStruct, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::CryptoProvider,
    pki_types::{CertificateDer, ServerName, UnixTime},
};
use tokio::{net::TcpStream, time::timeout};
use tokio_rustls::TlsConnector;

use super::{call::Way, gateway::Entrance, obstacle::Obstacle};
use crate::{
    certificates::{self, KeyPair},
    cli::connect::{RESPONSE_TIMEOUT, optional, promptly},
    platform::status,
};

const CURE: &str = "Give the gateway a certificate for the models' domain. If its Secret is right, read the log of the \
                    gateway's controller.";

/// `kserve` is there for a Serverless model, whose gateway must serve the certificate that the operator gave it.
pub async fn check(
    client: &Client,
    entrance: &Entrance,
    url: &Uri,
    kserve: Option<&Kserve>,
) -> Result<String, Obstacle> {
    let host = url.host().unwrap_or_default();
    let configured = configured(client, kserve).await?;
    let way = Way::open(client, entrance, url).await?;
    let served = timeout(RESPONSE_TIMEOUT, served(&way.address, host)).await.context("no handshake in time");
    let judged = served.and_then(|served| judge(&served?, host, configured.as_ref()));
    judged.map_err(|error| Obstacle { message: format!("{entrance}: {error:#}"), cure: CURE })
}

/// A Gateway of the user's may have another certificate.
async fn configured(client: &Client, kserve: Option<&Kserve>) -> Fact<Option<Secret>> {
    let details = kserve.filter(|it| it.spec.serving.network != Some(Network::GatewayApi)).map(|it| status(it).details);
    let Some((namespace, name)) = details.and_then(|it| it.gateway_namespace.zip(it.gateway_secret)) else {
        return Ok(None);
    };
    Ok(optional(promptly(Api::namespaced(client.kube(), &namespace).get_opt(&name)).await)?.flatten())
}

fn judge(served: &KeyPair, host: &str, configured: Option<&Secret>) -> Result<String> {
    let names = served.dns_names();
    let is_covered = names.iter().any(|name| certificates::name_covers(name, host));
    ensure!(is_covered, "its certificate is for [{}], and not for {host}", names.join(", "));
    let end = served.expires_at().context("its certificate cannot be read")?;
    ensure!(end > Timestamp::now(), "its certificate expired at {end}");
    if let Some(secret) = configured {
        let is_current = KeyPair::from(secret).leaf() == served.leaf();
        ensure!(is_current, "it serves another certificate than that of {}", ObjectKey::of(secret));
    }
    Ok(format!("it covers the host, and lasts until {end}"))
}

/// Only the certificate of the pair is known.
async fn served(address: &str, host: &str) -> Result<KeyPair> {
    let provider = Arc::new(certificates::crypto_provider());
    let config = ClientConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions()?;
    let config = config.dangerous().with_custom_certificate_verifier(Arc::new(AnyCertificate(provider)));
    let connector = TlsConnector::from(Arc::new(config.with_no_client_auth()));
    let stream = connector.connect(host.to_owned().try_into()?, TcpStream::connect(address).await?).await?;
    let leaf = stream.get_ref().1.peer_certificates().and_then(<[_]>::first).context("it shows no certificate")?;
    Ok(KeyPair { certificate: pem::encode(&pem::Pem::new("CERTIFICATE", leaf.to_vec())), key: String::new() })
}

/// Lets every handshake succeed, so that the certificate can be looked at. Nothing is sent over the connection.
#[derive(Debug)]
struct AnyCertificate(Arc<CryptoProvider>);

type Signed = Result<HandshakeSignatureValid, rustls::Error>;

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(&self, _: &[u8], _: &CertificateDer, _: &DigitallySignedStruct) -> Signed {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(&self, _: &[u8], _: &CertificateDer, _: &DigitallySignedStruct) -> Signed {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_certificate_must_cover_the_host_be_valid_and_be_the_configured_one() {
        let issue = |name: &str, days_ago: i64| {
            certificates::issue(&[name.into()], Timestamp::now() - SignedDuration::from_hours(24 * days_ago)).unwrap()
        };
        let right = issue("*.models.test", 0);
        let data = json!({"tls.crt": k8s_openapi::ByteString(right.certificate.clone().into())});
        let secret = serde_json::from_value(json!({"metadata": {"name": "site"}, "data": data})).unwrap();
        for (served, outcome) in [
            (right, "it covers the host"),
            (issue("*.other.test", 0), "is for [*.other.test], and not for iris.models.test"),
            (issue("*.models.test", 400), "expired"),
            (issue("*.models.test", 1), "another certificate than that of Secret site"),
        ] {
            let said = judge(&served, "iris.models.test", Some(&secret)).unwrap_or_else(|error| error.to_string());
            assert!(said.contains(outcome), "{said}");
        }
    }
}
