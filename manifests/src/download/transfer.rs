//! The HTTP side of a download.

use std::{
    io::{self, Read},
    sync::Arc,
    time::Instant,
};

use http::{StatusCode, header::LOCATION};
use ureq::{
    Agent, Body, BodyReader,
    tls::{RootCerts, TlsConfig},
};
use url::Url;

use super::{Allowed, Error, Limits, allow::web_url};

const MAX_REDIRECTS: usize = 5;
const PACKED: &str = "the packed archive";

/// A response's body, held to the limits as it is read.
pub struct Transfer<F> {
    body: BodyReader<'static>,
    limits: Limits,
    started: Instant,
    received: u64,
    is_wanted: F,
    pub failure: Option<Error>,
}

impl<F: FnMut(u64) -> bool> Transfer<F> {
    pub fn start(url: &Url, allowed: &Allowed, limits: Limits, is_wanted: F) -> Result<Self, Error> {
        let body = get(url.clone(), allowed, &limits)?;
        if body.content_length() > Some(limits.packed_bytes) {
            return Err(Error::TooLarge(PACKED, limits.packed_bytes));
        }
        Ok(Self { body: body.into_reader(), limits, started: Instant::now(), received: 0, is_wanted, failure: None })
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let Limits { packed_bytes, idle_timeout, bytes_per_second, .. } = self.limits;
        let length = self.body.read(buffer).map_err(|error| explain(error.into(), &self.limits))?;
        self.received += length as u64;
        let elapsed = self.started.elapsed();
        if self.received > packed_bytes {
            Err(Error::TooLarge(PACKED, packed_bytes))
        } else if elapsed > idle_timeout && (self.received as f64) < bytes_per_second as f64 * elapsed.as_secs_f64() {
            Err(Error::TooSlow(format!("under {} KiB a second", bytes_per_second / 1024)))
        } else if (self.is_wanted)(self.received) {
            Ok(length)
        } else {
            Err(Error::Network("stopped".into()))
        }
    }
}

impl<F: FnMut(u64) -> bool> Read for Transfer<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.receive(buffer).map_err(|error| io::Error::other(self.failure.insert(error).clone()))
    }
}

/// Follows redirects itself, so that each is checked before it is asked for.
fn get(mut url: Url, allowed: &Allowed, limits: &Limits) -> Result<Body, Error> {
    let agent = agent(limits);
    for _ in 0..=MAX_REDIRECTS {
        allowed.check(&url)?;
        let response = agent.get(url.as_str()).call().map_err(|error| explain(error, limits))?;
        let location = response.headers().get(LOCATION).and_then(|value| value.to_str().ok());
        let next = match (response.status(), location) {
            (StatusCode::OK, _) => return Ok(response.into_body()),
            (status, Some(location)) if status.is_redirection() => url.join(location).ok(),
            (status, _) => return Err(Error::Status(status)),
        };
        url = match next.and_then(|next| web_url(next.as_str())) {
            None => return Err(Error::Redirect("is not to an http or https URL")),
            Some(next) if (url.scheme(), next.scheme()) == ("https", "http") => {
                return Err(Error::Redirect("leads from https to http"));
            }
            Some(next) => next,
        };
    }
    Err(Error::Redirect("follows too many others"))
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but is the one provider in the binary")]
fn agent(limits: &Limits) -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let idle_timeout = Some(limits.idle_timeout);
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("dsc-operator/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_global(Some(limits.total_timeout))
        .timeout_resolve(idle_timeout)
        .timeout_connect(idle_timeout)
        .timeout_recv_response(idle_timeout)
        .timeout_per_read(idle_timeout)
        .build()
        .into()
}

fn explain(error: ureq::Error, limits: &Limits) -> Error {
    match error {
        ureq::Error::Timeout(ureq::Timeout::Global) => {
            Error::TooSlow(format!("not done within the time limit of {} s", limits.total_timeout.as_secs_f64()))
        }
        ureq::Error::Timeout(_) => {
            Error::TooSlow(format!("the server was silent for {} s", limits.idle_timeout.as_secs_f64()))
        }
        ureq::Error::Io(error) => Error::Network(error.to_string()),
        other => Error::Network(other.to_string()),
    }
}
